"""The value of a date mention, in ISO 8601 at the precision that the text gives."""

from contextlib import suppress
from datetime import date, timedelta

import numpy as np

from ner_features.naming.date_parts import DateParts
from ner_features.text.cues import AGO, FUTURE, LAST, NEXT, THIS, UNANCHORED
from ner_features.text.grammar import is_past
from ner_features.text.rules import DateRules
from ner_features.text.spans import Labelled

# A tense and a step are both directions in time.
PAST, NO_TENSE, COMING = -1, 0, 1
_STEPS = {LAST: -1, THIS: 0, NEXT: 1}


def tenses_at(labelled: Labelled, positions: np.ndarray, rules: DateRules) -> np.ndarray:
    """The tense of the past verb or mark of the future that is nearest to each token in its sentence."""
    tokens = labelled.tokens
    bounds, sentences = tokens.passages.sentences, tokens.passages.sentence_of(positions)
    nearest_first = [side * distance for distance in range(1, rules.tense_reach + 1) for side in (-1, 1)]
    around = np.clip(positions[:, None] + nearest_first, bounds[sentences, None], bounds[sentences + 1, None] - 1)
    tenses = np.where(is_past(labelled.tags_at(around)), PAST, NO_TENSE)
    tenses[tokens.columns.cues[tokens.words[around]] == FUTURE] = COMING
    nearest = (tenses != NO_TENSE).argmax(axis=1)
    return tenses[np.arange(len(positions)), nearest]


def date_value(rules: DateRules, parts: DateParts, published: date | None, tense: int) -> str | None:
    """None rather than a guess, also for a day that does not exist."""
    with suppress(ValueError, OverflowError):
        if parts.year is not None:
            lacks_month = parts.weekday is not None and not parts.month
            return None if lacks_month else _written(parts.year, parts.month, parts.day)
        if published is not None:
            return _relative(rules, parts, published, tense)
    return None


def _relative(rules: DateRules, parts: DateParts, published: date, tense: int) -> str | None:
    if parts.short_year is not None:
        latest = published.year + rules.short_year_reach
        return _written(latest - (latest - parts.short_year) % 100, parts.month, parts.day)
    if parts.years_away is not None:
        return _written(published.year + parts.years_away, parts.month, parts.day)
    if parts.days_away is not None and parts.day is None:
        return _shifted(published, "day", parts.days_away)
    step = _STEPS.get(parts.cue)
    if parts.month is not None:
        if parts.unit == "year":  # May of this year
            return None if step is None else _written(published.year + step, parts.month, parts.day)
        if parts.cue == UNANCHORED and parts.day is None:
            return None
        year = _likely_year(rules, parts, published, step, tense)
        return None if year is None else _written(year, parts.month, parts.day)
    if parts.weekday is not None:
        return None if parts.cue == UNANCHORED or parts.unit else _weekday(parts.weekday, published, step, tense)
    if parts.unit and parts.cue == AGO and parts.number:
        return _shifted(published, parts.unit, -parts.number)
    # "The next day" counts from the story's day, not from publication.
    if parts.unit and parts.unit != "day" and step is not None and parts.number is None:
        return _shifted(published, parts.unit, step)
    return None


def _written(year: int, month: int | None = None, day: int | None = None) -> str:
    """Raises ValueError if there is no such date."""
    whole = date(year, 1 if month is None else month, 1 if day is None else day).isoformat()
    if month is None:
        return whole[: len("YYYY")]
    return whole[: len("YYYY-MM")] if day is None else whole


def _shifted(published: date, unit: str, count: int) -> str:
    if unit == "day":
        return (published + timedelta(count)).isoformat()
    if unit == "week":
        year, week, _ = (published + timedelta(weeks=count)).isocalendar()
        return f"{year}-W{week:02}"
    if unit == "month":
        years_on, month_from_0 = divmod(published.month - 1 + count, 12)
        return _written(published.year + years_on, month_from_0 + 1)
    return _written(published.year + count)


def _weekday(weekday: int, published: date, step: int | None, tense: int) -> str | None:
    """The day of publication itself if it is that weekday, unless the text says "last" or "next"."""
    ahead = (weekday - published.weekday()) % 7
    if not ahead and not step:
        return published.isoformat()
    direction = step or tense
    if direction == NO_TENSE:
        return None
    return _shifted(published, "day", ahead - 7 if direction == PAST else ahead or 7)


def _likely_year(rules: DateRules, parts: DateParts, published: date, step: int | None, tense: int) -> int | None:
    """For a date with a month but no year: the nearest that lies in the direction that the text gives."""
    if step == 0:
        return published.year
    distances = _distances(parts, published)
    years = sorted(distances, key=lambda year: abs(distances[year]))
    if not years:
        return None
    is_near = abs(distances[years[0]]) <= (rules.near_days if parts.day else rules.near_months)
    if step is None and (is_near or parts.weekday is not None):
        return years[0]
    direction = step or tense
    return next((year for year in years if distances[year] * direction > 0), None)


def _distances(parts: DateParts, published: date) -> dict[int, int]:
    """For each year around publication that has this date, how many days later it is; months, if it has no day."""
    month, distances = parts.month or 0, {}
    for year in range(published.year - 1, published.year + 2):
        with suppress(ValueError):
            then = date(year, month, 1 if parts.day is None else parts.day)
            if parts.day is None:
                distances[year] = (year - published.year) * 12 + month - published.month
            elif parts.weekday in (None, then.weekday()):
                distances[year] = (then - published).days
    return distances

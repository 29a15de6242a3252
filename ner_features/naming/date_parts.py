"""What the words of a date mention say, before the day of publication is known."""

import re
from typing import Any, NamedTuple

from ner_features.text.cues import DATE_CUES, NO_CUE
from ner_features.text.language import Language
from ner_features.text.rules import LanguageRules
from ner_features.text.spelling import spell_strings

_NUMERIC = re.compile(r"(\d{1,4})([./-])(\d{1,2})(?:\2(\d{1,4}))?", re.ASCII)
_NUMBER = re.compile(r"(\d{1,4})(\D*)", re.ASCII)
_MONTHS = 12

# The fields of `DateParts` that one word gives. A filler gives none.
Meaning = dict[str, Any]


class DateParts(NamedTuple):
    """Each is None unless the mention gives it."""

    year: int | None = None
    short_year: int | None = None
    month: int | None = None
    day: int | None = None
    weekday: int | None = None
    days_away: int | None = None
    years_away: int | None = None
    unit: str | None = None
    number: int | None = None  # of units
    cue: int = NO_CUE

    @property
    def needs_tense(self) -> bool:
        """Whether it could lie either before or after publication."""
        anchored = (self.year, self.short_year, self.days_away, self.years_away) != (None,) * 4
        return not anchored and (self.month is not None or self.weekday is not None)


class DatePhraseReader:
    """Reads the words of date mentions, by a language's rules."""

    def __init__(self, language: Language) -> None:
        def folded(words: list[str]) -> list[str]:
            return spell_strings(words, language.alphabet).folded_forms()

        rules = language.rules
        meanings = dict(_vocabulary(rules))
        self._meanings = dict(zip(folded(list(meanings)), meanings.values(), strict=True))
        self._ordinal_endings = {"", *folded(list(rules.dates.ordinal_endings))}
        self._year_range, self._day_first = rules.dates.year_range, rules.calendar.day_first

    def read(self, folded_words: list[str], cue: int) -> DateParts | None:
        """None unless every word is understood and no part is given twice, so ranges and decades get no value."""
        found: Meaning = {}
        for word in folded_words:
            meaning = self._meanings.get(word.rstrip(".") or word)
            if meaning is None:
                meaning = self._read_number(word) or self._read_numeric_date(word)
            if meaning is None or meaning.keys() & found.keys():
                return None
            found |= meaning
        if "month" in found and "number" in found and "day" not in found:
            found["day"] = found.pop("number")
        if "number" in found and "unit" not in found:
            return None
        found.setdefault("cue", cue)
        return DateParts(**found)

    def _read_number(self, word: str) -> Meaning | None:
        """2019, 25 or 25ης"""
        match = _NUMBER.fullmatch(word)
        if not match or match[2] not in self._ordinal_endings:
            return None
        number, (earliest, latest) = int(match[1]), self._year_range
        return {"year": number} if earliest <= number <= latest else {"number": number}

    def _read_numeric_date(self, word: str) -> Meaning | None:
        """2019-12-01, 5.4.20 or 28/12"""
        if not (match := _NUMERIC.fullmatch(word)):
            return None
        first, separator, second, last = match.groups()
        if len(first) == 4:
            return {"year": int(first), "month": int(second), "day": int(last)} if last else None
        day, month = int(first), int(second)
        could_be_either = day != month and max(day, month) <= _MONTHS
        if self._day_first is None and could_be_either:
            return None
        if not self._day_first and day <= _MONTHS:
            day, month = month, day
        if last is None:
            return {"day": day, "month": month} if separator == "/" else None
        return {"day": day, "month": month, "year" if len(last) == 4 else "short_year": int(last)}


def _vocabulary(rules: LanguageRules) -> list[tuple[str, Meaning]]:
    """The words of dates. One that stands twice keeps its last meaning."""
    dates, calendar = rules.dates, rules.calendar
    cues = {name: {} if name == "ago_link" else {"cue": DATE_CUES[name]} for name in dates.cues}
    return [
        *((word, {}) for word in dates.fillers.split()),
        *((word, {"month": month}) for month, words in calendar.months.items() for word in words),
        *((word, {"weekday": weekday}) for weekday, words in calendar.weekdays.items() for word in words),
        *((word, {"days_away": days}) for word, days in (dates.days | dates.day_adjectives).items()),
        *((word, {"years_away": years}) for word, years in dates.years.items()),
        *((word, {"number": number}) for word, number in dates.numbers.items()),
        *((word, {"unit": unit}) for unit, words in dates.units.items() for word in words.split()),
        *((word, cues[name]) for name, words in dates.cues.items() for word in words.split()),
    ]

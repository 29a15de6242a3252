"""The periods that trends are drawn in, and the latest period."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

UNITS = ("day", "week", "month", "year")
MOST_PERIODS, FEWEST_PERIODS = 130, 8
ARTICLES_A_PERIOD = 3
# A few very old articles, or a mistyped year, must not squeeze the rest into a corner of the chart.
THIN_START, THIN_END, SHORTEST_TRIMMED = 0.05, 0.005, 366
LATEST_DAYS, LATEST_ARTICLES, EARLIER_TIMES = 7, 100, 4


class Timeline(NamedTuple):
    unit: str
    starts: list[str]  # each period's first day
    period: np.ndarray  # of each article, or -1 for one that is left off
    partial: dict[int, str]  # the periods that begin before the articles do or end after them, with the days covered
    is_cut: bool  # there were too many periods, and these are the latest


class Windows(NamedTuple):
    """The latest period runs from `latest` to `last`; it is compared with the days from `earlier` up to it."""

    earlier: np.datetime64
    latest: np.datetime64
    last: np.datetime64


def timelines(days: np.ndarray) -> list[Timeline]:
    """For articles' days in order: the best periods, then the others that are worth offering. Weeks always are."""
    if not len(days):
        return []
    first, last = _busy_span(days)
    starts = {unit: np.unique(_first_days(np.arange(first, last + 1), unit)) for unit in UNITS}
    best = _best_unit({unit: len(starts[unit]) for unit in UNITS}, len(days))
    offered = [_timeline(days, best, starts[best], is_cut=False)]
    for unit in UNITS:
        is_cut = len(starts[unit]) > MOST_PERIODS
        if unit != best and len(starts[unit]) > 1 and (unit == "week" or not is_cut):
            offered.append(_timeline(days, unit, starts[unit][-MOST_PERIODS:], is_cut))
    return offered


def slices(offered: list[Timeline]) -> tuple[np.ndarray, np.ndarray]:
    """The runs of articles that no timeline parts: each article's slice, and each slice's first article.

    Counts by slice add up to those of any timeline, and take less room than counts by day.
    """
    if not offered:
        return np.zeros(0, np.int64), np.zeros(0, np.int64)
    opens = np.diff([timeline.period for timeline in offered], prepend=-2).any(axis=0)
    return np.cumsum(opens) - 1, np.flatnonzero(opens)


def latest_windows(days: np.ndarray, articles: int = LATEST_ARTICLES) -> Windows | None:
    """The last week against the four before, made longer to hold `articles`. None if nothing came before."""
    if not len(days):
        return None
    days = days[days <= _busy_span(days)[1]]
    enough = min(articles, most_latest(days))
    length = min(LATEST_DAYS, max(1, int((days[-1] - days[0]).astype(int) + 1) // 2))
    latest = min(days[-1] - (length - 1), days[-enough])
    if not (before := int(np.searchsorted(days, latest))):
        return None
    earlier = min(latest - EARLIER_TIMES * (days[-1] + 1 - latest), days[max(before - EARLIER_TIMES * enough, 0)])
    return Windows(max(earlier, days[0]), latest, days[-1])


def most_latest(days: np.ndarray) -> int:
    """The latest period is never stretched past this many articles, so that the earlier days keep their part."""
    return max(1, len(days) // (EARLIER_TIMES + 1))


def _best_unit(periods: dict[str, int], articles: int) -> str:
    """The shortest whose periods are neither too many nor nearly empty."""
    for unit, longer in pairwise(UNITS):
        is_filled = articles >= ARTICLES_A_PERIOD * periods[unit]
        if periods[unit] <= MOST_PERIODS and (is_filled or periods[longer] < FEWEST_PERIODS):
            return unit
    return UNITS[-1]


def _timeline(days: np.ndarray, unit: str, starts: np.ndarray, is_cut: bool) -> Timeline:
    own = _first_days(days, unit)
    drawn = (own >= starts[0]) & (own <= starts[-1])
    first, last = days[0], days[drawn][-1]
    partial = {}
    if first > starts[0]:
        partial[0] = f"from {first}"
    if _first_days(last + 1, unit) == starts[-1]:
        partial[len(starts) - 1] = f"up to {last}"
    period = np.where(drawn, np.searchsorted(starts, own), -1)
    return Timeline(unit, starts.astype(str).tolist(), period, partial, is_cut)


def _busy_span(days: np.ndarray) -> tuple[np.datetime64, np.datetime64]:
    first, last = days[int(THIN_START * len(days))], days[-1 - int(THIN_END * len(days))]
    reach = max(last - first, np.timedelta64(SHORTEST_TRIMMED, "D"))
    near = days[(days >= first - reach // 10) & (days <= last + reach // 10)]
    return near[0] if first - days[0] > reach else days[0], near[-1] if days[-1] - last > reach else days[-1]


def _first_days(days: np.ndarray, unit: str) -> np.ndarray:
    if unit == "week":
        return days - (days.astype(np.int64) + 3) % 7  # day 0 was a Thursday
    return days.astype(f"datetime64[{unit[0].upper()}]").astype("datetime64[D]")

"""Whether 04/09/2020 is in April or in September: the outlet's other dates tell."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from itertools import islice
from typing import NamedTuple

from ner_features.corpus.dates import date_reader
from ner_features.corpus.records import Item, Record
from ner_features.corpus.settings import InputSettings
from ner_features.corpus.values import as_mark, unwrapped
from ner_features.urls import host_of

NUMERIC_DATE = re.compile(r"(?<![\d/-])(\d\d?)([/-])(\d\d?)\2\d\d")
MOST_RECORDS = 100_000
# So many dates with the day first, and none against, settle a file.
ENOUGH_DATES = 20

# For each outlet, and under None for the whole file: dates that must be day first, less those that cannot be.
Votes = Counter[str | None]


class DayOrder(NamedTuple):
    """How a record's dates are read, and why. `shown_by` is its outlet, if that outlet's dates in this file tell."""

    day_first: bool | None
    reason: str
    shown_by: str | None = None

    @property
    def phrase(self) -> str:
        if self.day_first is None:
            return "not shown, so unclear dates are left out"
        return f"{'day' if self.day_first else 'month'} first, {self.reason}"


def numeric_dates(item: Item) -> list[tuple[int, int]]:
    """The first two numbers of each of a record's dates that is printed as 04/09/2020 or 4-9-20."""
    if not isinstance(item, dict):
        return []
    dates = []
    for value in (item.get("published"), item.get("updated")):
        printed = value if value is None or type(value) is str else unwrapped(value)
        if type(printed) is str and (found := NUMERIC_DATE.search(printed, 0, 200)):
            dates.append((int(found[1]), int(found[3])))
    return dates


def survey(items: Iterator[Item]) -> Votes:
    votes: Votes = Counter()
    unanimous = True
    for item in islice(items, MOST_RECORDS):
        for first, second in numeric_dates(item):
            if isinstance(item, dict) and 0 < min(first, second) <= 12 < max(first, second) <= 31:
                unanimous &= first > 12
                for voter in {None, outlet_of(item)}:
                    votes[voter] += 1 if first > 12 else -1
        if unanimous and votes[None] >= ENOUGH_DATES:
            break
    return votes


def with_day_order(
    items: Iterator[Item], take_survey: Callable[[], Votes], earlier: Mapping[str, bool], settings: InputSettings
) -> Iterator[Item]:
    """`items`, with a "day_order" for each record that needs one. Only a file that has such records is surveyed."""
    assumed = DayOrder(date_reader(settings).day_first, "assumed")
    for item in items:
        if isinstance(item, dict) and numeric_dates(item):
            if settings.day_first is None:
                item["day_order"] = shown_order(outlet_of(item), take_survey(), earlier) or assumed
            else:
                item["day_order"] = DayOrder(settings.day_first, "by your settings")
        yield item


def shown_order(outlet: str | None, votes: Votes, earlier: Mapping[str, bool]) -> DayOrder | None:
    """Outlets in one file may each print dates their own way, so an outlet's own dates come before its neighbours'."""
    if votes[outlet]:
        return DayOrder(votes[outlet] > 0, "shown by its dates", outlet)
    if outlet is not None and outlet in earlier:
        return DayOrder(earlier[outlet], "shown by earlier files")
    if votes[None]:
        return DayOrder(votes[None] > 0, "shown by other outlets in its file")
    return None


def outlet_of(record: Record) -> str | None:
    return as_mark(record.get("source")) or host_of(as_mark(record.get("url"))) or None

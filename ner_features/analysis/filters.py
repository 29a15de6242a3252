"""What a user may choose articles and names by."""

import calendar
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from ner_features.dataset.manifest import Part
from ner_features.errors import UserError


@dataclass(frozen=True)
class Filters:
    since: date | None = None
    until: date | None = None
    sources: tuple[str, ...] = ()
    topics: tuple[str, ...] = ()
    sections: tuple[str, ...] = ()
    once: bool = False  # keep only the earliest article of each story
    listed: bool = False  # keep only the gazetteer's names. The articles, and so the totals, stay as they are.
    new: str | None = None  # the lowest `first_run_id` to keep: see `news_of`

    def describe(self) -> list[str]:
        lists = {"source": self.sources, "topic": self.topics, "section": self.sections}
        return [
            *(f"{word} {day}" for word, day in (("since", self.since), ("until", self.until)) if day),
            *(f"{word} {' or '.join(values)}" for word, values in lists.items() if values),
            *(["copies counted once"] if self.once else []),
            *(["listed names only"] if self.listed else []),
            *([f"first stored since {_moment(self.new)} UTC"] if self.new else []),
        ]

    def may_keep(self, part: Part) -> bool:
        """False if the manifest shows that none of the part's articles is kept."""
        first, last = _month(self.since or date.min), _month(self.until or date.max)
        is_in_time = not (self.since or self.until) or any(first <= month <= last for month, _ in part.months)
        return is_in_time and part.newest_run_id >= (self.new or "")


def period(text: str) -> tuple[date, date]:
    """The first and last day of "2020", "2020-04" or "2020-04-15"."""
    if found := re.fullmatch(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?", text.strip()):
        year, month, day = found.groups()
        with suppress(ValueError):
            first = date(int(year), int(month or 1), int(day or 1))
            last_month = int(month or 12)
            return first, date(first.year, last_month, int(day or calendar.monthrange(first.year, last_month)[1]))
    raise UserError(f"{text!r} is not a date. Give a year, month or day: 2020, 2020-04 or 2020-04-15.")


def _month(day: date) -> int:
    """As a part counts them."""
    return (day.year - 1970) * 12 + day.month - 1


def _moment(run_id: str) -> str:
    """When the run began, to the minute."""
    day = f"{run_id[:4]}-{run_id[4:6]}-{run_id[6:8]}"
    return f"{day} {run_id[9:11]}:{run_id[11:13]}" if "T" in run_id else day

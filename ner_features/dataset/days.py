"""Keeping entity_days and source_days right by adding and subtracting, never by counting the archive again.

Each task tallies the articles that it adds or drops. The stored tallies are cut into ranges of days, and only the
ranges that a run touches are summed with those changes and written anew.
"""

import math
from bisect import bisect_left, bisect_right
from collections import Counter
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from ner_features.dataset import sums
from ner_features.dataset.manifest import DayRange
from ner_features.dataset.staging import Staging, new_name, published
from ner_features.dataset.tables import ENTITY_DAYS, SOURCE_DAYS, TALLIES, TALLIES_FOLDER, concat

RANGE_TABLES = {TALLIES_FOLDER: TALLIES, "entity_days": ENTITY_DAYS, "source_days": SOURCE_DAYS}
RANGE_ROWS = 250_000  # a range grows past this only if it is a single day
TALLY_MENTIONS = 200_000
CHANGE_GROUP_ROWS = 8192  # every update reads a few days of every tally file, and can skip only whole row groups
LEADERS = 25  # of each type in each tally file: only these are added up for the summary
LAST_DAY = 2**31


@dataclass(frozen=True)
class TallyFile:
    """A staged file of TALLIES in the order of their days, and its number of rows on each day."""

    file: str
    rows_by_day: dict[int, int]
    leaders: list[str]  # the keys of its most frequent entities


class Tally:
    """Collects the articles that a task adds or, with a sign of -1, drops."""

    def __init__(self, staging: Staging, sign: int = 1) -> None:
        self.staging = staging
        self.sign = sign
        self.articles: list[pa.Table] = []
        self.mentions: list[pa.Table] = []
        self.files: list[TallyFile] = []

    def add(self, articles: pa.Table, mentions: pa.Table) -> None:
        self.articles.append(articles.select(["published", "source", "word_count"]))
        # Two tasks may stage one revision, so it names an article only within a batch.
        mentions = mentions.select(["revision", "published", "source", "entity_key", "type", "name"])
        self.mentions.append(mentions.append_column("batch", pa.repeat(len(self.mentions), len(mentions))))
        if sum(map(len, self.mentions)) >= TALLY_MENTIONS:
            self.close()

    def close(self) -> list[TallyFile]:
        if any(self.articles):
            tallies = sums.tally(pa.concat_tables(self.articles), pa.concat_tables(self.mentions), self.sign)
            file = self.staging.file(new_name(), TALLIES_FOLDER)
            groups = (tallies.slice(row, CHANGE_GROUP_ROWS) for row in range(0, len(tallies), CHANGE_GROUP_ROWS))
            self.staging.folder.write_tables(file, TALLIES, groups)
            found, rows = np.unique(tallies["day"].to_numpy(), return_counts=True)
            leaders = [row["entity_key"] for row in sums.leaders(tallies, LEADERS)]
            self.files.append(TallyFile(file, dict(zip(found.tolist(), rows.tolist(), strict=True)), leaders))
        self.articles, self.mentions = [], []
        return self.files


@dataclass(frozen=True)
class DayUpdate:
    """One task's share: the days from `first_day` up to `end_day`."""

    first_day: int
    end_day: int
    stored: DayRange | None
    files: list[str]
    leaders: list[str]


def plan_updates(ranges: tuple[DayRange, ...], tallies: list[TallyFile], cores: int) -> list[DayUpdate]:
    rows_by_day: Counter[int] = Counter()
    for staged in tallies:
        rows_by_day.update(staged.rows_by_day)
    share = min(RANGE_ROWS, max(RANGE_ROWS // 8, rows_by_day.total() // cores))
    starts = [stored.first_day for stored in ranges] or [sums.UNDATED]

    # Each touched range is one task, or several where many rows arrive in it.
    cuts: dict[int, list[int]] = {}
    rows = 0
    for day in sorted(rows_by_day):
        place = bisect_right(starts, day) - 1
        if place not in cuts:
            cuts[place], rows = [starts[place]], 0
        elif rows >= share:
            cuts[place].append(day)
            rows = 0
        rows += rows_by_day[day]

    days_of = {staged.file: sorted(staged.rows_by_day) for staged in tallies}
    leaders = sorted({key for staged in tallies for key in staged.leaders})
    updates = []
    for place, firsts in cuts.items():
        ends = [*firsts[1:], starts[place + 1] if place + 1 < len(starts) else LAST_DAY]
        for first, end in zip(firsts, ends, strict=True):
            files = [file for file, days in days_of.items() if bisect_left(days, first) < bisect_left(days, end)]
            updates.append(DayUpdate(first, end, ranges[place] if ranges else None, files, leaders))
    return updates


def apply_update(staging: Staging, update: DayUpdate) -> tuple[list[DayRange], pa.Table]:
    """Stage the ranges that replace these days. Also gives the mentions that the leaders gained."""
    changes = concat(TALLIES, [])
    arrived: list[pa.Table] = []
    for file in update.files:
        arrived += _read_days(staging, file, update)
        if sum(map(len, arrived)) > max(4 * RANGE_ROWS, len(changes)):  # one busy day can outgrow memory unsummed
            changes, arrived = sums.total(pa.concat_tables([changes, *arrived])), []
    changes = pa.concat_tables([changes, *arrived])
    stored = _read_days(staging, published(update.stored.name, TALLIES_FOLDER), update) if update.stored else []
    tallies = sums.total(pa.concat_tables([*stored, changes]))

    days = tallies["day"].to_numpy()
    cuts = _even_cuts(days)
    ranges = []
    for start, end in zip(cuts, [*cuts[1:], len(days)], strict=True):
        ranges.append(DayRange(name=new_name(), first_day=int(days[start]) if start else update.first_day))
        rows = tallies.slice(start, end - start)
        for (table, schema), content in zip(RANGE_TABLES.items(), [rows, *sums.daily_tables(rows)], strict=True):
            staging.folder.write_tables(staging.file(ranges[-1].name, table), schema, [content])
    return ranges, sums.by_entity(changes, update.leaders)


def _even_cuts(days: np.ndarray) -> list[int]:
    """Where ranges of about equal size begin in these sorted days. A day is never divided."""
    count = math.ceil(len(days) / (1.5 * RANGE_ROWS))
    first_days = [days[len(days) * number // count] for number in range(1, count)]
    return sorted({0, *np.searchsorted(days, first_days).tolist()})


def _read_days(staging: Staging, name: str, update: DayUpdate) -> list[pa.Table]:
    tables = []
    with staging.folder.parquet(name) as file:
        for group in range(file.num_row_groups):
            days = file.metadata.row_group(group).column(TALLIES.get_field_index("day")).statistics
            if days is not None and days.has_min_max and days.min < update.end_day and days.max >= update.first_day:
                rows = file.read_row_group(group, use_threads=False)
                start, end = np.searchsorted(rows["day"].to_numpy(), [update.first_day, update.end_day])
                tables.append(rows.slice(start, end - start))
    return tables

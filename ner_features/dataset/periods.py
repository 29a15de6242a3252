"""The archive in periods: runs of months that are large enough for a file, and small enough to make again nightly."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
import pyarrow as pa

from ner_features.dataset.folder import Folder
from ner_features.dataset.manifest import Part
from ner_features.dataset.tables import concat
from ner_features.schemas import UNDATED

PERIOD_ARTICLES = 8000  # a period ends with the month that brings it to this many
END_OF_TIME = 1_000_000


def plan_periods(parts: Iterable[Part]) -> list[range]:
    """Ranges that cover all months. New months leave the earlier ranges as they were."""
    articles: Counter[int] = Counter()
    for part in parts:
        articles.update(dict(part.months))
    undated = [range(UNDATED, UNDATED + 1)] if articles.pop(UNDATED, 0) else []
    firsts, size = [UNDATED + 1], 0
    for month in sorted(articles):
        if size >= PERIOD_ARTICLES:
            firsts.append(month)
            size = 0
        size += articles[month]
    return undated + (list(map(range, firsts, [*firsts[1:], END_OF_TIME])) if articles else [])


def reaches(periods: Sequence[range]) -> dict[range, int]:
    """For each period, the end of the next. Later months do not decide its surnames, so a night leaves old ones be."""
    return {one: after.stop for one, after in zip(periods, [*periods[1:], *periods[-1:]], strict=True)}


def overlap(one: range, other: range) -> bool:
    return one.start < other.stop and other.start < one.stop


def parts_with(parts: Iterable[Part], months: range) -> list[str]:
    return [part.name for part in parts if any(month in months for month, _ in part.months)]


def read_months(folder: Folder, schema: pa.Schema, files: Sequence[str], months: range) -> pa.Table:
    """These months' rows of files whose row groups are each sorted by month."""
    found = []
    for name in files:
        with folder.parquet(name) as file:
            for group in range(file.num_row_groups):
                span = file.metadata.row_group(group).column(schema.get_field_index("month")).statistics
                if span is not None and span.has_min_max and overlap(range(span.min, span.max + 1), months):
                    rows = file.read_row_group(group, use_threads=False)
                    start, end = np.searchsorted(rows["month"].to_numpy(), [months.start, months.stop])
                    found.append(rows.slice(start, end - start))
    return concat(schema, found)

"""A table's first rows, whose values show what a column holds where its name does not."""

import re
from collections.abc import Iterator
from datetime import timedelta
from itertools import pairwise
from statistics import fmean, median
from typing import Any

from ner_features.corpus.dates import DateReader, date_in_name
from ner_features.corpus.tables.columns import Cells, TableItem, TableRow
from ner_features.corpus.values import as_mark, as_prose, unwrapped

SAMPLE_ROWS = 50
SAMPLE_CHARS = 2_000_000
# How data and whole web pages begin.
NOT_PROSE = ("{", "[{", "['", '["', "<!d", "<!D", "<html", "<?xml")
LONGEST_MEAN_WORD = 30
WORD = re.compile(r"[^\W\d]{3}")
# Imports, crawls and annotators stamp rows more closely than this, and a newsroom's articles are further apart.
LEAST_GAP = timedelta(minutes=5)


def first_items(items: Iterator[TableItem]) -> list[TableItem]:
    """Takes a sample's worth from `items`, and leaves the rest."""
    taken, chars = [], 0
    for item in items:
        taken.append(item)
        if isinstance(item, TableRow):
            chars += sum(len(value) for value in item.cells.values() if isinstance(value, str | bytes))
        if len(taken) == SAMPLE_ROWS or chars > SAMPLE_CHARS:
            break
    return taken


def is_blank(value: Any) -> bool:
    return not value or (type(value) is str and value.isspace())


def prose_chars(rows: list[Cells], column: str) -> float:
    """The mean length of the column's running text, in the rows that have any."""
    texts = filter(None, (as_prose(row.get(column)) for row in rows))
    lengths = [len(text) for text in texts if is_prose(text[:1000])]
    return fmean(lengths) if lengths else 0


def is_prose(text: str) -> bool:
    has_words = text.count(" ") * LONGEST_MEAN_WORD > len(text) and WORD.search(text) is not None
    return has_words and not text.startswith(NOT_PROSE)


def are_publication_times(rows: list[Cells], column: str, url_column: str | None, dates: DateReader) -> bool:
    """Whether a column such as `created_at` says when the articles came out, and not when their rows were made."""
    stamps = [
        (unwrapped(row.get(column)), url_column and as_mark(row.get(url_column))) for row in rows if row.get(column)
    ]
    agreements = [str(dates.day(stamp)) == day for stamp, url in stamps if (day := date_in_name(url or ""))]
    if agreements:
        return fmean(agreements) >= 0.5
    moments = sorted(filter(None, (dates.instant(stamp) for stamp, _ in stamps)))
    if not moments:
        return False
    are_whole_days = not any(moment.minute or moment.second for moment in moments)
    gaps = [(later - earlier).total_seconds() for earlier, later in pairwise(moments)]
    return are_whole_days or not gaps or median(gaps) >= LEAST_GAP.total_seconds()

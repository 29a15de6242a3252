"""Reading articles by their place in a part, which takes one row group instead of a scan."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ner_features.analysis.connection import Row
from ner_features.dataset.folder import Folder
from ner_features.dataset.staging import published
from ner_features.errors import Damaged

WORDING = ["title", "text", "untagged"]
READERS = 4


class Place(NamedTuple):
    part: str
    row: int


class Stretch(NamedTuple):
    """Some of an article's own words: its title, or text between stretches of page text."""

    field: str
    start: int
    end: int


def stretches(article: Row) -> Iterator[Stretch]:
    """What is searched of an article, in order."""
    if article["title"]:
        yield Stretch("title", 0, len(article["title"]))
    start, length = 0, len(article["text"] or "")
    page_text = sorted((stretch["start_char"], stretch["end_char"]) for stretch in article["untagged"] or ())
    for page_start, page_end in [*page_text, (length, length)]:
        if start < page_start:
            yield Stretch("text", start, page_start)
        start = max(start, page_end)


def _by_row_group(folder: Folder, places: Sequence[Place]) -> list[tuple[str, int, dict[int, Place]]]:
    """The row groups that hold these places: each one's file and number, and the places by their row inside it."""
    of_part = defaultdict(list)
    for place in places:
        of_part[published(place.part, "articles")].append(place)
    groups: dict[tuple[str, int], dict[int, Place]] = defaultdict(dict)
    for name, own in of_part.items():
        with folder.parquet(name) as file:
            starts = np.cumsum([0, *(file.metadata.row_group(group).num_rows for group in range(file.num_row_groups))])
        for place, end in zip(
            own, np.searchsorted(starts, [place.row for place in own], "right").tolist(), strict=True
        ):
            groups[name, end - 1][place.row - int(starts[end - 1])] = place
    return [(name, group, rows) for (name, group), rows in groups.items()]


def read_articles(folder: Folder, places: Sequence[Place], columns: list[str]) -> Iterator[tuple[Place, Row]]:
    """Each place with its article, in the order of the files. Only a few row groups are in memory at a time."""

    def read(name: str, group: int, rows: dict[int, Place]) -> list[tuple[Place, Row]]:
        with folder.parquet(name) as file:
            try:
                table = file.read_row_group(group, columns, use_threads=False)
            except pa.ArrowInvalid as error:
                raise Damaged(folder.location, name, "is damaged") from error
        if len(rows) == len(table):
            every = table.to_pylist()
            return [(place, every[row]) for row, place in rows.items()]
        return [(place, table.slice(row, 1).to_pylist()[0]) for row, place in rows.items()]

    groups = _by_row_group(folder, places)
    with ThreadPoolExecutor(READERS) as pool:
        for first in range(0, len(groups), READERS):
            for articles in pool.map(lambda group: read(*group), groups[first : first + READERS]):
                yield from articles

"""Searching the stored fingerprints by column, so that a night loads only the articles that its records may be."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ner_features.dataset.folder import Folder
from ner_features.dataset.manifest import Part
from ner_features.dataset.staging import published
from ner_features.dataset.tables import ARRIVALS, HISTORY_FOLDER, INDEX_FOLDER, concat, conform

SCAN_THREADS = 8
EXACT_LINKS = ("revision", "guid", "heading", "place")
RECURRING_LINKS = ("id", "url")  # many feeds give one of these to a new article every day
NO_DAY = -(2**30)

Found = TypeVar("Found")


def among(values: np.ndarray, ordered: np.ndarray) -> np.ndarray:
    """`np.isin` for a sorted array, which is not sorted again at each call."""
    if not len(ordered):
        return np.zeros(len(values), bool)
    return np.asarray(ordered[np.searchsorted(ordered, values) % len(ordered)] == values)


def known_revisions(folder: Folder, parts: Sequence[Part], files: list[str], sizes: list[int]) -> np.ndarray:
    """The sorted revisions of stored articles that these files probably repeat: their own, or a copy's."""
    own, same_size = pa.array(files, pa.string()), np.unique(np.array(sizes, np.int64))

    def of_part(name: str) -> np.ndarray:
        rows = folder.read_table(name, ["revision", "input_file", "file_size"])
        likely = pc.is_in(rows["input_file"], own).to_numpy() | among(rows["file_size"].to_numpy(), same_size)
        return np.asarray(rows["revision"].to_numpy()[likely])

    return _union(_in_threads(of_part, [published(part.name, INDEX_FOLDER) for part in parts]))


def related(folder: Folder, parts: Sequence[Part], night: pa.Table, unique_ids: bool) -> tuple[pa.Table, np.ndarray]:
    """All stored rows of the articles that the night's records may be, and which of its names are taken, sorted."""
    files = dict.fromkeys(folder.parquet_files(HISTORY_FOLDER)) | {
        published(part.name, INDEX_FOLDER): part.name for part in parts
    }
    wanted = {column: _distinct(night[column]) for column in (*EXACT_LINKS, "wording", "name")}
    links = _union([_distinct(night[column]) for column in RECURRING_LINKS])
    undated = night if unique_ids else night.filter(night["day"].is_null())
    links_of_any_day = _union([_distinct(undated[column]) for column in RECURRING_LINKS])
    days = np.unique(np.append(_days(night)[:, None] + [-1, 0, 1], NO_DAY))

    def search(file: str) -> tuple[np.ndarray, np.ndarray]:
        rows = folder.read_table(file, ["article", "day", *wanted, *RECURRING_LINKS])
        hit = {column: among(rows[column].to_numpy(), values) for column, values in wanted.items()}
        found = np.any([hit[column] for column in EXACT_LINKS], axis=0)
        is_near = among(_days(rows), days) | hit["wording"]
        for values in (rows[column].to_numpy() for column in (*RECURRING_LINKS, "name")):
            found |= (is_near & among(values, links)) | among(values, links_of_any_day)
        return rows["article"].to_numpy()[found], rows["name"].to_numpy()[hit["name"]]

    searched = _in_threads(search, list(files) if len(night) else [])
    articles, taken = _union([one for one, _ in searched]), _union([one for _, one in searched])

    def rows_of(file: str) -> pa.Table:
        rows = read_rows(folder, file, among(folder.read_table(file, ["article"])["article"].to_numpy(), articles))
        return conform(ARRIVALS, rows, part=pa.repeat(pa.scalar(files[file], pa.string()), len(rows)))

    return concat(ARRIVALS, _in_threads(rows_of, list(files) if len(articles) else [])), taken


def read_rows(folder: Folder, name: str, wanted: np.ndarray) -> pa.Table:
    """The wanted rows of a file, reading no row group that has none."""
    with folder.parquet(name) as file:
        ends = np.cumsum([file.metadata.row_group(group).num_rows for group in range(file.num_row_groups)], dtype=int)
        masks = enumerate(np.split(wanted, ends[:-1]))
        found = [file.read_row_group(group, use_threads=False).filter(mask) for group, mask in masks if mask.any()]
        return concat(file.schema_arrow, found)


def linked_groups(links: np.ndarray) -> np.ndarray:
    """For [row, link] hashes, a number for each row that it shares with all rows that any chain of links leads to."""
    rows, _ = np.nonzero(links)
    _, link, uses = np.unique(links[links != 0], return_inverse=True, return_counts=True)
    is_shared = uses[link] > 1
    if not is_shared.any():
        return np.arange(len(links))
    from scipy.sparse import coo_array, csgraph  # slow to import, and an ordinary night has no need

    size = len(links) + len(uses)
    graph = coo_array((np.ones(is_shared.sum(), bool), (rows[is_shared], len(links) + link[is_shared])), (size, size))
    return np.asarray(csgraph.connected_components(graph, directed=False)[1][: len(links)])


def _days(rows: pa.Table) -> np.ndarray:
    return np.asarray(pc.fill_null(rows["day"], NO_DAY).to_numpy())


def _distinct(hashes: pa.ChunkedArray) -> np.ndarray:
    values = np.unique(hashes.to_numpy())
    return values[values != 0]


def _union(arrays: list[np.ndarray]) -> np.ndarray:
    return np.unique(np.concatenate([np.zeros(0, np.uint64), *arrays]))


def _in_threads(work: Callable[[str], Found], files: list[str]) -> list[Found]:
    with ThreadPoolExecutor(SCAN_THREADS) as pool:
        return list(pool.map(work, files))

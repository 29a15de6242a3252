"""Deciding, from fingerprints alone, which of a night's records stand and which stored articles go.

Nearly every record is plainly new or plainly unchanged, which arrays show. Only the others are settled one by one.
"""

from collections.abc import Sequence
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ner_features.dataset import index
from ner_features.dataset.deliveries import Deliveries
from ner_features.dataset.fingerprints import fingerprints_in
from ner_features.dataset.folder import Folder
from ner_features.dataset.index import EXACT_LINKS, RECURRING_LINKS, among
from ner_features.dataset.manifest import Part
from ner_features.dataset.settling import Decision, Settlement
from ner_features.dataset.tables import ARRIVALS, concat
from ner_features.schemas import Status

LINKS = (*EXACT_LINKS, *RECURRING_LINKS, "name", "article")
ORDERING = ("version", "updated", "captured")
OUTLINE = [*LINKS, *ORDERING, "wording", "day", "status", "input_file", "part"]


def resolve(folder: Folder, parts: Sequence[Part], arrivals: list[str], reread: set[str], unique_ids: bool) -> Decision:
    """`arrivals` are staged files in the order of delivery, and `reread` the input files that were read before."""
    outlines = [folder.read_table(name, OUTLINE) for name in arrivals]
    night = concat(ARRIVALS.empty_table().select(OUTLINE).schema, outlines)
    stored, taken_names = index.related(folder, parts, night, unique_ids)
    groups = index.linked_groups(np.concatenate([_links(stored), _links(night)]))
    stored_groups, night_groups = groups[: len(stored)], groups[len(stored) :]

    is_published = pc.equal(night["status"], Status.PUBLISHED).to_numpy()
    is_alone = np.bincount(groups)[night_groups] == 1
    is_new = is_published & is_alone & ~among(night["name"].to_numpy(), taken_names)
    is_unchanged = is_published & _stands_as_it_is(night, stored)
    contested = np.unique(night_groups[~is_new & ~is_unchanged])

    wanted = np.split(among(night_groups, contested), np.cumsum([len(outline) for outline in outlines])[:-1])
    records = concat(ARRIVALS, [index.read_rows(folder, *one) for one in zip(arrivals, wanted, strict=False)])
    resent = reread | set(pc.unique(night["input_file"].filter(is_unchanged)).to_pylist())

    decision, taken = Decision(), set(taken_names.tolist())
    old_rows, old_sizes = _by_group(stored, stored_groups, contested)
    new_rows, new_sizes = _by_group(records, night_groups[among(night_groups, contested)], contested)
    old, new = fingerprints_in(old_rows), fingerprints_in(new_rows)
    for old_size, new_size in zip(old_sizes, new_sizes, strict=True):
        deliveries = Deliveries(list(islice(new, new_size)), resent)
        Settlement(deliveries, unique_ids, taken, decision).settle(list(islice(old, old_size)))

    decision.counts["added"] += int(is_new.sum())
    _drop_unkept(night.select(["part", "revision"]).filter(~is_new), decision)
    return decision


def _links(rows: pa.Table) -> np.ndarray:
    """[row, link] hashes, each at most once in a row: an id is often the name and the GUID too."""
    links = np.sort(np.column_stack([rows[column].to_numpy() for column in LINKS]), axis=1)
    links[:, 1:][links[:, 1:] == links[:, :-1]] = 0
    return links


def _stands_as_it_is(night: pa.Table, stored: pa.Table) -> np.ndarray:
    """For each record, whether the tables hold it already, and the index has all that it says."""
    standing = stored.select(["revision", "guid", *ORDERING]).filter(stored["part"].is_valid())
    twins = standing.take(pc.index_in(night["revision"], standing["revision"].combine_chunks()))
    same = [pc.equal(twins["guid"], night["guid"]).fill_null(False)]
    same += [pc.equal(twins[column].fill_null(-1), night[column].fill_null(-1)) for column in ORDERING]
    return np.all([column.to_numpy() for column in same], axis=0)


def _by_group(rows: pa.Table, groups: np.ndarray, wanted: np.ndarray) -> tuple[pa.Table, list[int]]:
    """The rows of the wanted groups, group by group and otherwise in their order, and how many each group has."""
    places = np.flatnonzero(among(groups, wanted))
    order = places[np.argsort(groups[places], kind="stable")]
    return rows.take(order), np.bincount(np.searchsorted(wanted, groups[places]), minlength=len(wanted)).tolist()


def _drop_unkept(records: pa.Table, decision: Decision) -> None:
    """Tasks tag before anything is decided, so what does not stand must leave its staged part."""
    for batch in records.filter(records["part"].is_valid()).to_batches(10_000):
        for part, revision in zip(batch["part"].to_pylist(), batch["revision"].to_pylist(), strict=True):
            if (part, revision) not in decision.kept:
                decision.edits[part].drop.add(revision)

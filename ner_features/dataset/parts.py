"""Writing parts in a task: from freshly tagged articles, or from other parts with some articles left out."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from ner_features.dataset.fingerprints import revision_text
from ner_features.dataset.manifest import Part
from ner_features.dataset.staging import Staging, new_name, published
from ner_features.dataset.tables import INDEX_FOLDER, OUTLINES_FOLDER, PART_TABLES, SCHEMAS, concat, conform

GROUP_BYTES = {"articles": 4 << 20, "mentions": 4 << 20, INDEX_FOLDER: 1 << 20}
# The other tables are written this much at a time, sorted by month, since a task can skip only whole row groups.
SORTED_BYTES, GROUPS_BY_MONTH = 6 << 20, 4
FEWEST_GROUP_ROWS = 500


class PartWriter:
    """Streams one part's files into staging."""

    def __init__(self, staging: Staging) -> None:
        self.name = new_name()
        self.counts: Counter[str] = Counter()
        self.months: Counter[int] = Counter()
        self.newest_run_id = ""
        self.files = ExitStack()
        self.writers = {
            table: self.files.enter_context(staging.folder.writer(staging.file(self.name, table), SCHEMAS[table]))
            for table in PART_TABLES
        }
        self.waiting: dict[str, list[pa.Table]] = {table: [] for table in PART_TABLES}

    def write(self, table: str, rows: pa.Table) -> None:
        self.counts.update(counts_of(table, rows))
        if table == OUTLINES_FOLDER:
            self.months.update(rows["month"].to_pylist())
        if table == "articles":
            self.newest_run_id = max(self.newest_run_id, pc.max(rows["first_run_id"]).as_py() or "")
        self.waiting[table].append(rows)
        if sum(waiting.nbytes for waiting in self.waiting[table]) >= GROUP_BYTES.get(table, SORTED_BYTES):
            self._flush(table)

    def close(self) -> Part:
        for table in PART_TABLES:
            self._flush(table)
        self.files.close()
        months = tuple(sorted(self.months.items()))
        return Part(name=self.name, months=months, newest_run_id=self.newest_run_id, **self.counts)

    def _flush(self, table: str) -> None:
        rows = concat(SCHEMAS[table], self.waiting[table])
        if rows and table in GROUP_BYTES:
            self.writers[table].write_table(rows)
        elif rows:
            self.writers[table].write_table(rows.sort_by("month"), max(len(rows) // GROUPS_BY_MONTH, FEWEST_GROUP_ROWS))
        self.waiting[table] = []


def counts_of(table: str, rows: pa.Table) -> dict[str, int]:
    """What these rows add to the counts of a `Part`."""
    if table != "articles":
        return {"mentions": len(rows)} if table == "mentions" else {}
    return {
        "articles": len(rows),
        "words": pc.sum(rows["word_count"]).as_py() or 0,
        "other_language": pc.sum(pc.invert(rows["in_language"])).as_py() or 0,
        "with_page_text": pc.sum(pc.greater(pc.list_value_length(rows["untagged"]), 0)).as_py() or 0,
        "size": rows.nbytes,
    }


class Identity(NamedTuple):
    """The FINGERPRINTS that an article keeps through all its revisions."""

    article_id: str | None
    article: int
    name: int
    first_run_id: str | None


IDENTITY_COLUMNS = {
    INDEX_FOLDER: Identity._fields,
    "articles": ("article_id", "first_run_id"),
    "mentions": ("article_id",),
    OUTLINES_FOLDER: ("article_id",),
}


@dataclass
class Edit:
    """What must change in a part. Within a part, a revision names one article."""

    drop: set[int] = field(default_factory=set)
    rename: dict[int, Identity] = field(default_factory=dict)


@dataclass(frozen=True)
class EditedPart:
    part: Part
    staged: bool
    edit: Edit

    @property
    def size_after(self) -> int:
        return self.part.size * (self.part.articles - len(self.edit.drop)) // self.part.articles

    def file(self, staging: Staging, table: str) -> str:
        return staging.file(self.part.name, table) if self.staged else published(self.part.name, table)


@dataclass
class Rewritten:
    part: Part | None
    dropped_months: set[int]
    unstaged: Counter[str]  # counts of rows that were staged in this run and are now left out


def rewrite(staging: Staging, sources: list[EditedPart]) -> Rewritten:
    """Make one part of `sources`, edited."""
    writer, result = PartWriter(staging), Rewritten(None, set(), Counter())
    for source in sources:
        for table in PART_TABLES:
            for kept, dropped in _edited(staging, source, table):
                writer.write(table, kept)
                if table == OUTLINES_FOLDER:
                    result.dropped_months.update(dropped["month"].to_pylist())
                if source.staged:
                    result.unstaged.update(counts_of(table, dropped))
    part = writer.close()
    result.part = part if part.articles else None
    return result


def _edited(staging: Staging, source: EditedPart, table: str) -> Iterator[tuple[pa.Table, pa.Table]]:
    """A part's file as pairs of rows kept and rows dropped."""
    schema = SCHEMAS[table]
    kind = schema.field("revision").type
    spell: Callable[[int], int | str] = revision_text if kind == pa.string() else int
    drop = pa.array(map(spell, source.edit.drop), kind)
    renamed = pa.array(map(spell, source.edit.rename), kind)
    new_values = {
        name: pa.array([getattr(one, name) for one in source.edit.rename.values()], schema.field(name).type)
        for name in IDENTITY_COLUMNS.get(table, ())
    }
    for rows in staging.folder.row_groups(source.file(staging, table)):
        if renamed and new_values:
            places = pc.index_in(rows["revision"], renamed)
            is_renamed = places.is_valid()
            changed = {name: pc.if_else(is_renamed, new.take(places), rows[name]) for name, new in new_values.items()}
            rows = conform(schema, rows, **changed)
        is_dropped = pc.is_in(rows["revision"], drop)
        dropped = rows.filter(is_dropped)
        yield rows.filter(pc.invert(is_dropped)) if dropped else rows, dropped


def plan_rewrites(sources: list[EditedPart], part_bytes: int, most_small: int) -> list[list[EditedPart]]:
    """The groups of parts to rewrite as one: those with edits, and the small ones once there are many."""
    small = [source for source in sources if source.size_after < part_bytes // 4]
    merged = {source.part.name for source in small} if len(small) > most_small else set()
    alone = [[one] for one in sources if (one.edit.drop or one.edit.rename) and one.part.name not in merged]
    groups: list[list[EditedPart]] = []
    room = 0
    for source in small if merged else ():
        if room <= 0:
            groups.append([])
            room = part_bytes // 2
        groups[-1].append(source)
        room -= source.size_after
    return alone + groups

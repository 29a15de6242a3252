"""Writing parts in a task: from freshly tagged articles, or from other parts with some articles left out."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from ner_features.dataset import days
from ner_features.dataset.fingerprints import hashes_of, revision_text
from ner_features.dataset.manifest import Part
from ner_features.dataset.staging import Staging, new_name, published
from ner_features.dataset.tables import ARTICLES, FINGERPRINTS, INDEX_FOLDER, MENTIONS, concat, conform

PART_TABLES = {"articles": ARTICLES, "mentions": MENTIONS, INDEX_FOLDER: FINGERPRINTS}
GROUP_BYTES = {"articles": 4 << 20, "mentions": 8 << 20, INDEX_FOLDER: 1 << 20}


class PartWriter:
    """Streams one part's three files into staging."""

    def __init__(self, staging: Staging) -> None:
        self.name = new_name()
        self.counts: Counter[str] = Counter()
        self.files = ExitStack()
        self.writers = {
            table: self.files.enter_context(staging.folder.writer(staging.file(self.name, table), schema))
            for table, schema in PART_TABLES.items()
        }
        self.waiting: dict[str, list[pa.Table]] = {table: [] for table in PART_TABLES}

    def write(self, table: str, rows: pa.Table) -> None:
        if table == "articles":
            self.counts.update(counts_of(rows), size=rows.nbytes)
        elif table == "mentions":
            self.counts["mentions"] += len(rows)
        self.waiting[table].append(rows)
        if sum(waiting.nbytes for waiting in self.waiting[table]) >= GROUP_BYTES[table]:
            self._flush(table)

    def close(self) -> Part:
        for table in PART_TABLES:
            self._flush(table)
        self.files.close()
        return Part(name=self.name, **{count: self.counts[count] for count in Part.model_fields if count != "name"})

    def _flush(self, table: str) -> None:
        if rows := concat(PART_TABLES[table], self.waiting[table]):
            self.writers[table].write_table(rows)
        self.waiting[table] = []


def counts_of(articles: pa.Table) -> dict[str, int]:
    return {
        "articles": len(articles),
        "words": pc.sum(articles["word_count"]).as_py() or 0,
        "other_language": pc.sum(pc.invert(articles["in_language"])).as_py() or 0,
    }


class NewId(NamedTuple):
    article_id: str
    article: int  # as in FINGERPRINTS


@dataclass
class Edit:
    """What must change in a part. Within a part, a revision names one article."""

    drop: set[int] = field(default_factory=set)
    rename: dict[int, NewId] = field(default_factory=dict)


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
    tallies: list[days.TallyFile]
    unstaged: Counter[str]  # counts of rows that were staged in this run and are now left out


def rewrite(staging: Staging, sources: list[EditedPart]) -> Rewritten:
    """Make one part of `sources`, edited."""
    writer = PartWriter(staging)
    subtracted = days.Tally(staging, sign=-1)
    unstaged: Counter[str] = Counter()
    for source in sources:
        dropped: dict[str, list[pa.Table]] = {table: [] for table in PART_TABLES}
        for table in PART_TABLES:
            for kept, left_out in _edited(staging, source, table):
                writer.write(table, kept)
                dropped[table].append(left_out.drop_columns(["text"]) if table == "articles" else left_out)
        if source.edit.drop:
            articles, mentions = pa.concat_tables(dropped["articles"]), concat(MENTIONS, dropped["mentions"])
            subtracted.add(articles, mentions)
            if source.staged:
                unstaged.update(counts_of(articles), mentions=len(mentions))
    part = writer.close()
    return Rewritten(part if part.articles else None, subtracted.close(), unstaged)


def _edited(staging: Staging, source: EditedPart, table: str) -> Iterator[tuple[pa.Table, pa.Table]]:
    """A part's file as pairs of rows kept and rows dropped."""
    spell: Callable[[int], int | str] = int if table == INDEX_FOLDER else revision_text
    kind = PART_TABLES[table].field("revision").type
    drop = pa.array(map(spell, source.edit.drop), kind)
    renamed = pa.array(map(spell, source.edit.rename), kind)
    new_ids = source.edit.rename.values()
    new_values = {
        "article_id": pa.array([one.article_id for one in new_ids], pa.string()),
        "article": pa.array([one.article for one in new_ids], pa.uint64()),
        "name": hashes_of(one.article_id.encode() for one in new_ids),
    }
    columns = list(new_values) if table == INDEX_FOLDER else ["article_id"]
    for rows in staging.folder.row_groups(source.file(staging, table)):
        if renamed:
            places = pc.index_in(rows["revision"], renamed)
            changed = {name: pc.coalesce(new_values[name].take(places), rows[name]) for name in columns}
            rows = conform(rows.schema, rows, **changed)
        is_dropped = pc.is_in(rows["revision"], drop)
        left_out = rows.filter(is_dropped)
        yield rows.filter(pc.invert(is_dropped)) if left_out else rows, left_out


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

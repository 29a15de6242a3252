"""One change to a data set, gathered step by step and then published whole."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from ner_features.dataset import journal
from ner_features.dataset.locks import Check
from ner_features.dataset.manifest import FORMAT_VERSION, Manifest, Part, Period
from ner_features.dataset.staging import Staging, new_name, published
from ner_features.dataset.tables import SCHEMAS, TABLES

SMALL_FILE_BYTES = 4 << 20
MOST_SMALL_FILES = 8
EMPTY = f"empty-{FORMAT_VERSION}"  # the name of the file with no rows that each table has


class Commit:
    def __init__(self, staging: Staging, before: Manifest, check_lock: Check) -> None:
        self.staging = staging
        self.folder = staging.folder
        self.before = before
        self.check_lock = check_lock
        self.files = dict(before.files)  # the data set's files before the change, with their sizes
        self.removed: list[str] = []
        self.added: list[tuple[str, str]] = []
        self.fields: dict[str, Any] = {}  # of the manifest

    def add(self, name: str, tables: Iterable[str]) -> None:
        self.added += [self.staging.step(name, table) for table in tables]

    def remove(self, name: str, tables: Iterable[str]) -> None:
        self.removed += [published(name, table) for table in tables]

    def swap(self, before: Iterable[Part | Period], after: Iterable[Part | Period], tables: Sequence[str]) -> None:
        old, new = {one.name for one in before}, {one.name for one in after}
        for name in sorted(old - new):
            self.remove(name, reversed(tables))
        for name in sorted(new - old):
            self.add(name, tables)

    def put(self, name: str, content: bytes) -> None:
        staged = self.staging.file(new_name(), "bytes")
        self.folder.write_bytes(staged, content)
        self.added.append((staged, name))

    def write(self, table: str, rows: Iterable[pa.Table]) -> None:
        name = new_name()
        self.folder.write_tables(self.staging.file(name, table), SCHEMAS[table], joined(rows))
        self.add(name, [table])

    def add_empty_files(self) -> None:
        """Plain readers fail on a folder with no file."""
        for table in TABLES:
            if published(EMPTY, table) not in self.files:
                self.folder.write_tables(self.staging.file(EMPTY, table), SCHEMAS[table], [])
                self.add(EMPTY, [table])

    def files_of(self, table: str) -> list[str]:
        return [name for name in self.files if name.startswith(f"{table}/") and name != published(EMPTY, table)]

    def append(
        self, table: str, rows: pa.Table | None, staged: Collection[str] = (), replacing: pa.Table | None = None
    ) -> None:
        """Add rows and staged files to a table that is not made of parts. Small files are merged on the way.

        `replacing` has some of the table's columns, and the old rows that equal one of its rows go.
        """
        if not (rows or staged or replacing):
            return
        columns = replacing.column_names if replacing else []
        stale = _keys(replacing, columns).combine_chunks() if replacing else None

        def is_stale(old_rows: pa.Table) -> pa.ChunkedArray:
            return pc.is_in(_keys(old_rows, columns), stale)

        files = self.files_of(table)
        small = [name for name in files if self.files[name] < SMALL_FILE_BYTES]
        merged = small if len(small) >= MOST_SMALL_FILES else []
        edited = [name for name in files if columns and pc.any(is_stale(self.folder.read_table(name, columns))).as_py()]
        rewritten = list(dict.fromkeys(merged + edited))

        def content() -> Iterator[pa.Table]:
            for name in rewritten:
                for group in self.folder.row_groups(name):
                    yield group.filter(pc.invert(is_stale(group))) if name in edited else group
            for name in staged:
                yield from self.folder.row_groups(name)
            yield rows

        if rows or staged or rewritten:
            self.write(table, content())
            self.removed += rewritten

    def publish(self) -> Manifest:
        subfolder, removed = self.staging.subfolder, set(self.removed)
        sizes = {f"{subfolder}/{entry.base_name}": entry.size for entry in self.folder.entries(subfolder)}
        if missing := [staged for staged, _ in self.added if staged not in sizes]:
            raise FileNotFoundError(f"{missing[0]} was written in this run, and is gone")
        files = {name: size for name, size in self.files.items() if name not in removed}
        files |= {name: sizes[staged] for staged, name in self.added}
        steps = {"generation": self.before.generation + 1, "remove": tuple(self.removed), "add": tuple(self.added)}
        manifest = self.before.model_copy(update=self.fields | steps | {"files": files})
        journal.commit(self.folder, manifest, subfolder, self.check_lock)
        return manifest


def _keys(rows: pa.Table, columns: list[str]) -> pa.ChunkedArray:
    return pc.binary_join_element_wise(*rows.select(columns).columns, "\0")


def joined(tables: Iterable[pa.Table | None]) -> Iterator[pa.Table]:
    """The same rows in fewer tables, since each becomes a row group."""
    waiting: list[pa.Table] = []
    size = 0
    for table in filter(None, tables):
        waiting.append(table)
        size += table.nbytes
        if size >= SMALL_FILE_BYTES:
            yield pa.concat_tables(waiting)
            waiting, size = [], 0
    if waiting:
        yield pa.concat_tables(waiting)

"""The few file operations that a data set needs, on any filesystem."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from pyarrow import fs

from ner_features import storage
from ner_features.dataset.tables import SCHEMAS, parquet_writer
from ner_features.errors import Damaged

_resolve = cache(storage.resolve)
ROW_GROUP_ROWS = 65_536


class Folder:
    """A folder whose files are named by relative paths. It can be sent to a task."""

    def __init__(self, location: str | os.PathLike[str]) -> None:
        filesystem, root = storage.resolve(str(location))
        self.is_local = isinstance(filesystem, fs.LocalFileSystem)
        self.root = root.rstrip("/")
        self.location = root if self.is_local else str(location).rstrip("/")

    @property
    def filesystem(self) -> fs.FileSystem:
        return _resolve(self.location)[0]

    def path(self, name: str) -> str:
        return f"{self.root}/{name}" if name else self.root

    def inside(self, name: str) -> "Folder":
        address, mark, query = (self.location, "", "") if self.is_local else self.location.partition("?")
        return Folder(f"{address}/{name}{mark}{query}")

    def info(self, name: str) -> fs.FileInfo:
        return self.filesystem.get_file_info(self.path(name))

    def exists(self, name: str) -> bool:
        return bool(self.info(name).type != fs.FileType.NotFound)

    def entries(self, name: str) -> list[fs.FileInfo]:
        """What is directly inside the subfolder `name`, in order; nothing if it is missing."""
        found = self.filesystem.get_file_info(fs.FileSelector(self.path(name), allow_not_found=True))
        return sorted(found, key=lambda entry: entry.path)

    def parquet_files(self, name: str) -> list[str]:
        names = (entry.base_name for entry in self.entries(name))
        return [f"{name}/{file}" for file in names if file.startswith("part-") and file.endswith(".parquet")]

    def make(self, name: str) -> None:
        if self.filesystem.type_name != "s3":
            self.filesystem.create_dir(self.path(name))

    def read_bytes(self, name: str) -> bytes:
        with self.filesystem.open_input_file(self.path(name)) as source:
            return bytes(source.read())

    def output(self, name: str) -> pa.NativeFile:
        """A new file, which is not compressed whatever its name."""
        return self.filesystem.open_output_stream(self.path(name), compression=None)

    def write_bytes(self, name: str, content: bytes) -> None:
        with self.output(name) as sink:
            sink.write(content)

    @contextmanager
    def parquet(self, name: str, as_dictionaries: list[str] | None = None) -> Iterator[pq.ParquetFile]:
        with self.filesystem.open_input_file(self.path(name)) as source:
            try:
                file = pq.ParquetFile(source, pre_buffer=not self.is_local, read_dictionary=as_dictionaries)
            except pa.ArrowInvalid as error:
                raise Damaged(self.location, name, "is damaged") from error
            yield file

    def read_table(self, name: str, columns: list[str] | None = None) -> pa.Table:
        with self.parquet(name) as file:
            return file.read(columns, use_threads=False)

    def read_all(self, table: str, columns: list[str] | None = None) -> pa.Table:
        """A whole table in memory."""
        schema = SCHEMAS[table]
        tables = [self.read_table(name, columns) for name in self.parquet_files(table)]
        return pa.concat_tables([schema.empty_table().select(columns or schema.names), *tables])

    def row_groups(
        self, name: str, columns: list[str] | None = None, as_dictionaries: list[str] | None = None
    ) -> Iterator[pa.Table]:
        with self.parquet(name, as_dictionaries) as file:
            for group in range(file.num_row_groups):
                yield file.read_row_group(group, columns, use_threads=False)

    @contextmanager
    def writer(self, name: str, schema: pa.Schema) -> Iterator[Any]:
        with (
            self.output(name) as sink,
            parquet_writer(sink, schema) as writer,
        ):
            yield writer

    def write_tables(self, name: str, schema: pa.Schema, tables: Iterable[pa.Table]) -> None:
        with self.writer(name, schema) as writer:
            for table in tables:
                writer.write_table(table, ROW_GROUP_ROWS)

    def move(self, name: str, new_name: str) -> None:
        self.filesystem.move(self.path(name), self.path(new_name))

    def delete(self, name: str) -> None:
        try:
            self.filesystem.delete_file(self.path(name))
        except OSError:  # each filesystem has its own error for a file that is already gone
            if self.exists(name):
                raise

    def delete_tree(self, name: str) -> None:
        with suppress(FileNotFoundError):  # some S3 servers list an emptied folder that is not there to delete
            if self.exists(name):
                self.filesystem.delete_dir(self.path(name))

    def sync(self, name: str) -> None:
        """Make a file, or a folder's list of names, survive a power cut. Remote stores do that on closing."""
        if self.is_local:
            descriptor = os.open(self.path(name), os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)

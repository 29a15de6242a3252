"""Records that have been read and wait in staging to be tagged, so that any worker can take any batch of them."""

from collections.abc import Iterator
from contextlib import ExitStack
from itertools import groupby
from typing import NamedTuple

import pyarrow as pa

from ner_features.dataset.staging import Staging, new_name
from ner_features.dataset.tables import ARRIVALS, ARTICLES, OUTLINES

QUEUED = pa.schema({"arrivals": pa.struct(ARRIVALS), "articles": pa.struct(ARTICLES), "outlines": pa.struct(OUTLINES)})


class Records(NamedTuple):
    """Three tables with a row for each record. The last two have only nulls for one that needs no tagging."""

    arrivals: pa.Table
    articles: pa.Table
    outlines: pa.Table

    def filter(self, wanted: pa.Array) -> "Records":
        return Records(*(table.filter(wanted) for table in self))

    def slice(self, start: int, length: int | None = None) -> "Records":
        return Records(*(table.slice(start, length) for table in self))


class QueuedBatch(NamedTuple):
    file: str
    number: int
    size: int  # bytes


class QueueWriter:
    """One task's file of batches. It is in Arrow's own format, which takes next to no time to write and to read."""

    def __init__(self, staging: Staging) -> None:
        self._folder, self._file = staging.folder, staging.file(new_name(), "queue")
        self._open = ExitStack()
        self._writer: pa.ipc.RecordBatchFileWriter | None = None
        self._batches: list[QueuedBatch] = []

    def write(self, records: Records) -> None:
        if self._writer is None:
            sink = self._folder.output(self._file)
            options = pa.ipc.IpcWriteOptions(compression=None if self._folder.is_local else "lz4", use_threads=False)
            self._writer = pa.ipc.new_file(self._open.enter_context(sink), QUEUED, options=options)
        batch = pa.record_batch([table.combine_chunks().to_batches()[0].to_struct_array() for table in records], QUEUED)
        self._writer.write_batch(batch)
        self._batches.append(QueuedBatch(self._file, len(self._batches), batch.nbytes))

    def close(self) -> list[QueuedBatch]:
        with self._open:
            if self._writer is not None:
                self._writer.close()
        return self._batches


def read_queue(staging: Staging, batches: list[QueuedBatch]) -> Iterator[Records]:
    folder = staging.folder
    for file, own in groupby(batches, lambda batch: batch.file):
        with folder.filesystem.open_input_file(folder.path(file)) as source:
            reader = pa.ipc.open_file(source, options=pa.ipc.IpcReadOptions(use_threads=False))
            for batch in own:
                yield Records(*map(pa.Table.from_struct_array, reader.get_batch(batch.number).columns))

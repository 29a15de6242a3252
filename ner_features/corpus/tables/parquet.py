"""Parquet."""

from collections.abc import Iterator
from typing import Any

import pyarrow as pa

from ner_features.corpus.documents import Document
from ner_features.corpus.records import BadInput
from ner_features.corpus.tables.columns import Cells, Columns, TableRow
from ner_features.corpus.tables.nesting import nested_cells
from ner_features.corpus.tables.sample import SAMPLE_ROWS

BATCH_ROWS = 256
BATCH_BYTES = 8 << 20
TEXT_TYPES = (pa.string(), pa.large_string(), pa.string_view(), pa.binary(), pa.large_binary())


def read_parquet(document: Document, columns: Columns) -> Iterator[TableRow]:
    import pyarrow.parquet as pq

    with document.seekable() as stream:
        size = stream.seek(0, 2)
        stream.seek(max(size - 4, 0))
        if stream.read(4) != b"PAR1":
            if document.start:
                return
            raise BadInput("the Parquet file has no footer: it is cut off, or still being written.", unfinished=True)
        file = pq.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False, coerce_int96_timestamp_unit="us")
        wanted = wanted_columns(file.schema_arrow, columns)
        if not wanted:
            if document.start:
                return
            raise BadInput(columns.complaint(file.schema_arrow.names))
        unread = dict.fromkeys(file.schema_arrow.names)
        # The other texts are read only for the file's sample, which tells whether a long one goes unused.
        others = [name for name in text_columns(file.schema_arrow) if name not in wanted]
        sampled = file.iter_batches(SAMPLE_ROWS, columns=others, use_threads=False)
        sample = rows_of(next(sampled), set()) if others and file.metadata.num_rows and not document.start else []
        for number, row in numbered_rows(file, wanted, document, size):
            cells = unread | sample[number - 1] if number <= len(sample) else unread
            yield TableRow(f"row {number}", nested_cells(cells | row, columns))


def numbered_rows(file: Any, wanted: list[str], document: Document, size: int) -> Iterator[tuple[int, Cells]]:
    """The row groups whose place in the file, taken as if all were of one size, is in the document's share."""
    # Spark and Hive store instants as INT96, which has no room to say that they are in UTC.
    in_utc = {column.path for column in file.schema if column.physical_type == "INT96"}
    first_row = 1
    for place in range(file.num_row_groups):
        group = file.metadata.row_group(place)
        if document.start <= size * place // file.num_row_groups < (document.stop or size):
            number = first_row
            for batch in file.iter_batches(batch_rows(group), [place], wanted, use_threads=False):
                document.budget.spend(batch.nbytes // 8)
                yield from enumerate(rows_of(batch, in_utc), number)
                number += len(batch)
        first_row += group.num_rows


def rows_of(batch: pa.RecordBatch, in_utc: set[str]) -> list[Cells]:
    names = batch.schema.names
    values = [python_values(batch[name], name in in_utc) for name in names]
    return [dict(zip(names, row, strict=True)) for row in zip(*values, strict=True)]


def batch_rows(group: Any) -> int:
    return max(1, min(BATCH_ROWS, BATCH_BYTES * group.num_rows // max(group.total_byte_size, 1)))


def wanted_columns(schema: pa.Schema, columns: Columns) -> list[str]:
    """The top-level columns that hold our fields; none if those do not suffice."""
    holders = {}
    pending = [(field, field.name) for field in schema]
    for field, holder in pending:
        holders[field.name] = holder
        if pa.types.is_struct(field.type):
            pending += [(member, holder) for member in field.flatten()]
    found = columns.candidates(tuple(holders))
    if not columns.suffice(found):
        return []
    named = [holders[name] for names in found.values() for name in names]
    # With no name for the text, any column may turn out to hold it.
    return list(dict.fromkeys(named + text_columns(schema) if columns.lacking(found) else named))


def text_columns(schema: pa.Schema) -> list[str]:
    return [field.name for field in schema if field.type in TEXT_TYPES]


def python_values(column: pa.Array, in_utc: bool) -> list[Any]:
    if pa.types.is_timestamp(column.type):
        column = column.cast(pa.timestamp("us", "UTC" if in_utc else column.type.tz), safe=False)
    try:
        return column.to_pylist()
    except (UnicodeDecodeError, OverflowError):
        # Undecodable text is refused and a date out of range is counted later, each for its own row alone.
        if pa.types.is_temporal(column.type):
            return column.cast(pa.string()).to_pylist()
        return column.cast(pa.large_binary()).to_pylist()

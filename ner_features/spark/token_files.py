"""The files of the tokens table: each token's own columns, beside those that Spark has found for it.

Nothing here imports the tagger, so the workers that write the files start quickly.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, groupby

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from ner_features.dataset.staging import Staging, new_name
from ner_features.spark.files import Written, staged_rows

# What a token shows to its neighbours. It crosses the JVM as one 64-bit integer, with strings as their codes.
SHOWN = np.dtype([("pos", np.uint8), ("morphology", np.uint8), ("first_label", np.int16), ("first_score", np.float32)])


def neighbour_at(offset: int) -> str:
    """The name of Spark's column with what the token at this offset has SHOWN."""
    return f"shown_at_{offset}"


def pack_shown(tokens: pa.Table) -> np.ndarray:
    shown = np.empty(len(tokens), SHOWN)
    for name in SHOWN.names or ():
        is_coded = pa.types.is_dictionary(tokens[name].type)
        shown[name] = np.concatenate([chunk.indices if is_coded else chunk for chunk in tokens[name].chunks])
    return shown.view(np.int64)


@dataclass(frozen=True)
class TokenWriter:
    staging: Staging
    own_files: Sequence[str]  # for each batch, the staged file with its tokens' own columns
    neighbours: Mapping[str, tuple[str, int]]  # the forest's NEIGHBOURS
    schema: pa.Schema

    def write_partition(self, context: Iterator[pa.RecordBatch]) -> Iterator[Written]:
        """From rows of `build_context`, a file for each batch."""
        for batch, pieces in groupby(chain.from_iterable(map(_cut_by_batch, context)), _batch_of):
            name, rows = self.write_file(self._joined(staged_rows(self.staging, self.own_files[batch]), pieces))
            yield Written(name, rows, [batch])

    def write_file(self, groups: Iterator[pa.Table]) -> tuple[str, int]:
        """Its name and its number of rows."""
        name, rows, folder = new_name(), 0, self.staging.folder
        # Dictionaries save too little on numbers to be worth their time.
        strings = [field.name for field in self.schema if not pa.types.is_primitive(field.type)]
        options = {"compression": "zstd", "compression_level": 1, "use_dictionary": strings, "write_statistics": False}
        with (
            folder.output(self.staging.file(name, "tokens")) as sink,
            # Without Arrow's own schema, coded columns are read as plain strings.
            pq.ParquetWriter(sink, self.schema, store_schema=False, write_batch_size=1 << 14, **options) as writer,
        ):
            for group in groups:
                writer.write_table(group)
                rows += len(group)
        return name, rows

    def _joined(self, own_rows: Iterator[pa.RecordBatch], context: Iterator[pa.RecordBatch]) -> Iterator[pa.Table]:
        """Both have the same tokens in the same order, but are cut at other places."""
        waiting: list[pa.RecordBatch] = []
        for own in filter(len, own_rows):
            while sum(map(len, waiting)) < len(own):
                waiting.append(next(context))
            found = pa.Table.from_batches(waiting)
            waiting = found.slice(len(own)).to_batches()
            yield self._side_by_side(own, found.slice(0, len(own)).combine_chunks())

    def _side_by_side(self, own: pa.RecordBatch, found: pa.Table) -> pa.Table:
        columns = {name: table[name] for table in (found, own) for name in table.schema.names}
        for name, (column, offset) in self.neighbours.items():
            columns[name] = _unpack(found[neighbour_at(offset)].chunk(0), column, own[column])
        return pa.table(columns, self.schema)


def _unpack(shown: pa.Array, name: str, like: pa.Array) -> pa.Array:
    """One of the SHOWN columns, with the type and the codes of `like`."""
    validity, packed = shown.buffers()
    values = np.frombuffer(packed, SHOWN, shown.offset + len(shown))[name]
    is_coded = pa.types.is_dictionary(like.type)
    kind = like.type.index_type if is_coded else like.type
    buffers = [validity, pa.py_buffer(values.astype(kind.to_pandas_dtype()))]
    column = pa.Array.from_buffers(kind, len(shown), buffers, offset=shown.offset)
    return pa.DictionaryArray.from_arrays(column, like.dictionary) if is_coded else column


def _cut_by_batch(rows: pa.RecordBatch) -> Iterator[pa.RecordBatch]:
    firsts = np.flatnonzero(np.diff(rows["batch"].to_numpy(), prepend=-1))
    return map(rows.slice, firsts, np.diff(firsts, append=len(rows)))


def _batch_of(rows: pa.RecordBatch) -> int:
    return int(rows["batch"][0].as_py())

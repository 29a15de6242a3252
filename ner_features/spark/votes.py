"""The forest on Spark: an Arrow UDF over the candidates in which it has a say."""

from collections.abc import Callable, Iterator

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame

from ner_features.dataset.staging import Staging
from ner_features.model.forest_input import COLUMNS, HYPOTHESIS_LABELS, HYPOTHESIS_SCORES, VOTES, from_table
from ner_features.model.labeller import forest_votes, own_votes
from ner_features.model.model import Model
from ner_features.spark.files import Written, stage_rows, write_with

_KEYS = {"revision": pa.string(), "batch": pa.int32(), "token": pa.int32()}
TABLE_COLUMNS = ["candidate", *_KEYS, *COLUMNS]  # all that is read of the tokens table
STRING_COLUMNS = [name for name, kind in (_KEYS | COLUMNS).items() if kind == pa.string()]
# These two have the table's strings as the forest's numbers. `numbers` is all the COLUMNS as 32-bit floats, which
# cross the JVM far more quickly as one value.
ASKED = pa.schema(_KEYS | {"numbers": pa.binary()})
_NUMBERS = np.dtype([(name, np.float32) for name in COLUMNS])
VOTED = pa.schema(_KEYS | dict.fromkeys((*HYPOTHESIS_LABELS, *VOTES), pa.float32()))


def split_candidates(tokens: pa.Table, model: Model) -> tuple[pa.Table, pa.Table]:
    """The candidates that the forest must be ASKED about; and as VOTED, those that the sequence model has settled."""
    is_candidate = tokens["candidate"].fill_null(False).to_numpy()
    is_settled = tokens["first_score"].to_numpy() > model.thresholds.settled
    asked = tokens.take(np.flatnonzero(is_candidate & ~is_settled))
    hypotheses = (*HYPOTHESIS_LABELS, *HYPOTHESIS_SCORES)
    settled = tokens.select([*_KEYS, *hypotheses]).take(np.flatnonzero(is_candidate & is_settled))
    numbers = from_table(settled, hypotheses, model.types)
    votes = own_votes(np.column_stack([numbers[name] for name in HYPOTHESIS_SCORES]))
    return _keyed(asked, {"numbers": _packed(from_table(asked, COLUMNS, model.types))}, ASKED), _voted(
        settled, numbers, votes
    )


def stage_votes(
    asked: DataFrame, broadcast_model: Callable[[], Model], staging: Staging, partitions: int
) -> list[Written]:
    """Files of VOTED: the forest's votes on each candidate's three labels, and on none of them."""

    def vote(batches: Iterator[pa.RecordBatch]) -> Iterator[Written]:
        for rows in filter(len, batches):
            numbers = _unpacked(rows["numbers"])
            yield stage_rows(staging, _voted(rows, numbers, forest_votes(broadcast_model(), numbers)))

    # After a shuffle, reading and voting take turns in one Python worker. Without it each needs its own.
    return write_with(asked.repartition(partitions, "batch"), vote)


def _packed(numbers: dict[str, np.ndarray]) -> pa.Array:
    rows = np.column_stack([numbers[name] for name in COLUMNS])
    return pa.Array.from_buffers(pa.binary(_NUMBERS.itemsize), len(rows), [None, pa.py_buffer(rows.ravel())])


def _unpacked(packed: pa.Array) -> dict[str, np.ndarray]:
    packed = packed.cast(pa.binary(_NUMBERS.itemsize))
    rows = np.frombuffer(packed.buffers()[1], _NUMBERS, len(packed), packed.offset * _NUMBERS.itemsize)
    return {name: rows[name] for name in COLUMNS}


def _voted(rows: pa.Table | pa.RecordBatch, numbers: dict[str, np.ndarray], votes: np.ndarray) -> pa.Table:
    return _keyed(rows, numbers | dict(zip(VOTES, votes.T, strict=True)), VOTED)


def _keyed(rows: pa.Table | pa.RecordBatch, numbers: dict[str, np.ndarray], schema: pa.Schema) -> pa.Table:
    return pa.table({name: rows[name] for name in _KEYS} | numbers, schema)

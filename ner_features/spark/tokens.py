"""The feature table on Spark: a row per token, its neighbours from windows, and its gazetteer entry from a join.

The JVM's time goes by the values that it handles, so it gets only those that the windows and the join need. A token's
other columns wait in a staged file, and token_files.py puts the two side by side.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from ner_features.model.forest_input import GAZETTEER_KEY, NEIGHBOURS
from ner_features.spark.token_files import neighbour_at, pack_shown

# `batch` numbers the groups of articles that were analysed together. `sentence` and `position` count through a batch.
_LISTS = {"sentence": pa.int32(), "position": pa.int32(), "shown": pa.int64(), GAZETTEER_KEY: pa.int32()}
TOKEN_LISTS = pa.schema({"batch": pa.int32(), **{name: pa.list_(kind) for name, kind in _LISTS.items()}})

TOKENS_IN_A_ROW = 10_000  # the JVM holds each row whole
_OFFSETS = sorted({offset for _, offset in NEIGHBOURS.values()})


def token_lists(tokens: pa.Table, batch: int) -> pa.Table:
    """TOKEN_LISTS from a batch's TOKENS. Lists are far cheaper to shuffle than a row for each token."""
    opens_sentence = np.any([np.diff(tokens[name].to_numpy(), prepend=-1) for name in ("row", "sentence")], axis=0)
    opens_sentence[1:] |= pc.not_equal(tokens["field"][1:], tokens["field"][:-1]).to_numpy()
    columns = {
        "sentence": np.cumsum(opens_sentence, dtype=np.int32),
        "position": np.arange(len(tokens), dtype=np.int32),
        "shown": pack_shown(tokens),
        GAZETTEER_KEY: tokens[GAZETTEER_KEY].combine_chunks(),
    }
    bounds = np.append(np.arange(0, len(tokens), TOKENS_IN_A_ROW), len(tokens)).astype(np.int32)
    lists = {name: pa.ListArray.from_arrays(bounds, values) for name, values in columns.items()}
    return pa.table({"batch": np.full(len(bounds) - 1, batch, np.int32), **lists}, TOKEN_LISTS)


def build_context(lists: DataFrame, gazetteer: DataFrame, partitions: int) -> DataFrame:
    """One row per token, with its neighbours and its gazetteer match. A batch's rows are together and in order."""
    tokens = explode_tokens(lists.repartition(partitions, "batch"))
    context = join_gazetteer(add_neighbours(tokens), gazetteer)
    columns = ["batch", *map(neighbour_at, _OFFSETS), *gazetteer.drop(GAZETTEER_KEY).columns]
    return context.sortWithinPartitions("batch", "sentence", "position").select(*columns)  # as the window left them


def explode_tokens(lists: DataFrame) -> DataFrame:
    return lists.select("batch", F.inline(F.arrays_zip(*_LISTS)))


def add_neighbours(tokens: DataFrame) -> DataFrame:
    sentence = Window.partitionBy("batch", "sentence").orderBy("position")
    return tokens.withColumns({neighbour_at(offset): F.lead("shown", offset).over(sentence) for offset in _OFFSETS})


def join_gazetteer(tokens: DataFrame, gazetteer: DataFrame) -> DataFrame:
    """The key is the entry that matched, not the name, so an ambiguous name multiplies no row."""
    return tokens.join(F.broadcast(gazetteer), on=GAZETTEER_KEY, how="left")

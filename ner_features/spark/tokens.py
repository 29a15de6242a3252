"""The feature table on Spark: a row per token, its context from windows, and the forest as a pandas UDF."""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from ner_features.model.forest_input import (
    CLASSES,
    COLUMNS,
    GAZETTEER_KEY,
    HYPOTHESIS_LABELS,
    NEIGHBOURS,
    from_table,
    neighbour_columns,
)
from ner_features.model.labeller import forest_votes
from ner_features.tagger import Tagger
from ner_features.tagger.token_table import TOKENS, token_table

# `batch` numbers the groups of articles that were analysed together, and `row` is an article's place in its group.
ARTICLE_KEYS = [("article_id", pa.string()), ("revision", pa.string()), ("batch", pa.int32())]
ANALYSED = pa.schema([*ARTICLE_KEYS, ("tokens", pa.list_(pa.struct(TOKENS)))])
VOTE_KEYS = ["revision", "batch", "token"]
CANDIDATE_COLUMNS = [*VOTE_KEYS, *COLUMNS]  # all that `add_votes` reads
VOTES = [f"vote_{number}" for number in range(CLASSES)]
VOTED = pa.schema(
    [*ARTICLE_KEYS[1:], *map(TOKENS.field, ["token", *HYPOTHESIS_LABELS]), *((name, pa.float32()) for name in VOTES)]
)

TOKENS_IN_A_ROW = 10_000  # a longer article takes several rows, since the JVM holds each row whole
ARTICLES_AT_ONCE = 200


def analyse(tagger: Tagger, articles: pa.Table, batch: int, any_language: bool) -> Iterator[pa.Table]:
    """ANALYSED: articles with their lists of tokens."""
    for first in range(0, len(articles), ARTICLES_AT_ONCE):
        tokens = token_table(tagger, articles.slice(first, ARTICLES_AT_ONCE), any_language)
        rows = tokens["row"].to_numpy() + np.int32(first)
        tokens = tokens.set_column(TOKENS.get_field_index("row"), "row", pa.array(rows))
        for start in range(0, len(tokens), TOKENS_IN_A_ROW):
            some = tokens.slice(start, TOKENS_IN_A_ROW).to_struct_array().combine_chunks()
            owners, offsets = np.unique(rows[start : start + TOKENS_IN_A_ROW], return_index=True)
            lists = pa.ListArray.from_arrays(np.append(offsets, len(some)).astype(np.int32), some)
            keys = articles.select(["article_id", "revision"]).take(owners)
            yield pa.table([*keys.columns, np.full(len(owners), batch, np.int32), lists], ANALYSED)


def build_features(analysed: DataFrame, gazetteer: DataFrame, partitions: int) -> DataFrame:
    """One row per token, with its neighbours' grammar and its gazetteer match."""
    tokens = explode_tokens(analysed.repartition(partitions, "batch"))
    columns = [*dict(ARTICLE_KEYS), *TOKENS.names, *NEIGHBOURS, *gazetteer.columns]
    return join_gazetteer(add_context(tokens), gazetteer).select(*dict.fromkeys(columns)).drop("row")


def explode_tokens(analysed: DataFrame) -> DataFrame:
    return analysed.select(*dict(ARTICLE_KEYS), F.inline("tokens"))


def add_context(tokens: DataFrame) -> DataFrame:
    sentence = Window.partitionBy("batch", "row", "field", "sentence").orderBy("token")
    return tokens.withColumns(neighbour_columns(lambda column, offset: F.lead(column, offset).over(sentence)))


def join_gazetteer(tokens: DataFrame, gazetteer: DataFrame) -> DataFrame:
    """The key is the entry that matched, not the name, so an ambiguous name multiplies no row."""
    return tokens.join(F.broadcast(gazetteer), on=GAZETTEER_KEY, how="left")


def add_votes(candidates: DataFrame, broadcast_tagger: Callable[[], Tagger]) -> DataFrame:
    """The forest's VOTES on each candidate's three labels, and on none of them."""

    def vote(features: pd.DataFrame) -> pd.DataFrame:
        table = pa.Table.from_pandas(features, preserve_index=False, nthreads=1)
        model = broadcast_tagger().model
        return pd.DataFrame(forest_votes(model, from_table(table, COLUMNS, model.types)), columns=VOTES)

    forest = F.pandas_udf(vote, ", ".join(f"{name} float" for name in VOTES))  # type: ignore[call-overload]
    voted = candidates.withColumn("votes", forest(F.struct(*COLUMNS)))
    return voted.select(*VOTE_KEYS, *HYPOTHESIS_LABELS, "votes.*")

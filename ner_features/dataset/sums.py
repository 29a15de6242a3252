"""The arithmetic of the daily counts, on Arrow tables."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ner_features.dataset.tables import ENTITY_DAYS, SOURCE_DAYS, TALLIES, conform

UNDATED = -(2**31)
WHO_AND_WHERE = ("PERSON", "ORG", "GPE", "LOC")

_ENTITY = ["entity_key", "type", "name"]
_KEYS = ["day", "source", *_ENTITY]


def tally(articles: pa.Table, mentions: pa.Table, sign: int) -> pa.Table:
    """TALLIES in the order of their days. An article counts under the first name that it gives an entity."""
    mentions = mentions.filter(mentions["entity_key"].is_valid()) if mentions["entity_key"].null_count else mentions
    first, group = _groups(mentions, ["batch", "revision", "entity_key", "type"])
    per_article = mentions.drop_columns("revision").take(first)
    occurrences = np.concatenate([np.bincount(group), pc.fill_null(articles["word_count"], 0).to_numpy()])
    rows = pa.concat_tables([per_article, articles.select(["published", "source"])], promote_options="default")
    day = pc.fill_null(rows["published"].cast(pa.int32()), UNDATED)
    counts = {"occurrences": pa.array(sign * occurrences), "articles": pa.array(np.full(len(rows), sign))}
    return total(conform(TALLIES, rows, day=day, **counts))


def total(tallies: pa.Table) -> pa.Table:
    """One row for each key, in the order of their days, without the rows that came to nothing."""
    first, group = _groups(tallies, _KEYS)
    occurrences, articles = (_sum(tallies[name], group) for name in ("occurrences", "articles"))
    left = np.flatnonzero((occurrences != 0) | (articles != 0))
    left = left[np.argsort(tallies["day"].to_numpy()[first[left]], kind="stable")]
    rows = tallies.select(_KEYS).take(first[left])
    return conform(TALLIES, rows, occurrences=pa.array(occurrences[left]), articles=pa.array(articles[left]))


def daily_tables(tallies: pa.Table) -> tuple[pa.Table, pa.Table]:
    """ENTITY_DAYS and SOURCE_DAYS from totalled tallies."""
    published = pc.if_else(pc.equal(tallies["day"], UNDATED), None, tallies["day"]).cast(pa.date32())
    tallies = tallies.append_column("published", published)
    has_entity = tallies["entity_key"].is_valid()
    sources, entities = tallies.filter(pc.invert(has_entity)), tallies.filter(has_entity)
    rows, sums = _under_best_name(entities, ["day", "source", "entity_key", "type"])
    return (
        conform(ENTITY_DAYS, rows, mentions=sums["occurrences"], articles=sums["articles"]),
        conform(SOURCE_DAYS, sources, words=sources["occurrences"]),
    )


def by_entity(tallies: pa.Table, keys: list[str]) -> pa.Table:
    """The occurrences of these entities, under each of their names, summed over days and sources."""
    rows = tallies.select([*_ENTITY, "occurrences"])
    rows = rows.filter(pc.is_in(rows["entity_key"], pa.array(keys, pa.string())))
    first, group = _groups(rows, _ENTITY)
    return rows.select(_ENTITY).take(first).append_column("occurrences", pa.array(_sum(rows["occurrences"], group)))


def leaders(tallies: pa.Table, most: int) -> list[dict[str, Any]]:
    """The `most` people, organisations and places of each type that occur most, each under its commonest name."""
    rows = tallies.select([*_ENTITY, "occurrences"]).filter(pc.is_in(tallies["type"], pa.array(WHO_AND_WHERE)))
    first, group = _groups(rows, ["entity_key", "type"])
    occurrences = _sum(rows["occurrences"], group)
    kinds = pc.index_in(rows["type"].take(first), pa.array(WHO_AND_WHERE)).to_numpy()
    ranked = np.argsort(-occurrences, kind="stable")
    ranked = ranked[occurrences[ranked] > 0]
    best = np.concatenate([ranked[kinds[ranked] == kind][:most] for kind in range(len(WHO_AND_WHERE))])
    named, sums = _under_best_name(rows.filter(np.isin(group, best)), ["entity_key", "type"])
    named = named.select(_ENTITY).append_column("occurrences", sums["occurrences"])
    return list(named.sort_by([("occurrences", "descending"), ("name", "ascending")]).to_pylist())


def _under_best_name(rows: pa.Table, keys: list[str]) -> tuple[pa.Table, dict[str, pa.Array]]:
    """For each key, the row of its most frequent name (the first in the alphabet on a tie), and its sums."""
    best, group = _groups(rows, keys)
    rivals = np.flatnonzero(np.bincount(group)[group] > 1)
    if len(rivals):
        ranked = rows.select(["occurrences", "name"]).take(rivals)
        order = rivals[pc.sort_indices(ranked, [("occurrences", "descending"), ("name", "ascending")]).to_numpy()]
        contested, winner = np.unique(group[order], return_index=True)
        best[contested] = order[winner]
    sums = {
        name: pa.array(_sum(rows[name], group)) for name in ("occurrences", "articles") if name in rows.schema.names
    }
    return rows.take(best), sums


def _groups(rows: pa.Table, keys: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """Rows with equal keys, numbered in order of appearance: each group's first row, and each row's group."""
    group, count = np.zeros(len(rows), np.int64), 1
    for key in keys:
        codes, values = _codes(rows[key].combine_chunks())
        if count * values >= 2**62:
            group, count = _codes(pa.array(group))
        group, count = group * values + codes, count * values
    group, count = _codes(pa.array(group))
    first = np.flatnonzero(np.diff(np.maximum.accumulate(group), prepend=-1))
    return first, group


def _codes(values: pa.Array) -> tuple[np.ndarray, int]:
    encoded = pc.dictionary_encode(values, null_encoding="encode")
    return encoded.indices.to_numpy().astype(np.int64), len(encoded.dictionary)


def _sum(values: pa.ChunkedArray, group: np.ndarray) -> np.ndarray:
    return np.bincount(group, values.to_numpy()).astype(np.int64)

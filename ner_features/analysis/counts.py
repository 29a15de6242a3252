"""Which article names which entity, as a sparse matrix. Every count in the report is a product of it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import xlogy

from ner_features.analysis.connection import Row
from ner_features.analysis.periods import Windows, latest_windows
from ner_features.analysis.selection import Selection

MOST_ENTITIES = 25_000
LATEST_WEIGHT = 10  # the latest period's first names are kept as if they stood ten times further down all time's list
PAIR_BLOCK = 500


class Split(NamedTuple):
    """The articles in parts: `part[article]` is a place in `labels`, or -1."""

    labels: list[str]
    part: np.ndarray

    @property
    def sizes(self) -> np.ndarray:
        return self.sums(None)

    def sums(self, values: np.ndarray | None) -> np.ndarray:
        return np.bincount(self.part + 1, values, len(self.labels) + 1)[1:].astype(np.int64)


@dataclass
class EntityCounts:
    """Articles are numbered by date, the undated first; entities by importance."""

    days: np.ndarray  # of the dated articles, which are the last len(days)
    words: np.ndarray
    windows: Windows | None
    entities: list[Row]  # entity_id, entity_key, type, name, mentions
    all_entities: int  # with those that are too rare to be kept
    named: sparse.csr_array  # [entity, article]: 1 where the article names it

    @property
    def articles(self) -> np.ndarray:
        """How many articles name each entity."""
        return np.diff(self.named.indptr)

    def by(self, split: Split) -> sparse.csr_array:
        """[entity, part]: the articles of the part that name the entity."""
        inside = np.flatnonzero(split.part >= 0)
        ones = np.ones(len(inside), np.int32)
        return self.named @ sparse.csr_array((ones, (inside, split.part[inside])), (len(self.words), len(split.labels)))

    def dated(self, labels: list[str], part: np.ndarray) -> Split:
        """A split from the parts of the dated articles."""
        return Split(labels, np.append(np.full(len(self.words) - len(part), -1), part))

    def companions(self, most: int) -> list[list[tuple[int, int]]]:
        """For each entity, the `most` others that share most articles with it, and how many."""
        by_article, found = self.named.T.tocsr(), []
        for first in range(0, len(self.entities), PAIR_BLOCK):
            shared = self.named[first : first + PAIR_BLOCK] @ by_article
            for row in range(shared.shape[0]):
                others, articles = row_of(shared, row)
                distinct = others != first + row
                found.append(largest(others[distinct], articles[distinct], most))
        return found


def count(selection: Selection) -> EntityCounts:
    """Also leaves the tables `numbered` and `chosen`, and the view `named`, for further queries."""
    connection = selection.connection
    connection.execute("""
        CREATE TABLE numbered AS
        SELECT (row_number() OVER (ORDER BY published NULLS FIRST, article_id) - 1)::INTEGER AS article, article_id,
               published, source, topic, section, coalesce(word_count, 0) AS words, story_id, in_language
        FROM kept_articles ORDER BY article
    """)
    days = connection.sql("SELECT published FROM numbered WHERE published IS NOT NULL").fetchnumpy()["published"]
    days = days.astype("datetime64[D]")
    words = connection.sql("SELECT words FROM numbered").fetchnumpy()["words"]
    windows = latest_windows(days)
    all_entities = _choose_entities(selection, windows)
    entities = selection.rows("FROM chosen")
    cells = connection.sql("SELECT entity, article FROM named JOIN numbered USING (article_id)").fetchnumpy()
    ones = np.ones(len(cells["entity"]), np.int32)
    named = sparse.csr_array((ones, (cells["entity"], cells["article"])), (len(entities), len(words)))
    named.sum_duplicates()
    named.data[:] = 1
    return EntityCounts(days, words, windows, entities, all_entities, named)


def _choose_entities(selection: Selection, windows: Windows | None) -> int:
    """Make `chosen` and `named`, and return how many entities there were to choose from."""
    connection = selection.connection
    connection.execute(
        """
        CREATE TABLE sums AS
        SELECT entity_id, sum(articles) AS articles, sum(mentions)::BIGINT AS mentions,
               sum(if(published >= ?, articles, 0)) AS latest
        FROM kept_days WHERE entity_id IS NOT NULL GROUP BY ALL
        """,
        [windows.latest.item() if windows else None],
    )
    connection.execute(f"""
        CREATE TABLE chosen AS
        WITH ranked AS (
            SELECT *, row_number() OVER (ORDER BY articles DESC, mentions DESC, entity_key, type, entity_id) AS rank,
                   if(latest > 1, {LATEST_WEIGHT} * row_number() OVER (ORDER BY latest DESC, articles, entity_id), NULL)
                       AS lately
            FROM sums JOIN entities USING (entity_id) ORDER BY least(rank, lately), rank LIMIT {MOST_ENTITIES}
        )
        SELECT (row_number() OVER (ORDER BY least(rank, lately), rank) - 1)::INTEGER AS entity,
               entity_id, entity_key, type, name, mentions
        FROM ranked ORDER BY entity;

        CREATE VIEW named AS
        FROM (SELECT * EXCLUDE (entity) FROM kept_mentions)
        JOIN (SELECT entity, entity_id FROM chosen) USING (entity_id)
    """)
    [total] = selection.rows("SELECT count(*) AS entities FROM sums")
    connection.execute("DROP TABLE sums")
    return int(total["entities"])


def split_by(selection: Selection, column: str, most: int) -> Split:
    """The `most` commonest values of a column of `numbered`, the commonest first."""
    query = f"SELECT {column} AS label FROM numbered WHERE label IS NOT NULL GROUP BY ALL ORDER BY count(*) DESC, label"
    labels = [row["label"] for row in selection.rows(f"{query} LIMIT {most}")]
    parts = selection.connection.execute(
        f"SELECT coalesce(list_position(?::VARCHAR[], {column}), 0) - 1 AS part FROM numbered ORDER BY article",
        [labels],
    )
    return Split(labels, parts.fetchnumpy()["part"])


def row_of(matrix: sparse.csr_array, row: int) -> tuple[np.ndarray, np.ndarray]:
    """The columns and values of a row's filled cells."""
    cells = slice(matrix.indptr[row], matrix.indptr[row + 1])
    return matrix.indices[cells], matrix.data[cells]


def largest(places: np.ndarray, values: np.ndarray, most: int) -> list[tuple[int, int]]:
    """The `most` (place, value) pairs with the largest values; on a tie, the first places."""
    order = (-values.astype(np.int64) << 32) + places
    best = np.argpartition(order, most)[:most] if len(order) > most else np.arange(len(order))
    best = best[np.argsort(order[best])]
    return list(zip(places[best].tolist(), values[best].tolist(), strict=True))


def standing_out(inside: np.ndarray, size: int, outside: np.ndarray, other_size: int, most: int) -> list[int]:
    """The entities whose share of `size` articles most surely exceeds their share of `other_size` others.

    They are ranked by Dunning's log-likelihood ratio, and need two articles and one and a half times the share.
    """
    if not size or not other_size:
        return []

    def likelihood(hits: np.ndarray, trials: int) -> np.ndarray:
        return xlogy(hits, hits / trials) + xlogy(trials - hits, 1 - hits / trials)

    ratio = likelihood(inside, size) + likelihood(outside, other_size) - likelihood(inside + outside, size + other_size)
    fit = np.flatnonzero((inside > 1) & (inside / size >= 1.5 * (outside / other_size)))
    return fit[np.argsort(-ratio[fit], kind="stable")][:most].tolist()

"""The best articles for a query, among those that the filters keep."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from tantivy import Query

from ner_features.analysis.connection import Row
from ner_features.analysis.queries import articles_naming
from ner_features.analysis.selection import ARTICLE, Filters, Selection, per_article
from ner_features.retrieval.articles import Place
from ner_features.retrieval.index import Index

FEW = 20_000  # up to this many kept articles are named to tantivy; of more, enough are among the first hits
WIDENING = 8


class Hit(NamedTuple):
    place: Place
    score: float


def with_copies(filters: Filters) -> Filters:
    """What to select by under --once. A story's earliest article may lack the words, so `best_hits` chooses."""
    return replace(filters, once=False)


def kept_positions(selection: Selection, index: Index, companion: Row | None = None) -> np.ndarray | None:
    """The positions in the index of the articles to search, or None for all. `companion` is a row from `find`."""
    if companion is None and selection.filters == Filters():
        return None
    articles = articles_naming(selection, companion) if companion else "kept_revisions"
    if selection.filters.listed:
        articles = selection.only_listed(f"({per_article(articles)})")
    kept = selection.connection.execute(f"SELECT DISTINCT article FROM {articles} ORDER BY 1").fetchnumpy()
    return index.positions("revision", kept["article"])


def best_hits(
    selection: Selection, index: Index, query: Query, most: int, kept: np.ndarray | None, once: bool = False
) -> list[Hit]:
    """Best first. With `once`, a story is one hit: its earliest article that matches, at the rank of its best."""
    among = kept if kept is not None and len(kept) <= FEW else None
    tried = most
    while True:
        tried *= WIDENING
        positions, scores = index.best(query, tried, among)
        is_all, lowest = len(positions) < tried, scores.min(initial=np.inf)
        # The revision breaks ties, so that the order does not depend on how the index was built.
        order = np.lexsort((index.entries["revision"][positions], -scores.round(4)))
        if kept is not None:
            order = order[np.isin(positions[order], kept)]
        positions, scores = positions[order], scores[order]
        if once:
            positions, scores = _one_of_each_story(selection, index, query, positions, scores)
        if is_all or (len(positions) >= most and scores[most - 1] > lowest):
            return list(map(Hit, index.places(positions[:most]), scores[:most].tolist()))


def _one_of_each_story(
    selection: Selection, index: Index, query: Query, positions: np.ndarray, scores: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    copies = selection.connection.execute(
        f"""
        WITH hit AS (SELECT story_id FROM articles WHERE revision IN (SELECT unnest(string_split(?, ' '))))
        SELECT {ARTICLE}, hash(story_id) AS story FROM kept_articles SEMI JOIN hit USING (story_id)
        ORDER BY article_id <> story_id, published, article_id
        """,
        [" ".join(f"{revision:016x}" for revision in index.entries["revision"][positions].tolist())],
    ).fetchnumpy()
    members = index.positions("revision", copies["article"])
    story_of = dict(zip(members.tolist(), copies["story"].tolist(), strict=True))
    matching, _ = index.best(query, len(members), members)
    earliest: dict[int, int] = {}
    for position in members[np.isin(members, matching)].tolist():
        earliest.setdefault(story_of[position], position)
    best: dict[int, float] = {}
    for position, score in zip(positions.tolist(), scores.tolist(), strict=True):
        best.setdefault(earliest[story_of[position]], score)
    return np.array(list(best), np.int64), np.array(list(best.values()))

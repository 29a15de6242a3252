"""The articles that may answer a question, as words, sentences and mentions."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from tantivy import Query

from ner_features.analysis.connection import Row, create_view, with_entity_id
from ner_features.analysis.selection import ENTITY, Selection
from ner_features.dataset.staging import published
from ner_features.retrieval.articles import WORDING, Place, Stretch, read_articles, stretches
from ner_features.retrieval.hits import best_hits, kept_positions
from ner_features.retrieval.index import Index
from ner_features.retrieval.terms import Analyser, Word

ARTICLES = 20
COLUMNS = ["article_id", "revision", "published", "source", "url", *WORDING]
_FINAL = ".!?;\u037e…"
_BREAK = re.compile(
    rf"""  (?<![\w{_FINAL}]) (?P<before>\w*+) (?P<mark>[{_FINAL}]++[»”")]*+) (?=[\s,«“"(–—-]*+(?P<next>\w))
         | \n\s*+ (?=(?P<first>\S)|\Z)
    """,
    re.VERBOSE,
)
SHORTEST_LAST_WORD = 3  # letters; a shorter one before a full stop is an initial or a title


class Passage(NamedTuple):
    """An article. Its words are numbered through the title and the text."""

    article: Row
    score: float  # as a share of the best article's
    words: list[Word]
    sentences: list[Stretch]
    sentence_of: np.ndarray  # [word]
    mentions: list[Row]  # each with `first` and `end`, the numbers of its words


def retrieve(selection: Selection, index: Index, query: Query, once: bool) -> list[Passage]:
    hits = best_hits(selection, index, query, ARTICLES, kept_positions(selection, index), once)
    articles = dict(read_articles(selection.dataset.folder, [hit.place for hit in hits], COLUMNS))
    mentions = _mentions(selection, {place: article["revision"] for place, article in articles.items()})
    passages = []
    for place, score in hits:
        article = articles[place]
        passages.append(_passage(article, score / hits[0].score, mentions[article["revision"]], index.analyser))
    return passages


def _mentions(selection: Selection, revisions: dict[Place, str]) -> dict[str, list[Row]]:
    """By revision. A name is its entity's, so that a lone surname is answered with the full name."""
    if not revisions:
        return {}
    # DuckDB skips to one revision in one file at once, but for a list of them reads every row of the table.
    connection, dataset = selection.connection, selection.dataset
    for number, place in enumerate(revisions):
        file = dataset.folder.path(published(place.part, "mentions"))
        create_view(connection, dataset, f"part_{number}", "mentions", [file])
    each = " UNION ALL ".join(f"FROM part_{number} WHERE revision = ?" for number in range(len(revisions)))
    connection.execute(f"CREATE OR REPLACE TABLE retrieved AS {each}", list(revisions.values()))

    links = """(
        FROM near_links WHERE entity_key IN (SELECT entity_key FROM retrieved)
        AND (month IS NULL OR month IN (SELECT date_trunc('month', published)::DATE FROM retrieved))
    )"""
    rows = selection.rows(f"""
        SELECT revision, field, sentence, start_char, end_char, surface, own.type, date_value,
               coalesce(date_value, entity) AS entity, own.name AS own_name, coalesce(entities.name, surface) AS name,
               {"entity_id IN (FROM listed)" if selection.filters.listed else "true"} AS may_answer
        FROM (SELECT *, {ENTITY} FROM ({with_entity_id("retrieved", links)})) own LEFT JOIN entities USING (entity_id)
        ORDER BY field DESC, start_char
    """)
    mentions = defaultdict(list)
    for row in rows:
        mentions[row["revision"]].append(row)
    return mentions


def _passage(article: Row, score: float, mentions: list[Row], analyser: Analyser) -> Passage:
    words: list[Word] = []
    sentences: list[Stretch] = []
    sentence_of: list[int] = []
    placed = []
    for stretch in stretches(article):
        text = article[stretch.field]
        own = [
            one
            for one in mentions
            if one["field"] == stretch.field and stretch.start <= one["start_char"] < stretch.end
        ]
        found = list(analyser.words(text, stretch.start, stretch.end))
        starts, ends = [word.start for word in found], [word.end for word in found]
        for mention in own:
            first, end = bisect_right(ends, mention["start_char"]), bisect_left(starts, mention["end_char"])
            if first < end:
                placed.append(mention | {"first": len(words) + first, "end": len(words) + end})
        own_sentences = list(_sentences(text, stretch, own))
        opens = [sentence.start for sentence in own_sentences]
        sentence_of += [len(sentences) + bisect_right(opens, start) - 1 for start in starts]
        words += found
        sentences += own_sentences
    return Passage(article, score, words, sentences, np.array(sentence_of, int), placed)


def _sentences(text: str, stretch: Stretch, mentions: list[Row]) -> Iterator[Stretch]:
    """A rough cut, since the tagger's needs numba, which takes a second to load. Its mentions correct the cut."""
    starts = [mention["start_char"] for mention in mentions]
    start = stretch.start
    for found in _BREAK.finditer(text, stretch.start, stretch.end):
        if found["mark"]:
            is_short = found["mark"] == "." and found["before"].isalpha() and len(found["before"]) < SHORTEST_LAST_WORD
            is_break = found["next"].isupper() and not is_short
        else:
            is_break = bool(found["first"]) and not found["first"].islower()
        later = bisect_left(starts, found.end())
        is_inside = later > 0 and mentions[later - 1]["end_char"] > found.end()
        is_between = 0 < later < len(mentions) and mentions[later - 1]["sentence"] == mentions[later]["sentence"]
        if is_break and not (is_inside or is_between):
            yield Stretch(stretch.field, start, found.end())
            start = found.end()
    yield Stretch(stretch.field, start, stretch.end)

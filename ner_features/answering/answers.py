"""From a question to its answers.

There are two linear models, whose weights benchmarks/questions.py fits. The first shares out the chance of being the
answer among the mentions, and an entity has the sum of its mentions'. The second tells from the best entity whether the
articles answer the question at all.
"""

import math
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ner_features.analysis.connection import Row
from ner_features.analysis.selection import Selection
from ner_features.answering.evidence import Candidate, Features, candidates_in
from ner_features.answering.keywords import Keywords
from ner_features.answering.passages import retrieve
from ner_features.answering.questions import Question
from ner_features.resources import language_data
from ner_features.retrieval.index import Index

COLUMNS = ["answer", "type", "score", "article_id", "sentence"]
MOST_ANSWERS = 5
LEAST_SHARE = 0.01
LEAST_BELIEF = 0.5
REACH = 300  # a sentence is cut this many characters from the answer
Weights = Mapping[str, float]


class Entity(NamedTuple):
    share: float
    best: Candidate


def answer(selection: Selection, index: Index, question: Question, once: bool = False) -> list[Row]:
    """Rows of COLUMNS, best first, with their articles' `published`, `source` and `url`."""
    return choose(gather(selection, index, question, once), **language_data(selection.language, "answers"))


def gather(selection: Selection, index: Index, question: Question, once: bool = False) -> list[Candidate]:
    if not (question.types and question.keywords and len(index.entries)):
        return []
    keywords = Keywords(question, index, selection.language)
    return candidates_in(retrieve(selection, index, keywords.query(), once), question, keywords)


def choose(candidates: list[Candidate], ranking: Weights, belief: Weights) -> list[Row]:
    if not candidates:
        return []
    entities = ranked(candidates, ranking)
    believed = 1 / (1 + math.exp(-_weighted(grounds(entities[0]), belief)))
    if believed < LEAST_BELIEF:
        return []
    return [_row(best, share * believed) for share, best in entities[:MOST_ANSWERS] if share >= LEAST_SHARE]


def ranked(candidates: list[Candidate], ranking: Weights) -> list[Entity]:
    odds = np.exp([_weighted(candidate.features, ranking) for candidate in candidates])
    mentions: dict[str, list[Entity]] = defaultdict(list)
    for share, candidate in zip((odds / odds.sum()).tolist(), candidates, strict=True):
        mentions[candidate.mention["entity"]].append(Entity(share, candidate))
    entities = [
        Entity(sum(one.share for one in own), max(own, key=lambda one: one.share).best) for own in mentions.values()
    ]
    return sorted(entities, key=lambda entity: -entity.share)


def grounds(first: Entity) -> Features:
    """For believing that there is an answer: a clear winner, in an article that has the whole question."""
    of_article = ("in_article", "missing_from_article", "name_not_in_article")
    return {"constant": 1, "share": first.share} | {name: first.best.features[name] for name in of_article}


def _weighted(features: Features, weights: Weights) -> float:
    return sum(weights[name] * value for name, value in features.items())


def wording(mention: Row) -> str:
    """A name in the nominative; a date or an amount as written. "Yesterday" says little without its day."""
    name = " ".join(mention["name"].split())
    is_relative = mention["date_value"] and not any(map(str.isdigit, name))
    return f"{name} ({mention['date_value']})" if is_relative else name


def _row(candidate: Candidate, score: float) -> Row:
    passage, mention = candidate.passage, candidate.mention
    field, start, end = passage.sentences[passage.sentence_of[mention["first"]]]
    first, last = max(start, mention["start_char"] - REACH), min(end, mention["end_char"] + REACH)
    sentence = passage.article[field][first:last]
    if first > start:
        sentence = "…" + sentence.split(maxsplit=1)[-1]
    if last < end:
        sentence = sentence.rsplit(maxsplit=1)[0] + "…"
    return {
        "answer": wording(mention),
        "type": mention["type"],
        "score": round(score, 3),
        "article_id": passage.article["article_id"],
        "sentence": sentence.strip().lstrip(", "),
        **{column: passage.article[column] for column in ("published", "source", "url")},
    }

"""What speaks for a mention as the answer. Every feature is between 0 and about 1."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple

import numpy as np

from ner_features.analysis.connection import Row
from ner_features.answering.keywords import Keywords
from ner_features.answering.passages import Passage
from ner_features.answering.questions import Question, family_of
from ner_features.retrieval.terms import is_small

Features = dict[str, float]
NEAR, FAR = 6, 12  # words; at this distance a keyword counts for 1/e
SENTENCE_GAP = 4  # a sentence's end is as far as this many words
BESIDE = 2  # words
RECENT_DAYS = 365


class Candidate(NamedTuple):
    passage: Passage
    mention: Row
    features: Features


def candidates_in(passages: list[Passage], question: Question, keywords: Keywords) -> list[Candidate]:
    """The mentions of the right family, such as names, that are not the question's own."""
    if any(_asks_who_is(question, passage) for passage in passages):
        return []
    days = [passage.article["published"] or date.min for passage in passages]
    recency = [math.exp((day - max(days)).days / RECENT_DAYS) * question.is_about_now for day in days]
    return [
        Candidate(passage, mention, {"article_rank": passage.score, "recent": recent} | features)
        for passage, recent in zip(passages, recency, strict=True)
        for mention, features in _weighed_mentions(passage, question, keywords)
    ]


def _asks_who_is(question: Question, passage: Passage) -> bool:
    """A question that is all one person's name wants a description, and any other name would be a wrong answer."""
    people = (mention for mention in passage.mentions if mention["type"] == "PERSON" == question.types[0])
    names = ({word.term for word in passage.words[person["first"] : person["end"]]} for person in people)
    return question.noun is None and any(name.issuperset(question.keywords) for name in names)


def _weighed_mentions(passage: Passage, question: Question, keywords: Keywords) -> Iterator[tuple[Row, Features]]:
    matches, weights = keywords.matches(passage.words, passage.mentions), keywords.weights
    in_sentences = np.zeros((len(passage.sentences), len(weights)))
    np.maximum.at(in_sentences, passage.sentence_of, matches)
    in_article = in_sentences.max(axis=0)
    of_article = {
        "in_article": in_article @ weights,
        "missing_from_article": ((1 - in_article) * weights).max(),
        "name_not_in_article": float((in_article[keywords.is_name] == 0).any()),
        "in_opening": in_sentences[:2].max(axis=0) @ weights,
    }
    # A keyword that is all over the article tells little of where in it the answer is.
    telling = weights / np.sqrt(1 + in_sentences.sum(axis=0))
    telling /= telling.sum()

    distances = _distances(passage, matches)
    near_entity: dict[str, np.ndarray] = {}
    for mention, own in zip(passage.mentions, distances, strict=True):
        near_entity[mention["entity"]] = np.minimum(near_entity.get(mention["entity"], own), own)
    counts = Counter(mention["entity"] for mention in passage.mentions)
    families = set(map(family_of, question.types))

    for mention, own in zip(passage.mentions, distances, strict=True):
        if not mention["may_answer"] or family_of(mention["type"]) not in families:
            continue
        if (repeated := _repeated(question, passage, mention, matches)) == 1:
            continue
        sentence = passage.sentence_of[mention["first"]]
        in_three = in_sentences[max(sentence - 1, 0) : sentence + 2].max(axis=0)
        of_place = {
            "in_sentence": in_sentences[sentence] @ weights,
            "in_three_sentences": in_three @ weights,
            "missing_from_three": ((1 - in_three) * weights).max(),
            "near_mention": np.exp(-own / FAR) @ telling,
            "near_entity": np.exp(-near_entity[mention["entity"]] / NEAR) @ weights,
            "repeats_question": repeated,
            "often_named": math.log(counts[mention["entity"]]) / 2,
        }
        yield mention, of_article | of_place | _form(question, passage, mention, matches)


def _distances(passage: Passage, matches: np.ndarray) -> np.ndarray:
    """[mention, keyword]: the words between them, or infinity. A word that only begins alike counts as further off."""
    places = np.arange(len(matches)) + SENTENCE_GAP * passage.sentence_of
    firsts = places[[mention["first"] for mention in passage.mentions]]
    lasts = places[[mention["end"] - 1 for mention in passage.mentions]]
    distances = np.full((len(firsts), matches.shape[1]), np.inf)
    for keyword, column in enumerate(matches.T):
        for found, extra in ((column == 1, 0), (column > 0, NEAR / 2)):
            own = np.concatenate([[-np.inf], places[found], [np.inf]])
            later = np.searchsorted(own, firsts)
            between = np.minimum(firsts - own[later - 1], own[later] - lasts).clip(1) - 1
            distances[:, keyword] = np.minimum(distances[:, keyword], between + extra)
    return distances


def _form(question: Question, passage: Passage, mention: Row, matches: np.ndarray) -> Features:
    """Whether the mention, with the words beside it, looks like what was asked for."""
    first, end = mention["first"], mention["end"]
    before = [word.term for word in passage.words[max(first - BESIDE, 0) : first]]
    has_noun = question.noun in question.keywords and not question.asks_when
    noun = matches[:, question.keywords.index(question.noun or "")] if has_noun else np.zeros(0)
    has_digit = any(map(str.isdigit, mention["surface"]))
    return {
        "right_type": float(mention["type"] in question.types),
        "first_type": float(mention["type"] == question.types[0]),
        "noun_beside": noun[max(first - BESIDE, 0) : end + BESIDE].max(initial=0),
        "noun_before": noun[max(first - NEAR, 0) : end].max(initial=0),
        "same_preposition": float(bool(question.before_answer.intersection(before))),
        "vague_date": float(question.asks_when and not has_digit),
        "calendar_date": float(question.asks_when and has_digit and mention["date_value"] is not None),
        "lacks_year": float(question.asks_year and not re.search(r"\d{4}", mention["surface"])),
    }


def _repeated(question: Question, passage: Passage, mention: Row, matches: np.ndarray) -> float:
    """The share of the mention's words that the question has. A surname is all, and so is a mention of small words."""
    own = [place for place in range(mention["first"], mention["end"]) if not is_small(passage.words[place].term)]
    others = [keyword != question.noun for keyword in question.keywords]
    is_asked = [bool((matches[place, others] == 1).any()) for place in own]
    if not own or (mention["type"] == "PERSON" and is_asked[-1]):
        return 1
    return sum(is_asked) / len(own)

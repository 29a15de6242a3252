"""A question's keywords: how much each weighs, and where an article has them."""

import math
from collections.abc import Sequence
from functools import cache

import numpy as np
from tantivy import Occur, Query

from ner_features.analysis.connection import Row
from ner_features.answering.questions import Question
from ner_features.resources import language_data
from ner_features.retrieval.index import Index
from ner_features.retrieval.query import neighbours, phrase_query
from ner_features.retrieval.terms import Word, is_small

VERB_WEIGHT = 0.5  # an article often has another verb for the same deed
PHRASE_WEIGHT = 0.3
KIN = 0.7  # how well words match that begin alike, as a verb's tenses and its noun do
KIN_LETTERS, KIN_SHARE = 4, 0.65  # they share this many letters, and this much of the shorter one


class Keywords:
    """Arrays are in the order of `question.keywords`."""

    def __init__(self, question: Question, index: Index, language: str) -> None:
        self._terms, self._phrases = question.keywords, neighbours(question.terms)
        self._boosts = [VERB_WEIGHT if term in question.verbs else 1 for term in self._terms]
        self.is_name = np.array([term in question.names for term in self._terms])
        # As in BM25, a word weighs more the fewer articles have it.
        rarity = [math.log(1 + len(index.entries) / (index.articles_with(term) + 1)) for term in self._terms]
        self.weights = np.multiply(rarity, self._boosts) / np.dot(rarity, self._boosts)
        self._likeness = cache(lambda term: [_likeness(term, keyword) for keyword in self._terms])

        self._aliased: dict[str, np.ndarray] = {}  # for a name, the keywords that are one of its spellings
        for names in language_data(language, "aliases").values():
            for name, aliases in names.items():
                for spelling in (name, *aliases):
                    terms = {term for term in index.analyser.terms(spelling) if not is_small(term)}
                    if terms and terms.issubset(self._terms):
                        self._aliased[name] = np.isin(self._terms, list(terms))

    def query(self) -> Query:
        """For articles with any of the keywords, and better with those side by side as in the question."""
        words = [((term,), boost) for term, boost in zip(self._terms, self._boosts, strict=True)]
        clauses = [*words, *((phrase, PHRASE_WEIGHT) for phrase in self._phrases)]
        return Query.boolean_query(
            [(Occur.Should, Query.boost_query(phrase_query(one), boost)) for one, boost in clauses]
        )

    def matches(self, words: Sequence[Word], mentions: Sequence[Row]) -> np.ndarray:
        """[word, keyword]: 1 for the same word or an alias of the same name, KIN for a word like it, and else 0."""
        matches = np.array([self._likeness(word.term) for word in words], float)
        for mention in mentions:
            if mention["own_name"] in self._aliased:
                matches[mention["first"] : mention["end"], self._aliased[mention["own_name"]]] = 1
        return matches


def _likeness(term: str, keyword: str) -> float:
    if term == keyword:
        return 1
    shared = max(KIN_LETTERS, math.ceil(KIN_SHARE * min(len(term), len(keyword))))
    return KIN if term[:shared] == keyword[:shared] and term[0].isalpha() and not is_small(term) else 0

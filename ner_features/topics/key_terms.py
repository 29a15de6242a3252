"""The words of a text that are worth searching for."""

import math
from collections import Counter
from dataclasses import dataclass

import numpy as np

from ner_features.topics.hashing import run_hashes
from ner_features.topics.preparation import Texts, is_stop_word, prepare, stemmed
from ner_features.topics.rules import TopicRules
from ner_features.topics.settings import Preparation
from ner_features.topics.vocabulary import Vocabulary

APOSTROPHES = ("'", "’")


@dataclass(frozen=True)
class _Word:
    typed: str
    gap: str  # what stands between it and the word before
    stem: int
    idf: float
    is_stop_word: bool
    ends_compound: bool


def key_terms(
    texts: Texts, settings: Preparation, rules: TopicRules, vocabulary: Vocabulary, limit: int
) -> list[list[str]]:
    """Each text's terms other than stop words, ranked by TF-IDF against the training texts."""
    every_word = {"remove_stop_words": False, "min_word_length": 1, "stemmer": None, "keep_punctuation": False}
    words = prepare(texts, settings.model_copy(update=every_word | {"max_characters": None}), rules)
    stop = is_stop_word(words, settings, rules)
    words = stemmed(words, settings, rules)
    hashes = words.hashes()
    documents = vocabulary.documents_with_words(words)
    compound = np.zeros(len(hashes), bool)
    if rules.syllables:
        together = vocabulary.documents_with(run_hashes(hashes, words.starts, 2))[:-1]
        compound[1:] = together >= np.maximum(2, rules.compound_share * np.minimum(documents[:-1], documents[1:]))

    columns = (words.spans, words.ids, vocabulary.idf(documents), stop, compound)
    ranked = []
    for text, first, last in zip(words.cleaned.to_pylist(), words.starts[:-1], words.starts[1:], strict=True):
        content, found, before = text.encode(), [], 0
        for (start, end), *facts in zip(*(column[first:last].tolist() for column in columns), strict=True):
            found.append(_Word(content[start:end].decode(), content[before:start].decode(), *facts))
            before = end
        ranked.append(_ranked(_terms(found, has_lower_case=not text.isupper()))[:limit])
    return ranked


def _terms(words: list[_Word], has_lower_case: bool) -> list[list[_Word]]:
    terms: list[list[_Word]] = []
    for word in words:
        if terms and word.gap in APOSTROPHES and not word.typed.istitle():
            continue  # an ending: Senate's, Ankara'da
        if terms and _belong_together(terms[-1][-1], word):
            terms[-1].append(word)
        else:
            terms.append([word])

    def is_acronym(term: list[_Word]) -> bool:
        return has_lower_case and len(typed := _typed(term)) > 1 and typed.isupper()

    return [term for term in terms if is_acronym(term) or not all(word.is_stop_word for word in term)]


def _belong_together(left: _Word, right: _Word) -> bool:
    if right.gap in (".", ","):  # 3.5 and U.S.
        initials = right.gap == "." and len(left.typed) == len(right.typed) == 1
        return initials or (left.typed[-1] + right.typed[0]).isdigit()
    if right.gap == " " and not (left.is_stop_word or right.is_stop_word):  # động mạch and New Zealand
        return right.ends_compound or all(len(word.typed) > 1 and word.typed.istitle() for word in (left, right))
    return right.gap in ("-", "_", *APOSTROPHES)


def _typed(term: list[_Word]) -> str:
    return term[0].typed + "".join(word.gap.replace("_", " ") + word.typed for word in term[1:])


def _ranked(terms: list[list[_Word]]) -> list[str]:
    keys = [tuple(word.stem for word in term) for term in terms]
    first_seen = dict(zip(reversed(keys), reversed(terms), strict=True))
    weights = {key: (1 + math.log(n)) * max(word.idf for word in first_seen[key]) for key, n in Counter(keys).items()}
    return [_typed(first_seen[key]) for key in sorted(weights, key=lambda key: -weights[key])]

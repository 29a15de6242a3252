"""Tokens as the model, the gazetteers and naming take them: each is a number in a cache of distinct words."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ner_features.text.contexts import ADDRESS, find_contexts, mark_joined, word_kinds
from ner_features.text.hashing import ABSENT, Index, append_rows
from ner_features.text.lexicon import AnalysedWords, Lexicon
from ner_features.text.passages import Passages


class WordColumns(NamedTuple):
    """All that depends on a word alone, by word number. The arrays may have spare rows at their end."""

    features: np.ndarray  # [word, feature]: what the model sees of it
    forms: np.ndarray  # the hash of its folded form
    roots: np.ndarray
    declensions: np.ndarray
    cases: np.ndarray
    ranks: np.ndarray  # in the lexicon, or ABSENT
    cues: np.ndarray
    kinds: np.ndarray
    may_be_in_name: np.ndarray  # unlike an e-mail address, or a shortened title: καθ., δρ.


@dataclass(frozen=True)
class Tokens:
    """The tokens of a batch of articles, end to end. A token's position is its place among all of them."""

    passages: Passages
    words: np.ndarray  # [token] its row of `columns`
    contexts: np.ndarray  # [token] the bits of contexts.py
    columns: WordColumns
    known_words: int  # the rows of `columns` that are in use

    def __len__(self) -> int:
        return len(self.words)


class WordCache:
    """Numbers the distinct words that it meets, and analyses each only once.

    Others keep what they have worked out by these numbers, and must forget it when the cache is replaced.
    """

    def __init__(self, lexicon: Lexicon, features_of: Callable[[AnalysedWords], np.ndarray]) -> None:
        self._lexicon, self._features_of = lexicon, features_of
        titles = [word for word in lexicon.language.rules.writing.not_names.split() if word.endswith(".")]
        self._index, self._titles = Index(), Index(lexicon.analyse_strings(titles).spelled.hashes)
        self.columns = self._describe(lexicon.analyse_strings([]))

    def __len__(self) -> int:
        return self._index.size

    def read(self, passages: Passages) -> Tokens:
        known = len(self)
        words, new = self._index.add(passages.hashes)
        if len(new):
            added = self._describe(self._lexicon.analyse_tokens(passages, new))
            pairs = zip(self.columns, added, strict=True)
            self.columns = WordColumns(*(append_rows(column, known, rows) for column, rows in pairs))
        writing, kinds = self._lexicon.language.rules.writing, self.columns.kinds
        contexts = find_contexts(words, passages.sentences, kinds, self.columns.cases, writing.longest_title)
        if writing.hyphen_parts_names:
            mark_joined(contexts, words, kinds, passages.starts, passages.ends)
        return Tokens(passages, words, contexts, self.columns, len(self))

    def _describe(self, words: AnalysedWords) -> WordColumns:
        language = self._lexicon.language
        kinds = word_kinds(words.spelled, language.alphabet)
        return WordColumns(
            features=self._features_of(words),
            forms=words.spelled.hashes,
            roots=words.roots.hashes,
            declensions=words.roots.declensions.astype(np.int32),
            cases=words.spelled.cases.astype(np.int8),
            ranks=words.ranks,
            cues=language.cues.find(words.spelled),
            kinds=kinds,
            may_be_in_name=(kinds != ADDRESS) & (self._titles.find(words.spelled.hashes) == ABSENT),
        )

"""Lemmas: from the treebank where it has the word, else by the ending rules that it suggests."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ner_features.text.grammar import in_ud_notation
from ner_features.text.hashing import Index, append_rows, combine
from ner_features.text.lexicon import UNKNOWN_RANK, Lexicon
from ner_features.text.passages import Passages

LONGEST_ENDING = 7
ANY_MORPHOLOGY = "*"
NAME_LIKE = ("PROPN", "X")
UNKNOWN_LEMMA = 0  # the code of one that the treebank lacks
MOST_LEMMAS = 300_000  # with more than this many cached, the cache starts afresh, so that memory stays flat

# How many letters to cut from a word's end, and what to add: as it is written, and folded.
EndingRule = tuple[int, str, str]
_NO_CHANGE = (0, "", "")


@dataclass(frozen=True)
class Lemmatiser:
    """What a treebank shows of lemmas. A key is its parts with spaces between them."""

    known: dict[str, str]  # by folded word and POS
    rules: dict[str, list[EndingRule]]  # by folded ending, POS and morphology; the commonest first
    by_frequency: list[str]

    @cached_property
    def codes(self) -> dict[str, int]:
        """The number by which the forest knows a lemma."""
        return {lemma: code for code, lemma in enumerate(self.by_frequency, UNKNOWN_LEMMA + 1)}

    def lemma(self, spelling: str, folded: str, tag: int, lexicon: Lexicon) -> str:
        pos, morphology = in_ud_notation(tag)
        if lemma := self.known.get(f"{folded} {pos}"):
            return lemma
        word = spelling if pos in NAME_LIKE else spelling.lower()
        if len(word) != len(folded) or not word.isalpha():
            return word
        cut, added, folded_added = self._best_rule(folded, pos, morphology, lexicon)
        if not cut and not added:
            return word
        kept = len(folded) - cut
        lemma, folded_lemma = word[:kept] + added, folded[:kept] + folded_added
        return lemma if lexicon.rank(folded_lemma) == UNKNOWN_RANK else lexicon.accented(lemma, folded_lemma, 0)

    def _best_rule(self, folded: str, pos: str, morphology: str, lexicon: Lexicon) -> EndingRule:
        """The first that fits and gives a real word, else the first that fits."""
        first = None
        for rule in self._fitting_rules(folded, pos, morphology):
            cut, _, folded_added = rule
            if lexicon.rank(folded[: len(folded) - cut] + folded_added) != UNKNOWN_RANK:
                return rule
            first = first or rule
        return first or _NO_CHANGE

    def _fitting_rules(self, folded: str, pos: str, morphology: str) -> Iterator[EndingRule]:
        """The most specific first."""
        for length in range(min(LONGEST_ENDING, len(folded) - 1), 0, -1):
            for grammar in (morphology, ANY_MORPHOLOGY):
                yield from self.rules.get(f"{folded[-length:]} {pos} {grammar}", ())


class LemmaCache:
    """Numbers each distinct pair of a word and a tag, and lemmatises it only once."""

    texts: list[str]
    codes: np.ndarray  # see `Lemmatiser.codes`

    def __init__(self, lemmatiser: Lemmatiser, lexicon: Lexicon) -> None:
        self._lemmatiser, self._lexicon = lemmatiser, lexicon
        self._start_afresh()

    def numbers(self, passages: Passages, positions: np.ndarray, tags: np.ndarray) -> np.ndarray:
        """Each token's place in `texts` and `codes`, which holds until the next call."""
        if len(self.texts) > MOST_LEMMAS:
            self._start_afresh()
        keys = combine(tags, passages.hashes[positions])
        if given := passages.given_lemmas:
            has_own = np.isin(positions, list(given))
            keys[has_own] = [hash(given[position]) for position in positions[has_own].tolist()]
        numbers, new = self._index.add(keys)
        if len(new):
            lemmas = self._lemmatise(passages, positions[new], tags[new])
            codes = [self._lemmatiser.codes.get(lemma, UNKNOWN_LEMMA) for lemma in lemmas]
            self.codes = append_rows(self.codes, len(self.texts), np.array(codes, np.int32))
            self.texts += lemmas
        return numbers

    def _lemmatise(self, passages: Passages, positions: np.ndarray, tags: np.ndarray) -> list[str]:
        spelled = self._lexicon.analyse_tokens(passages, positions).spelled
        words = zip(positions.tolist(), spelled.spellings(), spelled.folded_forms(), tags.tolist(), strict=True)
        return [
            passages.given_lemmas.get(position) or self._lemmatiser.lemma(spelling, folded, tag, self._lexicon)
            for position, spelling, folded, tag in words
        ]

    def _start_afresh(self) -> None:
        self._index = Index()
        self.texts = []
        self.codes = np.zeros(0, np.int32)

"""What is known of a folded word from plain text: how common it is, and how it is usually written."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from ner_features.compiled import kernel
from ner_features.text.alphabet import ACUTE, IDENTICAL_TWIN, LATIN, LOWER, VOWEL
from ner_features.text.hashing import ABSENT, SEED, Index, hash_range, look_up
from ner_features.text.language import Language
from ner_features.text.passages import GivenTokens, Passages, tokenise
from ner_features.text.roots import Roots, find_roots
from ner_features.text.seams import find_seams
from ner_features.text.spelling import Spelled, spell, spell_strings

UNKNOWN_RANK = 10**9
_SHORTEST_OLD_FORM = 6  # letters; shorter words that end alike are mostly foreign: Ιράν, Άλαν


class LexiconEntries(NamedTuple):
    """A row per folded word, commonest first, then one row that stands for every unknown word."""

    hashes: np.ndarray
    usual_case: np.ndarray
    capital_share: np.ndarray  # 1 (always small) to 6 (always capitalised)
    accent: np.ndarray  # as in `Spelled`
    acronym: np.ndarray
    latin: np.ndarray  # usually in Latin letters, whatever they look like
    vectors: np.ndarray  # [word, case]: the row of its word vector, or ABSENT


class AnalysedWords(NamedTuple):
    """Some words, spelled, stemmed and looked up."""

    spelled: Spelled
    roots: Roots
    ranks: np.ndarray  # each word's row in the lexicon, or ABSENT


class Lexicon:
    """A language's words in order of frequency. A word's rank is its row in `entries`."""

    def __init__(self, language: Language, entries: LexiconEntries) -> None:
        self.language, self.entries = language, entries
        self.alphabet = language.alphabet
        self.index = Index(entries.hashes)
        self.rank = lru_cache(1 << 15)(self._rank)

    def tokenise(self, fields: list[str], given: GivenTokens | None = None) -> Passages:
        """By the language's rules, and with words that were glued together parted."""
        return tokenise(fields, self.language, given, self._seams if self.language.rules.writing.glued_words else None)

    def analyse(self, chars: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> AnalysedWords:
        """The words chars[starts[i]:ends[i]]."""
        return self._looked_up(spell(chars, starts, ends, self.alphabet))

    def analyse_tokens(self, passages: Passages, positions: np.ndarray) -> AnalysedWords:
        return self.analyse(passages.chars, passages.starts[positions], passages.ends[positions])

    def analyse_strings(self, words: Sequence[str]) -> AnalysedWords:
        return self._looked_up(spell_strings(words, self.alphabet))

    def _rank(self, folded: str) -> int:
        """The row of one folded word; `UNKNOWN_RANK` if there is none."""
        entry = _entry_of(self.index.slots, folded.encode("utf-32-le"))
        return UNKNOWN_RANK if entry == ABSENT else entry

    def accented(self, word: str, folded: str, otherwise: int) -> str:
        """`word` with the accent that the lexicon knows, else on the vowel `otherwise` from the end."""
        rank = self.rank(folded)
        place = otherwise if rank == UNKNOWN_RANK else int(self.entries.accent[rank])
        vowels = [index for index, letter in enumerate(word) if letter in self._vowels]
        bare = word.translate(self._without_accent)
        if not 0 < place <= len(vowels):
            return bare
        index = vowels[-place]
        return unicodedata.normalize("NFC", bare[: index + 1] + ACUTE + bare[index + 1 :])

    def in_latin(self, word: str) -> str:
        """With Latin letters for the native ones that look just like them."""
        return word.translate(self._latin_twins)

    def count_vowels(self, word: str) -> int:
        return sum(letter in self._vowels for letter in word)

    @cached_property
    def _latin_twins(self) -> dict[int, int]:
        traits = self.alphabet.traits
        twins = np.flatnonzero((traits & IDENTICAL_TWIN != 0) & (traits & LATIN == 0))
        return dict(zip(twins.tolist(), self.alphabet.twin[twins].tolist(), strict=True))

    @cached_property
    def _vowels(self) -> frozenset[str]:
        return frozenset(map(chr, np.flatnonzero(self.alphabet.traits & VOWEL)))

    @cached_property
    def _without_accent(self) -> dict[int, str]:
        parts = {ord(vowel): unicodedata.normalize("NFD", vowel) for vowel in self._vowels}
        return {code: unicodedata.normalize("NFC", letter.replace(ACUTE, "")) for code, letter in parts.items()}

    def _seams(self, chars: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        return find_seams(chars, starts, ends, self.alphabet, self.index.slots, self.language.word_lists.glued_words)

    def _looked_up(self, spelled: Spelled) -> AnalysedWords:
        spelled = self._written_out(spelled)
        ranks, rules = self.index.find(spelled.hashes), self.language.rules.inflection
        letter = ord(rules.old_accusative or "\0")
        slots, accents = self.index.slots, self.entries.accent
        old = _are_old_forms(spelled, ranks, letter, slots, accents, rules.rarer_at_most, rules.rank_slack)
        return AnalysedWords(
            spelled, find_roots(spelled, self.entries.acronym[ranks], old, self.language.endings), ranks
        )

    def _written_out(self, spelled: Spelled) -> Spelled:
        """With Θεσσαλονίκη for Θεσ/νίκη."""
        contractions, letters = self.language.rules.writing.contractions, spelled.letters[: spelled.offsets[-1]]
        after_slashes = letters[1:][letters[:-1] == ord("/")]
        if not contractions or not (self.alphabet.kind.take(after_slashes, mode="clip") == LOWER).any():
            return spelled
        beginning = re.compile(f"^(?:{'|'.join(map(re.escape, contractions))})")
        words = [
            beginning.sub(lambda found: contractions[found[0]], word) if "/" in word else word
            for word in spelled.spellings()
        ]
        return spell_strings(words, self.alphabet)


@kernel
def _are_old_forms(
    words: Spelled, ranks: np.ndarray, letter: int, slots: np.ndarray, accents: np.ndarray, rarer: int, slack: int
) -> np.ndarray:
    """For each word, whether it is a far commoner one with `letter` added: Αθήναν, Βενιζέλον."""
    old = np.zeros(len(ranks), np.bool_)
    for word in range(len(ranks)):
        start, end = words.folded_offsets[word], words.folded_offsets[word + 1]
        if end - start >= _SHORTEST_OLD_FORM and words.folded[end - 1] == letter:
            shorter = look_up(slots, hash_range(SEED, words.folded, start, end - 1))
            far_rarer = ranks[word] == ABSENT or ranks[word] > rarer * (shorter + slack)
            old[word] = shorter != ABSENT and far_rarer and accents[shorter] == words.accents[word]
    return old


@kernel
def _entry_of(slots: np.ndarray, utf32: bytes) -> int:
    chars = np.frombuffer(utf32, np.int32)
    return look_up(slots, hash_range(SEED, chars, 0, len(chars)))

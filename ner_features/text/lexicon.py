"""What is known of a folded word from plain text: how common it is, and how it is usually written."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ner_features.compiled import kernel, loop
from ner_features.text.hashing import ABSENT, SEED, Index, hash_range, look_up
from ner_features.text.language import Language
from ner_features.text.passages import GivenTokens, Passages, tokenise
from ner_features.text.roots import Roots, find_roots
from ner_features.text.seams import find_seams
from ner_features.text.spelling import Spelled, spell, spell_strings
from ner_features.text.strings import Strings, decoded, encoded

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
        self._seamless = np.zeros(1 << 16, np.int64)

    def tokenise(self, fields: list[str] | Strings, given: GivenTokens | None = None) -> Passages:
        """By the language's rules, and with words that were glued together parted."""
        return tokenise(fields, self.language, given, self._seams if self.language.rules.writing.glued_words else None)

    def analyse(self, chars: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> AnalysedWords:
        """The words chars[starts[i]:ends[i]]."""
        return self._looked_up(spell(chars, starts, ends, self.alphabet))

    def analyse_tokens(self, passages: Passages, positions: np.ndarray) -> AnalysedWords:
        return self.analyse(passages.chars, passages.starts[positions], passages.ends[positions])

    def analyse_strings(self, words: Sequence[str]) -> AnalysedWords:
        return self._looked_up(spell_strings(words, self.alphabet))

    def _seams(self, chars: np.ndarray, starts: np.ndarray, ends: np.ndarray, hashes: np.ndarray) -> np.ndarray:
        small_words = self.language.word_lists.glued_words
        return find_seams(chars, starts, ends, hashes, self.alphabet, self.index.slots, small_words, self._seamless)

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
        slashes = np.flatnonzero(letters == ord("/"))
        if not contractions or not len(slashes):
            return spelled
        words = np.unique(np.searchsorted(spelled.offsets, slashes, "right") - 1)
        starts, ends = spelled.offsets[:-1].copy(), spelled.offsets[1:].copy()
        short = encoded(letters, starts[words], ends[words]).to_pylist()
        beginning = re.compile(f"^(?:{'|'.join(map(re.escape, contractions))})")
        full = [beginning.sub(lambda found: contractions[found[0]], word) for word in short]
        if full == short:
            return spelled
        added, offsets = decoded(full)
        starts[words], ends[words] = len(letters) + offsets[:-1], len(letters) + offsets[1:]
        return spell(np.append(letters, added), starts, ends, self.alphabet)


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


@loop
def rank_with_ending(slots: np.ndarray, root: int, ending: np.ndarray) -> int:
    """The rank of a folded word, given the hash of its first letters and the rest of them; or UNKNOWN_RANK."""
    rank = look_up(slots, hash_range(root, ending, 0, len(ending)))
    return UNKNOWN_RANK if rank == ABSENT else rank

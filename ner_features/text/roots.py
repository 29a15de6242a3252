"""A word's root: its folded form without the case ending."""

from typing import NamedTuple

import numpy as np

from ner_features.compiled import kernel
from ner_features.text.alphabet import Alphabet
from ner_features.text.folding import fold
from ner_features.text.hashing import ABSENT, SEED, Index, hash_range, look_up
from ner_features.text.rules import InflectionRules
from ner_features.text.spelling import Spelled, spell_strings

INVARIABLE = 1 << 30  # the declension bit of a word with no known ending


class Endings(NamedTuple):
    """A language's case endings, folded and numbered."""

    slots: np.ndarray  # of their Index
    declensions: np.ndarray  # [ending] a bit for each declension that has it
    kept: np.ndarray  # [ending] how many of its letters stay in the root: μ of ματος
    longest: int
    shortest_root: int


class Roots(NamedTuple):
    """Each is indexed by word."""

    hashes: np.ndarray
    lengths: np.ndarray
    declensions: np.ndarray  # a bit for each declension that has the word's ending


def build_endings(rules: InflectionRules, alphabet: Alphabet) -> Endings:
    declensions: dict[str, int] = {}
    for bit, declension in enumerate(rules.declensions.values()):
        for ending in map(fold, (*declension.nominative.values(), *declension.oblique)):
            declensions[ending] = declensions.get(ending, 0) | 1 << bit
    kept = dict.fromkeys(declensions, 0)
    for irregular, regular in rules.irregular.items():
        # ματος goes with μα, which is the ending α after one letter of the root.
        in_root = min(cut for cut in range(len(regular)) if regular[cut:] in declensions)
        declensions[fold(irregular)] = declensions[regular[in_root:]]
        kept[fold(irregular)] = in_root
    return Endings(
        slots=Index(spell_strings(list(declensions), alphabet).hashes).slots,
        declensions=np.array(list(declensions.values()), np.int64),
        kept=np.array(list(kept.values()), np.int64),
        longest=rules.longest_ending,
        shortest_root=rules.shortest_root,
    )


def find_roots(words: Spelled, acronyms: np.ndarray, old_forms: np.ndarray, endings: Endings) -> Roots:
    """Each word loses its longest known ending, unless it is flagged in `acronyms`.

    One that is flagged in `old_forms` has a further letter after that ending.
    """
    return Roots(*_find_roots(words.folded, words.folded_offsets, acronyms, old_forms, *endings))


@kernel
def _find_roots(
    folded: np.ndarray,
    offsets: np.ndarray,
    acronyms: np.ndarray,
    old_forms: np.ndarray,
    slots: np.ndarray,
    declensions_of: np.ndarray,
    kept: np.ndarray,
    longest_ending: int,
    shortest_root: int,
) -> tuple[np.ndarray, ...]:
    count = len(offsets) - 1
    hashes, lengths, declensions = np.empty(count, np.int64), np.empty(count, np.int64), np.empty(count, np.int64)
    for word in range(count):
        start, end = offsets[word], offsets[word + 1]
        lengths[word], declensions[word] = end - start, INVARIABLE
        ending_end = end - 1 if old_forms[word] else end
        earliest_cut = ending_end if acronyms[word] else max(ending_end - longest_ending, start + shortest_root)
        for cut in range(earliest_cut, ending_end):
            ending = look_up(slots, hash_range(SEED, folded, cut, ending_end))
            if ending != ABSENT:
                lengths[word], declensions[word] = cut - start + kept[ending], declensions_of[ending]
                break
        hashes[word] = hash_range(SEED, folded, start, start + lengths[word])
    return hashes, lengths, declensions

"""What the networks see of a word, as hashes: its form, affixes, shape, and what the word lists say."""

from typing import NamedTuple

import numpy as np

from ner_features.compiled import inlined, kernel
from ner_features.text.alphabet import DIGIT, LATIN, LOWER, TABLE_SIZE, Alphabet
from ner_features.text.hashing import ABSENT, SEED, Index, hash_range, mix
from ner_features.text.lexicon import AnalysedWords, Lexicon
from ner_features.text.spelling import HYPHEN, LOWER_CASE, TITLE_CASE, Spelled

# A feature's slot is part of its hash, so a new one goes last. A model that was trained without it finds it ABSENT.
HASHED = (
    *("word", "word_and_case", "root", "shape", "usage", "rarity", "listed", "length", "stressed_ending", "last_part"),
    *("suffix_1", "suffix_2", "suffix_3", "suffix_4", "suffix_5", "prefix_2", "prefix_3", "prefix_4", "prefix_5"),
    *("cluster_coarse", "cluster_middle", "cluster_fine"),
    *("whole_name", "opens_name", "inside_name"),
)
# The word's own vector and, if it is capitalised, that of the word in small letters.
VECTORS = ("vector", "small_vector")
WORD_FEATURES = (*HASHED, *VECTORS)
HASHED_FEATURES, VECTOR_FEATURES = len(HASHED), len(VECTORS)
IDENTITY_FEATURES = 3  # the first ones name the word itself; training hides them more often

WORD, WORD_AND_CASE, ROOT, SHAPE, USAGE, RARITY, LISTED, LENGTH, STRESSED_ENDING, LAST_PART = range(10)
SUFFIX_1, PREFIX_2, FIRST_CLUSTER = map(HASHED.index, ("suffix_1", "prefix_2", "cluster_coarse"))
WHOLE_NAME, NAME_PLACES = HASHED.index("whole_name"), 3
# `listed_in` has a bit for each word list, and then for each of the NAME_PLACES a bit for each class of names.
WORD_LIST_BITS, CLASS_BITS = 8, 16
_CASES = 4
_LONGEST_AFFIX, _LONGEST_LENGTH, _SHORT_WORD = 5, 14, 4


class FeatureTables(NamedTuple):
    """What a model knows of words beside its lexicon."""

    known: np.ndarray  # the hashes of the features that training saw, by number
    listed_roots: np.ndarray
    listed_in: np.ndarray  # a bit for each list that has the root, then 0 for any other root
    clusters: np.ndarray  # [vector, coarse to fine], then a row for words with no vector


class WordFeatures:
    """Numbers a word's features: first the hashed ones, then one block of numbers for each of the VECTORS."""

    def __init__(self, lexicon: Lexicon, tables: FeatureTables) -> None:
        self.lexicon, self.tables = lexicon, tables
        self._known, self._listed = Index(tables.known), Index(tables.listed_roots)

    def hashes(self, words: AnalysedWords) -> np.ndarray:
        """[word, HASHED]"""
        entries, ranks = self.lexicon.entries, words.ranks
        usage = entries.capital_share[ranks] * np.int64(_CASES) + entries.usual_case[ranks]
        _, rank_bits = np.frexp(ranks + 1)
        listed = self.tables.listed_in[self._listed.find(words.roots.hashes)]
        clusters = self.tables.clusters[entries.vectors[ranks, words.spelled.cases]]
        alphabet = self.lexicon.alphabet
        return _feature_hashes(words.spelled, words.roots.hashes, usage, rank_bits, listed, clusters, alphabet)

    def numbers(self, words: AnalysedWords) -> np.ndarray:
        """[word, WORD_FEATURES], ABSENT for one that training did not see."""
        vectors = self.lexicon.entries.vectors
        own, small = vectors[words.ranks, words.spelled.cases], vectors[words.ranks, LOWER_CASE]
        first_own = len(self.tables.known)
        first_small = first_own + len(self.tables.clusters) - 1
        numbers = np.empty((len(own), len(WORD_FEATURES)), np.int32)
        numbers[:, :HASHED_FEATURES] = self._known.find(self.hashes(words).ravel()).reshape(-1, HASHED_FEATURES)
        numbers[:, HASHED_FEATURES] = np.where(own == ABSENT, ABSENT, first_own + own)
        numbers[:, HASHED_FEATURES + 1] = np.where((small == own) | (small == ABSENT), ABSENT, first_small + small)
        return numbers


@kernel
def _feature_hashes(
    words: Spelled,
    roots: np.ndarray,
    usage: np.ndarray,
    rarity: np.ndarray,
    listed: np.ndarray,
    clusters: np.ndarray,
    alphabet: Alphabet,
) -> np.ndarray:
    """[word, HASHED]. The other arguments are indexed by word too."""
    features = np.empty((len(roots), HASHED_FEATURES), np.int64)
    folded = words.folded
    for word in range(len(roots)):
        start, end = words.folded_offsets[word], words.folded_offsets[word + 1]
        length, case, accent = end - start, words.cases[word], words.accents[word]
        last_part = start
        for index in range(start, end):
            last_part = index + 1 if folded[index] == HYPHEN else last_part
        # Polytonic text accents words of one syllable too, so a short word's accent counts only to tell ή from η.
        letter_accent = accent if length == 1 else 0
        stress = accent if length > _SHORT_WORD else 0
        row = features[word]
        row[WORD] = words.hashes[word]
        row[WORD_AND_CASE] = mix(words.hashes[word], _with_case(letter_accent, case))
        row[ROOT] = roots[word]
        row[SHAPE] = _shape(words.letters, words.offsets[word], words.offsets[word + 1], alphabet)
        row[USAGE] = _with_case(usage[word], case)
        row[RARITY] = _with_case(rarity[word], case)
        row[LISTED] = listed[word] % (1 << WORD_LIST_BITS) * 2 + (case >= TITLE_CASE)
        for place in range(NAME_PLACES):
            classes = (listed[word] >> (WORD_LIST_BITS + place * CLASS_BITS)) % (1 << CLASS_BITS)
            row[WHOLE_NAME + place] = classes if case >= TITLE_CASE else 0
        row[LENGTH] = _with_case(min(length, _LONGEST_LENGTH), case)
        row[STRESSED_ENDING] = hash_range(mix(SEED, _with_case(stress, case)), folded, max(start, end - 2), end)
        row[LAST_PART] = hash_range(SEED, folded, last_part, end) if last_part > start else 0
        for letters in range(1, _LONGEST_AFFIX + 1):
            row[SUFFIX_1 + letters - 1] = hash_range(SEED, folded, max(start, end - letters), end)
        for letters in range(2, _LONGEST_AFFIX + 1):
            row[PREFIX_2 + letters - 2] = hash_range(SEED, folded, start, min(end, start + letters))
        for grain in range(clusters.shape[1]):
            row[FIRST_CLUSTER + grain] = clusters[word, grain]
        for slot in range(HASHED_FEATURES):
            row[slot] = mix(mix(SEED, slot), row[slot])
    return features


@inlined
def _with_case(value: int, case: int) -> int:
    """One number for the pair."""
    return value * _CASES + case


@inlined
def _shape(letters: np.ndarray, start: int, end: int, alphabet: Alphabet) -> int:
    """Xxx for Αθήνα, X.X. for Ε.Ε., 9999 for 2020; Latin letters are told from the others."""
    state, previous, repeats, latin = SEED, -1, 0, False
    for index in range(start, end):
        letter = min(letters[index], TABLE_SIZE - 1)
        kind = alphabet.kind[letter]
        sign = kind if kind >= DIGIT else letter
        latin |= kind >= LOWER and (alphabet.traits[letter] & LATIN) != 0
        repeats = repeats + 1 if sign == previous else 0
        if repeats < (4 if kind == DIGIT else 2):
            state = mix(state, sign)
        previous = sign
    return mix(state, latin)

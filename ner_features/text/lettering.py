"""What `str` does to a word's capitals and accents, for kernels. Each changes the word's code points in place."""

import unicodedata

import numpy as np

from ner_features.compiled import constants, inlined, loop
from ner_features.text.alphabet import (
    ACUTE,
    IDENTICAL_TWIN,
    LATIN,
    LOWER,
    TABLE_SIZE,
    VOWEL,
    WITH_VARIANTS,
    Alphabet,
)

# The rows of a lettering, which has a column for each code point. The first five give another way to write it.
SMALL, CAPITAL, BARE, WITH_ACCENT, IN_LATIN, KIND, IS_VOWEL = constants(*range(7))
_SIGMA, _FINAL_SIGMA = map(ord, "σς")
_CAPITAL_SIGMA = ord("Σ")
_IGNORED_BY_CASE = tuple(map(ord, ".':"))


def build_lettering(alphabet: Alphabet) -> np.ndarray:
    lettering = np.tile(np.arange(TABLE_SIZE, dtype=np.uint16), (IS_VOWEL + 1, 1))
    lettering[KIND], lettering[IS_VOWEL] = alphabet.kind, alphabet.traits & VOWEL != 0
    twins = (alphabet.traits & IDENTICAL_TWIN != 0) & (alphabet.traits & LATIN == 0)
    lettering[IN_LATIN, twins] = alphabet.twin[twins]
    letters = list(map(chr, WITH_VARIANTS))
    lettering[SMALL, WITH_VARIANTS] = [ord(letter.lower()[0]) for letter in letters]
    lettering[CAPITAL, WITH_VARIANTS] = [ord(letter.upper()[0]) for letter in letters]
    for vowel in np.flatnonzero(lettering[IS_VOWEL]).tolist():
        bare = unicodedata.normalize("NFD", chr(vowel)).replace(ACUTE, "")
        lettering[BARE, vowel] = ord(unicodedata.normalize("NFC", bare)[0])
        lettering[WITH_ACCENT, vowel] = ord(unicodedata.normalize("NFC", bare + ACUTE)[0])
    return lettering


@loop
def put(letters: np.ndarray, out: np.ndarray, at: int) -> int:
    """Copy them to out[at:], and return where they end."""
    for index in range(len(letters)):
        out[at + index] = letters[index]
    return at + len(letters)


@loop
def rewrite(word: np.ndarray, way: int, lettering: np.ndarray) -> None:
    for index in range(len(word)):
        if word[index] < TABLE_SIZE:
            word[index] = lettering[way, word[index]]


@loop
def to_small(word: np.ndarray, lettering: np.ndarray) -> None:
    """As in Unicode, a capital sigma that ends a run of several letters becomes a final one."""
    for index in range(len(word)):
        if word[index] == _CAPITAL_SIGMA:
            is_final = _begins_with_letter(word[:index][::-1], lettering)
            is_final &= not _begins_with_letter(word[index + 1 :], lettering)
            word[index] = _FINAL_SIGMA if is_final else _SIGMA
    rewrite(word, SMALL, lettering)


@loop
def put_accent(word: np.ndarray, place: int, lettering: np.ndarray) -> None:
    """On this vowel, counted from the last, and on no other."""
    vowels = 0
    for index in range(len(word) - 1, -1, -1):
        if lettering[IS_VOWEL, min(word[index], TABLE_SIZE - 1)]:
            vowels += 1
            word[index] = lettering[WITH_ACCENT if vowels == place else BARE, word[index]]


@loop
def count_vowels(word: np.ndarray, lettering: np.ndarray) -> int:
    vowels = 0
    for letter in word:
        vowels += lettering[IS_VOWEL, min(letter, TABLE_SIZE - 1)]
    return vowels


@loop
def is_alphabetic(word: np.ndarray, lettering: np.ndarray) -> bool:
    letters = 0
    for letter in word:
        letters += kind_of(letter, lettering) >= LOWER
    return 0 < letters == len(word)


@loop
def has_small_letter(word: np.ndarray, lettering: np.ndarray) -> bool:
    found = False
    for letter in word:
        found |= kind_of(letter, lettering) == LOWER
    return found


@loop
def is_ascii(word: np.ndarray) -> bool:
    bits = 0
    for letter in word:
        bits |= letter
    return bits < 128


@inlined
def kind_of(letter: int, lettering: np.ndarray) -> int:
    return lettering[KIND, min(letter, TABLE_SIZE - 1)]


@loop
def _begins_with_letter(word: np.ndarray, lettering: np.ndarray) -> bool:
    for letter in word:
        if letter not in _IGNORED_BY_CASE:
            return kind_of(letter, lettering) >= LOWER
    return False

"""Tables that tell kernels what each code point is."""

import unicodedata
from functools import cache
from typing import NamedTuple

import numpy as np

from ner_features.compiled import inlined
from ner_features.text.folding import fold
from ner_features.text.rules import WritingRules

# The kinds of character. Kernels rely on the order: `>= DIGIT` is a letter or digit, and `>= LOWER` a letter.
SPACE, NEWLINE, INVISIBLE, SYMBOL, MARK, DIGIT, LOWER, UPPER = range(8)
# Bits of `Alphabet.traits`.
NATIVE, LATIN, VOWEL, ACCENTED, IDENTICAL_TWIN = 1, 2, 4, 8, 16

TABLE_SIZE = 0x10000
FIRST_MARK, MARKS = 0x300, 0x70  # the combining accents
COMPOSABLE = 0x400  # the Latin and Greek letters, which accents are composed with, are below this
FIRST_GREEK = 0x370
ACUTE, DIAERESIS = "\u0301", "\u0308"

_KINDS = {"Lu": UPPER, "Lt": UPPER, "Ll": LOWER, "Lo": LOWER, "Lm": LOWER, "Nd": DIGIT, "Cf": INVISIBLE}
_KINDS |= {"Mn": MARK, "Mc": MARK, "Me": MARK, "Zs": SPACE, "Cc": SPACE, "Zl": NEWLINE, "Zp": NEWLINE}
_SPELLED_AS = {
    "'": "\u2019\u02bc\u0384\u00b4\u1fbd\u1fbf\u1ffd`\u2032",
    "-": "\u2010\u2011\u2212",
    '"': "\u201c\u201d\u201e",
    "\u00b7": "\u0387\u2219",
    ";": "\u037e",
    "Δ": "\u2206",
}
# The scripts up to Armenian, accented Latin and polytonic Greek, the ohm and kelvin signs, and full-width forms.
WITH_VARIANTS = (*range(0x590), *range(0x1E00, 0x2000), 0x2126, 0x212A, *range(0xFF10, 0xFF5B))
# Monotonic Greek keeps one accent and the diaeresis.
_GREEK_MARKS = {"\u0300": ACUTE, "\u0301": ACUTE, "\u0342": ACUTE, "\u0308": DIAERESIS}


class Alphabet(NamedTuple):
    """Each table is indexed by code point; code points past the end are symbols."""

    kind: np.ndarray
    plain: np.ndarray  # the usual way to type it: monotonic, no compatibility forms
    folded: np.ndarray
    traits: np.ndarray
    twin: np.ndarray  # the look-alike in the other script, or 0
    capital_twin: np.ndarray  # for a folded Latin letter, the native one that it looks like in capitals, or 0
    composed: np.ndarray  # [letter, mark - FIRST_MARK]


def build_alphabet(rules: WritingRules) -> Alphabet:
    kind, plain, folded, traits, composed = _unicode_tables()
    traits = traits.copy()
    twin, capital_twin = np.zeros((2, TABLE_SIZE), np.uint16)
    for trait, letters in ((NATIVE, rules.letters), (VOWEL, rules.vowels)):
        traits[np.isin(folded, [ord(letter) for letter in letters])] |= trait
    for latin, native in map(list, (*rules.similar_twins, *rules.identical_twins)):
        twin[ord(latin)], twin[ord(native)] = ord(native), ord(latin)
    for latin, native in map(list, rules.identical_twins):
        traits[[ord(latin), ord(native)]] |= IDENTICAL_TWIN
        if latin.isupper():
            capital_twin[ord(latin.lower())] = ord(native.lower())
    return Alphabet(kind, plain, folded, traits, twin, capital_twin, composed)


@cache
def _unicode_tables() -> tuple[np.ndarray, ...]:
    """The tables of an `Alphabet` that no language changes: kind, plain, folded, traits and composed."""
    kind = np.array([_KINDS.get(unicodedata.category(chr(code)), SYMBOL) for code in range(TABLE_SIZE)], np.uint8)
    kind[list(map(ord, "\n\v\f\r\x85"))] = NEWLINE
    plain = np.arange(TABLE_SIZE, dtype=np.uint16)
    plain[0xD800:0xE000] = 0xFFFD  # lone surrogates
    folded = plain.copy()
    traits = np.zeros(TABLE_SIZE, np.uint8)
    composed = np.repeat(plain[:COMPOSABLE, None], MARKS, axis=1)
    for code in WITH_VARIANTS:
        if kind[code] < DIGIT:
            continue
        letter = _monotonic(chr(code))
        parts = unicodedata.normalize("NFD", letter)
        if len(letter) == len(fold(letter)) == 1:
            plain[code], folded[code] = ord(letter), ord(fold(letter))
            traits[code] = ACCENTED * (ACUTE in parts) + LATIN * (parts[0].isascii() and parts[0].isalpha())
        if _is_greek(parts[0]) and code < COMPOSABLE:
            for mark in _GREEK_MARKS:
                composed[code, ord(mark) - FIRST_MARK] = ord(_monotonic(letter + mark)[0])
        if len(parts) == 2 and code < FIRST_GREEK and 0 <= ord(parts[1]) - FIRST_MARK < MARKS:
            composed[ord(parts[0]), ord(parts[1]) - FIRST_MARK] = code
    for usual, others in _SPELLED_AS.items():
        codes = [ord(other) for other in others]
        plain[codes], folded[codes], kind[codes] = ord(usual), folded[ord(usual)], kind[ord(usual)]
    return kind, plain, folded, traits, composed


def _is_greek(letter: str) -> bool:
    return FIRST_GREEK <= ord(letter) < COMPOSABLE


def _monotonic(letter: str) -> str:
    base, *marks = list(unicodedata.normalize("NFKD", letter))
    if _is_greek(base):
        marks = sorted({_GREEK_MARKS[mark] for mark in marks if mark in _GREEK_MARKS}, reverse=True)
    return unicodedata.normalize("NFC", base + "".join(marks))


@inlined
def kind_at(chars: np.ndarray, index: int, end: int, kinds: np.ndarray) -> int:
    """The kind of chars[index]; a space from `end` on."""
    return kinds[np.uint64(min(chars[np.uint64(index)], TABLE_SIZE - 1))] if index < end else SPACE


@inlined
def plain_at(chars: np.ndarray, index: int, end: int, plain: np.ndarray) -> int:
    """chars[index] as it is usually typed; 0 from `end` on."""
    return plain[np.uint64(min(chars[np.uint64(index)], TABLE_SIZE - 1))] if index < end else 0

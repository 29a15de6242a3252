"""A word's normal spelling, and its folded form.

The spelling is what a careful typist would have written: composed monotonic accents, one script,
nothing invisible. All later steps see only this, so the way a word was typed changes nothing.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ner_features.compiled import inlined, kernel, loop
from ner_features.text.alphabet import (
    ACCENTED,
    COMPOSABLE,
    FIRST_MARK,
    IDENTICAL_TWIN,
    INVISIBLE,
    LATIN,
    LOWER,
    MARK,
    MARKS,
    NATIVE,
    NEWLINE,
    SPACE,
    TABLE_SIZE,
    UPPER,
    VOWEL,
    Alphabet,
)
from ner_features.text.hashing import SEED, hash_range
from ner_features.text.strings import Strings, decoded

LONGEST_WORD = 200  # letters past this are not read
UNCASED, LOWER_CASE, TITLE_CASE, UPPER_CASE = range(4)
DOT, HYPHEN = ord("."), ord("-")
DIVIDING_SIGNS = tuple(map(ord, "-¬\u00ad"))  # at the end of a line, inside a word


class Spelled(NamedTuple):
    """Words laid end to end: word i is [offsets[i]:offsets[i + 1]]."""

    letters: np.ndarray  # the normal spellings
    offsets: np.ndarray
    folded: np.ndarray
    folded_offsets: np.ndarray
    hashes: np.ndarray  # of the folded form
    cases: np.ndarray  # letter case, from UNCASED to UPPER_CASE
    accents: np.ndarray  # the accented vowel, counted from the last; 0 for none

    def spellings(self) -> list[str]:
        return _strings(Strings(self.letters, self.offsets))

    def folded_forms(self) -> list[str]:
        return _strings(Strings(self.folded, self.folded_offsets))


def spell_strings(words: Sequence[str], alphabet: Alphabet) -> Spelled:
    chars, offsets = decoded(words)
    return spell(chars, offsets[:-1], offsets[1:], alphabet)


def spell(chars: np.ndarray, starts: np.ndarray, ends: np.ndarray, alphabet: Alphabet) -> Spelled:
    """The words chars[starts[i]:ends[i]]."""
    return Spelled(*_spell(chars, starts.astype(np.int64), ends.astype(np.int64), alphabet))


def _strings(strings: Strings) -> list[str]:
    return strings.to_arrow().to_pylist()  # type: ignore[no-any-return]


@kernel
def _spell(chars: np.ndarray, starts: np.ndarray, ends: np.ndarray, alphabet: Alphabet) -> tuple[np.ndarray, ...]:
    count, room = len(starts), 0
    for word in range(count):
        room += min(ends[word] - starts[word], LONGEST_WORD)
    letters, folded = np.empty(room, np.int32), np.empty(room, np.int32)
    offsets, folded_offsets = np.zeros(count + 1, np.int64), np.zeros(count + 1, np.int64)
    hashes, cases, accents = np.empty(count, np.int64), np.empty(count, np.int64), np.empty(count, np.int64)
    for word in range(count):
        begin, folded_begin = offsets[word], folded_offsets[word]
        end = write_plain(chars, starts[word], ends[word], alphabet, letters, begin)
        folded_end = write_folded(letters, begin, end, alphabet, folded, folded_begin)
        offsets[word + 1], folded_offsets[word + 1] = end, folded_end
        hashes[word] = hash_range(SEED, folded, folded_begin, folded_end)
        cases[word], accents[word] = _case_and_accent(letters, begin, end, alphabet)
    return letters, offsets, folded, folded_offsets, hashes, cases, accents


@loop
def write_plain(chars: np.ndarray, start: int, end: int, alphabet: Alphabet, letters: np.ndarray, begin: int) -> int:
    """Write the normal spelling of chars[start:end] at letters[begin:], and return where it ends."""
    at = part = begin
    divided = False
    for index in range(start, end):
        char = chars[index]
        if at - begin == LONGEST_WORD:
            break
        if char >= TABLE_SIZE:
            letters[at] = char
            at += 1
        elif alphabet.kind[char] == MARK:
            if at > begin and letters[at - 1] < COMPOSABLE and 0 <= char - FIRST_MARK < MARKS:
                letters[at - 1] = _with_mark(letters[at - 1], char - FIRST_MARK, alphabet)
        elif alphabet.kind[char] == NEWLINE:
            divided = True
            if at > begin and letters[at - 1] in DIVIDING_SIGNS:
                at -= 1
        elif alphabet.kind[char] != INVISIBLE and not (divided and alphabet.kind[char] == SPACE):
            letters[at] = alphabet.plain[char]
            at += 1
    for index in range(begin, at + 1):
        if index == at or letters[index] == HYPHEN:
            _choose_script(letters, part, index, alphabet)
            part = index + 1
    return at


@inlined
def _with_mark(letter: int, mark: int, alphabet: Alphabet) -> int:
    """The letter with an accent on it. If only its twin takes that accent, the twin was meant."""
    twin = alphabet.twin[letter]
    if alphabet.composed[letter, mark] == letter and twin and alphabet.composed[twin, mark] != twin:
        return alphabet.composed[twin, mark]
    return alphabet.composed[letter, mark]


@inlined
def _choose_script(letters: np.ndarray, start: int, end: int, alphabet: Alphabet) -> None:
    """Replace look-alikes by the script that the other letters show; with no sign either way, the native one."""
    surely_native = surely_latin = likely_latin = 0
    for index in range(start, end):
        letter = min(letters[index], TABLE_SIZE - 1)
        traits = alphabet.traits[letter]
        if traits & IDENTICAL_TWIN:
            continue
        if traits & LATIN:
            likely_latin += 1
            surely_latin += alphabet.twin[letter] == 0
        elif traits & NATIVE:
            surely_native += 1
    native = surely_native > surely_latin or likely_latin == 0
    for index in range(start, end):
        letter = min(letters[index], TABLE_SIZE - 1)
        traits = alphabet.traits[letter]
        is_latin, is_identical = (traits & LATIN) != 0, (traits & IDENTICAL_TWIN) != 0
        in_wrong_script = is_latin if native else is_identical and not is_latin
        if in_wrong_script and alphabet.twin[letter]:
            letters[index] = alphabet.twin[letter]


@loop
def write_folded(letters: np.ndarray, start: int, end: int, alphabet: Alphabet, folded: np.ndarray, begin: int) -> int:
    """Write the folded form of a normal spelling: the same for Η.Π.Α. and ΗΠΑ, and for Nato and ΝΑΤΟ."""
    at, dots = begin, 0
    for index in range(start, end):
        letter = letters[index]
        after_letter = index > start and letters[index - 1] < TABLE_SIZE and alphabet.kind[letters[index - 1]] >= LOWER
        if letter == DOT and after_letter and (dots or index < end - 1):  # an abbreviation keeps its only dot
            dots += 1
        else:
            folded[at] = alphabet.folded[letter] if letter < TABLE_SIZE else letter
            at += 1
    _fold_look_alikes(folded, begin, at, alphabet)
    return at


@inlined
def _fold_look_alikes(folded: np.ndarray, start: int, end: int, alphabet: Alphabet) -> None:
    """Put in native letters each part between hyphens that in capitals would look the same in either script."""
    part, looks_native = start, True
    for index in range(start, end + 1):
        if index == end or folded[index] == HYPHEN:
            if looks_native:
                for inside in range(part, index):
                    if folded[inside] < TABLE_SIZE and alphabet.capital_twin[folded[inside]]:
                        folded[inside] = alphabet.capital_twin[folded[inside]]
            part, looks_native = index + 1, True
        elif folded[index] < TABLE_SIZE and alphabet.traits[folded[index]] & LATIN:
            looks_native &= alphabet.capital_twin[folded[index]] != 0


@loop
def _case_and_accent(letters: np.ndarray, start: int, end: int, alphabet: Alphabet) -> tuple[int, int]:
    """As in `Spelled`. The word is read backwards, since its accent is counted from the end."""
    capitals = small = vowels = accent = 0
    first = LOWER
    for index in range(end - 1, start - 1, -1):
        letter = min(letters[index], TABLE_SIZE - 1)
        kind = alphabet.kind[letter]
        if kind >= LOWER:
            first = kind
            capitals += kind == UPPER
            small += kind == LOWER
            vowels += (alphabet.traits[letter] & VOWEL) != 0
            accent = vowels if alphabet.traits[letter] & ACCENTED else accent
    if capitals > max(small, 1):
        return UPPER_CASE, accent
    if first == UPPER:
        return TITLE_CASE, accent
    return LOWER_CASE if small else UNCASED, accent

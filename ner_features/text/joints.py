"""Signs inside a word or beside it: which of them join two runs of letters into one token, and which part them."""

import numpy as np

from ner_features.compiled import inlined, loop
from ner_features.text.alphabet import (
    DIGIT,
    LATIN,
    LOWER,
    NEWLINE,
    SPACE,
    UPPER,
    VOWEL,
    Alphabet,
    kind_at,
    plain_at,
)
from ner_features.text.spelling import DIVIDING_SIGNS, HYPHEN

AT_SIGN, FINAL_SIGMA, SLASH, UNDERSCORE = map(ord, "@ς/_")
_IN_ADDRESSES = tuple(map(ord, ".-_+"))
_LONGEST_MAILBOX = 64  # characters before the @
_LONGEST_CONTRACTED = 5  # letters before the slash


@loop
def address_end(chars: np.ndarray, start: int, limit: int, kinds: np.ndarray) -> int:
    """The end of the e-mail address that begins at `start`; `start` if there is none."""
    at_sign = _plain_run_end(chars, start, min(limit, start + _LONGEST_MAILBOX), kinds)
    if not start < at_sign < limit or chars[at_sign] != AT_SIGN:
        return start
    end = _plain_run_end(chars, at_sign + 1, limit, kinds)
    return end if end > at_sign + 1 else start


@inlined
def _plain_run_end(chars: np.ndarray, at: int, limit: int, kinds: np.ndarray) -> int:
    """Past the last letter or digit of a run of ASCII ones, and of the signs that an address may have."""
    end = at
    while at < limit and chars[at] < 128 and (kinds[chars[at]] >= DIGIT or chars[at] in _IN_ADDRESSES):
        at += 1
        end = at if kinds[chars[at - 1]] >= DIGIT else end
    return end


@loop
def rest_of_divided_word(chars: np.ndarray, sign: int, limit: int, alphabet: Alphabet) -> int:
    """Where a word that was divided at the end of a line goes on; 0 if no such division stands at `sign`."""
    kinds, at = alphabet.kind, sign + 1
    if (
        plain_at(chars, sign, limit, alphabet.plain) not in DIVIDING_SIGNS
        or kind_at(chars, at, limit, kinds) != NEWLINE
    ):
        return 0
    at += 2 if chars[at] == ord("\r") and plain_at(chars, at + 1, limit, alphabet.plain) == ord("\n") else 1
    while at < limit and kind_at(chars, at, limit, kinds) == SPACE:
        at += 1
    after_letter = kind_at(chars, sign - 1, limit, kinds) >= LOWER
    return at if after_letter and kind_at(chars, at, limit, kinds) == LOWER else 0


@loop
def hyphen_before_name(chars: np.ndarray, sign: int, limit: int, alphabet: Alphabet, length: int) -> bool:
    """As in Ολυμπιακός-ΑΕΚ and Ζαν-Κλοντ, but not in G-League or USB-C. `length` letters stand before the sign."""
    kinds = alphabet.kind
    after_word = length > 1 and kind_at(chars, sign - 1, limit, kinds) != DIGIT
    before_name = kind_at(chars, sign + 1, limit, kinds) == UPPER and kind_at(chars, sign + 2, limit, kinds) >= LOWER
    return plain_at(chars, sign, limit, alphabet.plain) == HYPHEN and after_word and before_name


@loop
def stands_for_space(chars: np.ndarray, sign: int, limit: int, alphabet: Alphabet) -> bool:
    """As the underscore of #Νέα_Σμύρνη does, but not that of file_name. A word must stand before the sign."""
    if plain_at(chars, sign, limit, alphabet.plain) != UNDERSCORE:
        return False
    following = kind_at(chars, sign + 1, limit, alphabet.kind)
    return following == UPPER or _is_small_and_not_latin(chars, sign + 1, limit, alphabet)


@loop
def is_contraction(chars: np.ndarray, sign: int, limit: int, alphabet: Alphabet, length: int, capitals: int) -> bool:
    """As in Θεσ/νίκη and Δ/νση: the slash follows a letter that no whole word would end in."""
    if plain_at(chars, sign, limit, alphabet.plain) != SLASH or capitals != 1 or length > _LONGEST_CONTRACTED:
        return False
    last = plain_at(chars, sign - 1, limit, alphabet.plain)
    cut_short = alphabet.kind[last] >= LOWER and last != FINAL_SIGMA and not alphabet.traits[last] & (VOWEL | LATIN)
    return cut_short and _is_small_and_not_latin(chars, sign + 1, limit, alphabet)


@inlined
def _is_small_and_not_latin(chars: np.ndarray, at: int, limit: int, alphabet: Alphabet) -> bool:
    letter = plain_at(chars, at, limit, alphabet.plain)
    return alphabet.kind[letter] == LOWER and not alphabet.traits[letter] & LATIN

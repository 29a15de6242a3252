"""Tokens, cut as elNER cuts them, with offsets into the unchanged text."""

import numpy as np

from ner_features.compiled import inlined, loop
from ner_features.text.alphabet import (
    DIGIT,
    INVISIBLE,
    LATIN,
    LOWER,
    MARK,
    NEWLINE,
    SPACE,
    SYMBOL,
    UPPER,
    VOWEL,
    Alphabet,
    kind_at,
    plain_at,
)
from ner_features.text.hashing import ABSENT, SEED, hash_range, look_up, mix
from ner_features.text.joints import (
    FINAL_SIGMA,
    address_end,
    hyphen_before_name,
    is_contraction,
    rest_of_divided_word,
    stands_for_space,
)
from ner_features.text.language import Language, WordLists
from ner_features.text.spelling import DOT, HYPHEN, write_folded, write_plain

APOSTROPHE, COMMA, PERCENT, PLUS = map(ord, "',%+")
LONGEST_LISTED = 16  # code points in a word of the `WordLists`, however it is typed
_IN_WORDS, _IN_NUMBERS = tuple(map(ord, "-&@_")), tuple(map(ord, ".,:/"))


def find_tokens(chars: np.ndarray, fields: np.ndarray, language: Language) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The start, end and hash of each token of the texts chars[fields[i]:fields[i + 1]]."""
    starts, ends, hashes = (np.empty(len(chars), kind) for kind in (np.int32, np.int32, np.int64))
    scratch = np.empty(LONGEST_LISTED, np.int32)
    alphabet, lists, parts_names = language.alphabet, language.word_lists, language.rules.writing.hyphen_parts_names
    count = _find_tokens(chars, fields, alphabet, lists, parts_names, scratch, starts, ends, hashes)
    return starts[:count], ends[:count], hashes[:count]


@loop
def is_listed(
    chars: np.ndarray, start: int, end: int, slots: np.ndarray, alphabet: Alphabet, scratch: np.ndarray
) -> bool:
    """Whether chars[start:end] is in one of the `WordLists`. It is folded in `scratch`."""
    if end - start > LONGEST_LISTED:
        return False
    length = write_plain(chars, start, end, alphabet, scratch, 0)
    length = write_folded(scratch, 0, length, alphabet, scratch, 0)
    return look_up(slots, hash_range(SEED, scratch, 0, length)) != ABSENT


@loop
def _find_tokens(
    chars: np.ndarray,
    fields: np.ndarray,
    alphabet: Alphabet,
    lists: WordLists,
    parts_names: bool,
    scratch: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    hashes: np.ndarray,
) -> int:
    """Fill `starts`, `ends` and `hashes`, and return the number of tokens."""
    kinds, count = alphabet.kind, 0
    for field in range(len(fields) - 1):
        at, limit = fields[field], fields[field + 1]
        while at < limit:
            kind = kind_at(chars, at, limit, kinds)
            if kind < SYMBOL or kind == MARK:
                at += 1
                continue
            start, state = at, mix(SEED, chars[at])
            at += 1
            # Nearly every token is a plain word and then a space or a comma, so that is tried first.
            while kind >= LOWER and kind_at(chars, at, limit, kinds) == LOWER and chars[at - 1] != FINAL_SIGMA:
                state = mix(state, chars[np.uint64(at)])
                at += 1
            if kind_at(chars, at, limit, kinds) > NEWLINE and (kind == DIGIT or chars[at] != COMMA):
                opens_field = start == fields[field]
                if kind != SYMBOL:
                    at = _word_end(chars, start, limit, alphabet, lists, parts_names, scratch)
                elif (
                    not opens_field
                    and kind_at(chars, start - 1, limit, kinds) >= DIGIT
                    and stands_for_space(chars, start, limit, alphabet)
                ):
                    continue
                else:
                    at = _symbol_end(chars, start, opens_field, limit, alphabet, lists, scratch)
                state = hash_range(SEED, chars, start, at)
            starts[count], ends[count], hashes[count] = start, at, state
            count += 1
    return count


@loop
def _symbol_end(
    chars: np.ndarray,
    start: int,
    opens_field: bool,
    limit: int,
    alphabet: Alphabet,
    lists: WordLists,
    scratch: np.ndarray,
) -> int:
    """The end of a token that begins with a symbol. That stands alone, except in 's, -2, ’80 and a row of dots."""
    symbol, at = plain_at(chars, start, limit, alphabet.plain), start + 1
    before = SPACE if opens_field else kind_at(chars, start - 1, limit, alphabet.kind)
    if symbol == APOSTROPHE and before >= LOWER:
        clitic_end, _, _ = _run_end(chars, at, limit, alphabet)
        return clitic_end if is_listed(chars, at, clitic_end, lists.clitics, alphabet, scratch) else at
    spaced = before <= NEWLINE or chars[start - 1] == ord("(")
    if spaced and symbol in (HYPHEN, PLUS, APOSTROPHE) and kind_at(chars, at, limit, alphabet.kind) == DIGIT:
        return _word_end(chars, at, limit, alphabet, lists, False, scratch)
    while symbol == DOT and plain_at(chars, at, limit, alphabet.plain) == DOT:
        at += 1
    return at


@loop
def _word_end(
    chars: np.ndarray, at: int, limit: int, alphabet: Alphabet, lists: WordLists, parts_names: bool, scratch: np.ndarray
) -> int:
    """The end of a word or number: runs of letters and digits, and the signs that join or close them."""
    kinds, plain = alphabet.kind, alphabet.plain
    address = address_end(chars, at, limit, kinds) if chars[at] < 128 else at
    if address > at:
        return address
    dotted = False
    while True:
        run = at
        at, length, capitals = _run_end(chars, run, limit, alphabet)
        sign, following = plain_at(chars, at, limit, plain), kind_at(chars, at + 1, limit, kinds)
        after_digit = kind_at(chars, at - 1, limit, kinds) == DIGIT
        if sign in _IN_WORDS and following >= DIGIT:
            before_name = parts_names and hyphen_before_name(chars, at, limit, alphabet, length)
            if before_name or stands_for_space(chars, at, limit, alphabet):
                return at
            at += 1  # F-35
        elif sign in _IN_NUMBERS and after_digit and following == DIGIT:
            at += 1  # 3,5
        elif following == NEWLINE and rest_of_divided_word(chars, at, limit, alphabet) > 0:
            at = rest_of_divided_word(chars, at, limit, alphabet)
        elif following == LOWER and is_contraction(chars, at, limit, alphabet, length, capitals):
            at += 1
        elif sign == PERCENT and after_digit:
            return at + 1
        elif sign == APOSTROPHE:
            elided = is_listed(chars, run, at, lists.elisions, alphabet, scratch)
            if following >= LOWER and alphabet.traits[plain_at(chars, at + 1, limit, plain)] & LATIN:
                clitic_end, _, _ = _run_end(chars, at + 1, limit, alphabet)
                if is_listed(chars, at + 1, clitic_end, lists.clitics, alphabet, scratch):
                    return at  # Smith 's
                if not elided:
                    at += 1  # O'Neill
                    continue
            return at + 1 if elided or after_digit or length == 1 else at  # απ’, 59’, σ’
        elif sign != DOT or plain_at(chars, at + 1, limit, plain) == DOT:
            return at
        elif following >= LOWER and _is_domain(chars, at + 1, limit):
            at += 1  # in.gr
        elif after_digit:
            return at
        elif following >= LOWER and _acronym_goes_on(chars, at + 1, limit, alphabet, length, capitals, dotted):
            at, dotted = at + 1, True
        elif dotted or length == 1 or is_listed(chars, run, at, lists.abbreviations, alphabet, scratch):
            return at + 1  # Ε.Ε., κ., εκατ.
        else:
            return at + 1 if length == 2 and capitals == 1 and _is_two_consonants(chars, run, at, alphabet) else at


@loop
def _run_end(chars: np.ndarray, at: int, limit: int, alphabet: Alphabet) -> tuple[int, int, int]:
    """The end of a run of letters and digits, how many it has, and how many are capitals.

    A run also ends where two words were plainly glued together: after a final sigma, or at a capital
    that follows several small letters, or nothing but small letters, of a script other than Latin.
    """
    end, length, capitals, small, previous = at, 0, 0, 0, 0
    other_script = False
    while at < limit:
        kind = kind_at(chars, at, limit, alphabet.kind)
        if kind >= DIGIT:
            letter = alphabet.plain[chars[at]]
            after_small_word = other_script and (small >= 3 or small == length)
            if (kind >= LOWER and previous == FINAL_SIGMA) or (kind == UPPER and after_small_word):
                break
            length, capitals, previous = length + 1, capitals + (kind == UPPER), letter
            small = small + 1 if kind == LOWER else 0
            other_script |= kind == LOWER and not alphabet.traits[letter] & LATIN
        elif kind not in (MARK, INVISIBLE):
            break
        at += 1
        end = end if kind == INVISIBLE else at
    return end, length, capitals


@inlined
def _is_domain(chars: np.ndarray, at: int, limit: int) -> bool:
    """Whether two small Latin letters stand at `at`."""
    return at + 1 < limit and ord("a") <= chars[at] <= ord("z") and ord("a") <= chars[at + 1] <= ord("z")


@inlined
def _acronym_goes_on(
    chars: np.ndarray, at: int, limit: int, alphabet: Alphabet, length: int, capitals: int, dotted: bool
) -> bool:
    """Whether the letters at `at` continue ΕΛ.ΑΣ. or π.χ., unlike those in ΗΠΑ.Η and Γ.Παπαδάκης.

    `length` and `capitals` are those of the run before the dot, and `dotted` says that a dot came before that too.
    """
    if not _fits_acronym(length, capitals):
        return False
    end, next_length, next_capitals = _run_end(chars, at, limit, alphabet)
    if plain_at(chars, end, limit, alphabet.plain) == DOT:
        return _fits_acronym(next_length, next_capitals)
    if next_length == 1:
        return dotted or length == 1
    all_capitals = capitals == length and next_capitals == next_length
    return all_capitals and _fits_acronym(next_length, next_capitals) and (dotted or length <= 2)


@inlined
def _fits_acronym(length: int, capitals: int) -> bool:
    """Whether a run is short enough to stand between the dots of an acronym."""
    return length <= (4 if capitals == length else 2)


@inlined
def _is_two_consonants(chars: np.ndarray, start: int, end: int, alphabet: Alphabet) -> bool:
    """As in a shortened first name: Χρ., Ντ."""
    first, second = plain_at(chars, start, end, alphabet.plain), plain_at(chars, start + 1, end, alphabet.plain)
    return end - start == 2 and not (alphabet.traits[first] | alphabet.traits[second]) & VOWEL

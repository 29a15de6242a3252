"""How words are written in a display name. Each function writes at out[at:], and returns where it stopped."""

import numpy as np

from ner_features.compiled import inlined, loop
from ner_features.naming.inflection import rank_in_form
from ner_features.naming.keys import SPACE
from ner_features.naming.nominatives import NO_FORM, Inflection
from ner_features.naming.phrases import NAME, PERSON
from ner_features.naming.words import Letters, Word
from ner_features.text.alphabet import LOWER
from ner_features.text.lettering import (
    CAPITAL,
    IN_LATIN,
    count_vowels,
    has_small_letter,
    is_alphabetic,
    is_ascii,
    kind_of,
    put,
    put_accent,
    rewrite,
    to_small,
)
from ner_features.text.lexicon import UNKNOWN_RANK
from ner_features.text.spelling import DOT, LOWER_CASE, TITLE_CASE, UPPER_CASE
from ner_features.text.strings import string_at

_PARTICLE = 2  # letters; a word this short (ΤΟ, ΣΕ) is no acronym, and takes no capital in a name


@loop
def write_name(
    words: np.ndarray, role: int, letters: Letters, rules: Inflection, lettering: np.ndarray, out: np.ndarray, at: int
) -> int:
    """Each word in its `form`, after a space if it had one in the text or was glued to the word before."""
    begin = at
    for word in words:
        spelling = letters.spelled[word.start : word.end]
        if at > begin and (word.spaced or _are_glued(out[at - 1], spelling, lettering)):
            out[at] = SPACE
            at += 1
        start, at = at, put(spelling, out, at)
        if role == NAME and _is_acronym(word, rules):
            continue
        at = start + _as_usual(word, out[start:at], role in (NAME, PERSON), rules, lettering)
        if word.form != NO_FORM and not is_ascii(out[start:at]):
            at = start + _into_form(word, out[start:], at - start, letters.folded, rules, lettering)
    if role == NAME and at > begin and not is_ascii(out[begin : begin + 1]):
        rewrite(out[begin : begin + 1], CAPITAL, lettering)
    return at


@inlined
def _are_glued(last_letter: int, following: np.ndarray, lettering: np.ndarray) -> bool:
    return is_alphabetic(following[:1], lettering) and (last_letter == DOT or kind_of(last_letter, lettering) >= LOWER)


@inlined
def _is_acronym(word: Word, rules: Inflection) -> bool:
    """Short, in capitals, and only by chance spelled like a rare name: ΑΜΠΕ is not Άμπε, though ΡΩΜΗ is Ρώμη."""
    if word.case != UPPER_CASE or word.end - word.start > rules.short_acronym:
        return False
    return rules.well_known_rank < word.rank < UNKNOWN_RANK and rules.usual_cases[word.rank] == TITLE_CASE


@loop
def _as_usual(word: Word, written: np.ndarray, in_name: bool, rules: Inflection, lettering: np.ndarray) -> int:
    """Change it to what the lexicon knows, and return its new length.

    ΒΟΛΟΣ is Βόλος, Ελληνες Έλληνες, Π.Α.Ο.Κ. ΠΑΟΚ, and ΝΒΑ is in Latin letters.
    """
    length, in_capitals = len(written), word.case == UPPER_CASE
    if word.rank == UNKNOWN_RANK or word.accent or (not in_capitals and is_ascii(written)):
        return length
    usual_case, is_short = rules.usual_cases[word.rank], length <= rules.short_acronym
    if rules.usually_latin[word.rank]:
        rewrite(written, IN_LATIN, lettering)
    if not in_capitals:
        if not is_short:
            put_accent(written, np.int64(rules.usual_accents[word.rank]), lettering)
        return length
    if usual_case == UPPER_CASE:
        return _drop_dots(written)
    may_be_acronym = in_name and usual_case != TITLE_CASE and is_short and length > _PARTICLE
    if not may_be_acronym and is_alphabetic(written, lettering):
        to_small(written, lettering)
        put_accent(written, np.int64(rules.usual_accents[word.rank]), lettering)
        stays_small = usual_case == LOWER_CASE and (not in_name or length <= _PARTICLE)
        if not stays_small:
            rewrite(written[:1], CAPITAL, lettering)
    return length


@inlined
def _drop_dots(written: np.ndarray) -> int:
    length = 0
    for letter in written:
        written[length] = letter
        length += letter != DOT
    return length


@loop
def _into_form(
    word: Word, out: np.ndarray, length: int, folded: np.ndarray, rules: Inflection, lettering: np.ndarray
) -> int:
    """Give the word, which is out[:length], the ending and the accent of its `form`, and return its new length."""
    in_capitals = word.case == UPPER_CASE and not has_small_letter(out[:length], lettering)
    ending, root_length = (
        string_at(rules.affixes, rules.nominatives[word.form].ending),
        word.root_end - word.folded_start,
    )
    length = put(ending, out, root_length)
    if in_capitals:
        rewrite(out[root_length:length], CAPITAL, lettering)
        return length
    # Where the lexicon lacks the form, the accent stays on its vowel, which is counted from the end.
    more_vowels = count_vowels(ending, lettering) - count_vowels(folded[word.root_end : word.folded_end], lettering)
    same_vowel = max(1, word.accent + more_vowels) if word.accent else 0
    rank = rank_in_form(word, word.form, rules)
    put_accent(out[:length], same_vowel if rank == UNKNOWN_RANK else rules.usual_accents[rank], lettering)
    return length

"""The words of mentions, as records that kernels read and fill in."""

from typing import Any, NamedTuple

import numpy as np

from ner_features.compiled import inlined, loop
from ner_features.naming.nominatives import NO_FORM, STEM_VOWEL, Inflection
from ner_features.text.hashing import ABSENT, SEED, hash_range, look_up, mix
from ner_features.text.lexicon import UNKNOWN_RANK, AnalysedWords
from ner_features.text.spelling import DOT

_PUNCTUATION = tuple(map(ord, "«»\"'‘-–—,."))
_FIELDS = (
    *("start", "end"),  # of its spelling, in `Letters.spelled`
    *("folded_start", "root_end", "folded_end"),  # in `Letters.folded`
    *("root", "stem"),  # hashes; the stem is the root and any stem vowel
    *("case", "accent", "rank"),  # as in `AnalysedWords`, but with UNKNOWN_RANK
    "forms",  # the nominatives of all the declensions that have its ending
    "own_forms",  # the nominatives that have its very ending
    "last_letters",  # the kinds of ending that it ends with
    "ending_kinds",  # those that its case ending is, as a whole
    *("is_punctuation", "is_shortened", "spaced"),  # the last says that a space stands before it
    *("tag", "tag_was_read"),
    "form",  # the nominative in which it is to be written, or NO_FORM
)
WORD = np.dtype([(name, np.int64) for name in _FIELDS])
Word = Any  # one WORD


class Letters(NamedTuple):
    """What the offsets of some WORDs point into."""

    spelled: np.ndarray
    folded: np.ndarray


def word_records(words: AnalysedWords, spaced: np.ndarray, tags: np.ndarray, inflection: Inflection) -> np.ndarray:
    records, spelled = np.zeros(len(tags), WORD), words.spelled
    records["start"], records["end"] = spelled.offsets[:-1], spelled.offsets[1:]
    records["folded_start"], records["folded_end"] = spelled.folded_offsets[:-1], spelled.folded_offsets[1:]
    records["root_end"], records["root"] = spelled.folded_offsets[:-1] + words.roots.lengths, words.roots.hashes
    records["case"], records["accent"] = spelled.cases, spelled.accents
    records["rank"] = np.where(words.ranks == ABSENT, UNKNOWN_RANK, words.ranks)
    records["spaced"], records["tag"], records["form"] = spaced, tags, NO_FORM
    _read_letters(records, Letters(spelled.letters, spelled.folded), words.roots.declensions, inflection)
    return records


@inlined
def ends(word: Word, kind: int) -> bool:
    """Whether it has one of the rules' endings of this kind."""
    return word.last_letters & kind != 0


@inlined
def read_tag(word: Word) -> int:
    """Grammar is costly, so it is noted which words' tags a name depends on."""
    word.tag_was_read = True
    return word.tag


@inlined
def without_punctuation(words: np.ndarray, room: np.ndarray) -> np.ndarray:
    """Copied into `room`. A name that is nothing but punctuation keeps it."""
    count = 0
    for word in words:
        room[count] = word
        count += not word.is_punctuation
    return room[:count] if count else words


@loop
def _read_letters(words: np.ndarray, letters: Letters, declensions: np.ndarray, inflection: Inflection) -> None:
    """Fill in the fields that depend on how each word ends."""
    spelled, folded = letters
    for number, word in enumerate(words):
        word.is_punctuation = word.end - word.start == 1 and spelled[word.start] in _PUNCTUATION
        word.is_shortened = word.end > word.start and spelled[word.end - 1] == DOT
        for cut in range(max(word.folded_start, word.folded_end - inflection.longest_ending), word.folded_end):
            word.last_letters |= _kinds_of(hash_range(SEED, folded, cut, word.folded_end), inflection)
        ending = hash_range(SEED, folded, word.root_end, word.folded_end)
        word.ending_kinds, word.stem = _kinds_of(ending, inflection), word.root
        if word.root_end < word.folded_end and _kinds_of(mix(SEED, folded[word.root_end]), inflection) & STEM_VOWEL:
            word.stem = mix(word.root, folded[word.root_end])
        for bit, form in enumerate(inflection.nominatives):
            word.forms |= (form.declension & declensions[number] != 0) << bit
            word.own_forms |= (form.ending_hash == ending) << bit


@inlined
def _kinds_of(ending: int, inflection: Inflection) -> int:
    return inflection.ending_kinds[look_up(inflection.ending_slots, ending)]

"""Articles' words as hashes, by one quick pass over their UTF-8 that needs no model."""

from functools import cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ner_features.compiled import inlined, kernel
from ner_features.text.hashing import mix
from ner_features.text.utf8 import code_point_at, utf8_of

SEPARATOR, SMALL, CAPITAL, DIGIT, STOP, LINE_BREAK, HARD_SPACE = range(7)
# What comes before a word, the strongest last.
NOTHING, SENTENCE_END, LINE_END = range(3)
TABLE_SIZE = 0x2100  # Latin, Greek, Cyrillic and punctuation; later characters count as small letters
SHORTEST_BEFORE_STOP = 4  # letters; a full stop after fewer may end an abbreviation
STEM_LETTERS = 5
PRIME = np.uint64(0x100000001B3)
NUMBER = np.uint64(1)  # the lowest bit of a stem


class HashedWords(NamedTuple):
    """Article a has the words bounds[a]:bounds[a + 1]."""

    bounds: np.ndarray
    hashes: np.ndarray
    stems: np.ndarray  # for a number its hash, for a capitalised word that of its first letters, and else 0
    starts: np.ndarray  # in code points
    before: np.ndarray


def hash_words(texts: pa.Array, left_out: pa.Array) -> HashedWords:
    """`left_out` has each text's stretches, in order, whose words are passed over."""
    stretches = left_out.flatten()
    return _hash_words(
        *utf8_of(texts),
        np.append(0, np.cumsum(left_out.value_lengths().to_numpy())),
        stretches.field("start_char").to_numpy(),
        stretches.field("end_char").to_numpy(),
        _kinds(),
    )


@inlined
def combined(state: np.uint64, value: np.uint64) -> np.uint64:
    return np.uint64(mix(np.int64(state), np.int64(value)))


@cache
def _kinds() -> np.ndarray:
    def kind(character: str) -> int:
        if character.isalnum():
            return DIGIT if character.isdigit() else CAPITAL if character.isupper() else SMALL
        marks = {STOP: ".!?;\u037e…", LINE_BREAK: "\n\r", HARD_SPACE: "\xa0"}
        return next((kind for kind, characters in marks.items() if character in characters), SEPARATOR)

    return np.array([kind(chr(point)) for point in range(TABLE_SIZE)], np.uint8)


@kernel
def _hash_words(
    content: np.ndarray,
    offsets: np.ndarray,
    stretch_bounds: np.ndarray,
    stretch_starts: np.ndarray,
    stretch_ends: np.ndarray,
    kinds: np.ndarray,
) -> HashedWords:
    room = (offsets[-1] - offsets[0]) // 2 + len(offsets)
    hashes, stems = np.empty(room, np.uint64), np.empty(room, np.uint64)
    starts, befores = np.empty(room, np.int32), np.empty(room, np.uint8)
    bounds, count = np.zeros(len(offsets), np.int64), 0
    for article in range(len(offsets) - 1):
        place, end, stretch = offsets[article], offsets[article + 1], stretch_bounds[article]
        character, letters, before, after_stop = 0, 0, LINE_END, False
        state = stem = np.uint64(0)
        first_kind = SMALL
        while place <= end:  # the turn after the last character ends the last word
            point, place = code_point_at(content, place) if place < end else (ord(" "), end + 1)
            kind = kinds[np.uint64(point)] if point < TABLE_SIZE else SMALL
            if SMALL <= kind <= DIGIT:
                if not letters:
                    starts[count], state, first_kind, after_stop = character, np.uint64(1), kind, False
                state = (state ^ np.uint64(point)) * PRIME
                letters += 1
                stem = state if letters <= STEM_LETTERS else stem
            else:
                if letters:
                    while stretch < stretch_bounds[article + 1] and stretch_ends[stretch] <= starts[count]:
                        stretch += 1
                    if stretch < stretch_bounds[article + 1] and stretch_starts[stretch] <= starts[count]:
                        before = LINE_END
                    else:
                        is_name = first_kind == CAPITAL and letters >= SHORTEST_BEFORE_STOP
                        stems[count] = state | NUMBER if first_kind == DIGIT else (stem & ~NUMBER) * np.uint64(is_name)
                        hashes[count], befores[count] = state, before
                        count, before = count + 1, NOTHING
                if kind == LINE_BREAK:
                    before = LINE_END
                elif kind == STOP:
                    after_stop = point != ord(".") or not 0 < letters < SHORTEST_BEFORE_STOP
                elif after_stop or (kind == HARD_SPACE and not letters):
                    before = max(before, SENTENCE_END)
                letters = 0
            character += 1
        bounds[article + 1] = count
    return HashedWords(bounds, hashes[:count], stems[:count], starts[:count], befores[:count])

"""Where a cue of page text may begin, by one quick pass over UTF-8. `page_text` then reads those few places."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ner_features.compiled import inlined, kernel
from ner_features.text.folding import fold
from ner_features.text.utf8 import code_point_at, utf8_of

TABLE_SIZE = 0x2100  # Latin, Greek, Cyrillic and punctuation; later characters are not folded
SPACE, DOT, HYPHEN = map(ord, " .-")


class CueTables(NamedTuple):
    openings: np.ndarray  # for each pair of bytes, whether a phrase or a domain's suffix may begin with it
    folded: np.ndarray  # for each code point
    phrases: np.ndarray  # [phrase, letter]: folded, without spaces, and ending in 0


def spellings(letter: str) -> str:
    """The characters that may stand for one of a cue's."""
    return " \xa0" if letter == " " else f"{letter}{fold(letter)}{letter.upper()}{fold(letter).upper()}"


def cue_tables(phrases: Iterable[str]) -> CueTables:
    """A phrase fits whatever its accents, spaces and capitals, but must begin with a capital if it has one."""
    phrases = list(phrases)
    openings = np.zeros((256, 256), bool)
    openings[DOT, ord("a") : ord("z") + 1] = True
    for opening in {one for phrase in phrases for one in (phrase[0], fold(phrase[0]).upper())}:
        first_byte, *others = opening.encode()
        openings[first_byte, others[0] if others else slice(None)] = True
    letters = [fold(phrase).replace(" ", "") for phrase in phrases]
    folded = np.arange(TABLE_SIZE)
    for letter in "".join(map(spellings, set("".join(phrases)))):
        folded[ord(letter)] = ord(fold(letter))
    width = max(map(len, letters)) + 1
    return CueTables(openings.ravel(), folded, np.array([list(map(ord, one.ljust(width, "\0"))) for one in letters]))


def cue_places(texts: pa.Array, tables: CueTables) -> list[tuple[int, int]]:
    """The row and the offset of each phrase, and of each word that looks like a domain."""
    return list(_cue_places(*utf8_of(texts), tables))


@inlined
def _has_phrase(content: np.ndarray, place: int, end: int, phrase: np.ndarray, folded: np.ndarray) -> bool:
    letter = 0
    while phrase[letter] and place < end:
        point, place = code_point_at(content, place)
        point = folded[point] if point < TABLE_SIZE else point
        if point == phrase[letter]:
            letter += 1
        elif point != SPACE:
            return False
    return bool(phrase[letter] == 0)


@inlined
def _is_in_domain(byte: int) -> bool:
    return ord("a") <= byte | 0x20 <= ord("z") or ord("0") <= byte <= ord("9") or byte == HYPHEN


@kernel
def _cue_places(content: np.ndarray, offsets: np.ndarray, tables: CueTables) -> list[tuple[int, int]]:
    found = []
    for row in range(len(offsets) - 1):
        begin, end = offsets[row], offsets[row + 1]
        counted, characters = begin, 0
        for place in range(begin, end - 1):
            if not tables.openings[np.uint64(content[np.uint64(place)]) * 256 + content[np.uint64(place + 1)]]:
                continue
            start, is_cue = place, False
            if content[place] == DOT:
                while start > counted and _is_in_domain(content[start - 1]):
                    start -= 1
                is_cue = start < place
            for phrase in range(len(tables.phrases)):
                is_cue = is_cue or _has_phrase(content, place, end, tables.phrases[phrase], tables.folded)
            if is_cue:
                for byte in range(counted, start):
                    characters += content[np.uint64(byte)] & 0xC0 != 0x80
                counted = start
                found.append((row, characters))
    return found

"""Texts cut into lower-cased tokens, by a table of what each character is."""

import unicodedata
from dataclasses import dataclass
from functools import cache

import numpy as np
import pyarrow as pa

from ner_features.compiled import kernel
from ner_features.text.folding import fold
from ner_features.topics.rules import TopicRules

SPACE, LETTER, SIGN, INVISIBLE = range(4)
SAME_SIGN = {**dict.fromkeys("‘’`´΄", "'"), **dict.fromkeys("“”„«»", '"'), **dict.fromkeys("‐‑–—", "-")}
# Characters past the table, which are mostly emoji, are signs.
TABLE_SIZE = 0x10000


@dataclass(frozen=True, eq=False)
class TokenSpellings:
    """The tokens of many texts, end to end. Text `i` has tokens `starts[i]:starts[i + 1]`."""

    spellings: pa.LargeBinaryArray  # UTF-32
    starts: np.ndarray
    spans: np.ndarray  # (tokens, 2): where each stands in its text's UTF-8
    is_word: np.ndarray


def tokenise(texts: pa.LargeStringArray, rules: TopicRules, lower_case: bool) -> TokenSpellings:
    """Runs of letters and digits are words, each other sign is a token, and `_` is a space."""
    offsets, content = unpacked(texts, np.uint8)
    letters, ends, starts, spans, is_word = _cut(content, offsets, *_alphabet(rules, lower_case))
    buffers = [None, pa.py_buffer(ends * letters.itemsize), pa.py_buffer(letters)]
    return TokenSpellings(pa.Array.from_buffers(pa.large_binary(), len(is_word), buffers), starts, spans, is_word)


def unpacked(strings: pa.Array, unit: type[np.unsignedinteger]) -> tuple[np.ndarray, np.ndarray]:
    """The offsets and content of a large string or binary array, both in `unit`s."""
    _, offsets, content = strings.buffers()
    size = np.dtype(unit).itemsize
    bounds = np.frombuffer(offsets, np.int64, len(strings) + 1, strings.offset * 8) // size
    values = np.frombuffer(content or b"", unit, bounds[-1])
    values.flags.writeable = False  # one array type, so that each kernel compiles once
    return bounds, values


@cache
def _alphabet(rules: TopicRules, lower_case: bool) -> tuple[np.ndarray, np.ndarray]:
    """By code point: the kind of character, and the code point that stands for it."""
    special = SAME_SIGN | (rules.lower_case if lower_case else {})
    lower = fold if rules.drop_accents else str.casefold
    kinds, plain = [], []
    for character in map(chr, range(TABLE_SIZE)):
        spelling = special.get(character, character)
        if unicodedata.decomposition(spelling):
            spelling = unicodedata.normalize("NFKC", spelling)
        if lower_case and spelling.lower() != spelling.upper():
            spelling = lower(spelling) or spelling
        kinds.append(_kind(spelling[0]))
        plain.append(ord(spelling[0]))
    return np.array(kinds, np.uint8), np.array(plain, np.uint32)


def _kind(character: str) -> int:
    category = unicodedata.category(character)
    if category[0] == "Z" or category == "Cc" or character in "_\u200b":
        return SPACE
    if category == "Cf" or "\u0300" <= character <= "\u036f" or "\ufe00" <= character <= "\ufe0f":
        return INVISIBLE
    return LETTER if category[0] in "LNM" else SIGN


@kernel
def _cut(content: np.ndarray, offsets: np.ndarray, kinds: np.ndarray, plain: np.ndarray) -> tuple[np.ndarray, ...]:
    """One pass over valid UTF-8. Token `t` is `letters[ends[t]:ends[t + 1]]`."""
    room = offsets[-1] - offsets[0]
    letters, ends = np.empty(room, np.uint32), np.empty(room + 1, np.int64)
    spans, is_word = np.empty((room, 2), np.int32), np.empty(room, np.bool_)
    starts = np.zeros(len(offsets), np.int64)
    ends[0] = written = count = 0
    for text in range(len(offsets) - 1):
        first = at = offsets[text]
        in_word = False
        while at < offsets[text + 1]:
            point, width = np.int64(content[at]), 1
            if point >= 0x80:  # the first byte says how many follow, and each of those has six more bits
                width = 2 if point < 0xE0 else 3 if point < 0xF0 else 4
                point &= 0x7F >> width
                for later in range(1, width):
                    point = point << 6 | content[at + later] & 0x3F
            kind = kinds[point] if point < TABLE_SIZE else SIGN
            if kind == SPACE:
                in_word = False
            elif kind != INVISIBLE:
                if kind == SIGN or not in_word:
                    in_word = is_word[count] = kind == LETTER
                    spans[count, 0] = at - first
                    count += 1
                letters[written] = plain[point] if point < TABLE_SIZE else point
                written += 1
                ends[count], spans[count - 1, 1] = written, at + width - first
            at += width
        starts[text + 1] = count
    return letters[:written], ends[: count + 1], starts, spans[:count], is_word[:count]

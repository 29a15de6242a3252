"""Texts cut into lower-cased tokens, by a table of what each character is."""

import unicodedata
from dataclasses import dataclass
from functools import cache

import numpy as np
import pyarrow as pa

from ner_features.compiled import kernel
from ner_features.text.folding import fold
from ner_features.text.utf8 import code_point_at
from ner_features.topics.rules import TopicRules

# The kinds of character. `_cut` relies on the order: from DIGIT on they make words.
UNKNOWN, SPACE, SIGN, INVISIBLE, DIGIT, LETTER, OWN_LETTER = range(7)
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
    script_shares: np.ndarray  # for each text: the share of its letters that are in the language's script


def tokenise(texts: pa.LargeStringArray, rules: TopicRules, lower_case: bool) -> TokenSpellings:
    """Runs of letters and digits are words, each other sign is a token, and `_` is a space."""
    offsets, content = unpacked(texts, np.uint8)
    alphabet = _alphabet(rules, lower_case)
    *cut, unknown = _cut(content, offsets, alphabet.kinds, alphabet.plain)
    if unknown.any():
        alphabet.add(np.flatnonzero(unknown).tolist())
        *cut, _ = _cut(content, offsets, alphabet.kinds, alphabet.plain)
    letters, ends, starts, spans, is_word, shares = cut
    buffers = [None, pa.py_buffer(ends * letters.itemsize), pa.py_buffer(letters)]
    spellings = pa.Array.from_buffers(pa.large_binary(), len(is_word), buffers)
    return TokenSpellings(spellings, starts, spans, is_word, shares)


def unpacked(strings: pa.Array, unit: type[np.unsignedinteger]) -> tuple[np.ndarray, np.ndarray]:
    """The offsets and content of a large string or binary array, both in `unit`s."""
    _, offsets, content = strings.buffers()
    size = np.dtype(unit).itemsize
    bounds = np.frombuffer(offsets, np.int64, len(strings) + 1, strings.offset * 8) // size
    values = np.frombuffer(content or b"", unit, bounds[-1])
    values.flags.writeable = False  # one array type, so that each kernel compiles once
    return bounds, values


class _Alphabet:
    """By code point: the kind of character, and the code point that stands for it.

    A character is added when it is first met. Adding all would take longer than labelling thousands of articles.
    """

    def __init__(self, rules: TopicRules, lower_case: bool) -> None:
        self.rules, self.lower_case = rules, lower_case
        self.kinds, self.plain = np.full(TABLE_SIZE, UNKNOWN, np.uint8), np.zeros(TABLE_SIZE, np.uint32)

    def add(self, points: list[int]) -> None:
        special = SAME_SIGN | (self.rules.lower_case if self.lower_case else {})
        look_alikes = self.rules.look_alikes if self.lower_case else {}
        lower = fold if self.rules.drop_accents else str.casefold
        for point in points:
            spelling = special.get(chr(point), chr(point))
            if unicodedata.decomposition(spelling):
                spelling = unicodedata.normalize("NFKC", spelling)
            if self.lower_case and spelling.lower() != spelling.upper():
                spelling = lower(spelling) or spelling
            character = spelling[0]
            self.plain[point] = ord(look_alikes.get(character, character))
            self.kinds[point] = OWN_LETTER if fold(character) in {*self.rules.letters} else _kind(character)


_alphabet = cache(_Alphabet)


def _kind(character: str) -> int:
    category = unicodedata.category(character)
    if category[0] == "Z" or category == "Cc" or character in "_\u200b":
        return SPACE
    if category == "Cf" or "\u0300" <= character <= "\u036f" or "\ufe00" <= character <= "\ufe0f":
        return INVISIBLE
    return {"L": LETTER, "M": LETTER, "N": DIGIT}.get(category[0], SIGN)


@kernel
def _cut(content: np.ndarray, offsets: np.ndarray, kinds: np.ndarray, plain: np.ndarray) -> tuple[np.ndarray, ...]:
    """One pass over valid UTF-8. Token `t` is `letters[ends[t]:ends[t + 1]]`.

    The last array marks the code points that the tables lack. If there are any, the others are not to be used.
    """
    room = offsets[-1] - offsets[0]
    letters, ends = np.empty(room, np.uint32), np.empty(room + 1, np.int64)
    spans, is_word = np.empty((room, 2), np.int32), np.empty(room, np.bool_)
    starts = np.zeros(len(offsets), np.int64)
    shares, unknown = np.empty(len(offsets) - 1, np.float32), np.zeros(TABLE_SIZE, np.bool_)
    ends[0] = written = count = 0
    for text in range(len(offsets) - 1):
        first = at = offsets[text]
        in_word, own_letters, all_letters = False, 0, 0
        while at < offsets[text + 1]:
            point, following = code_point_at(content, at)
            kind = kinds[np.uint64(point)] if point < TABLE_SIZE else SIGN
            own_letters += kind == OWN_LETTER
            all_letters += kind >= LETTER
            if kind == UNKNOWN:
                unknown[point] = True
            elif kind == SPACE:
                in_word = False
            elif kind != INVISIBLE:
                if kind == SIGN or not in_word:
                    in_word = is_word[count] = kind >= DIGIT
                    spans[count, 0] = at - first
                    count += 1
                letters[np.uint64(written)] = plain[np.uint64(point)] if point < TABLE_SIZE else point
                written += 1
                ends[np.uint64(count)], spans[np.uint64(count - 1), 1] = written, following - first
            at = following
        starts[text + 1], shares[text] = count, own_letters / max(all_letters, 1)
    return letters[:written], ends[: count + 1], starts, spans[:count], is_word[:count], shares, unknown

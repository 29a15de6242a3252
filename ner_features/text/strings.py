"""Many strings at once: as code points for kernels, and as Arrow's UTF-8 for tables."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ner_features.compiled import inlined, kernel, loop
from ner_features.text.hashing import ABSENT, append_rows, hash_ranges
from ner_features.text.utf8 import code_point_at, utf8_of

_FOLLOWS, _PAYLOAD, _PAYLOAD_BITS = 0x80, 0x3F, 6  # of a byte that is not its character's first
_LENGTH_MARKS = np.array([0, 0xC0, 0xE0, 0xF0], np.uint8)  # of a first byte, by how many follow it


class Strings(NamedTuple):
    """String i is chars[offsets[i]:offsets[i + 1]]."""

    chars: np.ndarray
    offsets: np.ndarray

    def hashes(self) -> np.ndarray:
        return hash_ranges(self.chars, self.offsets[:-1], self.offsets[1:])

    def to_arrow(self) -> pa.Array:
        return encoded(self.chars, self.offsets[:-1], self.offsets[1:])


@inlined
def string_at(strings: Strings, number: int) -> np.ndarray:
    return strings.chars[strings.offsets[number] : strings.offsets[number + 1]]


def decoded(*columns: Sequence[str] | pa.Array) -> Strings:
    """Row by row, if there are several columns. A null is an empty string."""
    arrays = (texts if isinstance(texts, pa.Array) else pa.array(texts, pa.large_string()) for texts in columns)
    contents, bounds = zip(*map(utf8_of, arrays), strict=True)
    room, count = sum(own[-1] - own[0] for own in bounds), sum(map(len, columns))
    chars, offsets = np.empty(room, np.int32), np.zeros(count + 1, np.int64)
    _decode(contents, bounds, chars, offsets)
    return Strings(chars[: offsets[-1]], offsets)


def encoded(chars: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> pa.Array:
    """The strings chars[starts[i]:ends[i]]."""
    return _array(*_encode(chars, starts.astype(np.int64), ends.astype(np.int64)))


class StringColumn:
    """Strings that are kept beside an `Index`, in far less memory than Python's."""

    def __init__(self) -> None:
        self._data, self._offsets, self._size = np.zeros(0, np.uint8), np.zeros(1, np.int32), 0

    def __len__(self) -> int:
        return self._size

    @property
    def nbytes(self) -> int:
        return int(self._offsets[self._size])

    def __getitem__(self, row: int) -> str:
        return self._data[self._offsets[row] : self._offsets[row + 1]].tobytes().decode()

    def append(self, strings: pa.Array) -> None:
        """A null becomes an empty string."""
        (data, offsets), used = utf8_of(strings), self.nbytes
        self._data = append_rows(self._data, used, data[offsets[0] : offsets[-1]])
        self._offsets = append_rows(self._offsets, self._size + 1, (offsets[1:] - offsets[0] + used).astype(np.int32))
        self._size += len(strings)

    def take(self, rows: np.ndarray, present: np.ndarray | None = None) -> pa.Array:
        """With nulls for the rows that are not flagged as `present`."""
        if present is None:
            return _array(*_taken(self._data, self._offsets, rows.astype(np.int64)))
        validity = pa.py_buffer(np.packbits(present, bitorder="little"))
        data, offsets = _taken(self._data, self._offsets, np.where(present, rows, ABSENT).astype(np.int64))
        return _array(data, offsets, validity)


def _array(data: np.ndarray, offsets: np.ndarray, validity: pa.Buffer | None = None) -> pa.Array:
    return pa.Array.from_buffers(pa.string(), len(offsets) - 1, [validity, pa.py_buffer(offsets), pa.py_buffer(data)])


@kernel
def _taken(data: np.ndarray, offsets: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The bytes and offsets of these rows; an ABSENT one is empty. Arrow's `take` is slower, above all for few."""
    new_offsets = np.zeros(len(rows) + 1, np.int32)
    for place, row in enumerate(rows):
        new_offsets[place + 1] = new_offsets[place] + (0 if row == ABSENT else offsets[row + 1] - offsets[row])
    new_data = np.empty(new_offsets[-1], np.uint8)
    for place, row in enumerate(rows):
        source, target = np.uint64(offsets[row]), np.uint64(new_offsets[place])
        for byte in range(np.uint64(new_offsets[place + 1]) - target):
            new_data[target + byte] = data[source + byte]
    return new_data, new_offsets


@loop
def _decode(contents: tuple, bounds: tuple, chars: np.ndarray, offsets: np.ndarray) -> None:
    """Fill `chars` and `offsets`, from each column's bytes and their offsets."""
    count = 0
    for string in range(len(offsets) - 1):
        row, column = divmod(string, len(contents))
        data, at, end = contents[column], bounds[column][row], bounds[column][row + 1]
        while at < end:
            chars[np.uint64(count)], at = code_point_at(data, at)
            count += 1
        offsets[string + 1] = count


@kernel
def _encode(chars: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The bytes, and their offsets."""
    room = at = 0
    for string in range(len(starts)):
        room += 4 * (ends[string] - starts[string])
    data, offsets = np.empty(room, np.uint8), np.zeros(len(starts) + 1, np.int32)
    for string in range(len(starts)):
        for index in range(starts[string], ends[string]):
            char = chars[np.uint64(index)]
            following = (char >= 0x80) + (char >= 0x800) + (char >= 0x10000)
            # Writing a last byte in any case, and then the first one, spares the commonest characters a branch.
            data[np.uint64(at + following)] = _FOLLOWS | char & _PAYLOAD
            data[np.uint64(at)] = _LENGTH_MARKS[np.uint64(following)] | char >> _PAYLOAD_BITS * following
            if following > 1:
                data[at + 1] = _FOLLOWS | char >> _PAYLOAD_BITS * (following - 1) & _PAYLOAD
                data[at + following - 1] = _FOLLOWS | char >> _PAYLOAD_BITS & _PAYLOAD
            at += following + 1
        offsets[string + 1] = at
    return data[:at].copy(), offsets

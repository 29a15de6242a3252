"""Many strings at once: as code points for kernels, and as Arrow's UTF-8 for tables."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ner_features.compiled import inlined, kernel, loop
from ner_features.text.hashing import append_rows, hash_ranges

_FOLLOWS, _PAYLOAD, _PAYLOAD_BITS = 0x80, 0x3F, 6  # of a byte that is not its character's first
_LENGTH_MARKS = np.array([0, 0xC0, 0xE0, 0xF0], np.uint8)  # of a first byte, by how many follow it
_LAST_CODE_POINT = 0x10FFFF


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


def decoded(texts: Sequence[str] | pa.Array, order: np.ndarray | None = None) -> Strings:
    """All of them, in their own order or in another. A null is an empty string."""
    array = texts.cast(pa.large_string()) if isinstance(texts, pa.Array) else pa.array(texts, pa.large_string())
    data, offsets = _buffers(array.fill_null("") if array.null_count else array, np.int64)
    strings = Strings(np.empty(offsets[-1] - offsets[0], np.int32), np.zeros(len(offsets), np.int64))
    _decode(data, offsets, np.arange(len(array)) if order is None else order, *strings)
    return Strings(strings.chars[: strings.offsets[-1]], strings.offsets)


def encoded(chars: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> pa.Array:
    """The strings chars[starts[i]:ends[i]]."""
    return _array(*_encode(chars, starts.astype(np.int64), ends.astype(np.int64)))


class StringColumn:
    """Strings that are kept beside an `Index`, in far less memory than Python's."""

    def __init__(self) -> None:
        self._data, self._offsets, self._size = np.zeros(0, np.uint8), np.zeros(1, np.int32), 0

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, row: int) -> str:
        return self._data[self._offsets[row] : self._offsets[row + 1]].tobytes().decode()

    def append(self, strings: pa.Array) -> None:
        """A null becomes an empty string."""
        (data, offsets), used = _buffers(strings, np.int32), self._offsets[self._size]
        self._data = append_rows(self._data, used, data[offsets[0] : offsets[-1]])
        self._offsets = append_rows(self._offsets, self._size + 1, offsets[1:] - offsets[0] + used)
        self._size += len(strings)

    def take(self, rows: np.ndarray, present: np.ndarray | None = None) -> pa.Array:
        """With nulls for the rows that are not flagged as `present`."""
        places = pa.array(rows, mask=None if present is None else ~present)
        return _array(self._data, self._offsets[: self._size + 1]).take(places)


def _buffers(strings: pa.Array, offset_type: type) -> tuple[np.ndarray, np.ndarray]:
    _, offsets, data = strings.buffers()
    own_offsets: np.ndarray = np.frombuffer(offsets, offset_type, strings.offset + len(strings) + 1)[strings.offset :]
    content = np.frombuffer(data or b"", np.uint8)
    # Or else kernels would be compiled for writable buffers too.
    content.flags.writeable = own_offsets.flags.writeable = False
    return content, own_offsets


def _array(data: np.ndarray, offsets: np.ndarray) -> pa.Array:
    return pa.Array.from_buffers(pa.string(), len(offsets) - 1, [None, pa.py_buffer(offsets), pa.py_buffer(data)])


@loop
def _decode(data: np.ndarray, byte_offsets: np.ndarray, order: np.ndarray, chars: np.ndarray, offsets: np.ndarray) -> None:
    """Fill `chars` and `offsets`. Even bytes that are no UTF-8 are read only within their string."""
    count = 0
    for string, source in enumerate(order):
        at, end = byte_offsets[source], byte_offsets[source + 1]
        while at < end:
            char = np.int64(data[np.uint64(at)])
            if char < 0x80:
                at += 1
            elif char < 0xE0 and at + 1 < end:
                char = (char & 0x1F) << _PAYLOAD_BITS | data[np.uint64(at + 1)] & _PAYLOAD
                at += 2
            else:
                length = 3 if char < 0xF0 else 4
                char &= 0x7F >> length
                for following in range(at + 1, min(at + length, end)):
                    char = min(char << _PAYLOAD_BITS | data[following] & _PAYLOAD, _LAST_CODE_POINT)
                at += length
            chars[np.uint64(count)] = char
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
            # The last byte is written first, in any case, which spares the commonest characters a branch.
            data[np.uint64(at + following)] = _FOLLOWS | char & _PAYLOAD
            data[np.uint64(at)] = _LENGTH_MARKS[following] | char >> _PAYLOAD_BITS * following
            for byte in range(1, following):
                data[at + byte] = _FOLLOWS | char >> _PAYLOAD_BITS * (following - byte) & _PAYLOAD
            at += following + 1
        offsets[string + 1] = at
    return data[:at].copy(), offsets

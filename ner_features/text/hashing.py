"""64-bit hashes, and a table that numbers them."""

import numpy as np

from ner_features.compiled import inlined, kernel

SEED = 0x2545F4914F6CDD1D
ABSENT = -1  # as an index it picks a table's last row, which by convention stands for whatever is absent
_MULTIPLIER = 0x5851F42D4C957F2D
_LOW_35_BITS = (1 << 35) - 1
_NO_LETTER = -1
_FEWEST_KEYS, _FEW_KEYS = 128, 1 << 15  # an Index has room for the first, and grows faster up to the second
_KEY, _NUMBER = 0, 1  # the columns of an Index's slots


@inlined
def hash_step(state: int, value: int, multiplier: int) -> int:
    """Add one integer to a hash: multiply, and fold the high bits onto the low. Stored models depend on this."""
    state = (state ^ value) * multiplier
    return state ^ ((state >> 29) & _LOW_35_BITS)


@inlined
def mix(state: int, value: int) -> int:
    """The tagger's hash step."""
    return hash_step(state, value, _MULTIPLIER)


@inlined
def mix_word(state: int, word_hash: int) -> int:
    """Add a word's hash to a hash. The step in between keeps `state` from being that of a word, which would cancel."""
    return mix(mix(state, _NO_LETTER), word_hash)


@inlined
def hash_range(state: int, values: np.ndarray, start: int, end: int) -> int:
    for index in range(start, end):
        state = mix(state, values[np.uint64(index)])
    return state


@kernel
def hash_ranges(values: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """One for each stretch: of letters for a token, or of words' hashes for a phrase."""
    hashes = np.empty(len(starts), np.int64)
    for stretch in range(len(starts)):
        hashes[stretch] = hash_range(SEED, values, starts[stretch], ends[stretch])
    return hashes


def combine(numbers: np.ndarray, word_hashes: np.ndarray) -> np.ndarray:
    """A hash of each pair."""
    return _combine(numbers.astype(np.int64), word_hashes.astype(np.int64))


@kernel
def _combine(numbers: np.ndarray, word_hashes: np.ndarray) -> np.ndarray:
    for index in range(len(numbers)):
        numbers[index] = mix_word(mix(SEED, numbers[index]), word_hashes[index])
    return numbers


@inlined
def _slot_of(slots: np.ndarray, key: int) -> int:
    """The slot that has `key`, or the empty one that it would take. There are a power of two of them."""
    mask = len(slots) - 1
    slot = (key >> 20) & mask
    while slots[slot, _NUMBER] != ABSENT and slots[slot, _KEY] != key:
        slot = (slot + 1) & mask
    return slot


@inlined
def look_up(slots: np.ndarray, key: int) -> int:
    """The number of `key` in an `Index`'s slots, or ABSENT."""
    return slots[_slot_of(slots, key), _NUMBER]


@kernel
def _look_up_all(slots: np.ndarray, keys: np.ndarray) -> np.ndarray:
    numbers = np.empty(len(keys), np.int32)
    for index in range(len(keys)):
        numbers[index] = look_up(slots, keys[index])
    return numbers


@kernel
def _add_all(slots: np.ndarray, size: int, keys: np.ndarray, numbers: np.ndarray, begin: int) -> tuple[int, int]:
    """Number keys[begin:] until the slots are half full. Returns the new size and where it stopped."""
    for index in range(begin, len(keys)):
        slot = _slot_of(slots, keys[index])
        if slots[slot, _NUMBER] == ABSENT:
            if 2 * size >= len(slots):
                return size, index
            slots[slot, _KEY], slots[slot, _NUMBER] = keys[index], size
            size += 1
        numbers[index] = slots[slot, _NUMBER]
    return size, len(keys)


@kernel
def _in_more_slots(slots: np.ndarray, count: int) -> np.ndarray:
    more = np.full((count, 2), ABSENT, np.int64)
    for old in range(len(slots)):
        if slots[old, _NUMBER] != ABSENT:
            slot = _slot_of(more, slots[old, _KEY])
            more[slot, _KEY], more[slot, _NUMBER] = slots[old, _KEY], slots[old, _NUMBER]
    return more


@kernel
def _first_places(numbers: np.ndarray, known: int, size: int) -> np.ndarray:
    """Where each of the numbers known:size first stands. They first appear in order."""
    places = np.empty(size - known, np.int64)
    following = known
    for index in range(len(numbers)):
        if numbers[index] == following:
            places[following - known] = index
            following += 1
    return places


class Index:
    """Numbers hashes 0, 1, 2… in the order first seen. Kernels read `slots`, rows of (hash, number)."""

    slots: np.ndarray
    size: int

    def __init__(self, keys: np.ndarray | None = None, room: int = 0) -> None:
        """With `room` for that many keys before it must grow."""
        needed = 2 * max(room if keys is None else len(keys), _FEWEST_KEYS)
        self.slots, self.size = np.full((1 << (needed - 1).bit_length(), 2), ABSENT, np.int64), 0
        if keys is not None:
            self.size, _ = _add_all(self.slots, 0, keys, np.empty(len(keys), np.int32), 0)

    def find(self, keys: np.ndarray) -> np.ndarray:
        """Each key's number, or ABSENT."""
        return _look_up_all(self.slots, keys)

    def add(self, keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each key's number, and the place in `keys` where each new number first stands."""
        numbers = np.empty(len(keys), np.int32)
        known, done = self.size, 0
        while True:
            self.size, done = _add_all(self.slots, self.size, keys, numbers, done)
            if done == len(keys):
                return numbers, _first_places(numbers, known, self.size)
            self.slots = _in_more_slots(self.slots, (4 if self.size < _FEW_KEYS else 2) * len(self.slots))

    def keys(self) -> np.ndarray:
        """The hashes, by number."""
        used = self.slots[self.slots[:, _NUMBER] != ABSENT]
        keys = np.empty(self.size, np.int64)
        keys[used[:, _NUMBER]] = used[:, _KEY]
        return keys


def append_rows(column: np.ndarray, used: int, rows: np.ndarray) -> np.ndarray:
    """For what is kept beside an `Index`: put `rows` after the used part of `column`, or of a longer copy of it."""
    if used + len(rows) > len(column):
        longer = np.zeros((2 * (used + len(rows)), *rows.shape[1:]), rows.dtype)
        longer[:used] = column[:used]
        column = longer
    column[used : used + len(rows)] = rows
    return column

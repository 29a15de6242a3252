"""Terms as 64-bit hashes, so that no n-gram is ever made as a string.

Saved models hold these hashes: a change here needs a new model format version.
"""

import numpy as np

from ner_features.compiled import inlined, kernel
from ner_features.text.hashing import hash_step

# Set in the hashes of character n-grams and clear in those of words, so that sorting keeps the two kinds apart.
CHAR_BIT = np.uint64(1 << 63)
NO_TERM = np.uint64(0)
WORD_EDGE = np.uint64(ord(" "))
SEED = np.uint64(0xCBF29CE484222325)
_MULTIPLIER = 0x9E3779B97F4A7C15 - (1 << 64)  # as a signed integer


@inlined
def _extended(state: np.uint64, value: np.uint64) -> np.uint64:
    return np.uint64(hash_step(np.int64(state), np.int64(value), _MULTIPLIER))


@kernel
def word_hashes(offsets: np.ndarray, letters: np.ndarray) -> np.ndarray:
    """A hash for each word `letters[offsets[w]:offsets[w + 1]]`."""
    hashes = np.full(len(offsets) - 1, SEED)
    for word in range(len(hashes)):
        for at in range(offsets[word], offsets[word + 1]):
            hashes[word] = _extended(hashes[word], np.uint64(letters[at]))
    return hashes


@kernel
def prefix_hashes(offsets: np.ndarray, letters: np.ndarray, length: int) -> np.ndarray:
    """For each word, the term made of its first `length` letters, or of all if it has fewer."""
    prefixes = np.empty(len(offsets) - 1, np.uint64)
    for word in range(len(prefixes)):
        state = _extended(SEED, np.uint64(length))
        for at in range(offsets[word], min(offsets[word] + length, offsets[word + 1])):
            state = _extended(state, np.uint64(letters[at]))
        prefixes[word] = state & ~CHAR_BIT
    return prefixes


@kernel
def run_hashes(hashes: np.ndarray, starts: np.ndarray, length: int) -> np.ndarray:
    """For each word, the term made of it and the next `length - 1`; NO_TERM where its text ends too soon."""
    runs = np.full(len(hashes), NO_TERM)
    for text in range(len(starts) - 1):
        for first in range(starts[text], starts[text + 1] - length + 1):
            state = SEED
            for at in range(first, first + length):
                state = _extended(state, hashes[at])
            runs[first] = state & ~CHAR_BIT
    return runs


@kernel
def edge_hashes(hashes: np.ndarray, starts: np.ndarray, depth: int) -> np.ndarray:
    """A row of terms for each text that say how it opens and closes, which is what gives a question's type away.

    From either end: "word is among the first `depth`", "opens with word" and "opens with these two words".
    """
    edges = np.full((len(starts) - 1, 2, depth + 2), NO_TERM)
    for text in range(len(starts) - 1):
        words = hashes[starts[text] : starts[text + 1]]
        for side in range(2):
            # Each of the four kinds of term starts from a hash of its own.
            near, exact = _extended(SEED, np.uint64(side)), _extended(SEED, np.uint64(side + 2))
            for step in range(min(depth, len(words))):
                word = words[-1 - step if side else step]
                edges[text, side, step] = _extended(near, word) & ~CHAR_BIT
                if step < 2:
                    exact = _extended(exact, word)
                    edges[text, side, depth + step] = exact & ~CHAR_BIT
    return edges.reshape(len(edges), 2 * (depth + 2))


@kernel
def char_hashes(offsets: np.ndarray, letters: np.ndarray, shortest: int, longest: int) -> tuple[np.ndarray, np.ndarray]:
    """The character n-grams of each word with a space on either side: word `w` has `grams[bounds[w]:bounds[w + 1]]`."""
    words = len(offsets) - 1
    grams = np.empty((len(letters) + 2 * words) * (longest - shortest + 1), np.uint64)
    bounds = np.zeros(words + 1, np.int64)
    count = 0
    for word in range(words):
        before, after = offsets[word] - 1, offsets[word + 1]
        for first in range(before, after + 1):
            state = SEED
            for at in range(first, min(first + longest, after + 1)):
                state = _extended(state, np.uint64(letters[at]) if before < at < after else WORD_EDGE)
                if at - first + 1 >= shortest:
                    grams[count] = state | CHAR_BIT
                    count += 1
        bounds[word + 1] = count
    return grams[:count], bounds


def directory_of(terms: np.ndarray) -> np.ndarray:
    """For sorted hashes, where those with each value of the top bits begin. There is about one hash to a value."""
    bits = max(len(terms).bit_length(), 1)
    sizes = np.bincount((terms >> np.uint64(64 - bits)).astype(np.int64), minlength=1 << bits)
    return np.concatenate([[0], sizes.cumsum()]).astype(np.int32)


@kernel
def look_up(hashes: np.ndarray, terms: np.ndarray, directory: np.ndarray) -> np.ndarray:
    """The position of each hash in `terms`, or -1."""
    shift = np.uint64(64 - round(np.log2(len(directory) - 1)))
    columns = np.full(len(hashes), -1, np.int32)
    for at in range(len(hashes)):
        bucket = np.int64(hashes[at] >> shift)
        for column in range(directory[bucket], directory[bucket + 1]):
            if terms[column] == hashes[at]:
                columns[at] = column
    return columns

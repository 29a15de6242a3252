"""Telling whether two texts are mostly the same from 256 bytes of each (one-permutation MinHash over words)."""

import numpy as np

BINS = 128
EMPTY = 0xFFFF
MOSTLY = 0.5  # the share of all their distinct words that two such texts have in common
LEAST_SHARED = 6  # bins; a long text shares fewer with any short one by chance, through its common words
MOST_BYTES = 1 << 18  # of text at a time, so that the arrays stay in the cache

_MIX = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xC2B2AE3D27D4EB4F)
_KEEP_BYTES = np.array([(1 << 8 * length) - 1 for length in range(9)], np.uint64)


def sketch(texts: list[bytes]) -> list[bytes]:
    sketches: list[bytes] = []
    first = size = 0
    for end, text in enumerate(texts, 1):
        size += len(text)
        if size >= MOST_BYTES or end == len(texts):
            sketches += map(bytes, _least_hashes(texts[first:end]))
            first, size = end, 0
    return sketches


def _least_hashes(texts: list[bytes]) -> np.ndarray:
    """[text, bin]: the least hash among the text's words that fall in the bin."""
    joined = b" ".join([b"", *texts, b" " * 8])
    is_space = np.frombuffer(joined, np.uint8) <= ord(" ")
    edges = np.flatnonzero(is_space[1:] != is_space[:-1]) + 1
    starts, ends = edges[0::2], edges[1::2]
    lengths = ends - starts

    # A word is known by its length and its first and last eight bytes.
    eight_bytes_at = np.ndarray(len(joined) - 7, "<u8", joined, strides=(1,))
    keep = _KEEP_BYTES[np.minimum(lengths, 8)]
    hashes = (eight_bytes_at[starts] & keep) * _MIX[0]
    hashes ^= hashes >> np.uint64(32)
    hashes += (eight_bytes_at[np.maximum(starts, ends - 8)] & keep) + lengths.view(np.uint64)
    hashes *= _MIX[1]
    hashes ^= hashes >> np.uint64(32)
    hashes *= _MIX[0]

    words_before = np.searchsorted(starts, np.cumsum([0, *(len(text) + 1 for text in texts)]))
    cells = np.repeat(np.arange(len(texts)) * BINS, np.diff(words_before)) + (hashes >> np.uint64(57)).view(np.int64)
    least = np.full(len(texts) * BINS, EMPTY, "<u2")
    np.minimum.at(least, cells, (hashes >> np.uint64(41)).astype("<u2"))
    return least.reshape(-1, BINS)


def likeness(one: bytes, other: bytes) -> float:
    """The share of their words that two texts have in common, if they are mostly the same or one grew from the other.

    Otherwise 0.
    """
    ours, theirs = np.frombuffer(one, "<u2"), np.frombuffer(other, "<u2")
    in_use = (ours != EMPTY) | (theirs != EMPTY)
    shared = np.count_nonzero((ours == theirs) & in_use)
    share = float(shared / (np.count_nonzero(in_use) or 1))
    grew = shared >= 2 and (_extends(ours, theirs) or _extends(theirs, ours))
    return share if share >= MOSTLY or grew else 0


def _extends(ours: np.ndarray, theirs: np.ndarray) -> bool:
    """Whether their text has all the words of ours, but for one that may have been cut in two."""
    in_use = ours != EMPTY
    enough = min(MOSTLY * in_use.sum(), LEAST_SHARED)
    return bool((theirs > ours).sum() <= 1 and ((theirs == ours) & in_use).sum() >= enough)

"""The cache of each word's shares of a network's first layer (see network.py)."""

from typing import NamedTuple

import numpy as np

from ner_features.compiled import loop
from ner_features.model.lanes import (
    LANES,
    absolute,
    add_scaled,
    filled,
    larger,
    largest,
    load,
    prefetch,
    rounded,
    store,
    times,
    zeros,
)
from ner_features.model.matrices import LARGEST_INT8, TINY, Matrix
from ner_features.model.memory import CACHE_LINE, aligned_empty
from ner_features.model.network import WindowNetwork
from ner_features.text.hashing import ABSENT

# The words that come first, which are the common ones, keep their slots. The others make way when these are spent.
KEPT_SLOTS, SPARE_SLOTS = 64_000, 12_000
_WORDS_AT_ONCE = 256  # their shares stay in the processor's cache until they are rounded
_PREFETCH_AHEAD = 2  # words


class TokenShares(NamedTuple):
    """Token t has the shares scales[slot] * table[slot], where slot is slots[t]."""

    table: np.ndarray  # [slot, share] int8
    slots: np.ndarray
    scales: np.ndarray


class ShareCache:
    """Gives each word that it meets a slot with its shares."""

    def __init__(self, network: WindowNetwork, eight_bits: bool, most_tokens: int) -> None:
        width = network.window.shape[1]
        self._network, self._window = network, Matrix(network.window[None], np.zeros(width, np.float32), eight_bits)
        self._most_tokens, self._used = most_tokens, 0
        self._slots = np.zeros(0, np.int32)  # by word
        self._table = aligned_empty((KEPT_SLOTS + SPARE_SLOTS + most_tokens, width), np.int8)
        self._scales = np.zeros(len(self._table), np.float32)

    def of(self, features: np.ndarray, words: np.ndarray) -> TokenShares:
        """For [token] word numbers. The answer holds until the next call."""
        assert len(words) <= self._most_tokens, "there may be no room for them"
        if len(self._slots) < len(features):
            self._slots = np.pad(self._slots, (0, len(features) - len(self._slots)), constant_values=ABSENT)
        if self._used > KEPT_SLOTS + SPARE_SLOTS:
            self._slots[self._slots >= KEPT_SLOTS] = ABSENT
            self._used = KEPT_SLOTS
        slots, new = np.empty((2, len(words)), np.uint32)
        count = _give_slots(self._slots, self._used, words, slots, new)
        for first in range(0, count, _WORDS_AT_ONCE):
            self._append(features, new[first : min(first + _WORDS_AT_ONCE, count)])
        return TokenShares(self._table, slots, self._scales)

    def _append(self, features: np.ndarray, words: np.ndarray) -> None:
        embedded = aligned_empty((len(words), len(self._network.window)), np.float32)
        _embed(self._network.embeddings, self._network.embedding_scales, features, words, embedded)
        exact = self._window.apply(embedded, np.arange(len(words)).reshape(-1, 1))
        _round_shares(exact, self._table[self._used :], self._scales[self._used :])
        self._used += len(words)


@loop
def _give_slots(of_words: np.ndarray, used: int, words: np.ndarray, of_tokens: np.ndarray, new: np.ndarray) -> int:
    """Find each token's slot. Words that lack one get those from `used` on, and are listed in `new` and counted."""
    count = 0
    for token in range(len(words)):
        word = np.uint32(words[token])
        if of_words[word] == ABSENT:
            of_words[word], new[count] = used + count, word
            count += 1
        of_tokens[token] = of_words[word]
    return count


@loop
def _embed(
    embeddings: np.ndarray, scales: np.ndarray, features: np.ndarray, words: np.ndarray, embedded: np.ndarray
) -> None:
    """A word's embedding is the sum of its features' scaled rows."""
    width = embeddings.shape[1]
    for index in range(len(words)):
        for feature in features[words[min(index + _PREFETCH_AHEAD, len(words) - 1)]]:
            prefetch(scales, feature)
            for line in range(0, width, CACHE_LINE):
                prefetch(embeddings, feature * width + line)
        for column in range(0, width, LANES):
            sums = zeros()
            for feature in features[words[index]]:
                row = max(feature, 0)
                sums = add_scaled(sums, scales[row] * (feature != ABSENT), load(embeddings, row * width + column))
            store(embedded, index * width + column, sums)


@loop
def _round_shares(exact: np.ndarray, shares: np.ndarray, scales: np.ndarray) -> None:
    """Keep each row as int8 and a scale."""
    width = exact.shape[1]
    for row in range(len(exact)):
        sizes = filled(TINY)
        for at in range(row * width, (row + 1) * width, LANES):
            sizes = larger(sizes, absolute(load(exact, at)))
        scales[row] = largest(sizes) / LARGEST_INT8
        shrinking = filled(LARGEST_INT8 / largest(sizes))
        for at in range(row * width, (row + 1) * width, LANES):
            store(shares, at, rounded(times(load(exact, at), shrinking)))

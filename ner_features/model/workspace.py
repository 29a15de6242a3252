"""The memory that a window network works in, and the sparse sums that all its layers are made of."""

from typing import Any, NamedTuple

import numpy as np

from ner_features.compiled import inlined, loop
from ner_features.model.lanes import (
    LANES,
    add_scaled,
    aligned_zeros,
    load,
    lowest_bit,
    magnitude,
    nonzero_bits,
    store,
    zeros,
)
from ner_features.model.network import WindowNetwork
from ner_features.text.hashing import ABSENT
from ner_features.text.sentences import LONGEST_SENTENCE

# Words with early numbers, which are the common ones, have a slot of their own in the cache. The others take turns.
OWN_SLOTS, SHARED_SLOTS = 1 << 17, 1 << 14
_SLOTS = OWN_SLOTS + SHARED_SLOTS
_LARGEST_INT8 = 127


class Workspace(NamedTuple):
    """A network's cache of each word's first-layer shares, and its buffers for one sentence."""

    words: np.ndarray  # [slot] whose shares it holds
    shares: np.ndarray  # [slot, share] int8
    scales: np.ndarray  # [slot] what its shares are to be multiplied by
    last_used: np.ndarray  # [slot] the value of `clock` then
    clock: np.ndarray  # one number, which counts the sentences
    slots: np.ndarray  # [token]
    needed: np.ndarray  # [layer, token]
    states: np.ndarray  # [layer, token, hidden], flat
    values: np.ndarray  # the terms of a sum…
    rows: np.ndarray  # …and where the weights of each begin
    subject: np.ndarray  # [hidden]
    scratch: np.ndarray


def workspace(network: WindowNetwork) -> Workspace:
    embedding, width = network.window.shape
    layers, hidden = len(network.strides) + 1, network.contexts.shape[1]
    most_terms = LONGEST_SENTENCE + embedding + width
    return Workspace(
        words=np.full(_SLOTS, ABSENT, np.int32),
        shares=aligned_zeros((_SLOTS, width), np.int8),
        scales=np.zeros(_SLOTS, np.float32),
        last_used=np.zeros(_SLOTS, np.int64),
        clock=np.zeros(1, np.int64),
        slots=np.zeros(LONGEST_SENTENCE, np.int64),
        needed=np.zeros((layers, LONGEST_SENTENCE), np.bool_),
        states=aligned_zeros((layers * LONGEST_SENTENCE * hidden,), np.float32),
        values=np.zeros(most_terms, np.float32),
        rows=np.zeros(most_terms, np.int64),
        subject=aligned_zeros((hidden,), np.float32),
        scratch=aligned_zeros((embedding + width,), np.float32),
    )


@inlined
def list_terms(inputs: np.ndarray, start: int, width: int, first: int, step: int, space: Workspace, count: int) -> int:
    """Add to the `count` terms in `space` those of inputs[start:start + width] that are not 0, and return the total.

    After rectifying, that is few of them. The weights of input i begin at first + i * step.
    """
    values, rows = space.values, space.rows
    for column in range(0, width, LANES):
        bits = nonzero_bits(load(inputs, start + column))
        while bits:
            index = column + lowest_bit(bits)
            values[np.uint64(count)], rows[np.uint64(count)] = inputs[np.uint64(start + index)], first + index * step
            bits &= bits - 1
            count += 1
    return count


@inlined
def sum_terms(sums: Any, weights: np.ndarray, column: int, space: Workspace, count: int) -> Any:
    """`sums` plus each of the `count` terms in `space` times LANES of its weights, from `column` on.

    Two sums at once keep the processor busy, so an odd count is made even with a zero term.
    """
    values, rows, others = space.values, space.rows, zeros()
    values[count], rows[count] = 0, 0
    for term in range(0, count, 2):
        even, odd = np.uint64(term), np.uint64(term + 1)
        sums = add_scaled(sums, values[even], load(weights, rows[even] + column))
        others = add_scaled(others, values[odd], load(weights, rows[odd] + column))
    return add_scaled(sums, 1, others)


@inlined
def slot_of(network: WindowNetwork, space: Workspace, features: np.ndarray, word: int) -> int:
    """The slot with a word's shares, which are computed if need be. No slot changes hands within a sentence."""
    slot = word if word < OWN_SLOTS else OWN_SLOTS + word % SHARED_SLOTS
    if word >= OWN_SLOTS:
        while space.words[slot] != word and space.last_used[slot] == space.clock[0]:
            slot = OWN_SLOTS + (slot + 1) % SHARED_SLOTS
        space.last_used[slot] = space.clock[0]
    if space.words[np.uint64(slot)] != word:
        _fill_slot(network, space, slot, features[word])
        space.words[slot] = word
    return slot


@loop
def _fill_slot(network: WindowNetwork, space: Workspace, slot: int, features: np.ndarray) -> None:
    """Sum the embeddings of a word's features, multiply that by the window's weights, and keep the result in int8."""
    embedding, width = network.window.shape
    scratch, values, rows, count = space.scratch, space.values, space.rows, 0
    for feature in features:
        values[count], rows[count] = network.embedding_scales[max(feature, 0)], feature * embedding
        count += feature != ABSENT
    for column in range(0, embedding, LANES):
        store(scratch, column, sum_terms(zeros(), network.embeddings, column, space, count))

    count, largest = list_terms(scratch, 0, embedding, 0, width, space, 0), np.float32(1e-9)
    for column in range(0, width, LANES):
        shares = sum_terms(zeros(), network.window, column, space, count)
        store(scratch, column, shares)
        largest = max(largest, magnitude(shares))

    space.scales[slot] = largest / _LARGEST_INT8
    for column in range(0, width, LANES):
        store(space.shares, slot * width + column, add_scaled(zeros(), _LARGEST_INT8 / largest, load(scratch, column)))

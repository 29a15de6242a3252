"""The kernels that apply a window network (see network.py) to some positions of a `Block`, in their order.

A layer's states have a row for each of its positions, and then one of zeros, for what is outside a sentence.
tests/model/test_kernels.py has the same in plain matrix products.
"""

import numpy as np

from ner_features.compiled import inlined, kernel, loop
from ner_features.model.lanes import LANES, add, add_scaled, larger, load, prefetch, store, times, total, zeros
from ner_features.model.memory import CACHE_LINE
from ner_features.model.network import REACH, SUBJECT_DAMPING, SUBJECT_GAIN, TAPS, WINDOW

OWN_TAP = TAPS // 2
_PREFETCH_AHEAD = 768  # hidden values, which take about as long as a read from memory


@kernel
def tapped(positions: np.ndarray, sentences: np.ndarray, stride: int) -> tuple[np.ndarray, np.ndarray]:
    """The positions that a layer needs of the one below it, and [position, tap] the row of their states to take."""
    outside = sentences[-1]
    sources, needed, sentence = np.empty((len(positions), TAPS), np.int64), np.zeros(outside + 1, np.bool_), 0
    for index, position in enumerate(positions):
        while sentences[sentence + 1] <= position:
            sentence += 1
        for tap in range(TAPS):
            source = position - (tap - OWN_TAP) * stride
            source = source if (sentences[sentence] <= source) & (source < sentences[sentence + 1]) else outside
            sources[index, tap], needed[np.uint64(source)] = source, True
    below, rows, count = np.empty(outside + 1, np.int64), np.empty(outside + 1, np.int32), 0
    for token in range(outside):
        below[np.uint64(count)], rows[token] = token, count
        count += needed[token]
    rows[outside] = count
    for index in range(len(positions)):
        for tap in range(TAPS):
            sources[index, tap] = rows[np.uint64(sources[index, tap])]
    return below[:count], sources


@loop
def first_layer(
    shares: np.ndarray,
    slots: np.ndarray,
    scales: np.ndarray,
    of_contexts: np.ndarray,
    contexts: np.ndarray,
    sentences: np.ndarray,
    positions: np.ndarray,
    subject: np.ndarray,
    states: np.ndarray,
) -> None:
    """A token's state is the sum of its context's row, the sentence's subject, and the shares of its window's words.

    The first three are `TokenShares`. `subject` is room for one, and is all zeros.
    """
    hidden, width = states.shape[1], shares.shape[1]
    ahead = _PREFETCH_AHEAD // hidden
    sentence = start = end = 0
    for index, position in enumerate(positions):
        if position >= end:
            while sentences[sentence + 1] <= position:
                sentence += 1
            start, end = sentences[sentence], sentences[sentence + 1]
            if width > WINDOW * hidden:
                _find_subject(shares, slots, scales, start, end, subject)
        _fetch_window(shares, slots, scales, positions[np.uint64(min(index + ahead, len(positions) - 1))], hidden)
        of_context = contexts[np.uint64(position)] * hidden
        for column in range(0, hidden, LANES):
            sums = add(load(of_contexts, of_context + column), load(subject, column))
            for place in range(WINDOW):
                source = position + REACH - place
                if start <= source < end:
                    slot = slots[np.uint64(source)]
                    sums = add_scaled(sums, scales[slot], load(shares, slot * width + place * hidden + column))
            store(states, index * hidden + column, larger(sums, zeros()))


@inlined
def _fetch_window(shares: np.ndarray, slots: np.ndarray, scales: np.ndarray, position: int, hidden: int) -> None:
    if REACH <= position < len(slots) - REACH:
        for line in range(0, hidden, CACHE_LINE):
            for place in range(WINDOW):
                prefetch(shares, slots[np.uint64(position + REACH - place)] * shares.shape[1] + place * hidden + line)
        prefetch(scales, slots[np.uint64(position + REACH)])


@inlined
def _find_subject(
    shares: np.ndarray, slots: np.ndarray, scales: np.ndarray, start: int, end: int, subject: np.ndarray
) -> None:
    """The damped sum of the last shares of a sentence's words. Meanwhile, those of the words after it are fetched."""
    hidden, width = len(subject), shares.shape[1]
    for column in range(0, hidden, LANES):
        sums, first = zeros(), WINDOW * hidden + column
        for token in range(start, end):
            prefetch(shares, slots[np.uint64(min(token + end - start, len(slots) - 1))] * width + first)
            slot = slots[np.uint64(token)]
            sums = add_scaled(sums, scales[slot], load(shares, slot * width + first))
        store(subject, column, add_scaled(zeros(), SUBJECT_GAIN / (end - start + SUBJECT_DAMPING), sums))


@loop
def next_layer(below: np.ndarray, sources: np.ndarray, added: np.ndarray, states: np.ndarray) -> None:
    """A token's state is the one below, plus what the layer makes of its taps where that is positive."""
    hidden = states.shape[1]
    for index in range(len(sources)):
        for column in range(0, hidden, LANES):
            own, at = load(below, sources[index, OWN_TAP] * hidden + column), index * hidden + column
            store(states, at, add(own, larger(load(added, at), zeros())))


@loop
def weigh(states: np.ndarray, weights: np.ndarray, sums: np.ndarray) -> None:
    """sums += states @ weights"""
    hidden = len(weights)
    for index in range(len(sums)):
        products = zeros()
        for column in range(0, hidden, LANES):
            products = add(products, times(load(states, index * hidden + column), load(weights, column)))
        sums[index] += total(products)

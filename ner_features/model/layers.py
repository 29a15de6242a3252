"""The kernel that applies a window network (see network.py), a sentence at a time and layer by layer.

tests/model/test_kernels.py has the same in plain matrix products.
"""

import numpy as np

from ner_features.compiled import inlined, loop
from ner_features.model.lanes import CACHE_LINE, LANES, add_scaled, load, prefetch, rectify, store, zeros
from ner_features.model.network import REACH, SUBJECT_DAMPING, SUBJECT_GAIN, TAPS, WINDOW, WindowNetwork
from ner_features.model.workspace import OWN_SLOTS, Workspace, list_terms, slot_of, sum_terms
from ner_features.text.sentences import LONGEST_SENTENCE


@loop
def run_sentences(
    network: WindowNetwork,
    space: Workspace,
    features: np.ndarray,
    words: np.ndarray,
    contexts: np.ndarray,
    sentences: np.ndarray,
    wanted: np.ndarray,
    scores: np.ndarray,
) -> None:
    """Fill the [wanted token, output] scores. The arrays before `wanted` are those of a `Block`."""
    depth, done = len(network.strides), 0
    for sentence in range(len(sentences) - 1):
        start, end = sentences[sentence], sentences[sentence + 1]
        if not _mark_needed(space.needed, wanted, start, end - start, network.strides):
            continue
        space.clock[0] += 1
        _first_layer(network, space, features, words[start:end], contexts[start:end])
        for layer in range(depth):
            _next_layer(network, space, layer, end - start)
        for token in range(end - start):
            if space.needed[depth, token]:
                _output_layer(network, space, token, scores, done)
                done += 1


@inlined
def _state_at(layer: int, token: int, hidden: int) -> int:
    """Where a token's state begins in `Workspace.states`."""
    return (layer * LONGEST_SENTENCE + token) * hidden


@inlined
def _mark_needed(needed: np.ndarray, wanted: np.ndarray, start: int, length: int, strides: np.ndarray) -> bool:
    """Which of a sentence's tokens each layer must be computed for. Returns whether any is wanted."""
    depth, count = len(strides), 0
    for token in range(length):
        needed[depth, token] = wanted[np.uint64(start + token)]
        count += wanted[np.uint64(start + token)]
    if count:
        for layer in range(depth - 1, -1, -1):
            for token in range(length):
                before, after = token - strides[layer], token + strides[layer]
                needed[layer, token] = (
                    needed[layer + 1, token]
                    | needed[layer + 1, before if before >= 0 else token]
                    | needed[layer + 1, after if after < length else token]
                )
    return count > 0


@inlined
def _first_layer(
    network: WindowNetwork, space: Workspace, features: np.ndarray, words: np.ndarray, contexts: np.ndarray
) -> None:
    """A token's state is the sum of its context's row, the sentence's subject, and the shares of its window's words."""
    hidden, width, length = network.contexts.shape[1], network.window.shape[1], len(words)
    subject_share = WINDOW * hidden  # where that begins among a word's shares
    for token in range(length):
        for line in range(0 if space.needed[0, token] else subject_share, width, CACHE_LINE):
            prefetch(space.shares, min(words[token], OWN_SLOTS) * width + line)
    with_slots = 0  # the tokens before this have their slots, if they need any
    if width > subject_share:
        _find_subject(network, space, features, words)
        with_slots = length
    for token in range(length):
        if space.needed[0, token]:
            first, end = max(0, token - REACH), min(length, token + REACH + 1)
            for source in range(max(first, with_slots), end):
                space.slots[source] = slot_of(network, space, features, words[source])
            with_slots = max(with_slots, end)
            for column in range(0, hidden, LANES):
                of_context = load(network.contexts, contexts[token] * hidden + column)
                sums = add_scaled(of_context, 1, load(space.subject, column))
                for source in range(first, end):
                    slot = space.slots[np.uint64(source)]
                    share = load(space.shares, slot * width + (token - source + REACH) * hidden + column)
                    sums = add_scaled(sums, space.scales[np.uint64(slot)], share)
                store(space.states, _state_at(0, token, hidden) + column, rectify(sums))


@inlined
def _find_subject(network: WindowNetwork, space: Workspace, features: np.ndarray, words: np.ndarray) -> None:
    """Give every token its slot, and fill `space.subject` with the damped sum of the words' last shares."""
    hidden, width, length = network.contexts.shape[1], network.window.shape[1], len(words)
    for token in range(length):
        space.slots[token] = slot_of(network, space, features, words[token])
    damping = np.float32(SUBJECT_GAIN / (length + SUBJECT_DAMPING))
    for token in range(length):
        space.values[token] = space.scales[space.slots[token]] * damping
        space.rows[token] = space.slots[token] * width + WINDOW * hidden
    for column in range(0, hidden, LANES):
        store(space.subject, column, sum_terms(zeros(), space.shares, column, space, length))


@inlined
def _next_layer(network: WindowNetwork, space: Workspace, layer: int, length: int) -> None:
    """Add to each state what the layer makes of it and of the states a stride to either side."""
    hidden, states = network.contexts.shape[1], space.states
    row_width = TAPS * hidden
    for token in range(length):
        if space.needed[layer + 1, token]:
            count = 0
            for tap in range(TAPS):
                source = token - (tap - 1) * network.strides[layer]
                if 0 <= source < length:
                    weights = layer * hidden * row_width + tap * hidden
                    state = _state_at(layer, source, hidden)
                    count = list_terms(states, state, hidden, weights, row_width, space, count)
            below, above = _state_at(layer, token, hidden), _state_at(layer + 1, token, hidden)
            for column in range(0, hidden, LANES):
                added = sum_terms(load(network.biases, layer * hidden + column), network.layers, column, space, count)
                store(states, above + column, add_scaled(load(states, below + column), 1, rectify(added)))


@inlined
def _output_layer(network: WindowNetwork, space: Workspace, token: int, scores: np.ndarray, row: int) -> None:
    """Write a token's scores in this row."""
    hidden, outputs = network.output.shape
    state = _state_at(len(network.strides), token, hidden)
    count = list_terms(space.states, state, hidden, 0, outputs, space, 0)
    for column in range(0, outputs, LANES):
        sums = sum_terms(load(network.output_bias, column), network.output, column, space, count)
        store(scores, row * outputs + column, sums)

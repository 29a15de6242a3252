"""A linear model's label scores, from the features of a token, of its neighbours, and of pairs of them.

It remembers what the network smooths over, and errs in other places, so their mean beats either.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from ner_features.compiled import inlined, loop
from ner_features.model.lanes import LANES, add_scaled, load, prefetch, store, zeros
from ner_features.model.word_features import SHAPE, WORD_FEATURES
from ner_features.text.contexts import FIRST
from ner_features.text.hashing import SEED, mix

REACH = 2  # the farthest neighbour that a template can name
_WINDOW, _SLOTS = 2 * REACH + 1, len(WORD_FEATURES)
_EDGE = -2  # each feature of a neighbour past the end of the sentence
_PREFETCH_AHEAD = 2  # tokens


class LinearCrf(NamedTuple):
    """A token has a row of weights for each template, and a last one for its shape in its context."""

    weights: np.ndarray  # [hash of a feature, label] int8; a power of two rows, a multiple of LANES columns
    scale: np.ndarray
    # "suffix_3@-1" is that word feature of the token before, and "word@0+shape@1" is a pair. Their order counts.
    templates: tuple[str, ...]
    template_step: int  # times a template's number is part of its hashes


def add_linear_scores(
    linear: LinearCrf,
    features: np.ndarray,
    words: np.ndarray,
    contexts: np.ndarray,
    positions: np.ndarray,
    scores: np.ndarray,
) -> None:
    """Add to the [position, label] scores of some tokens."""
    rows = feature_rows(linear, features, words, contexts, positions)
    _add_rows(linear.weights, np.float32(linear.scale), rows, scores)


def feature_rows(
    linear: LinearCrf, features: np.ndarray, words: np.ndarray, contexts: np.ndarray, positions: np.ndarray
) -> np.ndarray:
    """[position, template and then one more]: some tokens' rows of the weights."""
    (firsts, seconds), step, size = template_places(linear.templates), linear.template_step, len(linear.weights)
    rows, window = np.empty((len(positions), len(firsts) + 1), np.int32), np.empty(_WINDOW * _SLOTS, np.int64)
    _feature_rows(firsts, seconds, step, features, words, contexts, positions, size, window, rows)
    return rows


@cache
def template_places(templates: tuple[str, ...]) -> tuple[np.ndarray, np.ndarray]:
    """Where in a token's window each template's two features are. A single feature is paired with itself."""
    parts = [template.split("+") for template in templates]
    firsts, seconds = [_place(names[0]) for names in parts], [_place(names[-1]) for names in parts]
    return np.array(firsts, np.uint32), np.array(seconds, np.uint32)


def _place(name: str) -> int:
    feature, _, offset = name.partition("@")
    if feature not in WORD_FEATURES or abs(int(offset)) > REACH:
        raise ValueError(f"this release has no feature {name}")
    return (int(offset) + REACH) * _SLOTS + WORD_FEATURES.index(feature)


@loop
def _feature_rows(
    firsts: np.ndarray,
    seconds: np.ndarray,
    template_step: int,
    features: np.ndarray,
    words: np.ndarray,
    contexts: np.ndarray,
    positions: np.ndarray,
    size: int,
    window: np.ndarray,
    rows: np.ndarray,
) -> None:
    for index in range(len(positions)):
        token = positions[index]
        soon = positions[min(index + _PREFETCH_AHEAD, len(positions) - 1)]
        for neighbour in range(max(soon - REACH, 0), min(soon + REACH + 1, len(words))):
            prefetch(features, words[np.uint64(neighbour)] * _SLOTS)
            prefetch(features, (words[np.uint64(neighbour)] + 1) * _SLOTS - 1)
        _fill_window(window, token, features, words, contexts)
        for template in range(len(firsts)):
            # Feature numbers take under 28 bits, so the two fit side by side in one integer.
            packed = template * template_step + (window[firsts[template]] << 28) + window[seconds[template]]
            rows[index, template] = _row_of(mix(SEED + packed, 0), size)
        shape = window[REACH * _SLOTS + SHAPE]
        rows[index, len(firsts)] = _row_of(mix(mix(SEED, contexts[token]), shape), size)


@inlined
def _fill_window(window: np.ndarray, token: int, features: np.ndarray, words: np.ndarray, contexts: np.ndarray) -> None:
    """With the features of the token and of REACH neighbours either side, word after word."""
    first = last = token
    while first > token - REACH and not contexts[first] & FIRST:
        first -= 1
    while last < min(token + REACH, len(words) - 1) and not contexts[last + 1] & FIRST:
        last += 1
    for place in range(_WINDOW):
        neighbour = token + place - REACH
        if first <= neighbour <= last:
            word = np.uint32(words[np.uint64(neighbour)])
            for slot in range(_SLOTS):
                window[place * _SLOTS + slot] = features[word, slot]
        else:
            for slot in range(_SLOTS):
                window[place * _SLOTS + slot] = _EDGE


@inlined
def _row_of(feature_hash: int, size: int) -> int:
    return (feature_hash >> 32) & (size - 1)


@loop
def _add_rows(weights: np.ndarray, scale: float, rows: np.ndarray, scores: np.ndarray) -> None:
    """scores[token] += scale * weights[rows[token]].sum(axis=0)"""
    width, features = weights.shape[1], rows.shape[1]
    for token in range(len(rows)):
        soon = min(token + _PREFETCH_AHEAD, len(rows) - 1)
        for feature in range(features):
            prefetch(weights, rows[soon, feature] * width)
        for column in range(0, width, LANES):
            sums = zeros()
            for feature in range(features):
                sums = add_scaled(sums, 1, load(weights, rows[token, feature] * width + column))
            at = token * width + column
            store(scores, at, add_scaled(load(scores, at), scale, sums))

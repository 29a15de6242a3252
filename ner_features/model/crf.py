"""A linear-chain CRF over the labels of labels.py."""

from typing import Any

import numpy as np

from ner_features.compiled import inlined, kernel, loop
from ner_features.model.labels import OUTSIDE, is_inside, may_follow
from ner_features.model.lanes import (
    LANES,
    add,
    add_scaled,
    filled,
    if_above,
    larger,
    largest,
    load,
    store,
    times,
    total,
    zeros,
)
from ner_features.model.memory import aligned, aligned_empty

_HUGE = 1e30  # added to a score, it settles any comparison
_LOWEST_EXPONENT = -40.0
_HALVINGS = 6


@kernel
def transition_factors(scores: np.ndarray) -> np.ndarray:
    """[before, label]: exp of the scores, and 0 where a label may not follow another."""
    factors = np.zeros_like(scores)
    for before in range(len(scores)):
        for label in range(len(scores)):
            if may_follow(before, label):
                factors[before, label] = np.exp(scores[before, label])
    return factors


class Crf:
    """A label is live at a token if its score is within `beam` of the best. So is O, and the B of a live I."""

    def __init__(self, factors: np.ndarray, beam: float) -> None:
        count, self._beam = len(factors), beam
        labels = np.arange(count + -count % LANES)
        # An odd count of labels is made even with a row of zeros.
        padding = (0, 1), (0, len(labels) - count)
        self._forward = aligned(np.pad(factors, padding).astype(np.float32))
        self._backward = aligned(np.pad(factors.T, padding).astype(np.float32))
        is_begin = is_inside(labels + 1) & (labels < count)
        self._if_label = np.where(labels < count, 0, -_HUGE).astype(np.float32)
        self._if_begin = np.select([labels == OUTSIDE, is_begin], [_HUGE, 0], -_HUGE).astype(np.float32)

    def marginals(self, scores: np.ndarray, runs: np.ndarray) -> np.ndarray:
        """[token, label] probabilities from scores, by the forward-backward algorithm. Both are padded to LANES.

        Run i is tokens runs[i]:runs[i + 1], with an O on either side.
        """
        weights, from_before, from_after = aligned_empty((3, *scores.shape), np.float32)
        _weigh_labels(np.append(scores, np.float32(0)), self._if_label, self._if_begin, self._beam, weights)
        carried = aligned_empty(self._if_label.shape, np.float32)
        _pass_along(weights, runs, self._forward, 1, carried, from_before)
        _pass_along(weights, runs, self._backward, -1, carried, from_after)
        _combine(weights, from_before, from_after)
        return weights


@loop
def _weigh_labels(
    scores: np.ndarray, if_label: np.ndarray, if_begin: np.ndarray, beam: float, weights: np.ndarray
) -> None:
    """[token, label] the exp of how far a live label's score is under the best, and 0 for the others.

    `scores` is flat and has one number too many, since each B looks at the score after it, which is that of its I.
    """
    width, floor = len(if_label), filled(max(-2 * beam, _LOWEST_EXPONENT))
    for row in range(0, weights.size, width):
        highest = filled(-_HUGE)
        for column in range(0, width, LANES):
            highest = larger(highest, add(load(scores, row + column), load(if_label, column)))
        best = largest(highest)
        for column in range(0, width, LANES):
            own = add(load(scores, row + column), load(if_label, column))
            claim = larger(own, add(load(scores, row + column + 1), load(if_begin, column)))
            weight = _exp(larger(add(own, filled(-best)), floor))
            store(weights, row + column, if_above(claim, filled(best - beam), weight, zeros()))


@inlined
def _exp(exponents: Any) -> Any:
    """From _LOWEST_EXPONENT to 0: the start of Taylor's series for a small part of each, squared again and again."""
    small, result = times(exponents, filled(0.5**_HALVINGS)), filled(1 / 24)
    for coefficient in (1 / 6, 1 / 2, 1.0, 1.0):
        result = add(filled(coefficient), times(result, small))
    for _ in range(_HALVINGS):
        result = times(result, result)
    return result


@loop
def _pass_along(
    weights: np.ndarray, runs: np.ndarray, factors: np.ndarray, step: int, carried: np.ndarray, arriving: np.ndarray
) -> None:
    """[token, label] the weight of all the paths from one end of its run, up to a scale. `step` is 1 or -1."""
    width = weights.shape[1]
    for run in range(len(runs) - 1):
        first, last = (runs[run], runs[run + 1] - 1) if step > 0 else (runs[run + 1] - 1, runs[run])
        for column in range(0, width, LANES):
            store(arriving, first * width + column, load(factors, OUTSIDE * width + column))
        for token in range(first, last, step):
            scale = _carry(arriving, weights, token * width, carried)
            for column in range(0, width, LANES):
                even = odd = zeros()  # two sums at once keep the processor busy
                for label in range(0, len(factors), 2):
                    even = add_scaled(even, carried[np.uint64(label)], load(factors, label * width + column))
                    odd = add_scaled(odd, carried[np.uint64(label + 1)], load(factors, (label + 1) * width + column))
                store(arriving, (token + step) * width + column, times(scale, add(even, odd)))


@inlined
def _carry(arriving: np.ndarray, weights: np.ndarray, row: int, carried: np.ndarray) -> Any:
    """Fill `carried` with the product of a row of each, and return what would scale it to a sum of 1."""
    sums = zeros()
    for column in range(0, len(carried), LANES):
        products = times(load(arriving, row + column), load(weights, row + column))
        store(carried, column, products)
        sums = add(sums, products)
    return filled(np.float32(1) / total(sums))


@loop
def _combine(weights: np.ndarray, from_before: np.ndarray, from_after: np.ndarray) -> None:
    """Turn the weights into the products of all three, with each token's scaled to a sum of 1."""
    width = weights.shape[1]
    for row in range(0, weights.size, width):
        sums = zeros()
        for at in range(row, row + width, LANES):
            store(weights, at, times(load(weights, at), times(load(from_before, at), load(from_after, at))))
            sums = add(sums, load(weights, at))
        scale = filled(np.float32(1) / total(sums))
        for at in range(row, row + width, LANES):
            store(weights, at, times(load(weights, at), scale))

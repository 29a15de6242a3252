"""A linear-chain CRF over the labels of labels.py."""

from typing import NamedTuple

import numpy as np

from ner_features.compiled import inlined, kernel, loop
from ner_features.model.labels import OUTSIDE, may_follow


class Lattice(NamedTuple):
    """Room for one run of tokens. Step 0 is the O before it, step s its token s - 1, and the last step the O after it.

    Most labels are negligible at any one token, so only the live ones get a node.
    """

    first: np.ndarray  # step s has the nodes first[s]:first[s + 1]
    labels: np.ndarray  # [node]
    weights: np.ndarray  # [node] the exp of its score, scaled as `forward` is
    forward: np.ndarray
    backward: np.ndarray


@kernel
def transition_factors(scores: np.ndarray) -> np.ndarray:
    """[before, label]: exp of the scores, and 0 where a label may not follow another."""
    factors = np.zeros_like(scores)
    for before in range(len(scores)):
        for label in range(len(scores)):
            if may_follow(before, label):
                factors[before, label] = np.exp(scores[before, label])
    return factors


def marginals(scores: np.ndarray, runs: np.ndarray, factors: np.ndarray, beam: float) -> None:
    """Turn [token, label] scores into probabilities, in place, by the forward-backward algorithm.

    Run i is tokens runs[i]:runs[i + 1], with an O on either side. A label is live if its score is within `beam` of
    the token's best.
    """
    longest = int((runs[1:] - runs[:-1]).max(initial=0))
    nodes = longest * len(factors) + 2
    lattice = Lattice(np.empty(longest + 3, np.int64), np.empty(nodes, np.uint64), *np.empty((3, nodes)))
    _marginals(scores, runs, factors, beam, lattice)


@loop
def _marginals(scores: np.ndarray, runs: np.ndarray, factors: np.ndarray, beam: float, lattice: Lattice) -> None:
    for run in range(len(runs) - 1):
        start, length = runs[run], runs[run + 1] - runs[run]
        _forward(scores, start, length, factors, beam, lattice)
        _backward(scores, start, length, factors, lattice)


@inlined
def _forward(scores: np.ndarray, start: int, length: int, factors: np.ndarray, beam: float, lattice: Lattice) -> None:
    """Build the run's lattice. Each step's forward values are scaled to a sum of 1."""
    first, labels, weights, forward, _ = lattice
    first[0], first[1], labels[0], forward[0] = 0, 1, OUTSIDE, 1
    for step in range(1, length + 2):
        begin = first[step]
        labels[begin], weights[begin] = OUTSIDE, 1
        end = begin + 1
        if step <= length:
            end = _take_live_labels(scores, start + step - 1, len(factors), beam, labels, weights, begin)
        first[step + 1], total = end, 0.0
        for node in range(begin, end):
            arriving = 0.0
            for before in range(first[step - 1], begin):
                arriving += forward[before] * factors[labels[before], labels[node]]
            forward[node] = arriving * weights[node]
            total += forward[node]
        for node in range(begin, end):
            forward[node] /= total
            weights[node] /= total


@inlined
def _backward(scores: np.ndarray, start: int, length: int, factors: np.ndarray, lattice: Lattice) -> None:
    """Write each live label's probability into `scores`."""
    first, labels, weights, forward, backward = lattice
    backward[first[length + 1]] = 1
    for step in range(length, -1, -1):
        for node in range(first[step], first[step + 1]):
            leaving = 0.0
            for after in range(first[step + 1], first[step + 2]):
                leaving += factors[labels[node], labels[after]] * weights[after] * backward[after]
            backward[node] = leaving
            if step:
                scores[start + step - 1, labels[node]] = forward[node] * leaving


@inlined
def _take_live_labels(
    scores: np.ndarray, token: int, label_count: int, beam: float, labels: np.ndarray, weights: np.ndarray, begin: int
) -> int:
    """Move a token's live labels from `scores` to the nodes from `begin` on, and return where those end.

    O, which is at `begin` already, is always live, and so is the B of a live I.
    """
    best, end = scores[token, 0], begin + 1
    for label in range(label_count):
        best = max(best, scores[token, label])
    for begins in range(1, label_count, 2):
        # Each label is written, and kept only if `end` moves on: a branch here would often be mispredicted.
        inside_is_live = scores[token, begins + 1] > best - beam
        labels[end] = begins
        end += inside_is_live | (scores[token, begins] > best - beam)
        labels[end] = begins + 1
        end += inside_is_live
    for node in range(begin, end):
        weights[node] = np.exp(max(scores[token, labels[node]] - best, np.float32(-2 * beam)))
    for label in range(label_count):
        scores[token, label] = 0
    return end

"""What the networks are trained to get right."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from ner_features.compiled import kernel, loop
from ner_features.model.crf import transition_factors
from ner_features.model.labels import OUTSIDE

LOWEST_SCORE = -20  # under a token's best; lower ones would bring slow subnormal numbers
NEGLIGIBLE = 1e-6  # a gradient, for the same reason
RARE_LABEL = 1e-4  # the transitions from a label this unlikely are not counted
SIMD_WIDTH = 8


class Errors(NamedTuple):
    """What a loss makes of one step's scores."""

    scores: np.ndarray  # their gradient
    parameters: dict[str, np.ndarray]  # that of the loss's own parameters
    interest: np.ndarray  # [token] from 0, for one that has nothing to teach, to 1


class Loss(Protocol):
    outputs: int
    parameters: dict[str, np.ndarray]

    def errors(self, scores: np.ndarray, targets: np.ndarray, runs: np.ndarray) -> Errors:
        """For [token, output] scores. Run i is the neighbours runs[i]:runs[i + 1]."""


class Choices:
    """Cross-entropy of several independent choices per token, whose scores stand side by side."""

    def __init__(self, sizes: Sequence[int]) -> None:
        self.cuts = np.cumsum([0, *sizes])
        self.outputs = int(self.cuts[-1])
        self.parameters: dict[str, np.ndarray] = {}

    def errors(self, scores: np.ndarray, targets: np.ndarray, runs: np.ndarray) -> Errors:
        gradient = np.empty_like(scores)
        for choice in range(len(self.cuts) - 1):
            columns = slice(self.cuts[choice], self.cuts[choice + 1])
            weights = _weights(scores[:, columns])
            gradient[:, columns] = weights / weights.sum(axis=1, keepdims=True)
            gradient[np.arange(len(scores)), columns.start + targets[:, choice]] -= 1
        return Errors(gradient, {}, np.ones(len(scores), np.float32))


class Sequences:
    """The likelihood, under a CRF, of all the label sequences that the targets allow.

    A target is a row of `allowed`, [target, label]. It allows one label, or several where the text is partly labelled.
    """

    def __init__(self, allowed: np.ndarray) -> None:
        self._labels = allowed.shape[1]
        padding = -self._labels % SIMD_WIDTH
        self.outputs = self._labels + padding
        self._allowed = np.pad(allowed.astype(np.float32), ((0, 0), (0, padding)))
        self._legal = np.pad(transition_factors(np.zeros((self._labels, self._labels), np.float32)), (0, padding))
        self.parameters = {"transitions": np.zeros_like(self._legal)}

    def errors(self, scores: np.ndarray, targets: np.ndarray, runs: np.ndarray) -> Errors:
        weights, factors = _weights(scores), self._legal * np.exp(self.parameters["transitions"])
        found, found_pairs = expectations(weights, runs, factors)
        wanted, wanted_pairs = expectations(weights * self._allowed[targets], runs, factors)
        gradient = found - wanted
        gradient[np.abs(gradient) < NEGLIGIBLE] = 0
        interest = 1 - np.minimum(found[:, OUTSIDE], wanted[:, OUTSIDE])
        return Errors(gradient, {"transitions": found_pairs - wanted_pairs}, interest)

    def factors(self) -> np.ndarray:
        return transition_factors(self.parameters["transitions"][: self._labels, : self._labels].copy())


def _weights(scores: np.ndarray) -> np.ndarray:
    return np.exp(np.maximum(scores - scores.max(axis=1, keepdims=True), LOWEST_SCORE))


@kernel
def expectations(weights: np.ndarray, runs: np.ndarray, factors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """[token, label] probabilities and [before, label] expected counts, by the forward-backward algorithm.

    `weights` are the exp of the scores, and a run has an O on either side. No label is left out, as some are when
    tagging: in training so many are alive that whole vectors are quicker.
    """
    labels, backwards = len(factors), np.ascontiguousarray(factors.T)
    probabilities, pairs = np.zeros_like(weights), np.zeros_like(factors)
    edge, onward, backward = np.zeros(labels, np.float32), np.empty(labels, np.float32), np.empty(labels, np.float32)
    edge[OUTSIDE] = 1
    for run in range(len(runs) - 1):
        start, end = runs[run], runs[run + 1]
        for token in range(start, end):
            _step(probabilities[token - 1] if token > start else edge, factors, probabilities[token])
            _scaled_product(probabilities[token], weights[token], probabilities[token])
        _scaled_product(edge, edge, onward)
        for token in range(end - 1, start - 1, -1):
            _step(onward, backwards, backward)
            _count_pairs(probabilities[token], backward, onward, factors, pairs)
            _scaled_product(probabilities[token], backward, probabilities[token])
            _scaled_product(backward, weights[token], onward)
        _step(onward, backwards, backward)
        _count_pairs(edge, backward, onward, factors, pairs)
    return probabilities, pairs


@loop
def _step(values: np.ndarray, factors: np.ndarray, result: np.ndarray) -> None:
    """result = values @ factors"""
    for label in range(len(result)):
        result[label] = 0
    for before in range(len(values)):
        value = values[before]
        if value > 0:
            for label in range(len(result)):
                result[label] += value * factors[before, label]


@loop
def _scaled_product(first: np.ndarray, second: np.ndarray, result: np.ndarray) -> None:
    """result = first * second, scaled to a sum of 1"""
    total = np.float32(0)
    for label in range(len(result)):
        total += first[label] * second[label]
    for label in range(len(result)):
        result[label] = first[label] * second[label] / total


@loop
def _count_pairs(
    forward: np.ndarray, backward: np.ndarray, onward: np.ndarray, factors: np.ndarray, pairs: np.ndarray
) -> None:
    """Add the transitions from one token to the next. `onward` is the next one's backward values times its weights."""
    total = np.float32(0)
    for label in range(len(forward)):
        total += forward[label] * backward[label]
    for before in range(len(forward)):
        if forward[before] * backward[before] > RARE_LABEL * total:
            share = forward[before] / total
            for label in range(len(forward)):
                pairs[before, label] += share * factors[before, label] * onward[label]

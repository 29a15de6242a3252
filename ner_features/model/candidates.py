"""The tokens that may be part of an entity, with the sequence model's likeliest labels for each."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ner_features.compiled import kernel
from ner_features.model.crf import Crf
from ner_features.model.inference import Block, NetworkRunner, blocks
from ner_features.model.labels import OUTSIDE
from ner_features.model.linear import LinearCrf, add_linear_scores
from ner_features.model.network import WindowNetwork
from ner_features.model.thresholds import Thresholds
from ner_features.text.contexts import FIRST
from ner_features.text.tokens import Tokens

HYPOTHESES = 3


class Gate(NamedTuple):
    """A tiny network that tells which tokens are worth the sequence model's time."""

    network: WindowNetwork
    margin: float  # a token passes if its log odds are above this


class SequenceModel(NamedTuple):
    """Two CRFs that act as one: their scores are added, under common transitions."""

    network: WindowNetwork
    linear: LinearCrf
    transitions: np.ndarray  # see crf.transition_factors


class Candidates(NamedTuple):
    """In the order of their positions."""

    positions: np.ndarray
    labels: np.ndarray  # [candidate, hypothesis], likeliest first
    scores: np.ndarray  # [candidate, hypothesis] probabilities

    def take(self, chosen: np.ndarray) -> "Candidates":
        """By their numbers, or by a flag for each."""
        return Candidates(*(column[chosen] for column in self))


def concatenated(parts: Sequence[Candidates]) -> Candidates:
    return parts[0] if len(parts) == 1 else Candidates(*map(np.concatenate, zip(*parts, strict=True)))


class CandidateFinder:
    """Runs the gate, and then the sequence model on what passes. It serves the tokens of one `WordCache`."""

    def __init__(self, sequence: SequenceModel, gate: Gate | None, thresholds: Thresholds) -> None:
        self._sequence, self._thresholds = sequence, thresholds
        self._network = NetworkRunner(sequence.network, thresholds.eight_bits)
        self._crf = Crf(sequence.transitions, thresholds.beam)
        self._gate = NetworkRunner(gate.network, thresholds.eight_bits) if gate else None
        self._margin = gate.margin if gate else -np.inf

    def find(self, tokens: Tokens, wanted: np.ndarray) -> Candidates:
        """The candidates among the tokens that are flagged as `wanted`. All others are taken to be outside."""
        return concatenated([self._find_in(block, block.flagged(wanted)) for block in blocks(tokens)])

    def _find_in(self, block: Block, positions: np.ndarray) -> Candidates:
        if self._gate:
            positions = positions.compress(self._gate.log_odds(block, positions) > self._margin)
        scores = self._network.scores(block, positions)
        add_linear_scores(self._sequence.linear, block.features, block.words, block.contexts, positions, scores)
        probabilities = self._crf.marginals(scores, runs_of(positions, block.contexts))
        label_count, surely_outside = len(self._sequence.transitions), self._thresholds.surely_outside
        return Candidates(*_likeliest(probabilities, positions + block.start, label_count, surely_outside))


@kernel
def runs_of(positions: np.ndarray, contexts: np.ndarray) -> np.ndarray:
    """Where in `positions` each run of neighbours in one sentence begins, then where the last one ends."""
    runs, count = np.empty(len(positions) + 1, np.int64), 0
    for index in range(len(positions)):
        after_gap = (index == 0) | (positions[index] != positions[index - 1] + 1)
        opens_sentence = (contexts[positions[index]] & FIRST) != 0
        runs[count] = index
        count += after_gap | opens_sentence
    runs[count] = len(positions)
    return runs[: count + 1]


@kernel
def _likeliest(
    probabilities: np.ndarray, positions: np.ndarray, label_count: int, surely_outside: float
) -> tuple[np.ndarray, ...]:
    """The fields of `Candidates`, from [token, label] probabilities. The best labels are kept by insertion sort."""
    kept = np.empty(len(positions), np.int64)
    labels = np.zeros((len(positions), HYPOTHESES), np.int32)
    scores = np.zeros((len(positions), HYPOTHESES), np.float32)
    count = 0
    for token in range(len(positions)):
        if probabilities[token, OUTSIDE] < surely_outside:
            for label in range(label_count):
                probability, rank = probabilities[token, label], HYPOTHESES
                while rank and probability > scores[count, rank - 1]:
                    rank -= 1
                    if rank + 1 < HYPOTHESES:
                        labels[count, rank + 1], scores[count, rank + 1] = labels[count, rank], scores[count, rank]
                    labels[count, rank], scores[count, rank] = label, probability
            kept[count] = positions[token]
            count += 1
    return kept[:count], labels[:count], scores[:count]

"""Trained classifiers as plain arrays. `scores` gives (texts, classes), higher for the likelier class.

Nothing here uses scikit-learn, so a saved model outlives its versions and Spark workers do not import it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from ner_features.topics.linear import Linear
from ner_features.topics.similarity import Side, distances, dot, squared_euclidean

BLOCK_CELLS = 2_000_000


def in_blocks(vectors: csr_array, cells_a_row: int, work: Callable[[csr_array], np.ndarray]) -> np.ndarray:
    """Apply `work` to so few rows at a time that its dense arrays stay small."""
    step = max(BLOCK_CELLS // max(cells_a_row, 1), 1)
    return np.concatenate([work(vectors[first : first + step]) for first in range(0, vectors.shape[0], step)])


@dataclass(frozen=True, eq=False)
class Balls:
    """A ball around each class. The score is how deep inside it a text lies, in radii."""

    centres: np.ndarray  # (classes, terms)
    radii: np.ndarray

    def scores(self, vectors: csr_array) -> np.ndarray:
        return 1 - np.sqrt(squared_euclidean(Side(vectors), Side(csr_array(self.centres)))) / self.radii


@dataclass(frozen=True, eq=False)
class Boxes:
    """A box around each class. The score is minus how far a text sticks out: at its worst term, or over all terms."""

    centres: np.ndarray  # (classes, terms)
    deviations: np.ndarray
    summed: bool

    def scores(self, vectors: csr_array) -> np.ndarray:
        def of_block(block: csr_array) -> np.ndarray:
            excess = np.maximum(np.abs(block.toarray()[:, None] - self.centres) - self.deviations, 0)
            return -(excess.sum(axis=2) if self.summed else excess.max(axis=2))

        return in_blocks(vectors, self.centres.size, of_block)


@dataclass(frozen=True, eq=False)
class Neighbours:
    """The score is a class's share of the `k` nearest training texts. Of tied classes, the nearest one wins."""

    examples: csr_array
    classes: np.ndarray
    k: int
    measure: str
    p: float

    def scores(self, vectors: csr_array) -> np.ndarray:
        return in_blocks(vectors, len(self.classes), self._vote)

    def _vote(self, block: csr_array) -> np.ndarray:
        # Rounding makes equal distances equal, however they were summed.
        found = distances(self.measure, Side(block), self._side, self.p).astype(np.float32)
        nearest = self.classes[np.argsort(found, axis=1, kind="stable")[:, : self.k]]
        votes = np.zeros((len(nearest), self.classes.max() + 1))
        for rank, voters in enumerate(nearest.T):
            votes[np.arange(len(votes)), voters] += 1 + 0.001 * 0.5**rank
        return votes / nearest.shape[1]

    @cached_property
    def _side(self) -> Side:
        return Side(self.examples)


def kernel_values(kernel: str, gamma: float, degree: int, x: Side, y: Side) -> np.ndarray:
    if kernel == "rbf":
        return np.exp(-gamma * squared_euclidean(x, y))
    return (gamma * dot(x, y) + 1) ** degree if kernel == "polynomial" else np.tanh(gamma * dot(x, y))


@dataclass(frozen=True, eq=False)
class KernelMachine:
    """An SVM for each class against the rest, over common support vectors."""

    support: csr_array
    weights: np.ndarray  # (support vectors, classes)
    bias: np.ndarray
    kernel: str
    gamma: float
    degree: int

    def scores(self, vectors: csr_array) -> np.ndarray:
        def of_block(block: csr_array) -> np.ndarray:
            return kernel_values(self.kernel, self.gamma, self.degree, Side(block), self._side) @ self.weights

        return in_blocks(vectors, len(self.weights), of_block) + self.bias

    @cached_property
    def _side(self) -> Side:
        return Side(self.support)


ACTIVATIONS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "relu": lambda values: np.maximum(values, 0),
    "tanh": np.tanh,
    "logistic": lambda values: (1 + np.tanh(values / 2)) / 2,
}


@dataclass(frozen=True, eq=False)
class Layers:
    """A network with one hidden layer."""

    hidden_weights: np.ndarray
    hidden_bias: np.ndarray
    activation: str
    weights: np.ndarray
    bias: np.ndarray

    def scores(self, vectors: csr_array) -> np.ndarray:
        hidden = ACTIVATIONS[self.activation](vectors @ self.hidden_weights + self.hidden_bias)
        return hidden @ self.weights + self.bias


@dataclass(frozen=True, eq=False)
class Trees:
    """The nodes of all trees, end to end. The score is the mean of the leaves' class shares."""

    roots: np.ndarray
    used_terms: np.ndarray
    tested: np.ndarray  # by node: a position in used_terms
    thresholds: np.ndarray
    children: np.ndarray  # (nodes, 2); -1 at a leaf
    shares: csr_array  # (nodes, classes)

    def scores(self, vectors: csr_array) -> np.ndarray:
        cells = max(len(self.used_terms) // 8, len(self.roots) * self.shares.shape[1])
        return in_blocks(vectors[:, self.used_terms], cells, self._descend)

    def _descend(self, block: csr_array) -> np.ndarray:
        """Each text has a walker in each tree, and all that are not yet at a leaf take a step together."""
        values, trees = block.toarray(), len(self.roots)
        nodes = np.tile(self.roots, len(values))
        moving = np.arange(len(nodes))
        while len(moving := moving[self.children[nodes[moving], 0] >= 0]):
            at = nodes[moving]
            goes_right = values[moving // trees, self.tested[at]] > self.thresholds[at]
            nodes[moving] = self.children[at, goes_right.astype(int)]
        return self.shares[nodes].toarray().reshape(len(values), trees, -1).mean(axis=1)


Scorer = Linear | Balls | Boxes | Neighbours | KernelMachine | Layers | Trees

"""Sparse vectors and the linear scorer. Neither needs SciPy, which would slow the start of every Spark worker."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ner_features.compiled import kernel

if TYPE_CHECKING:
    from scipy.sparse import csr_array


class SparseRows(NamedTuple):
    """The arrays of a CSR matrix, under SciPy's names."""

    data: np.ndarray
    indices: np.ndarray
    indptr: np.ndarray
    shape: tuple[int, int]

    def matrix(self) -> "csr_array":
        from scipy.sparse import csr_array

        return csr_array((self.data, self.indices, self.indptr), shape=self.shape)


@dataclass(frozen=True, eq=False)
class Linear:
    """A weight for each term and class."""

    weights: np.ndarray  # (terms, classes); floats, or bytes in a model that has to be small
    bias: np.ndarray

    def scores(self, vectors: "SparseRows | csr_array") -> np.ndarray:
        if vectors.shape[1] != len(self.weights):
            raise ValueError(f"vectors of {vectors.shape[1]} terms, and weights for {len(self.weights)}")
        return _product(vectors.data, vectors.indices, vectors.indptr, self.weights) + self.bias


@kernel
def _product(data: np.ndarray, indices: np.ndarray, indptr: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """A CSR matrix (texts, terms) times `weights` (terms, classes)."""
    scores = np.zeros((len(indptr) - 1, weights.shape[1]), np.float32)
    for row in range(len(scores)):
        for at in range(indptr[row], indptr[row + 1]):
            value, term = data[at], np.uint64(indices[at])
            for column in range(weights.shape[1]):
                scores[row, column] += value * np.float32(weights[term, column])
    return scores

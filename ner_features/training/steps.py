"""The kernels of a training step."""

import numpy as np

from ner_features.compiled import kernel
from ner_features.model.word_features import HASHED_FEATURES
from ner_features.text.hashing import ABSENT

DECAY = 0.05


@kernel
def embed(embeddings: np.ndarray, features: np.ndarray) -> np.ndarray:
    """[token, embedding]: the sum of the rows of each token's hashed features."""
    embedded = np.zeros((len(features), embeddings.shape[1]), np.float32)
    for token in range(len(features)):
        for feature in features[token, :HASHED_FEATURES]:
            if feature != ABSENT:
                for column in range(embeddings.shape[1]):
                    embedded[token, column] += embeddings[feature, column]
    return embedded


@kernel
def neighbour_rows(wanted: np.ndarray, present: np.ndarray, sentences: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """[wanted token, offset]: the row among the `present` tokens of each neighbour, or ABSENT outside the sentence."""
    row_of, tokens = np.cumsum(present) - 1, np.flatnonzero(wanted)
    rows = np.full((len(tokens), len(offsets)), ABSENT, np.int64)
    for index, token in enumerate(tokens):
        for place, offset in enumerate(offsets):
            if 0 <= token + offset < len(sentences) and sentences[token + offset] == sentences[token]:
                rows[index, place] = row_of[token + offset]
    return rows


@kernel
def side_by_side(values: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """[token, place * width]: the `values` of each token's [token, place] rows, and zeros for ABSENT."""
    width = values.shape[1]
    result = np.zeros((len(rows), rows.shape[1], width), np.float32)
    for token in range(len(rows)):
        for place in range(rows.shape[1]):
            if rows[token, place] != ABSENT:
                row = np.uint64(rows[token, place])
                for column in range(width):
                    result[token, place, column] = values[row, column]
    return result.reshape(len(rows), rows.shape[1] * width)


@kernel
def summed_back(errors: np.ndarray, rows: np.ndarray, count: int) -> np.ndarray:
    """The transpose of `side_by_side`, for `count` rows of values."""
    width = errors.shape[1] // rows.shape[1]
    by_place, sums = errors.reshape(len(rows), rows.shape[1], width), np.zeros((count, width), np.float32)
    for token in range(len(rows)):
        for place in range(rows.shape[1]):
            if rows[token, place] != ABSENT:
                row = np.uint64(rows[token, place])
                for column in range(width):
                    sums[row, column] += by_place[token, place, column]
    return sums


@kernel
def adam(weights: np.ndarray, gradient: np.ndarray, moments: np.ndarray, step: int, rate: float) -> None:
    """One step of Adam with weight decay. `moments` is [(mean, square), weight]."""
    size = np.float32(rate * np.sqrt(1 - 0.99**step) / (1 - 0.9**step))
    kept, mean, square = np.float32(1 - rate * DECAY), moments[0], moments[1]
    tiny = np.float32(1e-12)  # keeps idle moments out of the slow subnormal range
    for index in range(len(weights)):
        mean[index] = np.float32(0.9) * mean[index] + np.float32(0.1) * gradient[index] + tiny
        square[index] = np.float32(0.99) * square[index] + np.float32(0.01) * gradient[index] ** 2 + tiny
        weights[index] = kept * weights[index] - size * mean[index] / (np.sqrt(square[index]) + np.float32(1e-4))


@kernel
def adagrad(embeddings: np.ndarray, squares: np.ndarray, features: np.ndarray, errors: np.ndarray, rate: float) -> None:
    """One step for the embeddings of each token's features, from its row of `errors`. A feature has one step size."""
    width = embeddings.shape[1]
    for token in range(len(features)):
        square = np.float32(0)
        for column in range(width):
            square += errors[token, column] ** 2
        if square <= 1e-5:
            continue  # most tokens are soon got right, and have nothing to teach
        for feature in features[token, :HASHED_FEATURES]:
            if feature != ABSENT:
                squares[feature] += square / width
                size = np.float32(rate / np.sqrt(squares[feature] + 1e-4))
                for column in range(width):
                    embeddings[feature, column] -= size * errors[token, column]

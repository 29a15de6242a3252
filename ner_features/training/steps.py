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
def spread(shares: np.ndarray, sums: np.ndarray, bounds: np.ndarray, stride: int) -> np.ndarray:
    """Add to `sums` each token's shares: the middle block to itself, the next a stride on, within its sentence."""
    width = sums.shape[1]
    blocks = shares.shape[1] // width
    for sentence in range(len(bounds) - 1):
        for token in range(bounds[sentence], bounds[sentence + 1]):
            for block in range(blocks):
                target = token + (block - blocks // 2) * stride
                if bounds[sentence] <= target < bounds[sentence + 1]:
                    for column in range(width):
                        sums[target, column] += shares[token, np.uint64(block * width + column)]
    return sums


@kernel
def gather(errors: np.ndarray, blocks: int, bounds: np.ndarray, stride: int) -> np.ndarray:
    """The transpose of `spread`."""
    width = errors.shape[1]
    gathered = np.zeros((len(errors), blocks * width), np.float32)
    for sentence in range(len(bounds) - 1):
        for token in range(bounds[sentence], bounds[sentence + 1]):
            for block in range(blocks):
                target = token + (block - blocks // 2) * stride
                if bounds[sentence] <= target < bounds[sentence + 1]:
                    for column in range(width):
                        gathered[token, np.uint64(block * width + column)] = errors[target, column]
    return gathered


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
        if square <= 1e-6:
            continue  # most tokens are soon got right, and have nothing to teach
        for feature in features[token, :HASHED_FEATURES]:
            if feature != ABSENT:
                squares[feature] += square / width
                size = np.float32(rate / np.sqrt(squares[feature] + 1e-4))
                for column in range(width):
                    embeddings[feature, column] -= size * errors[token, column]

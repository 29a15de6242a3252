"""Training the linear model (see model/linear.py) as a CRF, by AdaGrad with feature dropout."""

from collections.abc import Callable

import numpy as np

from ner_features.compiled import kernel
from ner_features.model.lanes import LANES
from ner_features.model.linear import LinearCrf, feature_rows
from ner_features.model.word_features import HASHED
from ner_features.training.batches import TrainingSentences, draw_sentences
from ner_features.training.losses import Sequences

EPOCHS, BATCH_TOKENS, FEWEST_STEPS = 8, 500, 200
RATE, TRANSITION_RATE, DROPOUT = 0.07, 0.1, 0.3
MOST_ROWS = 1 << 19
STEP = 1 / 24  # between stored weights; most round to 0, which keeps the model small
DROPPED = -1  # in the place of a feature's row
SMALLEST_ERROR = 2e-3  # that is worth an update

_NEAR = ("word", "root", "shape", "usage", "listed", "suffix_3", "cluster_coarse", "cluster_middle", "cluster_fine")
_FAR = ("word", "shape", "cluster_middle")
TEMPLATES = (
    *(f"{feature}@0" for feature in (*HASHED, "vector")),
    *(
        f"{feature}@{offset}"
        for offset, features in ((-2, _FAR), (-1, _NEAR), (1, _NEAR), (2, _FAR))
        for feature in features
    ),
    *(f"word@{offset}+word@{offset + 1}" for offset in (-2, -1, 0, 1)),
    *("word@-1+shape@0", "shape@0+word@1"),
    *(f"{feature}@{offset}+{feature}@{offset + 1}" for offset in (-1, 0) for feature in ("shape", "cluster_middle")),
)
FEATURES = len(TEMPLATES) + 1  # and the token's shape in its context


def fit_linear(
    data: TrainingSentences, sentences: np.ndarray, loss: Sequences, seed: int, advance: Callable[[float], None]
) -> LinearCrf:
    """Train on these sentences. `loss` is left with the transitions, and `advance` is told each share done."""
    random, tokens = np.random.default_rng(seed), int(np.diff(data.offsets)[sentences].sum())
    size = min(MOST_ROWS, 1 << (16 * tokens).bit_length())
    steps = max(FEWEST_STEPS, EPOCHS * tokens // BATCH_TOKENS)
    weights, squares = np.zeros((2, size, loss.outputs), np.float32)
    transitions = loss.parameters["transitions"]
    transition_squares = np.full_like(transitions, 0.01)
    hidden = random.random((1 << 14, FEATURES)) < DROPOUT  # drawn once; each step takes a stretch of it
    for _, batch in zip(range(steps), draw_sentences(data, sentences, BATCH_TOKENS, random), strict=False):
        places = np.arange(len(batch.words))
        rows = feature_rows(TEMPLATES, data.features, batch.words, batch.contexts, places, size)
        rows[hidden.take(places + random.integers(len(hidden)), axis=0, mode="wrap")] = DROPPED
        scores = _scores(weights, rows)
        gradient = loss.gradients(scores, batch.targets, batch.bounds)["transitions"]
        _update(weights, squares, rows, scores)
        transition_squares += gradient**2
        transitions -= TRANSITION_RATE * gradient / np.sqrt(transition_squares)
        advance(1 / steps)
    stored = np.clip(np.round(weights / STEP), -127, 127).astype(np.int8)
    return LinearCrf(np.pad(stored, ((0, 0), (0, -loss.outputs % LANES))), np.array(STEP, np.float32), TEMPLATES)


@kernel
def _scores(weights: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """[token, label] from [token, feature] rows, scaled to make up for the dropped ones."""
    scores = np.zeros((len(rows), weights.shape[1]), np.float32)
    for token in range(len(rows)):
        for feature in range(FEATURES):
            row = rows[token, feature]
            if row != DROPPED:
                for label in range(weights.shape[1]):
                    scores[token, label] += weights[row, label]
    return scores / np.float32(1 - DROPOUT)


@kernel
def _update(weights: np.ndarray, squares: np.ndarray, rows: np.ndarray, errors: np.ndarray) -> None:
    """One AdaGrad step, from the [token, label] gradient of the scores."""
    for token in range(len(rows)):
        for label in range(weights.shape[1]):
            error = errors[token, label]
            if abs(error) <= SMALLEST_ERROR:
                continue
            for feature in range(FEATURES):
                row = rows[token, feature]
                if row != DROPPED:
                    squares[row, label] += error * error
                    weights[row, label] -= RATE * error / np.sqrt(squares[row, label] + 0.01)

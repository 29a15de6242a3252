"""Training the linear model (see model/linear.py) as a CRF, by AdaGrad with feature dropout."""

from collections.abc import Callable

import numpy as np

from ner_features.compiled import kernel
from ner_features.model.lanes import LANES
from ner_features.model.linear import LinearCrf, feature_rows
from ner_features.model.word_features import HASHED
from ner_features.training.batches import Sampler, TrainingSentences
from ner_features.training.losses import Sequences

EPOCHS, BATCH_TOKENS, FEWEST_STEPS = 8, 1000, 200
PLAIN_SHARE = 0.25  # of the plain tokens are scored all the same
RATE, TRANSITION_RATE, DROPOUT = 0.04, 0.1, 0.3  # the first falls to half of that
MOST_ROWS = 1 << 19
STEP = 1 / 16  # between stored weights; most round to 0, which keeps the model small
TEMPLATE_STEP = 0x1E3779B97F4A7C15  # it changes every bit of a hash, so that templates seldom share a row
DROPPED = -1  # in the place of a feature's row
SMALLEST_ERROR = 2e-3  # that is worth an update

_NEAR = ("word", "root", "shape", "usage", "listed", "suffix_3", "cluster_coarse", "cluster_middle", "cluster_fine")
_FAR = ("word", "shape", "cluster_middle")
TEMPLATES = (
    *(f"{feature}@0" for feature in (*HASHED, "vector")),
    *("opens_name@-1", "inside_name@1"),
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
    random = np.random.default_rng(seed)
    sampler = Sampler(data, sentences, PLAIN_SHARE, random)
    size = min(MOST_ROWS, 1 << (16 * sampler.tokens).bit_length())
    steps = max(FEWEST_STEPS, EPOCHS * sampler.tokens // BATCH_TOKENS)
    weights, squares = np.zeros((2, size, loss.outputs), np.float32)
    linear = LinearCrf(weights, np.array(STEP, np.float32), TEMPLATES, TEMPLATE_STEP)
    transitions = loss.parameters["transitions"]
    transition_squares = np.full_like(transitions, 0.01)
    hidden = random.random((1 << 14, FEATURES)) < DROPOUT  # drawn once; each step takes a stretch of it
    for step, batch in zip(range(steps), sampler.batches(BATCH_TOKENS), strict=False):
        places = np.flatnonzero(batch.scored)
        rows = feature_rows(linear, data.features, batch.words, batch.contexts, places)
        rows[hidden.take(places + random.integers(len(hidden)), axis=0, mode="wrap")] = DROPPED
        errors = loss.errors(_scores(weights, rows), batch.targets, batch.runs())
        sampler.note(batch, errors.interest)
        _update(weights, squares, rows, errors.scores, RATE * (1 - step / steps / 2))
        gradient = errors.parameters["transitions"]
        transition_squares += gradient**2
        transitions -= TRANSITION_RATE * gradient / np.sqrt(transition_squares)
        advance(1 / steps)
    stored = np.clip(np.round(weights / STEP), -127, 127).astype(np.int8)
    return linear._replace(weights=np.pad(stored, ((0, 0), (0, -loss.outputs % LANES))))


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
def _update(weights: np.ndarray, squares: np.ndarray, rows: np.ndarray, errors: np.ndarray, rate: float) -> None:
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
                    weights[row, label] -= rate * error / np.sqrt(squares[row, label] + 0.01)

from itertools import product

import numpy as np
import pytest

from ner_features.model.inference import Block, NetworkRunner
from ner_features.model.word_features import HASHED_FEATURES
from ner_features.training.batches import Sampler, TrainingSentences
from ner_features.training.losses import Choices, Sequences
from ner_features.training.network import NetworkTrainer
from ner_features.training.recipe import Shape

OFFSETS = np.array([0, 5, 20])


@pytest.fixture
def trainer():
    random = np.random.default_rng(0)
    features = np.hstack(
        [random.integers(0, 9, (6, HASHED_FEATURES)), random.integers(0, 3, (6, 2)) + np.array([9, 12])]
    ).astype(np.int32)
    words, targets = np.tile(random.integers(0, 6, 20, np.int32), (2, 1)), random.integers(0, 3, (20, 1))
    data = TrainingSentences(features, 9, random.random((3, 4), "f"), words, words.astype(np.uint8), OFFSETS, targets)
    shape = Shape(embedding=32, hidden=32, strides=(1, 2), dropout=0, subject=True, sparsity=0, levels=127)
    trainer = NetworkTrainer(data, Choices([3]), shape, 0)
    trainer.embeddings[:] = random.normal(0, 0.05, trainer.embeddings.shape)
    return trainer


def whole_batch(trainer):
    return next(Sampler(trainer.data, np.arange(2), 1, np.random.default_rng(0)).batches(100))


@pytest.mark.parametrize("name", ["vectors", "window", "subject", "contexts", "layer0", "bias1", "output"])
def test_gradients_equal_finite_differences(trainer, name):
    batch, scored = whole_batch(trainer), np.isin(np.arange(20), [0, 1, 4, 5])
    batch = batch._replace(scored=scored, targets=batch.targets[scored])

    def forward():
        trainer.random = np.random.default_rng(0)
        return trainer.forward(batch)

    def loss():
        scores = forward().scores.astype(float)
        return (np.log(np.exp(scores).sum(axis=1)) - scores[np.arange(4), batch.targets[:, 0]]).sum()

    done = forward()
    gradient, _ = trainer.backward(batch, done, trainer.loss.errors(done.scores, batch.targets, batch.runs()))
    step = 1e-3 * gradient[name] / np.linalg.norm(gradient[name])
    trainer.weights[name] += step
    higher = loss()
    trainer.weights[name] -= 2 * step
    assert (higher - loss()) / 2 == pytest.approx((gradient[name] * step).sum(), rel=0.03)


def test_the_stored_network_scores_as_the_trainer_does(trainer):
    batch = whole_batch(trainer)
    block = Block(
        0, trainer.data.features, batch.words, batch.contexts, np.append(0, np.cumsum(np.bincount(batch.sentences)))
    )
    stored = NetworkRunner(trainer.network()).scores(block, np.flatnonzero(batch.scored))
    np.testing.assert_allclose(stored[:, :3], trainer.forward(batch).scores, atol=0.03)


def test_a_partial_target_stands_for_every_path_that_it_allows():
    allowed, targets = np.vstack([np.eye(5), [1, 0, 0, 1, 1]]).astype(bool), np.array([5, 5, 1])
    loss = Sequences(allowed)
    scores = np.random.default_rng(0).normal(size=(3, loss.outputs)).astype("f")
    paths = np.array([path for path in product(range(5), repeat=3) if loss.factors()[(0, *path[:2]), path].all()])
    weights = np.exp(scores[np.arange(3), paths].sum(axis=1))

    def probabilities(weights):
        return np.tensordot(weights / weights.sum(), np.eye(5)[paths], 1)

    expected = probabilities(weights) - probabilities(weights * allowed[targets, paths].all(axis=1))
    np.testing.assert_allclose(loss.errors(scores, targets, np.array([0, 3])).scores[:, :5], expected, atol=1e-5)

import numpy as np
import pytest

from ner_features.model.word_features import HASHED_FEATURES
from ner_features.training.batches import TrainingSentences, draw_sentences
from ner_features.training.losses import Choices
from ner_features.training.network import NetworkTrainer
from ner_features.training.recipe import Shape


@pytest.mark.parametrize("name", ["vectors", "window", "subject", "contexts", "layer0", "bias0", "output"])
def test_gradients_equal_finite_differences(name):
    random = np.random.default_rng(0)
    features = np.hstack(
        [random.integers(0, 9, (6, HASHED_FEATURES)), random.integers(0, 3, (6, 2)) + np.array([9, 12])]
    )
    words, targets = random.integers(0, 6, (2, 12)), random.integers(0, 3, (12, 1))
    examples = TrainingSentences(
        features.astype(np.int32), 9, random.random((3, 4), "f"), words, words, np.array([0, 5, 12]), targets
    )
    trainer = NetworkTrainer(examples, Choices([3]), Shape(embedding=32, hidden=32, dropout=0, subject=True), 0)
    batch = next(draw_sentences(examples, np.arange(2), 100, random))

    def loss():
        scores = trainer.forward(batch).scores.astype(float)
        return (np.log(np.exp(scores).sum(axis=1)) - scores[np.arange(12), batch.targets[:, 0]]).sum()

    gradient, _ = trainer.backward(batch, trainer.forward(batch))
    step = 1e-3 * gradient[name] / np.linalg.norm(gradient[name])
    trainer.weights[name] += step
    higher = loss()
    trainer.weights[name] -= 2 * step
    assert (higher - loss()) / 2 == pytest.approx((gradient[name] * step).sum(), rel=0.03)

"""Training a window network (see model/network.py) by backpropagation."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

import numpy as np

from ner_features.model.lanes import LANES
from ner_features.model.network import SUBJECT_DAMPING, SUBJECT_GAIN, TAPS, WINDOW, WindowNetwork
from ner_features.model.word_features import HASHED_FEATURES, IDENTITY_FEATURES, VECTOR_FEATURES
from ner_features.text.contexts import CONTEXTS
from ner_features.text.hashing import ABSENT
from ner_features.training.batches import Minibatch, TrainingSentences, draw_sentences
from ner_features.training.recipe import Shape
from ner_features.training.steps import adagrad, adam, embed, gather, spread

BATCH_TOKENS = 1000
EMBEDDING_RATE = 5.0  # times the learning rate
EMBEDDING_LEVELS = 15  # either side of 0: more would make the model larger and no better
WARM_UP_STEPS = 50
FEWEST_STEPS = 400  # a small data set is gone through more often


class Loss(Protocol):
    """See losses.py."""

    outputs: int
    parameters: dict[str, np.ndarray]

    def gradients(self, scores: np.ndarray, targets: np.ndarray, bounds: np.ndarray) -> dict[str, np.ndarray]:
        """Turn `scores` into their gradient in place, and return that of the loss's own parameters."""


class Pass(NamedTuple):
    """What the backward pass needs of the forward one."""

    features: np.ndarray
    vectors: list[tuple[np.ndarray, np.ndarray]]  # for each vector feature, the tokens that have it and their vectors
    embedded: np.ndarray
    kept: np.ndarray
    damping: np.ndarray
    subjects: np.ndarray
    states: list[np.ndarray]
    gates: list[np.ndarray]  # where a layer's units were active and not dropped
    scores: np.ndarray


class NetworkTrainer:
    """A network's weights in floating point: Adam moves the dense ones, and AdaGrad the embeddings of the features."""

    def __init__(self, data: TrainingSentences, loss: Loss, shape: Shape, seed: int) -> None:
        self.data, self.loss, self.shape = data, loss, shape
        self.random = np.random.default_rng(seed)
        width, hidden = shape.embedding, shape.hidden
        self.embeddings = np.zeros((data.hashed, width), np.float32)
        self.squares = np.zeros(data.hashed, np.float32)
        self.weights = {
            "vectors": self._initial(data.vectors.shape[1], VECTOR_FEATURES * width),
            "window": self._initial(width, WINDOW * hidden) / 2,
            "subject": self._initial(width, hidden * shape.subject),
            "contexts": np.full((CONTEXTS, hidden), 0.05, np.float32),
            "output": self._initial(hidden, loss.outputs) / 2,
            "output_bias": np.zeros(loss.outputs, np.float32),
            **loss.parameters,
        }
        for layer in range(len(shape.strides)):
            self.weights[f"layer{layer}"] = self._initial(hidden, TAPS * hidden) / 3
            self.weights[f"bias{layer}"] = np.zeros(hidden, np.float32)
        self.moments = {name: np.zeros((2, weight.size), np.float32) for name, weight in self.weights.items()}
        self.noise = self.random.random(1 << 21, np.float32)
        self.masks = {rate: (self.noise >= rate) / np.float32(1 - rate) for rate in (shape.dropout, shape.dropout / 2)}

    def fit(self, sentences: np.ndarray, advance: Callable[[float], None]) -> WindowNetwork:
        """Train on these sentences. `advance` is told each share of the work done."""
        tokens = int(np.diff(self.data.offsets)[sentences].sum())
        steps = max(FEWEST_STEPS, self.shape.epochs * tokens // BATCH_TOKENS)
        batches = draw_sentences(self.data, sentences, BATCH_TOKENS, self.random)
        for step, batch in zip(range(1, steps + 1), batches, strict=False):
            rate = self.shape.learning_rate * min(step / WARM_UP_STEPS, 1 - (step - 1) / steps)
            done = self.forward(batch)
            gradients, errors = self.backward(batch, done)
            for name, gradient in gradients.items():
                adam(self.weights[name].reshape(-1), gradient.reshape(-1), self.moments[name], step, rate)
            adagrad(self.embeddings, self.squares, done.features, errors, rate * EMBEDDING_RATE)
            advance(1 / steps)
        return self.network()

    def network(self) -> WindowNetwork:
        """As a model holds it: the word vectors are projected once and for all, and the embeddings are in int8."""
        weights, hidden = self.weights, self.shape.hidden
        projected = np.split(self.data.vectors @ weights["vectors"], VECTOR_FEATURES, axis=1)
        embeddings = np.concatenate([self.embeddings, *projected])
        scales = np.abs(embeddings).max(axis=1) / EMBEDDING_LEVELS
        layers = range(len(self.shape.strides))
        return WindowNetwork(
            embeddings=np.round(embeddings / np.maximum(scales, 1e-12)[:, None]).astype(np.int8),
            embedding_scales=scales,
            window=np.hstack([weights["window"], weights["subject"]]),
            contexts=weights["contexts"].copy(),
            strides=np.array(self.shape.strides, np.int64),
            layers=np.array([weights[f"layer{i}"] for i in layers], np.float32).reshape(-1, hidden, TAPS * hidden),
            biases=np.array([weights[f"bias{i}"] for i in layers], np.float32).reshape(-1, hidden),
            output=np.pad(weights["output"], ((0, 0), (0, -self.loss.outputs % LANES))),
            output_bias=np.pad(weights["output_bias"], (0, -self.loss.outputs % LANES)),
        )

    def _initial(self, inputs: int, outputs: int) -> np.ndarray:
        return self.random.standard_normal((inputs, outputs), np.float32) / np.float32(max(inputs, 1) ** 0.5)

    def _some_features(self, batch: Minibatch) -> np.ndarray:
        """Features are hidden at random, and a word's identity more often, as unseen words have none."""
        features, dropout = self.data.features[batch.words], self.shape.dropout
        noise = self._sample(self.noise, features.shape)
        hidden = noise < 0.8 * dropout
        hidden[:, :IDENTITY_FEATURES] |= noise[:, :1] > 1 - 4 / 3 * dropout
        features[hidden] = ABSENT
        return features

    def forward(self, batch: Minibatch) -> Pass:
        data, weights, dropout = self.data, self.weights, self.shape.dropout
        features = self._some_features(batch)
        embedded, vectors = embed(self.embeddings, features), []
        for slot, projection in enumerate(np.split(weights["vectors"], VECTOR_FEATURES, axis=1)):
            having = np.flatnonzero(features[:, HASHED_FEATURES + slot] != ABSENT)
            rows = features[having, HASHED_FEATURES + slot] - data.hashed - slot * len(data.vectors)
            vectors.append((having, data.vectors[rows]))
            embedded[having] += vectors[-1][1] @ projection
        kept = self._sample(self.masks[dropout], embedded.shape)
        embedded *= kept

        sums, lengths = weights["contexts"][batch.contexts], np.diff(batch.bounds)
        damping = (SUBJECT_GAIN / (lengths + SUBJECT_DAMPING)).astype(np.float32)[:, None]
        subjects = np.add.reduceat(embedded, batch.bounds[:-1]) * damping
        if self.shape.subject:
            sums += np.repeat(subjects @ weights["subject"], lengths, axis=0)
        state = spread(embedded @ weights["window"], sums, batch.bounds, 1)
        gates = [self._sample(self.masks[dropout / 2], state.shape) * (state > 0)]
        states = [state * gates[0]]
        for layer, stride in enumerate(self.shape.strides):
            bias = np.tile(weights[f"bias{layer}"], (len(state), 1))
            added = spread(states[-1] @ weights[f"layer{layer}"], bias, batch.bounds, stride)
            gates.append(self._sample(self.masks[dropout / 2], added.shape) * (added > 0))
            states.append(states[-1] + added * gates[-1])
        scores = states[-1] @ weights["output"] + weights["output_bias"]
        return Pass(features, vectors, embedded, kept, damping, subjects, states, gates, scores)

    def backward(self, batch: Minibatch, done: Pass) -> tuple[dict[str, np.ndarray], np.ndarray]:
        """The gradient of each weight, and that of each token's embedding."""
        weights, scores, sparsity = self.weights, done.scores, self.shape.sparsity
        gradients = self.loss.gradients(scores, batch.targets, batch.bounds)
        gradients |= {"output": done.states[-1].T @ scores, "output_bias": scores.sum(axis=0)}
        error = scores @ weights["output"].T
        for layer, stride in reversed(list(enumerate(self.shape.strides))):
            passed = (error + sparsity) * done.gates[layer + 1]
            gathered = gather(passed, TAPS, batch.bounds, stride)
            gradients |= {f"layer{layer}": done.states[layer].T @ gathered, f"bias{layer}": passed.sum(axis=0)}
            error += gathered @ weights[f"layer{layer}"].T
        error = (error + sparsity) * done.gates[0]
        gathered = gather(error, WINDOW, batch.bounds, 1)
        gradients["contexts"] = np.eye(CONTEXTS, dtype=np.float32)[batch.contexts].T @ error
        gradients["window"] = done.embedded.T @ gathered
        errors = gathered @ weights["window"].T
        if self.shape.subject:
            by_sentence = np.add.reduceat(error, batch.bounds[:-1])
            gradients["subject"] = done.subjects.T @ by_sentence
            errors += np.repeat(by_sentence @ weights["subject"].T * done.damping, np.diff(batch.bounds), axis=0)
        errors *= done.kept
        gradients["vectors"] = np.hstack([vectors.T @ errors[having] for having, vectors in done.vectors])
        return gradients, errors

    def _sample(self, pool: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
        """A random stretch of prepared noise: drawing it afresh would take longer than the step itself."""
        size = shape[0] * shape[1]
        if size >= len(pool):
            return np.resize(pool, shape)
        start = self.random.integers(len(pool) - size)
        return pool[start : start + size].reshape(shape)

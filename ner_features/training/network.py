"""Training a window network (see model/network.py) by backpropagation.

As in tagging, each layer is computed only for the tokens that the scored ones depend on.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.ndimage import maximum_filter1d

from ner_features.model.lanes import LANES
from ner_features.model.network import REACH, SUBJECT_DAMPING, SUBJECT_GAIN, TAPS, WINDOW, WindowNetwork
from ner_features.model.word_features import HASHED_FEATURES, IDENTITY_FEATURES, VECTOR_FEATURES
from ner_features.text.contexts import CONTEXTS
from ner_features.text.hashing import ABSENT
from ner_features.training.batches import Minibatch, Sampler, TrainingSentences
from ner_features.training.losses import Errors, Loss
from ner_features.training.recipe import Shape
from ner_features.training.steps import adagrad, adam, embed, neighbour_rows, side_by_side, summed_back

BATCH_TOKENS = 1500
PLAIN_SHARE = 0.06  # of the plain tokens are scored all the same
SUBJECT_SAMPLE = 0.3  # of the tokens that count only towards their sentence's subject stand for all of those
EMBEDDING_RATE = 5.0  # times the learning rate
WARM_UP_STEPS = 50
COARSE_ROWS = 0.9  # the share of the hashed features' embeddings that are too small to need all their levels
FEWEST_STEPS = 400  # a small data set is gone through more often


class Embedded(NamedTuple):
    """The tokens that a step reads."""

    features: np.ndarray
    vectors: list[tuple[np.ndarray, np.ndarray]]  # for each vector feature, the tokens that have it and their vectors
    kept: np.ndarray  # the dropout mask
    values: np.ndarray


class Layer(NamedTuple):
    """One layer's part in a forward pass."""

    rows: np.ndarray  # [token, tap] in the layer below
    inputs: np.ndarray  # those rows, side by side
    gates: np.ndarray  # where its units were active and not dropped
    states: np.ndarray


class Pass(NamedTuple):
    """What the backward pass needs of the forward one."""

    embedded: Embedded
    subject_weights: np.ndarray  # [sentence, embedded token]
    subjects: np.ndarray
    in_first_layer: np.ndarray  # flags on the batch's tokens
    layers: list[Layer]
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
            "window": self._initial(width, hidden, WINDOW) / 2,
            "subject": self._initial(width, hidden * shape.subject),
            "contexts": np.full((CONTEXTS, hidden), 0.05, np.float32),
            "output": self._initial(hidden, loss.outputs) / 2,
            "output_bias": np.zeros(loss.outputs, np.float32),
            **loss.parameters,
        }
        for layer in range(len(shape.strides)):
            self.weights[f"layer{layer}"] = self._initial(hidden, hidden, TAPS) / 3
            self.weights[f"bias{layer}"] = np.zeros(hidden, np.float32)
        self.moments = {name: np.zeros((2, weight.size), np.float32) for name, weight in self.weights.items()}
        self.noise = self.random.random(1 << 21, np.float32)
        self.masks = {rate: (self.noise >= rate) / np.float32(1 - rate) for rate in (shape.dropout, shape.dropout / 2)}

    def fit(self, sentences: np.ndarray, advance: Callable[[float], None]) -> WindowNetwork:
        """Train on these sentences. `advance` is told each share of the work done."""
        sampler = Sampler(self.data, sentences, PLAIN_SHARE, self.random)
        steps = max(FEWEST_STEPS, self.shape.epochs * sampler.tokens // BATCH_TOKENS)
        for step, batch in zip(range(1, steps + 1), sampler.batches(BATCH_TOKENS), strict=False):
            rate = self.shape.learning_rate * min(step / WARM_UP_STEPS, 1 - (step - 1) / steps)
            done = self.forward(batch)
            errors = self.loss.errors(done.scores, batch.targets, batch.runs())
            sampler.note(batch, errors.interest)
            gradients, of_embeddings = self.backward(batch, done, errors)
            for name, gradient in gradients.items():
                adam(self.weights[name].reshape(-1), gradient.reshape(-1), self.moments[name], step, rate)
            adagrad(self.embeddings, self.squares, done.embedded.features, of_embeddings, rate * EMBEDDING_RATE)
            advance(1 / steps)
        return self.network()

    def network(self) -> WindowNetwork:
        """As a model holds it: the word vectors are projected once and for all, and the embeddings are in int8."""
        weights, hidden = self.weights, self.shape.hidden
        projected = np.split(self.data.vectors @ weights["vectors"], VECTOR_FEATURES, axis=1)
        embeddings = np.concatenate([self.embeddings, *projected])
        scales = _scales(embeddings, len(self.embeddings), self.shape.levels)
        depth = len(self.shape.strides)
        layers = [np.hstack(np.split(weights[f"layer{layer}"], TAPS)) for layer in range(depth)]
        return WindowNetwork(
            embeddings=np.round(embeddings / scales[:, None]).astype(np.int8),
            embedding_scales=scales,
            window=np.hstack([*np.split(weights["window"], WINDOW), weights["subject"]]),
            contexts=weights["contexts"].copy(),
            strides=np.array(self.shape.strides, np.int64),
            layers=np.array(layers, np.float32).reshape(depth, hidden, TAPS * hidden),
            biases=np.array([weights[f"bias{layer}"] for layer in range(depth)], np.float32).reshape(depth, hidden),
            output=np.pad(weights["output"], ((0, 0), (0, -self.loss.outputs % LANES))),
            output_bias=np.pad(weights["output_bias"], (0, -self.loss.outputs % LANES)),
        )

    def forward(self, batch: Minibatch) -> Pass:
        weights, sentences = self.weights, batch.sentences
        needed = [batch.scored]  # by layer
        for stride in reversed(self.shape.strides):
            needed.insert(0, needed[0] | np.roll(needed[0], stride) | np.roll(needed[0], -stride))
        in_windows = maximum_filter1d(needed[0], WINDOW)
        read = in_windows | (self.random.random(len(sentences)) < SUBJECT_SAMPLE)
        embedded = self._embed(batch.words[read])

        lengths = np.bincount(sentences)
        shares = (SUBJECT_GAIN / (lengths + SUBJECT_DAMPING))[sentences] / np.where(in_windows, 1, SUBJECT_SAMPLE)
        subject_weights = np.zeros((len(lengths), len(embedded.values)), np.float32)
        subject_weights[sentences[read], np.arange(len(embedded.values))] = shares[read]
        subjects, sums = subject_weights @ embedded.values, weights["contexts"][batch.contexts[needed[0]]]
        if self.shape.subject:
            sums += (subjects @ weights["subject"])[sentences[needed[0]]]

        rows = neighbour_rows(needed[0], read, sentences, np.arange(REACH, -REACH - 1, -1))
        layers = [self._layer(embedded.values, rows, weights["window"], sums)]
        for layer, stride in enumerate(self.shape.strides):
            rows = neighbour_rows(needed[layer + 1], needed[layer], sentences, np.array([stride, 0, -stride]))
            below = layers[-1].states
            layers.append(self._layer(below, rows, weights[f"layer{layer}"], weights[f"bias{layer}"]))
            layers[-1].states[:] += below[rows[:, TAPS // 2]]
        scores = layers[-1].states @ weights["output"] + weights["output_bias"]
        return Pass(embedded, subject_weights, subjects, needed[0], layers, scores)

    def backward(self, batch: Minibatch, done: Pass, errors: Errors) -> tuple[dict[str, np.ndarray], np.ndarray]:
        """The gradient of each weight, and that of each embedded token."""
        weights, sparsity, embedded = self.weights, self.shape.sparsity, done.embedded
        gradients = {"output": done.layers[-1].states.T @ errors.scores, "output_bias": errors.scores.sum(axis=0)}
        error = errors.scores @ weights["output"].T
        for layer in reversed(range(len(self.shape.strides))):
            rows, inputs, gates, _ = done.layers[layer + 1]
            passed = (error + sparsity) * gates
            gradients |= {f"layer{layer}": inputs.T @ passed, f"bias{layer}": passed.sum(axis=0)}
            below = summed_back(passed @ weights[f"layer{layer}"].T, rows, len(done.layers[layer].states))
            below[rows[:, TAPS // 2]] += error
            error = below
        rows, inputs, gates, _ = done.layers[0]
        error = (error + sparsity) * gates
        gradients["window"] = inputs.T @ error
        gradients["contexts"] = summed_back(error, batch.contexts[done.in_first_layer, None].astype(int), CONTEXTS)
        of_embeddings = summed_back(error @ weights["window"].T, rows, len(embedded.values))
        if self.shape.subject:
            by_sentence = summed_back(error, batch.sentences[done.in_first_layer, None], len(done.subjects))
            gradients["subject"] = done.subjects.T @ by_sentence
            of_embeddings += done.subject_weights.T @ (by_sentence @ weights["subject"].T)
        of_embeddings *= embedded.kept
        gradients["vectors"] = np.hstack([vectors.T @ of_embeddings[having] for having, vectors in embedded.vectors])
        return gradients | errors.parameters, of_embeddings

    def _embed(self, words: np.ndarray) -> Embedded:
        """Features are hidden at random, and a word's identity more often, as unseen words have none."""
        data, dropout = self.data, self.shape.dropout
        features = data.features[words]
        noise = self._sample(self.noise, features.shape)
        hidden = noise < 0.8 * dropout
        hidden[:, :IDENTITY_FEATURES] |= noise[:, :1] > 1 - 4 / 3 * dropout
        features[hidden] = ABSENT
        values, vectors = embed(self.embeddings, features), []
        for slot, projection in enumerate(np.split(self.weights["vectors"], VECTOR_FEATURES, axis=1)):
            having = np.flatnonzero(features[:, HASHED_FEATURES + slot] != ABSENT)
            rows = features[having, HASHED_FEATURES + slot] - data.hashed - slot * len(data.vectors)
            vectors.append((having, data.vectors[rows]))
            values[having] += vectors[-1][1] @ projection
        kept = self._sample(self.masks[dropout], values.shape)
        values *= kept
        return Embedded(features, vectors, kept, values)

    def _layer(self, below: np.ndarray, rows: np.ndarray, weights: np.ndarray, biases: np.ndarray) -> Layer:
        inputs = side_by_side(below, rows)
        states = inputs @ weights
        states += biases
        gates = self._sample(self.masks[self.shape.dropout / 2], states.shape) * (states > 0)
        states *= gates
        return Layer(rows, inputs, gates, states)

    def _initial(self, inputs: int, outputs: int, taps: int = 1) -> np.ndarray:
        return self.random.standard_normal((taps * inputs, outputs), np.float32) / np.float32(max(inputs, 1) ** 0.5)

    def _sample(self, pool: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
        """A random stretch of prepared noise: drawing it afresh would take longer than the step itself."""
        size = shape[0] * shape[1]
        if size >= len(pool):
            return np.resize(pool, shape)
        start = self.random.integers(len(pool) - size)
        return pool[start : start + size].reshape(shape)


def _scales(embeddings: np.ndarray, hashed: int, levels: int) -> np.ndarray:
    """Each row's step. Small rows share one, and all are in half precision: both make a compressed model smaller."""
    steps = np.abs(embeddings).max(axis=1) / levels
    learned = steps[np.flatnonzero(steps[:hashed])]
    least = np.quantile(learned, COARSE_ROWS) if len(learned) else 0
    return np.maximum(steps, max(least, 1e-4)).astype(np.float16).astype(np.float32)

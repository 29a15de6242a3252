"""Each kernel against the plain version of its idea."""

from itertools import pairwise, product

import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier

from ner_features.model import matrices, shares
from ner_features.model import network as networks
from ner_features.model.crf import Crf, transition_factors
from ner_features.model.decoding import CandidateVotes, decode
from ner_features.model.forest import flatten, predict_proba
from ner_features.model.inference import Block, NetworkRunner
from ner_features.model.labels import type_of
from ner_features.model.linear import LinearCrf, add_linear_scores, feature_rows
from ner_features.model.matrices import Matrix
from ner_features.model.occurrences import mean_of_others
from ner_features.model.thresholds import Thresholds
from ner_features.model.word_features import WORD_FEATURES
from ner_features.training.linear import TEMPLATE_STEP, TEMPLATES
from ner_features.training.losses import expectations


@pytest.mark.parametrize("depth", [1, 6, None])
def test_forest_equals_predict_proba(depth):
    random = np.random.default_rng(0)
    # Neighbouring floats put thresholds where float32 and float64 could disagree.
    rows = (1 + random.integers(0, 6, (500, 5)) * np.finfo(np.float32).eps).astype(np.float32)
    rows[:, 3:] = random.normal(size=(500, 2)) * 1000
    classifier = RandomForestClassifier(7, max_depth=depth, random_state=0).fit(
        rows[:400], random.choice([0, 1, 3], 400)
    )
    votes = predict_proba(flatten(classifier, 4), rows)
    np.testing.assert_allclose(votes[:, [0, 1, 3]], classifier.predict_proba(rows), atol=1e-6)
    assert not votes[:, 2].any()


def test_marginals_equal_the_sum_over_all_paths():
    random = np.random.default_rng(0)
    scores, factors = random.normal(size=(5, 5)).astype("f"), transition_factors(random.normal(size=(5, 5)).astype("f"))
    expected, expected_pairs = np.zeros((5, 5)), np.zeros((5, 5))
    for tokens in (np.arange(4), np.array([4])):
        paths = [np.array([0, *path, 0]) for path in product(range(5), repeat=len(tokens))]
        weights = np.array(
            [np.exp(scores[tokens, path[1:-1]].sum()) * factors[path[:-1], path[1:]].prod() for path in paths]
        )
        for path, share in zip(paths, weights / weights.sum(), strict=True):
            expected[tokens, path[1:-1]] += share
            np.add.at(expected_pairs, (path[:-1], path[1:]), share)
    probabilities, pairs = expectations(np.exp(scores), np.array([0, 4, 5]), factors)
    scores = Crf(factors, 20.0).marginals(np.pad(scores, ((0, 0), (0, 27))), np.array([0, 4, 5]))[:, :5]
    np.testing.assert_allclose(probabilities, expected, atol=1e-5)
    np.testing.assert_allclose(scores, expected, atol=1e-5)
    np.testing.assert_allclose(pairs, expected_pairs, atol=1e-3)
    assert factors[0, 2] == factors[1, 4] == 0 < factors[1, 2]


@pytest.mark.parametrize("labels", [3, 31, 37, 65])
def test_marginals_leave_out_what_is_under_the_beam(labels):
    random, beam, runs = np.random.default_rng(0), 3, np.array([0, 1, 3, 1000])
    scores = random.normal(-20, 2, (1000, labels)).astype("f")
    factors = transition_factors(random.normal(size=(labels, labels)).astype("f"))
    under_best = scores - scores.max(axis=1, keepdims=True)
    live = under_best > -beam
    live[:, 0] = True
    live[:, 1::2] |= live[:, 2::2]
    expected, _ = expectations(live * np.exp(np.maximum(under_best, -2 * beam)), runs, factors)
    found = Crf(factors, beam).marginals(np.pad(scores, ((0, 0), (0, -labels % 32))), runs)
    np.testing.assert_allclose(found[:, :labels], expected, atol=2e-5)
    assert not found[:, labels:].any()


@pytest.mark.parametrize(("eight_bits", "tolerance"), [(False, 1e-5), (True, 0.02)])
def test_a_matrix_equals_numpys_product_on_any_processor(eight_bits, tolerance, monkeypatch):
    random = np.random.default_rng(0)
    weights, bias, inputs = (random.normal(size=shape).astype("f") for shape in ((3, 96, 64), 64, (9, 96)))
    inputs[0], inputs[1], weights[:, :, 0] = 0, np.abs(inputs[1]) * 2, 0
    sources = random.integers(0, 9, (11, 3))
    expected = bias + np.einsum("rti,tio->ro", inputs[sources], weights)
    found = Matrix(weights, bias, eight_bits).apply(inputs, sources)
    np.testing.assert_allclose(found, expected, atol=tolerance * np.abs(expected).max())
    monkeypatch.setattr(matrices, "multiplies_bytes", lambda: False)
    np.testing.assert_array_equal(Matrix(weights, bias, eight_bits).apply(inputs, sources[1:]), found[1:])


def plain_network(network, features, contexts):
    def shifted(values, by):
        return np.pad(values, ((9, 9), (0, 0)))[9 - by : 9 - by + len(values)]

    table = np.vstack([network.embeddings * network.embedding_scales[:, None], np.zeros(len(network.window))])
    parts = np.split(table[features].sum(axis=1) @ network.window, networks.WINDOW + 1, axis=1)
    state = network.contexts[contexts] + sum(
        shifted(parts[block], block - networks.REACH) for block in range(networks.WINDOW)
    )
    state = np.maximum(
        state + parts[-1].sum(axis=0) * networks.SUBJECT_GAIN / (len(state) + networks.SUBJECT_DAMPING), 0
    )
    for stride, weights, bias in zip(network.strides, network.layers, network.biases, strict=True):
        blocks = np.split(state @ weights, 3, axis=1)
        state = state + np.maximum(bias + sum(shifted(blocks[block], (block - 1) * stride) for block in range(3)), 0)
    return state @ network.output + network.output_bias


@pytest.mark.parametrize("eight_bits", [False, True])
def test_network_equals_plain_matrix_products(eight_bits, monkeypatch):
    random = np.random.default_rng(0)

    def normal(*shape):
        return (random.normal(size=shape) / 8).astype("f")

    embeddings, scales = random.integers(-15, 16, (50, 32), np.int8), random.random(50, "f") / 9
    layers = np.array([3, 1]), normal(2, 64, 192), normal(2, 64)
    network = networks.WindowNetwork(
        embeddings, scales, normal(32, 6 * 64), normal(8, 64), *layers, normal(64, 32), normal(32)
    )
    words = random.integers(0, 20, 30, np.int32)
    features = random.integers(-1, 50, (words.max() + 1, 4), np.int32)
    contexts, sentences = random.integers(0, 8, 30, np.uint8), np.array([0, 1, 12, 30])

    monkeypatch.setattr(shares, "KEPT_SLOTS", 3)  # so that most words are worked out again for each call
    monkeypatch.setattr(shares, "SPARE_SLOTS", 2)
    runner, block = NetworkRunner(network, eight_bits), Block(0, features, words, contexts, sentences)
    parts = (slice(start, end) for start, end in pairwise(sentences))
    expected = np.vstack([plain_network(network, features[words[part]], contexts[part]) for part in parts])
    everything, few = runner.scores(block, np.arange(30)), np.flatnonzero(random.random(30) < 0.2)
    tolerance = (0.02 if eight_bits else 0.01) * np.abs(expected).max()
    np.testing.assert_allclose(everything, expected, atol=tolerance)
    np.testing.assert_array_equal(runner.scores(block, few), everything[few])
    assert runner.scores(block, few[:0]).shape == (0, 32)
    np.testing.assert_allclose(runner.log_odds(block, few), everything[few, 1] - everything[few, 0], atol=tolerance)


def test_linear_scores_are_sums_of_rows_within_the_sentence():
    random = np.random.default_rng(0)
    linear = LinearCrf(random.integers(-9, 9, (256, 64), np.int8), np.array(0.5, "f"), TEMPLATES, TEMPLATE_STEP)
    features, words = (
        random.integers(-1, 99, (9, len(WORD_FEATURES)), np.int32),
        np.array([1, 2, 3, 4, 5, 6, 7, 8, 1, 2, 3], np.int32),
    )
    contexts, tokens = np.array([1, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0], np.uint8), np.arange(11)
    rows, scores = feature_rows(linear, features, words, contexts, tokens), np.ones((11, 64), "f")
    add_linear_scores(linear, features, words, contexts, tokens, scores)
    np.testing.assert_array_equal(scores, 1 + linear.weights[rows].sum(axis=1) / 2)
    np.testing.assert_array_equal(rows[:3], rows[8:])  # the same sentence, with other neighbours
    assert len(np.unique(rows, axis=0)) == 8


def test_a_word_has_other_weights_at_each_offset():
    templates = tuple(f"word@{offset}" for offset in range(-2, 3))
    linear = LinearCrf(np.zeros((1 << 19, 1), np.int8), np.array(1, "f"), templates, TEMPLATE_STEP)
    features, words = (
        np.arange(200, dtype=np.int32).repeat(len(WORD_FEATURES)).reshape(200, -1),
        np.arange(200, dtype=np.int32),
    )
    rows = feature_rows(linear, features, words.repeat(5), np.zeros(1000, np.uint8), np.arange(2, 1000, 5))
    assert all(len(set(row)) == len(row) for row in rows.tolist())


def test_decoding_takes_the_best_legal_path():
    # Token 0 prefers O and token 1 prefers I of type 0, which may not follow O. Token 5 has only illegal labels.
    labels = np.array([[0, 1, 3], [2, 0, 1], [4, 2, 2]], np.int32)
    votes = np.array([[0.55, 0.45, 0, 0], [0.9, 0.05, 0.05, 0], [1, 0, 0, 0]], np.float32)
    spans = decode(CandidateVotes(np.array([0, 1, 5]), labels, votes), np.zeros(6, np.uint8), Thresholds())
    assert [column.tolist() for column in spans] == [[0], [2], [0], [pytest.approx(0.45)]]


def test_the_mean_over_a_words_other_occurrences():
    labels = np.array([[1, 3, 0], [4, 2, 0], [3, 0, 0], [1, 0, 0]], np.int32)
    scores = np.array([[0.6, 0.4, 0], [0.8, 0.2, 0], [1, 0, 0], [1, 0, 0]], np.float32)
    found = mean_of_others(np.array([0, 0, 0, 1], np.int32), 2, type_of(labels) + 1, scores)
    np.testing.assert_allclose(found[[0, 3]], [[0.1, 0.9, 2], [-1, -1, 0]], atol=1e-6)

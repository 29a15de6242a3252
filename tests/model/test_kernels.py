"""Each kernel against the plain version of its idea."""

from itertools import pairwise, product

import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier

from ner_features.model import network as networks
from ner_features.model.crf import marginals, transition_factors
from ner_features.model.decoding import CandidateVotes, decode
from ner_features.model.forest import flatten, predict_proba
from ner_features.model.inference import Block, NetworkRunner
from ner_features.model.labels import type_of
from ner_features.model.linear import LinearCrf, add_linear_scores, feature_rows
from ner_features.model.occurrences import mean_of_others
from ner_features.model.thresholds import Thresholds
from ner_features.model.word_features import WORD_FEATURES
from ner_features.model.workspace import OWN_SLOTS, SHARED_SLOTS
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
    marginals(scores, np.array([0, 4, 5]), factors, 20.0)
    np.testing.assert_allclose(probabilities, expected, atol=1e-5)
    np.testing.assert_allclose(scores, expected, atol=1e-5)
    np.testing.assert_allclose(pairs, expected_pairs, atol=1e-3)
    assert factors[0, 2] == factors[1, 4] == 0 < factors[1, 2]


def plain_network(network, features, contexts):
    def shifted(values, by):
        return np.pad(values, ((9, 9), (0, 0)))[9 - by : 9 - by + len(values)]

    table = np.vstack([network.embeddings * network.embedding_scales[:, None], np.zeros(len(network.window))])
    shares = np.split(table[features].sum(axis=1) @ network.window, networks.WINDOW + 1, axis=1)
    state = network.contexts[contexts] + sum(
        shifted(shares[block], block - networks.REACH) for block in range(networks.WINDOW)
    )
    state = np.maximum(
        state + shares[-1].sum(axis=0) * networks.SUBJECT_GAIN / (len(state) + networks.SUBJECT_DAMPING), 0
    )
    for stride, weights, bias in zip(network.strides, network.layers, network.biases, strict=True):
        blocks = np.split(state @ weights, 3, axis=1)
        state = state + np.maximum(bias + sum(shifted(blocks[block], (block - 1) * stride) for block in range(3)), 0)
    return state @ network.output + network.output_bias


def test_network_equals_plain_matrix_products():
    random = np.random.default_rng(0)

    def normal(*shape):
        return (random.normal(size=shape) / 8).astype("f")

    embeddings, scales = random.integers(-15, 16, (50, 32), np.int8), random.random(50, "f") / 9
    layers = np.array([3, 1]), normal(2, 64, 192), normal(2, 64)
    network = networks.WindowNetwork(
        embeddings, scales, normal(32, 6 * 64), normal(8, 64), *layers, normal(64, 32), normal(32)
    )
    # Some of these words want the same slot in the cache.
    words = (random.integers(0, 2, 30) * OWN_SLOTS + random.integers(0, 3, 30) * SHARED_SLOTS).astype(np.int32)
    features = random.integers(-1, 50, (words.max() + 1, 4), np.int32)
    contexts, sentences = random.integers(0, 8, 30, np.uint8), np.array([0, 1, 12, 30])

    def run(wanted):
        return NetworkRunner(network).scores(Block(0, features, words, contexts, sentences), wanted)

    parts = (slice(start, end) for start, end in pairwise(sentences))
    expected = np.vstack([plain_network(network, features[words[part]], contexts[part]) for part in parts])
    everything, few = run(np.ones(30, bool)), random.random(30) < 0.2
    np.testing.assert_allclose(everything, expected, atol=0.01 * np.abs(expected).max())
    np.testing.assert_array_equal(run(few), everything[few])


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

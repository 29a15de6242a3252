import tracemalloc

import numpy as np
import pandas as pd
import pytest

from ner_features.study import proximity
from ner_features.study.coding import integer_codes, one_hot
from ner_features.study.forest import enough_trees
from ner_features.study.network import squared_errors
from ner_features.study.relief import relief_weights
from ner_features.study.rows import Rows
from ner_features.study.split import RowSplit
from ner_features.study.trial import measures

# Two trees. Proximities: rows 0-1 1, 0-2 and 1-2 a half, 2-3 a half, 3-4 a half, all others 0.
LEAVES = np.array([[1, 1], [1, 1], [1, 2], [2, 2], [2, 3]])
TARGETS = np.array([0, 0, 0, 1, 1])


@pytest.mark.parametrize("pairs", [1, 7, 1000])
def test_outlier_measure_whatever_the_block(monkeypatch, pairs):
    monkeypatch.setattr(proximity, "BLOCK_PAIRS", pairs)
    assert proximity.outlier_measure(LEAVES, TARGETS) == pytest.approx([5 / 2.25, 5 / 2.25, 5 / 1.5, 4, 4])


def test_within_class():
    scaled = proximity.within_class(np.array([1.0, 2, 7, 4, 4]), TARGETS)
    assert scaled == pytest.approx([-0.5, 0, 2.5, 0, 0])


def test_class_proximities():
    assert proximity.class_proximities(LEAVES, TARGETS) == pytest.approx(np.array([[2 / 3, 1 / 12], [1 / 12, 1 / 2]]))


def test_map_keeps_distances_that_fit_in_a_plane():
    # A squared distance is 2 * (1 - proximity).
    first, _, third, fourth = proximity.proximity_map(LEAVES[:4], seed=0)
    squares = [np.sum((a - b) ** 2) for a, b in ((first, third), (third, fourth), (first, fourth))]
    assert squares == pytest.approx([1, 1, 2])


def test_memory_is_far_below_a_matrix_of_all_pairs():
    size = 6000
    leaves, targets = np.random.default_rng(0).integers(2, size=(size, 2)), np.zeros(size, int)
    tracemalloc.start()
    proximity.outlier_measure(leaves, targets)
    proximity.class_proximities(leaves, targets)
    proximity.proximity_map(leaves, seed=0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < size * size


def test_relief_on_a_worked_example():
    # The nearest hit differs only in `noise`, and the nearest miss only in `signal`.
    features = {"noise": list("xyxy"), "same": list("zzzz"), "signal": list("aabb")}
    weights = relief_weights(Rows.of(features, label=list("AABB")), neighbours=1)
    assert list(weights.items()) == [("signal", 1), ("same", 0), ("noise", -1)]


def test_relief_finds_features_that_matter_only_together():
    bits = np.random.default_rng(0).integers(2, size=(3, 120))
    features = {"noise": bits[0].astype(float), "left": bits[1].astype(float), "right": bits[2].astype(float)}
    weights = relief_weights(Rows.of(features, label=(bits[1] ^ bits[2]).astype(str)), neighbours=10)
    assert min(weights["left"], weights["right"]) > 0.3 > weights["noise"]


def test_codes_come_from_the_training_rows():
    train = pd.DataFrame({"word": list("aacb"), "size": [1, 3, np.nan, 8]})
    test = pd.DataFrame({"word": ["a", "b", "c", "bb"], "size": [np.nan, 0, 100, 1]})
    assert integer_codes(train, test).tolist() == [[2, 3], [0, 0], [1, 100], [1, 1]]
    assert one_hot(train, test).toarray()[:, :3].tolist() == [[1, 0, 0], [0, 1, 0], [0, 0, 1], [0, 0, 0]]


@pytest.mark.parametrize(("errors", "trees"), [([0.3, 0.1, 0.2, 0.104, 0.1], 4), ([0.1, 0.1], 1)])
def test_enough_trees(errors, trees):
    assert enough_trees(errors) == trees


def test_squared_errors():
    assert squared_errors(np.array([[0.8, 0.2], [0.8, 0.2]]), np.array([0, 1])) == pytest.approx([0.04, 0.64])


def test_an_answer_that_is_no_class_is_only_a_miss():
    rows = Rows.of({}, label=list("aabb"))
    result = measures(RowSplit(rows, rows, ["a", "b"]), np.array(["a", "(none)", "a", "b"]))
    shares = {name: (each["false_positive_share"], each["missed_share"]) for name, each in result["classes"].items()}
    assert shares == {"a": (0.25, 0.25), "b": (0, 0.25)}
    assert (result["accuracy"], result["macro"]["precision"]) == (0.5, 0.75)

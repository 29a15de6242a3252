"""A scikit-learn random forest as flat arrays, and the kernel that applies it."""

from typing import Any, NamedTuple

import numpy as np

from ner_features.compiled import kernel

BLOCK = 32  # rows that go down a tree together, so that their memory reads overlap


class FlatForest(NamedTuple):
    """The nodes of all trees. A node's right child follows its left one, and a leaf is its own left child."""

    roots: np.ndarray  # [tree]
    depths: np.ndarray  # [tree]
    features: np.ndarray  # [node] which one it tests
    thresholds: np.ndarray  # [node] a value above this goes right
    left_children: np.ndarray  # [node]
    shares: np.ndarray  # [node, class]


def flatten(classifier: Any, classes: int) -> FlatForest:
    """From a fitted RandomForestClassifier whose classes are among 0 … classes - 1."""
    trees = [estimator.tree_ for estimator in classifier.estimators_]
    roots, features, thresholds, left_children, shares = [], list[int](), [], [], []
    for tree in trees:
        root = len(features)
        roots.append(root)
        order = [0]  # scikit-learn's nodes, breadth first; it grows as it is gone through
        for place, node in enumerate(order):
            is_leaf = tree.children_left[node] < 0
            features.append(0 if is_leaf else tree.feature[node])
            thresholds.append(np.finfo(np.float32).max if is_leaf else tree.threshold[node])
            left_children.append(root + (place if is_leaf else len(order)))
            shares.append(tree.value[node, 0] * is_leaf)
            if not is_leaf:
                order += [tree.children_left[node], tree.children_right[node]]
    all_shares = np.zeros((len(shares), classes), np.float32)
    all_shares[:, classifier.classes_] = shares
    return FlatForest(
        roots=np.array(roots, np.uint32),
        depths=np.array([tree.max_depth for tree in trees], np.uint32),
        features=np.array(features, np.uint32),
        thresholds=_rounded_down(np.array(thresholds, np.float64)),
        left_children=np.array(left_children, np.uint32),
        shares=all_shares,
    )


def _rounded_down(exact: np.ndarray) -> np.ndarray:
    """Rounded down, a threshold splits float32 values exactly as scikit-learn's float64 one does."""
    nearest = exact.astype(np.float32)
    return np.where(nearest > exact, np.nextafter(nearest, np.float32(-np.inf)), nearest)


def predict_proba(forest: FlatForest, rows: np.ndarray) -> np.ndarray:
    """[row, class] mean leaf shares for [row, feature], like scikit-learn's method of this name."""
    return _mean_shares(forest, np.ascontiguousarray(rows.T, np.float32))


@kernel
def _mean_shares(forest: FlatForest, columns: np.ndarray) -> np.ndarray:
    """`columns` is [feature, row]. A block of rows takes each step down a tree together, with no branches."""
    size, classes = columns.shape[1], forest.shares.shape[1]
    votes = np.zeros((size, classes), np.float32)
    block, nodes = np.zeros((len(columns), BLOCK), np.float32), np.empty(BLOCK, np.uint32)
    for first in range(0, size, BLOCK):
        count = min(BLOCK, size - first)
        for feature in range(len(columns)):
            for row in range(count):
                block[feature, row] = columns[feature, np.uint64(first + row)]
        for tree in range(len(forest.roots)):
            nodes[:] = forest.roots[tree]
            for _ in range(forest.depths[tree]):
                for row in range(count):
                    node = nodes[row]
                    goes_right = block[forest.features[node], row] > forest.thresholds[node]
                    nodes[row] = forest.left_children[node] + goes_right
            for row in range(count):
                for label in range(classes):
                    votes[np.uint64(first + row), label] += forest.shares[nodes[row], label]
    return votes / np.float32(len(forest.roots))

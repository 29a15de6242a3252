"""Each kind of classifier, trained into a scorer. Classes are numbered from 0, and each has at least one text."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.sparse import csr_array, vstack
from sklearn.ensemble import RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.naive_bayes import ComplementNB, MultinomialNB
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC, LinearSVC

from ner_features.errors import UserError
from ner_features.topics import scorers, settings
from ner_features.topics.linear import Linear
from ner_features.topics.similarity import Side, squared_euclidean

# No margin is truly hard once two equal texts have different labels, so a hard one is a very costly soft one.
HARD_MARGIN_C = 1e4
HEURISTIC_BALL_SHARE = 0.95
MAX_KERNEL_TEXTS = 15_000
MAX_NETWORK_WEIGHTS = 50_000_000


def learn(classifier: settings.Single, vectors: csr_array, classes: np.ndarray, seed: int) -> scorers.Scorer:
    # SciPy sorts in place when it sees fit, which would scramble a matrix that shares its indices with another.
    vectors.sort_indices()
    with warnings.catch_warnings():
        # The limits on iterations are deliberate, and so are classes with a text or two.
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.filterwarnings("ignore", "The number of unique classes|Got `batch_size`")
        return LEARNERS[classifier.kind](classifier, vectors, classes, seed)


def _linear(weights: np.ndarray, bias: np.ndarray) -> Linear:
    """From scikit-learn's (classes, terms), where two classes share one row."""
    if len(weights) == 1:
        weights, bias = np.vstack([-weights, weights]) / 2, np.hstack([-bias, bias]) / 2
    return Linear(np.ascontiguousarray(weights.T, np.float32), bias.astype(np.float32))


def _against_the_rest(classes: np.ndarray) -> list[np.ndarray]:
    """The two-class problems to solve; two classes make one."""
    return [classes == 1] if classes.max() == 1 else [classes == c for c in range(classes.max() + 1)]


def _by_class(vectors: csr_array, classes: np.ndarray) -> tuple[list[csr_array], np.ndarray]:
    """Each class's vectors, and their means."""
    members = [vectors[classes == c] for c in range(classes.max() + 1)]
    return members, np.array([rows.mean(axis=0) for rows in members], np.float32)


def _ball(ball: settings.Ball, vectors: csr_array, classes: np.ndarray, seed: int) -> scorers.Balls:
    centres = _by_class(vectors, classes)[1]
    reach = np.sqrt(squared_euclidean(Side(vectors), Side(csr_array(centres))))
    enclosed = HEURISTIC_BALL_SHARE if ball.heuristic else 1
    radii = np.array([np.quantile(reach[classes == c, c], enclosed) for c in range(len(centres))])
    # A class with one text has no radius of its own.
    return scorers.Balls(centres, np.where(radii > 1e-4, radii, max(radii.max(), 1e-4)))


def _max_deviation(box: settings.MaxDeviation, vectors: csr_array, classes: np.ndarray, seed: int) -> scorers.Boxes:
    members, centres = _by_class(vectors, classes)
    highest = np.array([rows.max(axis=0).toarray() for rows in members])
    lowest = np.array([rows.min(axis=0).toarray() for rows in members])
    return scorers.Boxes(centres, np.maximum(highest - centres, centres - lowest), box.heuristic)


def _knn(knn: settings.Knn, vectors: csr_array, classes: np.ndarray, seed: int) -> scorers.Neighbours:
    # Of equally near texts the first counts, so data sorted by label must not stay in order.
    order = np.random.default_rng(seed).permutation(len(classes))
    return scorers.Neighbours(vectors[order], classes[order], knn.k, knn.measure, knn.p)


def _naive_bayes(bayes: settings.NaiveBayes, vectors: csr_array, classes: np.ndarray, seed: int) -> Linear:
    if bayes.variant == "complement":
        weights = ComplementNB(alpha=bayes.smoothing).fit(vectors, classes).feature_log_prob_
        return _linear(weights - weights.mean(axis=0), np.zeros(len(weights)))
    fitted = MultinomialNB(alpha=bayes.smoothing).fit(vectors, classes)
    return _linear(fitted.feature_log_prob_ - fitted.feature_log_prob_.mean(axis=0), fitted.class_log_prior_)


def _linear_svc(c: float, seed: int, **options: Any) -> LinearSVC:
    # 0.1 is liblinear's own tolerance for this solver.
    return LinearSVC(C=c, dual=True, tol=0.1, random_state=seed, **options)


def _svm(svm: settings.Svm, vectors: csr_array, classes: np.ndarray, seed: int) -> scorers.Scorer:
    c = HARD_MARGIN_C if svm.margin == "hard" else svm.c
    class_weight = "balanced" if svm.balanced else None
    if svm.kernel == "linear":
        fitted = _linear_svc(c, seed, class_weight=class_weight).fit(vectors, classes)
        return _linear(fitted.coef_, fitted.intercept_)

    if len(classes) > MAX_KERNEL_TEXTS:
        raise UserError(f"a kernel SVM takes {MAX_KERNEL_TEXTS:,} texts at most. Use `kernel: linear`.")
    side = Side(vectors)
    gamma = svm.gamma or float(1 / side.squares.mean())
    gram = scorers.in_blocks(
        vectors, len(classes), lambda block: scorers.kernel_values(svm.kernel, gamma, svm.degree, Side(block), side)
    )
    problems = _against_the_rest(classes)
    weights, bias = np.zeros((len(problems), len(classes))), np.zeros(len(problems))
    for row, inside in enumerate(problems):
        machine = SVC(C=c, kernel="precomputed", class_weight=class_weight, max_iter=200_000).fit(gram, inside)
        weights[row, machine.support_], bias[row] = machine.dual_coef_[0], machine.intercept_[0]
    support = weights.any(axis=0)
    output = _linear(weights[:, support], bias)
    return scorers.KernelMachine(vectors[support], output.weights, output.bias, svm.kernel, gamma, svm.degree)


def _nb_svm(svm: settings.NbSvm, vectors: csr_array, classes: np.ndarray, seed: int) -> Linear:
    def with_values(values: np.ndarray) -> csr_array:
        return csr_array((values, vectors.indices, vectors.indptr), shape=vectors.shape)

    presence = with_values(np.ones_like(vectors.data))
    everywhere = presence.sum(axis=0)
    weights, bias = [], []
    for inside in _against_the_rest(classes):
        here = inside.astype(np.float32) @ presence
        own, other = here + 1, everywhere - here + 1
        ratio = np.log(own / own.sum()) - np.log(other / other.sum())
        fitted = _linear_svc(svm.c, seed).fit(with_values(vectors.data * ratio[vectors.indices]), inside)
        weights.append((fitted.coef_[0] * ratio).astype(np.float32))
        bias.append(fitted.intercept_[0])
    return _linear(np.array(weights), np.array(bias))


def _network(network: settings.Perceptron, vectors: csr_array, classes: np.ndarray, seed: int) -> scorers.Layers:
    if vectors.shape[1] * network.hidden_units > MAX_NETWORK_WEIGHTS:
        raise UserError(f"a network has {MAX_NETWORK_WEIGHTS:,} weights at most. Lower `max_terms` or `hidden_units`.")
    fitted = MLPClassifier(
        (network.hidden_units,),
        network.activation,
        batch_size=int(np.clip(len(classes) // 30, 2, 256)),  # small data needs as many steps as large
        learning_rate_init=0.003,
        max_iter=network.epochs,
        random_state=seed,
    ).fit(vectors, classes)
    output = _linear(fitted.coefs_[1].T, fitted.intercepts_[1])
    return scorers.Layers(fitted.coefs_[0], fitted.intercepts_[0], network.activation, output.weights, output.bias)


def _forest(forest: settings.RandomForest, vectors: csr_array, classes: np.ndarray, seed: int) -> scorers.Trees:
    fitted = RandomForestClassifier(forest.trees, max_depth=forest.max_depth, random_state=seed)
    trees = [estimator.tree_ for estimator in fitted.fit(vectors, classes).estimators_]
    roots = np.cumsum([0] + [tree.node_count for tree in trees[:-1]])
    children = [np.column_stack([tree.children_left, tree.children_right]) for tree in trees]
    used_terms, tested = np.unique(np.concatenate([tree.feature.clip(0) for tree in trees]), return_inverse=True)
    return scorers.Trees(
        roots,
        used_terms,
        tested.astype(np.int32),
        np.concatenate([tree.threshold for tree in trees]),
        np.vstack([np.where(pair < 0, -1, pair + root) for pair, root in zip(children, roots, strict=True)]),
        vstack([csr_array(tree.value[:, 0] * (tree.feature < 0)[:, None]) for tree in trees], "csr", np.float32),
    )


LEARNERS: dict[str, Callable[[Any, csr_array, np.ndarray, int], scorers.Scorer]] = {
    "ball": _ball,
    "max_deviation": _max_deviation,
    "knn": _knn,
    "naive_bayes": _naive_bayes,
    "svm": _svm,
    "nb_svm": _nb_svm,
    "network": _network,
    "forest": _forest,
}

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.special import softmax
from sklearn.ensemble import RandomForestClassifier
from sklearn.multiclass import OneVsRestClassifier
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC

from ner_features.topics import scorers
from ner_features.topics.learners import learn
from ner_features.topics.settings import Ball, Knn, MaxDeviation, NaiveBayes, Perceptron, RandomForest, Svm


def sparse(rows):
    return csr_array(np.array(rows, np.float32))


@pytest.fixture(params=[2, 3], ids=["two classes", "three classes"])
def data(request, monkeypatch):
    monkeypatch.setattr(scorers, "BLOCK_CELLS", 200)
    random = np.random.default_rng(0)
    vectors = sparse(random.random((80, 12)) * (random.random((80, 12)) < 0.6))
    return vectors[:60], np.arange(60) % request.param, vectors[60:]


def scores(classifier, vectors, classes, new):
    return learn(classifier, vectors, np.array(classes), seed=0).scores(new)


def test_forest_is_scikit_learns(data):
    theirs = RandomForestClassifier(15, random_state=0).fit(*data[:2]).predict_proba(data[2])
    assert np.allclose(scores(RandomForest(trees=15), *data), theirs, atol=1e-6)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("activation", ["relu", "tanh", "logistic"])
def test_network_is_scikit_learns(data, activation):
    theirs = MLPClassifier((5,), activation, batch_size=2, learning_rate_init=0.003, max_iter=2, random_state=0)
    ours = scores(Perceptron(hidden_units=5, activation=activation, epochs=2), *data)
    assert np.allclose(softmax(ours, axis=1), theirs.fit(*data[:2]).predict_proba(data[2]), atol=1e-5)


def test_naive_bayes_is_scikit_learns(data):
    theirs = MultinomialNB(alpha=0.1).fit(*data[:2]).predict_proba(data[2])
    assert np.allclose(softmax(scores(NaiveBayes(), *data), axis=1), theirs, atol=1e-5)


@pytest.mark.parametrize(
    ("kernel", "name", "offset"), [("rbf", "rbf", 0), ("polynomial", "poly", 1), ("sigmoid", "sigmoid", 0)]
)
def test_kernel_svm_is_scikit_learns(data, kernel, name, offset):
    machine = OneVsRestClassifier(SVC(kernel=name, gamma=0.2, degree=2, coef0=offset)).fit(data[0].toarray(), data[1])
    ours = scores(Svm(kernel=kernel, gamma=0.2), *data)
    ours = ours[:, 1] - ours[:, 0] if ours.shape[1] == 2 else ours
    assert np.allclose(ours, machine.decision_function(data[2].toarray()), atol=0.01)


def test_knn_is_scikit_learns(data):
    theirs = KNeighborsClassifier(7, metric="manhattan").fit(*data[:2]).predict_proba(data[2])
    assert np.allclose(scores(Knn(measure="manhattan"), *data), theirs, atol=0.001)


def test_a_tied_vote_goes_to_the_nearest():
    found = scores(Knn(k=2, measure="euclidean"), sparse([[1], [4]]), [0, 1], sparse([[2], [3]]))
    assert found.argmax(axis=1).tolist() == [0, 1]


def test_only_a_hard_margin_fits_an_outlier():
    vectors, classes = sparse([[0.0]] * 10 + [[0.9]] + [[1.0]] * 10), [0] * 11 + [1] * 10
    answers = [scores(Svm(margin=margin), vectors, classes, sparse([[0.9]])).argmax() for margin in ("soft", "hard")]
    assert answers == [1, 0]


def test_ball():
    # Centres 2 and 11; distances from them 2, 1, 3 and 1, 1.
    example = sparse([[0], [1], [5], [10], [12]]), [0, 0, 0, 1, 1], sparse([[8]])
    assert scores(Ball(), *example)[0] == pytest.approx([1 - 6 / 3, 1 - 3 / 1])
    assert scores(Ball(heuristic=True), *example)[0] == pytest.approx([1 - 6 / 2.9, 1 - 3 / 1])


def test_max_deviation():
    # Boxes [0, 2] x [0, 0] and [6, 8] x [1, 3].
    example = sparse([[0, 0], [2, 0], [6, 1], [8, 3]]), [0, 0, 1, 1], sparse([[3.5, 1.5]])
    assert scores(MaxDeviation(), *example).tolist() == [[-1.5, -2.5]]
    assert scores(MaxDeviation(heuristic=True), *example).tolist() == [[-3, -2.5]]

"""The scikit-learn pipeline that every recipe is: prepare, vectorise, classify."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.pipeline import Pipeline

from ner_features.topics.learners import learn
from ner_features.topics.preparation import PreparedTexts, prepare, with_language
from ner_features.topics.rules import installed_topic_rules
from ner_features.topics.settings import Features, Preparation, Recipe, Single
from ner_features.topics.vocabulary import Vocabulary


def build_pipeline(recipe: Recipe, classifier: Single) -> Pipeline:
    """Fits on texts and labels, and works with scikit-learn's own tools, such as `cross_val_score`."""
    return Pipeline([*feature_steps(recipe).steps, ("classify", Classify(classifier, recipe.seed))])


def feature_steps(recipe: Recipe) -> Pipeline:
    return Pipeline([("prepare", Prepare(recipe.preparation)), ("vectorise", Vectorise(recipe.features))])


class Prepare(TransformerMixin, BaseEstimator):
    """Texts to words. Fitting settles the language, and takes its rules."""

    def __init__(self, settings: Preparation) -> None:
        self.settings = settings

    def fit(self, texts: Sequence[str], labels: Any = None) -> Self:
        self.settings_ = with_language(self.settings, texts)
        self.rules_ = installed_topic_rules(self.settings_.language)
        return self

    def transform(self, texts: Sequence[str]) -> PreparedTexts:
        return prepare(texts, self.settings_, self.rules_)


class Vectorise(TransformerMixin, BaseEstimator):
    """Words to weighted sparse vectors."""

    def __init__(self, settings: Features) -> None:
        self.settings = settings

    def fit(self, words: PreparedTexts, labels: Any) -> Self:
        self.vocabulary_ = Vocabulary.learn(words, np.asarray(labels), self.settings)
        return self

    def transform(self, words: PreparedTexts) -> csr_array:
        return self.vocabulary_.vectors(words)


class Classify(ClassifierMixin, BaseEstimator):
    """Vectors to classes, by a scorer that needs no scikit-learn."""

    def __init__(self, settings: Single, seed: int = 0) -> None:
        self.settings = settings
        self.seed = seed

    def fit(self, vectors: csr_array, labels: Any) -> Self:
        self.classes_, classes = np.unique(labels, return_inverse=True)
        self.scorer_ = learn(self.settings, vectors, classes, self.seed)
        return self

    def decision_function(self, vectors: csr_array) -> np.ndarray:
        """As scikit-learn expects it: one column for two classes."""
        scores = self.scorer_.scores(vectors)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, vectors: csr_array) -> np.ndarray:
        return self.classes_[self.scorer_.scores(vectors).argmax(axis=1)]

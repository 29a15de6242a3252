"""Fitting the forest and its calibration to out-of-fold rows."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.isotonic import IsotonicRegression

from ner_features.metrics.forests import out_of_bag_errors, out_of_bag_importance
from ner_features.model.candidates import HYPOTHESES, Candidates, concatenated
from ner_features.model.decoding import Calibration, CandidateVotes, decode
from ner_features.model.forest import flatten, predict_proba
from ner_features.model.forest_input import CLASSES, FEATURES
from ner_features.model.thresholds import Thresholds
from ner_features.training.corpus import Corpus
from ner_features.training.recipe import ForestShape

FEWEST_TO_CALIBRATE = 200  # mentions


class ForestRows(NamedTuple):
    """Candidates of the training corpus, described by models that never saw their article."""

    candidates: Candidates
    features: np.ndarray  # [candidate, FEATURES]

    def take(self, chosen: np.ndarray) -> "ForestRows":
        return ForestRows(self.candidates.take(chosen), self.features[chosen])

    def targets(self, corpus: Corpus) -> np.ndarray:
        """Which hypothesis is right; the last class if none is."""
        right = self.candidates.labels == corpus.labels[self.candidates.positions, None]
        return np.where(right.any(axis=1), right.argmax(axis=1), HYPOTHESES)


def in_order(parts: Sequence[ForestRows]) -> ForestRows:
    """All their rows, by position."""
    rows = ForestRows(
        concatenated([part.candidates for part in parts]), np.concatenate([part.features for part in parts])
    )
    return rows.take(np.argsort(rows.candidates.positions))


def fit_forest(rows: ForestRows, corpus: Corpus, shape: ForestShape, seed: int, without: Collection[str] = ()) -> Any:
    """A RandomForestClassifier. The features that it is to do `without` are made constant."""
    features = rows.features * np.array([name not in without for name in FEATURES], np.float32)
    classifier = RandomForestClassifier(
        shape.trees,
        max_depth=shape.depth,
        min_samples_leaf=shape.smallest_leaf,
        max_features=0.5,
        random_state=seed,
        n_jobs=-1,
    )
    # With few rows the forest has nothing to add, and should follow the first hypothesis.
    targets = rows.targets(corpus) if len(features) >= 10 * shape.smallest_leaf else np.zeros(len(features), int)
    return classifier.fit(features, targets)


def diagnose(classifier: Any, rows: ForestRows, corpus: Corpus, seed: int) -> dict[str, Any]:
    """What `study` shows of the production forest; its rows are gone by then."""
    targets = rows.targets(corpus)
    importance = out_of_bag_importance(classifier, rows.features, targets, seed).mean(axis=0)
    return {
        "rows": len(targets),
        "out_of_bag_errors": np.round(out_of_bag_errors(classifier, rows.features, targets), 5).tolist(),
        "importance": dict(zip(FEATURES, np.round(importance, 5).tolist(), strict=True)),
    }


def calibrate(rows: ForestRows, corpus: Corpus, shape: ForestShape, seed: int, thresholds: Thresholds) -> Calibration:
    """An isotonic curve, fitted to the mentions of each half of the articles under a forest fitted to the other."""
    even = corpus.passages.article_of(rows.candidates.positions) % 2 == 0
    halves = (even, ~even) if even.any() and not even.all() else ()
    gold = set(corpus.gold.triples())
    confidences, right = list[float](), list[bool]()
    for half in halves:
        forest = flatten(fit_forest(rows.take(~half), corpus, shape, seed), CLASSES)
        candidates, features = rows.take(half)
        votes = CandidateVotes(candidates.positions, candidates.labels, predict_proba(forest, features))
        spans = decode(votes, corpus.written.contexts, thresholds)
        confidences += spans.confidences.tolist()
        right += [span in gold for span in spans.triples()]
    if len(right) < FEWEST_TO_CALIBRATE:
        return Calibration(np.array([0.0, 1.0]), np.array([0.0, 1.0]))
    curve = IsotonicRegression(y_min=0.01, y_max=0.999).fit(confidences, right)
    return Calibration(curve.X_thresholds_.astype(float), curve.y_thresholds_.astype(float))

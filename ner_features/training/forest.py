"""Fitting the forest and its calibration to out-of-fold rows."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.isotonic import IsotonicRegression

from ner_features.metrics.forests import out_of_bag_errors, out_of_bag_importance
from ner_features.model.candidates import HYPOTHESES, Candidates, concatenated
from ner_features.model.decoding import Calibration, CandidateVotes, decode, likely_spans
from ner_features.model.forest import flatten, predict_proba
from ner_features.model.forest_input import CLASSES, TRAINED_FEATURES
from ner_features.model.labeller import blended, own_votes
from ner_features.model.labels import OUTSIDE
from ner_features.model.thresholds import Thresholds
from ner_features.text.spans import Spans
from ner_features.training.corpus import Corpus
from ner_features.training.recipe import TaggerRecipe

FEWEST_TO_CALIBRATE = 200  # mentions
FEATURE_SHARE = 0.3  # that is tried at each split
MOST_UNJUDGED = 0.05  # of a candidate's probability may be for types that its text does not label


class ForestRows(NamedTuple):
    """Candidates of the training corpus, described by models that never saw their article."""

    candidates: Candidates
    features: np.ndarray  # [candidate, TRAINED_FEATURES]

    def take(self, chosen: np.ndarray) -> "ForestRows":
        return ForestRows(self.candidates.take(chosen), self.features[chosen])


def in_order(parts: Sequence[ForestRows]) -> ForestRows:
    """All their rows, by position."""
    rows = ForestRows(
        concatenated([part.candidates for part in parts]), np.concatenate([part.features for part in parts])
    )
    return rows.take(np.argsort(rows.candidates.positions))


class ForestTrainer:
    """Fits forests to one set of rows, and tries them on the articles that they were not fitted to."""

    def __init__(self, rows: ForestRows, corpus: Corpus, recipe: TaggerRecipe, thresholds: Thresholds) -> None:
        self._rows, self._corpus, self._recipe, self._thresholds = rows, corpus, recipe, thresholds
        positions, labels, scores = rows.candidates
        # A row's class is the hypothesis that is right, or the last class if none is.
        right = labels == corpus.labels[positions, None]
        self._classes = np.where(right.any(axis=1), right.argmax(axis=1), HYPOTHESES)
        unjudged = corpus.allowed[corpus.targets[positions, None], labels] & (labels != OUTSIDE) & ~right
        self._asked = scores[:, 0] <= thresholds.settled
        self._teaching = self._asked & ((scores * unjudged).sum(axis=1) <= MOST_UNJUDGED)
        self._even = corpus.passages.article_of(positions) % 2 == 0

    def fit(self, without: Collection[str] = (), among: np.ndarray | bool = True) -> Any:
        """A RandomForestClassifier of the rows flagged in `among`. Features that it does `without` are constant."""
        shape, chosen = self._recipe.forest, self._teaching & among
        classifier = RandomForestClassifier(
            shape.trees,
            max_depth=shape.depth,
            min_samples_leaf=shape.smallest_leaf,
            max_features=FEATURE_SHARE,
            random_state=self._recipe.seed,
            n_jobs=-1,
        )
        kept = np.array([name not in without for name in TRAINED_FEATURES], np.float32)
        if not self.has_enough(among):
            return classifier.fit(kept[None], [0])
        return classifier.fit(self._rows.features[chosen] * kept, self._classes[chosen])

    def has_enough(self, among: np.ndarray | bool = True) -> bool:
        """With few rows a forest has nothing to add, and follows the first hypothesis."""
        return bool(np.sum(self._teaching & among) >= 10 * self._recipe.forest.smallest_leaf)

    def diagnose(self, classifier: Any) -> dict[str, Any] | None:
        """What `study` shows of the production forest; its rows are gone by then."""
        if not self.has_enough():
            return None
        features, classes = self._rows.features[self._teaching], self._classes[self._teaching]
        importance = out_of_bag_importance(classifier, features, classes, self._recipe.seed).mean(axis=0)
        return {
            "rows": len(classes),
            "out_of_bag_errors": np.round(out_of_bag_errors(classifier, features, classes), 5).tolist(),
            "importance": dict(zip(TRAINED_FEATURES, np.round(importance, 5).tolist(), strict=True)),
        }

    def sequence_votes(self) -> CandidateVotes:
        positions, labels, scores = self._rows.candidates
        return CandidateVotes(positions, labels, own_votes(scores))

    def held_out_votes(self, without: Collection[str] = ()) -> CandidateVotes:
        """For each half of the articles, those of a forest that was fitted to the other."""
        votes = self.sequence_votes()
        for half in (self._even, ~self._even):
            forest, asked = flatten(self.fit(without, ~half), CLASSES), self._asked & half
            (_, _, scores), features = self._rows.take(asked)
            votes.shares[asked] = blended(predict_proba(forest, features), scores, self._thresholds)
        return votes

    def calibrate(self, votes: CandidateVotes) -> Calibration:
        """An isotonic curve, fitted to the mentions that these votes give."""
        spans, right = self._judged(decode(votes, self._corpus.written.contexts, self._thresholds))
        if len(right) < FEWEST_TO_CALIBRATE:
            return Calibration(np.array([0.0, 1.0]), np.array([0.0, 1.0]))
        curve = IsotonicRegression(y_min=0.01, y_max=0.999).fit(spans.confidences.astype(float), right)
        return Calibration(curve.X_thresholds_.astype(float), curve.y_thresholds_.astype(float))

    def f1(self, votes: CandidateVotes, calibration: Calibration, counted: np.ndarray) -> float:
        """Of the mentions that these votes give, among the tokens that are flagged as `counted`."""
        spans = likely_spans(votes, self._corpus.written.contexts, calibration, self._thresholds)
        _, right = self._judged(spans.take(counted[spans.starts]))
        return float(2 * right.sum() / max(1, len(right) + counted[self._corpus.gold.starts].sum()))

    def _judged(self, spans: Spans) -> tuple[Spans, np.ndarray]:
        """Those whose type their text labels, and whether each is right."""
        spans, gold = spans.take(self._corpus.can_judge(spans.starts, spans.types)), set(self._corpus.gold.triples())
        return spans, np.array([span in gold for span in spans.triples()], np.bool_)

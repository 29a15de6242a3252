"""How well a model labels texts whose labels are known."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import logsumexp

from ner_features.metrics.classification import Confusion
from ner_features.metrics.ranking import Roc, roc, top_r_error
from ner_features.topics.examples import Examples
from ner_features.topics.model import TopicModel


@dataclass(frozen=True, eq=False)
class Evaluation:
    """A model's answers to some texts, set against their labels."""

    confusion: Confusion
    curves: dict[str, Roc]  # each class against the rest, where the texts have both
    top_r_errors: dict[int, float]

    @property
    def auc(self) -> float | None:
        """The mean over classes."""
        return float(np.mean([curve.auc for curve in self.curves.values()])) if self.curves else None

    def to_dict(self, beta: float = 1.0, alpha: float = 0.5) -> dict[str, Any]:
        measures = self.confusion.to_dict()
        for label, counts in self.confusion.per_class().items():
            auc = self.curves[label].auc if label in self.curves else None
            measures["classes"][label] |= {"f_beta": counts.f_beta(beta), "f_alpha": counts.f_alpha(alpha), "auc": auc}
        totals = {"texts": self.confusion.total, "auc": self.auc, "top_r_error": self.top_r_errors}
        return {"accuracy": measures["accuracy"], **totals, "beta": beta, "alpha": alpha, **measures}


def evaluate(model: TopicModel, examples: Examples) -> Evaluation:
    return score(model.labels, model.log_probabilities(examples.texts), examples.labels)


def score(labels: list[str], log_probabilities: np.ndarray, truth: list[str]) -> Evaluation:
    """A text whose label the model does not have counts as wrong."""
    log_probabilities = np.nan_to_num(log_probabilities)  # nothing but markup: every label is as likely
    column = {label: position for position, label in enumerate(labels)}
    classes = np.array([column.get(label, -1) for label in truth])
    curves = {}
    for label, position in column.items():
        # Log odds order the texts as probabilities do, and do not round to a tie near 1.
        odds = log_probabilities[:, position] - logsumexp(np.delete(log_probabilities, position, axis=1), axis=1)
        if curve := roc(classes == position, odds.round(9)):
            curves[label] = curve
    return Evaluation(
        Confusion.of(truth, [labels[best] for best in log_probabilities.argmax(axis=1)], labels),
        curves,
        {r: top_r_error(classes, log_probabilities, r) for r in range(1, min(len(labels), 6))},
    )

"""What every learner is given, and how its answers are scored."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedGroupKFold

from ner_features.metrics.classification import Confusion
from ner_features.study.coding import Matrix
from ner_features.study.rows import Rows
from ner_features.study.settings import StudySettings
from ner_features.study.split import RowSplit

Findings = dict[str, Any]
Fold = tuple[np.ndarray, np.ndarray]  # the training rows to fit to, and those held out


@dataclass(frozen=True)
class Trial:
    """A split as numbers. `targets` are places in `split.classes`, and the first fold is the validation split."""

    split: RowSplit
    settings: StudySettings
    train: Matrix
    test: Matrix
    targets: np.ndarray
    folds: list[Fold]

    @classmethod
    def of(
        cls, split: RowSplit, settings: StudySettings, coding: Callable[[pd.DataFrame, pd.DataFrame], Matrix]
    ) -> "Trial":
        train, test = (coding(split.train.features, rows.features) for rows in (split.train, split.test))
        targets = pd.Index(split.classes).get_indexer(split.train.labels)
        return cls(split, settings, train, test, targets, make_folds(split.train, settings.folds))

    def result(self, predicted: np.ndarray, fold_accuracies: list[float]) -> Findings:
        """From the answers for the test rows."""
        validation = {"folds": fold_accuracies, "mean": np.mean(fold_accuracies), "deviation": np.std(fold_accuracies)}
        return measures(self.split, np.array(self.split.classes)[predicted]) | {"cross_validation": validation}

    def suspects(self, measure: np.ndarray, answers: np.ndarray, by_class: bool = False) -> Findings:
        """An outlier measure for every training row, and the highest rows with the class that they look like."""
        order = np.argsort(-measure, kind="stable")
        if by_class:  # the classes take turns
            order = order[
                np.argsort(pd.Series(order).groupby(self.targets[order]).cumcount().to_numpy(), kind="stable")
            ]
        return {
            "measure": np.round(measure, 3).tolist(),
            "top": [
                self.split.train.show(row) | {"measure": measure[row], "answer": self.split.classes[answers[row]]}
                for row in order[: self.settings.outliers].tolist()
            ],
        }


def make_folds(rows: Rows, count: int) -> list[Fold]:
    """Fewer than `count` where the rows are few. The rows are already shuffled."""
    groups = pd.factorize(rows.facts["group"])[0]
    count = min(count, rows.facts.groupby("label")["group"].nunique().max())
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # a rare class is not in every fold
        folds = list(StratifiedGroupKFold(count).split(groups, rows.labels, groups))
    return [(fit, held) for fit, held in folds if len(held) and len(set(rows.labels[fit])) > 1]


def measures(split: RowSplit, answers: np.ndarray) -> Findings:
    """The shared measures, and the thesis's two shares, which are of all the test rows."""
    confusion = Confusion.of(split.test.labels, answers, split.classes)
    result, counts = confusion.to_dict(), confusion.per_class()
    result["classes"] = {
        name: result["classes"][name]
        | {
            "false_positive_share": counts[name].false_positives / confusion.total,
            "missed_share": counts[name].false_negatives / confusion.total,
        }
        for name in split.classes
    }
    # An answer that is no class is an error, but not a class to average over.
    result["macro"] = {key: np.mean([each[key] for each in result["classes"].values()]) for key in result["macro"]}
    return result

"""The random forest: its size, its scores, and what it says of the features and the labels."""

from math import ceil, sqrt

import numpy as np
from sklearn.ensemble import RandomForestClassifier

from ner_features.metrics.forests import out_of_bag, out_of_bag_errors, out_of_bag_importance
from ner_features.study.proximity import class_proximities, outlier_measure, proximity_map, within_class
from ner_features.study.trial import Findings, Trial

SETTLED = 0.005  # of out-of-bag error


def try_forest(trial: Trial) -> Findings:
    sizes, (fit, held) = sorted(set(trial.settings.forest.trees)), trial.folds[0]
    # With one seed, a smaller forest is the first trees of a larger one.
    largest, votes, accuracies = _grow(trial, sizes[-1], fit), 0, []
    for count, tree in enumerate(largest.estimators_, 1):
        votes += tree.predict_proba(trial.train[held])
        if count in sizes:
            accuracies.append(np.mean(largest.classes_[np.argmax(votes, axis=1)] == trial.targets[held]))
    trees = sizes[np.argmax(accuracies)]
    folds = [max(accuracies)]
    folds += [_grow(trial, trees, fit).score(trial.train[held], trial.targets[held]) for fit, held in trial.folds[1:]]
    predicted = _grow(trial, trees, np.arange(len(trial.targets))).predict(trial.test)
    wrong = np.flatnonzero(np.array(trial.split.classes)[predicted] != trial.split.test.labels)
    return trial.result(predicted, folds) | {
        "chosen": {"trees": trees},
        "search": {"trees": sizes, "accuracy": accuracies},
        "mistakes": [
            trial.split.test.show(row) | {"answer": trial.split.classes[predicted[row]]}
            for row in wrong[: trial.settings.outliers]
        ],
    }


def diagnose_forest(trial: Trial) -> Findings:
    """From the largest forest, whose estimates are the steadiest."""
    rows, targets, seed = trial.train, trial.targets, trial.settings.seed
    forest = _grow(trial, max(trial.settings.forest.trees), np.arange(len(targets)))
    errors, leaves = out_of_bag_errors(forest, rows, targets), forest.apply(rows)
    rises = out_of_bag_importance(forest, rows, targets, seed).mean(axis=0)
    votes = np.zeros((len(rows), len(forest.classes_)))
    for tree, unseen in out_of_bag(forest, len(rows)):
        votes[unseen] += tree.predict_proba(rows)[unseen]
    lead = (votes.max(axis=1) - votes[np.arange(len(rows)), targets]) / np.maximum(votes.sum(axis=1), 1)
    answers = np.where(lead > 0, votes.argmax(axis=1), targets)
    return {
        "out_of_bag_errors": errors,
        "enough_trees": enough_trees(errors),
        "importance": dict(zip(trial.split.train.features, rises.tolist(), strict=True)),
        "outliers": trial.suspects(within_class(outlier_measure(leaves, targets), targets), answers, by_class=True),
        "outvoted": [row for row in trial.suspects(lead, answers)["top"] if row["measure"] > 0],
        "class_proximities": class_proximities(leaves, targets).tolist(),
        "proximity_map": np.round(proximity_map(leaves, seed), 4).tolist(),
    }


def enough_trees(errors: list[float]) -> int:
    """The size from which the out-of-bag error is never more than SETTLED above its last value."""
    return int(np.flatnonzero(np.array(errors) > errors[-1] + SETTLED).max(initial=-1)) + 2


def _grow(trial: Trial, trees: int, rows: np.ndarray) -> RandomForestClassifier:
    drawn = max(1, round(trial.settings.forest.bootstrap * len(rows)))
    # Rounded up: scikit-learn would try only two of five features at a split.
    tried = ceil(sqrt(trial.train.shape[1]))
    forest = RandomForestClassifier(trees, max_features=tried, max_samples=drawn, random_state=trial.settings.seed)
    return forest.fit(trial.train[rows], trial.targets[rows])

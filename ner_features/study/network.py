"""A network with one hidden layer."""

import math
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
from sklearn.neural_network import MLPClassifier

from ner_features.study.trial import Findings, Trial

PATIENCE = 10  # epochs without a lower validation error
BATCHES = 8  # an epoch


class LearningCurve(NamedTuple):
    """Mean squared errors after each epoch, and the validation accuracy after the best."""

    train_errors: list[float]
    validation_errors: list[float]
    accuracy: float


def try_network(trial: Trial) -> Findings:
    runs = {units: _validate(trial, units) for units in sorted(set(trial.settings.network.units))}
    units = max(runs, key=lambda units: runs[units].accuracy)
    epochs = int(np.argmin(runs[units].validation_errors)) + 1

    def trained(rows: np.ndarray) -> MLPClassifier:
        return next(islice(_epochs(trial, units, rows), epochs - 1, None))

    # A network learns a wrong label by heart, so each row is judged by one that was trained without it.
    errors, answers = np.zeros(len(trial.targets)), trial.targets.copy()
    for fit, held in trial.folds:
        scores = trained(fit).predict_proba(trial.train[held])
        errors[held], answers[held] = squared_errors(scores, trial.targets[held]), scores.argmax(axis=1)
    folds = [float(np.mean(answers[held] == trial.targets[held])) for _, held in trial.folds]
    return trial.result(trained(np.arange(len(trial.targets))).predict(trial.test), folds) | {
        "chosen": {"units": units, "epochs": epochs},
        "search": {"units": list(runs), "accuracy": [run.accuracy for run in runs.values()]},
        "errors": {"train": runs[units].train_errors, "validation": runs[units].validation_errors},
        "outliers": trial.suspects(errors, answers),
    }


def squared_errors(scores: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """For each row, the mean over the outputs."""
    return np.mean((scores - np.eye(scores.shape[1])[targets]) ** 2, axis=1)


def _epochs(trial: Trial, units: int, rows: np.ndarray) -> Iterator[MLPClassifier]:
    """The same network after each epoch."""
    network = MLPClassifier(
        (units,),
        activation="tanh",
        learning_rate_init=0.02,
        batch_size=math.ceil(len(rows) / BATCHES),
        random_state=np.random.RandomState(trial.settings.seed),
    )
    inputs, targets = trial.train[rows], trial.targets[rows]
    for _ in range(trial.settings.network.epochs):
        yield network.partial_fit(inputs, targets, classes=np.arange(len(trial.split.classes)))


def _validate(trial: Trial, units: int) -> LearningCurve:
    (fit, held), train_errors, validation_errors, accuracies = trial.folds[0], [], [], []
    for network in _epochs(trial, units, fit):
        scores = network.predict_proba(trial.train)
        errors = squared_errors(scores, trial.targets)
        train_errors.append(float(errors[fit].mean()))
        validation_errors.append(float(errors[held].mean()))
        accuracies.append(float(np.mean(scores[held].argmax(axis=1) == trial.targets[held])))
        if len(validation_errors) - 1 - np.argmin(validation_errors) >= PATIENCE:
            break
    return LearningCurve(train_errors, validation_errors, accuracies[np.argmin(validation_errors)])

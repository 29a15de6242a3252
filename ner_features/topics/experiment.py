"""A grid of recipes, each trained and tested on the same texts."""

import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import PositiveInt, ValidationError

from ner_features.config import Settings, load_settings
from ner_features.errors import UserError
from ner_features.resources import shipped
from ner_features.topics.evaluation import Evaluation, score
from ner_features.topics.examples import Examples
from ner_features.topics.settings import Recipe
from ner_features.topics.training import train

MAX_VARIANTS = 500
TEST_SHARE = 0.25


class Sample(Settings):
    """Equally many texts of each of the largest classes."""

    classes: PositiveInt
    train_per_class: PositiveInt
    test_per_class: PositiveInt


class Experiment(Recipe):
    """A recipe, and what `compare` varies in it: for each setting, a list of values or a mapping from names to them."""

    title: str = "Topic classifiers compared"
    grid: dict[str, list[Any] | dict[str, Any]] = {}  # noqa: RUF012 (pydantic copies it)
    sample: Sample | None = None

    @property
    def recipe(self) -> Recipe:
        return Recipe(**{name: getattr(self, name) for name in Recipe.model_fields})

    def variants(self) -> list[tuple[dict[str, str], Recipe]]:
        """Every combination: the name of its value for each setting, and its recipe."""
        if not 0 < prod(map(len, self.grid.values())) <= MAX_VARIANTS:
            raise UserError(f"grid: it must have from 1 to {MAX_VARIANTS} combinations.")
        axes = [v.items() if isinstance(v, dict) else [(_name(item), item) for item in v] for v in self.grid.values()]
        found = []
        for combination in product(*axes):
            chosen = dict(zip(self.grid, combination, strict=True))
            names = {key: name for key, (name, _) in chosen.items()}
            found.append((names, self._with({key: value for key, (_, value) in chosen.items()})))
        return found

    def _with(self, changes: dict[str, Any]) -> Recipe:
        settings = self.recipe.model_dump()
        for key in sorted(changes, key=len):  # whole sections first
            section, _, name = key.partition(".")
            value = {name: changes[key]} if name else changes[key]
            before = settings.get(section)
            if isinstance(before, dict) and isinstance(value, dict) and "kind" not in value:
                value = before | value
            settings[section] = value
        try:
            return Recipe.model_validate(settings)
        except ValidationError as error:
            problems = "; ".join(f"{'.'.join(map(str, found['loc']))}: {found['msg']}" for found in error.errors())
            raise UserError(f"grid: {problems}") from error


def _name(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(_name(item) if key == "kind" else f"{key} {_name(item)}" for key, item in value.items())
    return "none" if value is None else str(value)


def load_experiment(name: str) -> Experiment:
    """From a YAML file, or a preset's name."""
    presets = {path.stem: path for path in sorted(shipped("conf/topics").glob("*.yaml"))}
    if not Path(name).is_file() and name not in presets:
        raise UserError(f"{name}: no such file or preset. The presets are {', '.join(presets)}.")
    experiment = load_settings(name if Path(name).is_file() else presets[name], Experiment)
    try:
        experiment.variants()
    except UserError as error:
        raise UserError(f"{name}: {error}") from error
    return experiment


def split(experiment: Experiment, data: Examples, test: Examples | None) -> tuple[Examples, Examples]:
    """The training and test texts. With no `test`, a quarter of each class is held out, copies of a text together."""
    random = np.random.default_rng(experiment.seed)
    if test is None:
        held_out = set()
        for rows in _shuffled_by_class(data, random).values():
            distinct = list(dict.fromkeys(data.texts[row] for row in rows))
            held_out |= {*distinct[: round(TEST_SHARE * len(distinct))]}
        if not held_out:
            raise UserError(f"{data.origin}: too few texts to hold any out. Add more, or give --test.")
        test = data.take(row for row, text in enumerate(data.texts) if text in held_out)
        data = data.take(row for row, text in enumerate(data.texts) if text not in held_out)
    if not (sample := experiment.sample):
        return data, test
    largest = [label for label, _ in Counter(data.labels).most_common(sample.classes)]
    return _draw(data, largest, sample.train_per_class, random), _draw(test, largest, sample.test_per_class, random)


def _shuffled_by_class(examples: Examples, random: np.random.Generator) -> dict[str, list[int]]:
    rows: dict[str, list[int]] = {}
    for row in random.permutation(len(examples.labels)).tolist():
        rows.setdefault(examples.labels[row], []).append(row)
    return rows


def _draw(examples: Examples, labels: list[str], count: int, random: np.random.Generator) -> Examples:
    rows = _shuffled_by_class(examples, random)
    for label in labels:
        if (found := len(rows.get(label, []))) < count:
            raise UserError(f"{examples.origin}: `sample` needs {count} texts of {label!r}, and there are {found}.")
    return examples.take(row for label in labels for row in rows[label][:count])


@dataclass(frozen=True, eq=False)
class VariantResult:
    """How one combination of a grid did."""

    choices: dict[str, str]
    recipe: Recipe
    terms: int
    train_seconds: float
    test_seconds: float
    evaluation: Evaluation

    @property
    def name(self) -> str:
        return " · ".join(self.choices.values()) or self.recipe.classifier.kind

    def to_dict(self) -> dict[str, Any]:
        costs = {"terms": self.terms, "train_seconds": self.train_seconds, "test_seconds": self.test_seconds}
        about = {"name": self.name, "choices": self.choices, "recipe": self.recipe.model_dump(mode="json")}
        return about | costs | self.evaluation.to_dict()


def run(experiment: Experiment, data: Examples, test: Examples) -> Iterator[VariantResult]:
    """Times are from raw text to answers, on one core."""
    # Loading the compiled kernels is no part of the first variant's time.
    train(Examples(["one", "two"], ["1", "2"]), calibrate=False)
    for choices, recipe in experiment.variants():
        started = time.perf_counter()
        model = train(data, recipe, calibrate=False)
        trained = time.perf_counter()
        answers = model.log_probabilities(test.texts)
        times = trained - started, time.perf_counter() - trained
        evaluation = score(model.labels, answers, test.labels)
        yield VariantResult(choices, model.recipe, len(model.vocabulary.terms), *times, evaluation)

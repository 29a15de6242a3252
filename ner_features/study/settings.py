"""The settings of a study. The defaults are the thesis's protocol."""

from collections import Counter
from typing import Annotated

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt, field_validator

from ner_features.config import Settings

Sizes = Annotated[list[PositiveInt], Field(min_length=1)]
Grid = Annotated[list[PositiveFloat], Field(min_length=1)]


class ReliefSettings(Settings):
    neighbours: PositiveInt = 10
    drop: NonNegativeInt = 2


class ForestSettings(Settings):
    trees: Sizes = Field(default=list(range(10, 201, 10)))
    bootstrap: float = Field(default=0.8, gt=0, le=1)


class NetworkSettings(Settings):
    units: Sizes = Field(default=list(range(1, 21)))
    epochs: PositiveInt = 150


class SvmSettings(Settings):
    C: Grid = Field(default=[0.25, 1.0, 4.0, 16.0, 64.0, 256.0])
    gamma: Grid = Field(default=[0.002, 0.01, 0.05, 0.25, 1.0, 5.0])


class TableSettings(Settings):
    """The columns of a ready-made table that are not features."""

    label: str = "label"
    group: list[str] = Field(default=["article_id", "field", "sentence"])
    text: str = "word"
    categorical: list[str] = Field(default=[])


class StudySettings(Settings):
    """docs/study.md explains the keys."""

    title: str = "Forest study"
    seed: int = Field(default=0, ge=0, lt=2**32)
    classes: dict[str, list[str]] = Field(
        default={
            "person": ["PERSON", "PER"],
            "organisation": ["ORG", "ORGANISATION", "ORGANIZATION"],
            "location": ["GPE", "LOC", "LOCATION"],
            "date": ["DATE"],
        }
    )
    parts_of_speech: list[str] = Field(default=["NOUN", "PROPN"])
    features: list[str] = Field(
        default=[
            *("lemma", "morphology", "gazetteer"),
            *("previous_pos", "previous_morphology", "next_pos", "next_morphology"),
        ]
    )
    train_rows: int = Field(default=300, ge=2)
    test_rows: PositiveInt = 300
    folds: int = Field(default=5, ge=2)
    outliers: NonNegativeInt = 15
    relief: ReliefSettings = ReliefSettings()
    forest: ForestSettings = ForestSettings()
    network: NetworkSettings = NetworkSettings()
    svm: SvmSettings = SvmSettings()
    table: TableSettings = TableSettings()

    @field_validator("classes")
    @classmethod
    def _each_label_once(cls, classes: dict[str, list[str]]) -> dict[str, list[str]]:
        counts = Counter(label for labels in classes.values() for label in {each.upper() for each in labels})
        if repeated := [label for label, count in counts.items() if count > 1]:
            raise ValueError(f"{', '.join(repeated)} is in more than one class")
        return classes

    def class_of(self, label: str) -> str | None:
        """With no `classes`, each label is its own."""
        if not self.classes:
            return label
        return next((name for name, labels in self.classes.items() if label.upper() in map(str.upper, labels)), None)

    def without_preset(self, *keys: str) -> "StudySettings":
        """With these emptied, unless the user set them."""
        return self.model_copy(
            update={key: type(getattr(self, key))() for key in keys if key not in self.model_fields_set}
        )

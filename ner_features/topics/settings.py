"""The parts of a topic model, as they are chosen in YAML."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field, NonNegativeInt, PositiveFloat, PositiveInt, ValidationInfo, field_validator

from ner_features.config import Settings
from ner_features.topics.rules import installed_languages

STORED = "stored"  # the validation context of a stored model's recipe, which has its language's rules with it


def _in_order(lengths: tuple[int, int]) -> tuple[int, int]:
    if not 1 <= lengths[0] <= lengths[1] <= 8:
        raise ValueError("give [shortest, longest], both from 1 to 8")
    return lengths


Lengths = Annotated[tuple[int, int], AfterValidator(_in_order)]


class Preparation(Settings):
    """How a text becomes words."""

    language: str = "auto"
    strip_html: bool = True
    max_characters: PositiveInt | None = None
    min_script_share: float = Field(default=0, ge=0, le=1)
    lower_case: bool = True
    keep_punctuation: bool = True
    remove_stop_words: bool = False
    stemmer: Literal["snowball", "porter"] | None = None
    min_word_length: PositiveInt = 1

    @field_validator("language")
    @classmethod
    def _known(cls, language: str, info: ValidationInfo) -> str:
        if info.context != STORED and language not in ("auto", *installed_languages()):
            raise ValueError(f"use auto or one of {', '.join(installed_languages())}")
        return language


class Features(Settings):
    """How words become weighted terms."""

    word_ngrams: Lengths | None = (1, 2)
    char_ngrams: Lengths | None = (2, 5)
    prefixes: tuple[PositiveInt, ...] = Field(default=(), max_length=8)
    lead_weight: float = Field(default=0, ge=0, le=1000)
    edge_words: int = Field(default=5, ge=0, le=50)
    char_weight: PositiveFloat | None = None
    weighting: Literal["count", "binary", "normalised", "log"] = "log"
    idf: bool = True
    unit_length: bool = True
    min_documents: PositiveInt = 1
    top_per_class: PositiveInt | None = None
    max_terms: PositiveInt = 500_000


class Auto(Settings):
    """Several linear models, blended by cross-validation."""

    kind: Literal["auto"] = "auto"


class Ball(Settings):
    kind: Literal["ball"] = "ball"
    heuristic: bool = False


class MaxDeviation(Settings):
    kind: Literal["max_deviation"] = "max_deviation"
    heuristic: bool = False


Measure = Literal[
    "cosine",
    "pearson",
    "bray_curtis",
    "tanimoto",
    "dice",
    "euclidean",
    "manhattan",
    "minkowski",
    "mahalanobis",
    "canberra",
    "jensen_shannon",
    "hellinger",
    "inner_product",
    "overlap",
    "yule",
]


class Knn(Settings):
    kind: Literal["knn"] = "knn"
    k: PositiveInt = 7
    measure: Measure = "cosine"
    p: float = Field(default=3.0, ge=1, le=20)


class NaiveBayes(Settings):
    kind: Literal["naive_bayes"] = "naive_bayes"
    variant: Literal["multinomial", "complement"] = "multinomial"
    smoothing: PositiveFloat = 0.1


class Svm(Settings):
    kind: Literal["svm"] = "svm"
    kernel: Literal["linear", "rbf", "polynomial", "sigmoid"] = "linear"
    margin: Literal["soft", "hard"] = "soft"
    c: PositiveFloat = 1.0
    gamma: PositiveFloat | None = None
    degree: PositiveInt = 2
    balanced: bool = False


class NbSvm(Settings):
    """A linear SVM on terms scaled by their naive Bayes log-count ratio."""

    kind: Literal["nb_svm"] = "nb_svm"
    c: PositiveFloat = 1.0


class Perceptron(Settings):
    kind: Literal["network"] = "network"
    hidden_units: PositiveInt = 64
    activation: Literal["relu", "tanh", "logistic"] = "relu"
    epochs: PositiveInt = 10


class RandomForest(Settings):
    kind: Literal["forest"] = "forest"
    trees: PositiveInt = 200
    max_depth: PositiveInt | None = None


Single = Ball | MaxDeviation | Knn | NaiveBayes | Svm | NbSvm | Perceptron | RandomForest


class Recipe(Settings):
    """One pipeline."""

    preparation: Preparation = Preparation()
    features: Features = Features()
    classifier: Annotated[Auto | Single, Field(discriminator="kind")] = Auto()
    folds: int = Field(default=5, ge=2)
    seed: NonNegativeInt = Field(default=0, lt=2**32)

    @field_validator("classifier", mode="before")
    @classmethod
    def _kind_alone(cls, classifier: object) -> object:
        return {"kind": classifier} if isinstance(classifier, str) else classifier

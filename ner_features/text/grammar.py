"""The grammar of a token, packed in one integer, its tag: past tense, part of speech, case, gender and number."""

from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

POS = (
    *("X", "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN"),
    *("NUM", "PART", "PRON", "PROPN", "PUNCT", "SCONJ", "SYM", "VERB"),
)
FEATURES = {
    "Case": ("", "Nom", "Gen", "Acc", "Voc", "Dat"),
    "Gender": ("", "Masc", "Fem", "Neut"),
    "Number": ("", "Sing", "Plur"),
}
_COMBINATIONS = list(product(*FEATURES.values()))
# In UD notation: "Case=Gen|Gender=Masc|Number=Sing".
MORPHOLOGIES = tuple(
    "|".join(f"{name}={value}" for name, value in zip(FEATURES, values, strict=True) if value)
    for values in _COMBINATIONS
)
# How many options each part of a tag has. The parts are the tag's digits, the first the most significant.
CHOICES = (2, len(POS), *map(len, FEATURES.values()))
_FIRST_PAST_TAG = len(POS) * len(MORPHOLOGIES)


class WordGrammar(NamedTuple):
    """A tag in UD's words; a feature that it lacks is empty."""

    pos: str
    case: str
    gender: str
    number: str


@cache
def tag_of(pos: str | None, features: str | None) -> int:
    """From UD notation. What we do not model is left out."""
    pairs = (pair.partition("=") for pair in (features or "").split("|"))
    given = {name: value for name, _, value in pairs}
    digits = [
        given.get("Tense") == "Past",
        POS.index(pos) if pos in POS else 0,
        *(values.index(given[name]) if given.get(name) in values else 0 for name, values in FEATURES.items()),
    ]
    return int(np.ravel_multi_index(digits, CHOICES))


def pos_of(tags: np.ndarray) -> np.ndarray:
    """Places in POS."""
    return tags % _FIRST_PAST_TAG // len(MORPHOLOGIES)


def morphology_of(tags: np.ndarray) -> np.ndarray:
    """Places in MORPHOLOGIES."""
    return tags % len(MORPHOLOGIES)


def is_past(tags: np.ndarray) -> np.ndarray:
    return tags >= _FIRST_PAST_TAG


@cache
def describe(tag: int) -> WordGrammar:
    tags = np.array(tag)
    return WordGrammar(POS[pos_of(tags)], *_COMBINATIONS[morphology_of(tags)])


@cache
def in_ud_notation(tag: int) -> tuple[str, str]:
    """The part of speech and the morphology."""
    tags = np.array(tag)
    return POS[pos_of(tags)], MORPHOLOGIES[morphology_of(tags)]

"""The grammar of a token, packed in one integer, its tag: past tense, part of speech, case, gender and number."""

from functools import cache
from itertools import product

import numpy as np

from ner_features.compiled import constants, inlined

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
# For kernels: places in POS and in FEATURES.
ADJECTIVE = POS.index("ADJ")
UNMARKED, MASC, FEM, NEUT = constants(*range(4))
NOM, GEN, ACC = constants(1, 2, 3)
_, _PARTS_OF_SPEECH, _CASES, _GENDERS, _NUMBERS = CHOICES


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


@inlined
def pos_in(tag: int) -> int:
    return tag // (_CASES * _GENDERS * _NUMBERS) % _PARTS_OF_SPEECH


@inlined
def case_in(tag: int) -> int:
    return tag // (_GENDERS * _NUMBERS) % _CASES


@inlined
def gender_in(tag: int) -> int:
    return tag // _NUMBERS % _GENDERS


@cache
def in_ud_notation(tag: int) -> tuple[str, str]:
    """The part of speech and the morphology."""
    tags = np.array(tag)
    return POS[pos_of(tags)], MORPHOLOGIES[morphology_of(tags)]

"""A language's declensions, and what its lexicon knows of words, in the form that kernels need.

A set of nominatives is an integer with a bit for each, and so is a set of kinds of ending.
"""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from ner_features.text.folding import fold
from ner_features.text.grammar import FEATURES
from ner_features.text.hashing import Index
from ner_features.text.lexicon import UNKNOWN_RANK, Lexicon
from ner_features.text.rules import Declension, InflectionRules
from ner_features.text.strings import Strings, decoded

NO_FORM = -1
_KINDS = (
    *("genitive", "accusative", "feminine", "plural", "genitive_plural", "feminine_genitive", "neuter", "stem_vowel"),
    *("feminine_surname", "invariable_surname", "declined_surname", "two_gender"),
)
_BITS = [1 << bit for bit in range(len(_KINDS))]
GENITIVE, ACCUSATIVE, FEMININE, PLURAL, GENITIVE_PLURAL, FEMININE_GENITIVE, NEUTER, STEM_VOWEL = _BITS[:8]
FEMININE_SURNAME, INVARIABLE_SURNAME, DECLINED_SURNAME, TWO_GENDER = _BITS[8:]

_FIELDS = (
    "declension",  # its bit in `Roots.declensions`; 0 for that of the two-gender adjectives
    "plural",
    "alike",  # the nominatives of its gender and number
    "ending_hash",
    *("ending", "folded_ending", "key_ending"),  # numbers of affixes
)
NOMINATIVE = np.dtype([(name, np.int64) for name in _FIELDS])


class Inflection(NamedTuple):
    """The numbers at the end are those of the language's rules."""

    nominatives: np.ndarray  # NOMINATIVE, in the rules' order
    of_gender: tuple[int, ...]  # the nominatives of each gender
    of_two_gender_adjectives: int
    affixes: Strings
    adjective_endings: tuple[int, int]  # a range of affixes
    two_gender_obliques: tuple[int, int]
    ending_slots: np.ndarray  # of an Index of the rules' endings
    ending_kinds: np.ndarray  # [ending], and then 0 for any other
    longest_ending: int
    lexicon: np.ndarray  # the slots of its Index
    usual_cases: np.ndarray  # [rank]
    usual_accents: np.ndarray
    usually_latin: np.ndarray
    rarer_at_most: int
    rank_slack: int
    penalty: int
    rare_rank: int
    masculine_ratios: tuple[float, float]
    short_acronym: int
    well_known_rank: int


class _Form(NamedTuple):
    bit: int
    declension: str
    gender: str
    plural: bool
    ending: str


def build_inflection(lexicon: Lexicon) -> Inflection:
    rules, writing = lexicon.language.rules.inflection, lexicon.language.rules.writing
    two_gender = rules.two_gender_adjectives or Declension(nominative={}, oblique=())
    declensions = [(1 << place, *named) for place, named in enumerate(rules.declensions.items())]
    forms = [
        _Form(bit, name, gender, gender in declension.plural, ending)
        for bit, name, declension in [*declensions, (0, "", two_gender)]
        for gender, ending in declension.nominative.items()
    ]
    affixes: list[str] = []

    def added(texts: list[str]) -> tuple[int, int]:
        affixes.extend(texts)
        return len(affixes) - len(texts), len(affixes)

    nominatives, folded_endings = np.zeros(len(forms), NOMINATIVE), [fold(form.ending) for form in forms]
    nominatives["declension"], nominatives["plural"] = [form.bit for form in forms], [form.plural for form in forms]
    nominatives["alike"] = [_set([(one.gender, one.plural) == (f.gender, f.plural) for one in forms]) for f in forms]
    nominatives["ending_hash"] = decoded(folded_endings).hashes()
    nominatives["ending"] = range(*added([form.ending for form in forms]))
    nominatives["folded_ending"] = range(*added(folded_endings))
    nominatives["key_ending"] = range(*added([fold(form.declension) for form in forms]))
    adjective_endings = added([fold(ending) for ending in rules.endings.get("adjective", ())])
    two_gender_obliques = added([fold(ending) for ending in two_gender.oblique])
    kinds = _ending_kinds(rules, two_gender)
    return Inflection(
        nominatives=nominatives,
        of_gender=tuple(_set([form.gender == gender for form in forms]) for gender in FEATURES["Gender"]),
        of_two_gender_adjectives=_set([not form.bit for form in forms]),
        affixes=decoded(affixes),
        adjective_endings=adjective_endings,
        two_gender_obliques=two_gender_obliques,
        ending_slots=Index(decoded(list(kinds)).hashes()).slots,
        ending_kinds=np.array([*kinds.values(), 0], np.int64),
        longest_ending=max(map(len, kinds), default=0),
        lexicon=lexicon.index.slots,
        usual_cases=lexicon.entries.usual_case,
        usual_accents=lexicon.entries.accent,
        usually_latin=lexicon.entries.latin,
        rarer_at_most=rules.rarer_at_most,
        rank_slack=rules.rank_slack,
        penalty=rules.penalty,
        rare_rank=rules.rare_rank,
        masculine_ratios=rules.masculine_ratios,
        short_acronym=writing.short_acronym,
        well_known_rank=writing.well_known_rank or UNKNOWN_RANK,
    )


def _set(flags: list[bool]) -> int:
    return sum(flag << bit for bit, flag in enumerate(flags))


def _ending_kinds(rules: InflectionRules, two_gender: Declension) -> dict[str, int]:
    endings = rules.endings | {"two_gender": (*two_gender.oblique, *two_gender.nominative.values())}
    kinds: dict[str, int] = defaultdict(int)
    for bit, kind in enumerate(_KINDS):
        for ending in endings.get(kind, ()):
            kinds[fold(ending)] |= 1 << bit
    return kinds

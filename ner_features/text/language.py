"""A language's rules in the form that kernels need."""

from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from ner_features.text.alphabet import build_alphabet
from ner_features.text.cues import CueFinder
from ner_features.text.hashing import Index
from ner_features.text.lettering import build_lettering
from ner_features.text.roots import build_endings
from ner_features.text.rules import LanguageRules, installed_rules
from ner_features.text.spelling import spell_strings


class WordLists(NamedTuple):
    """The lists of `WritingRules` that kernels look words up in, each as the slots of an `Index`."""

    abbreviations: np.ndarray
    elisions: np.ndarray
    clitics: np.ndarray
    sentence_openers: np.ndarray
    glued_words: np.ndarray
    links: np.ndarray


class Language:
    """One set of rules, and the tables that are made from it. Two models of one language may have different ones."""

    def __init__(self, rules: LanguageRules) -> None:
        self.rules = rules
        self.alphabet = build_alphabet(rules.writing)
        self.endings = build_endings(rules.inflection, self.alphabet)
        self.cues = CueFinder(rules, self.alphabet)
        self.word_lists = WordLists(
            abbreviations=self._listed(rules.writing.abbreviations),
            elisions=self._listed(rules.writing.elisions),
            clitics=self._listed(rules.writing.clitics),
            sentence_openers=self._listed(rules.writing.sentence_openers),
            glued_words=self._listed(rules.writing.glued_words),
            links=self._listed(rules.writing.links),
        )

    @cached_property
    def lettering(self) -> np.ndarray:
        return build_lettering(self.alphabet)

    def _listed(self, words: str) -> np.ndarray:
        return Index(spell_strings(words.split(), self.alphabet).hashes).slots


@cache
def installed_language(code: str) -> Language:
    """By this release's rules: for training, and for text that no model reads."""
    return Language(installed_rules(code))

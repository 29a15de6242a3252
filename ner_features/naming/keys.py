"""A mention's key. Each function writes at out[at:], and returns where it stopped."""

import numpy as np

from ner_features.compiled import loop
from ner_features.naming.inflection import key_form
from ner_features.naming.nominatives import FEMININE_SURNAME, INVARIABLE_SURNAME, NO_FORM, Inflection
from ner_features.naming.words import ends
from ner_features.text.grammar import FEM
from ner_features.text.lettering import put
from ner_features.text.strings import string_at

FEMININE_MARK = tuple(map(ord, " (f)"))
SPACE = ord(" ")


@loop
def write_key(words: np.ndarray, person: bool, folded: np.ndarray, rules: Inflection, out: np.ndarray, at: int) -> int:
    """Roots, with the declension where only that tells names apart: Σάμος and Σάμη, Αλέξανδρος and Αλεξάνδρα."""
    for place, word in enumerate(words):
        root = folded[word.folded_start : word.root_end]
        if len(words) > 1 and not person:
            at = put(root, out, at)
        else:
            invariable = person and place == len(words) - 1 and ends(word, INVARIABLE_SURNAME)
            form = NO_FORM if invariable else key_form(word, person, rules)
            own_ending = folded[word.root_end : word.folded_end]
            ending = own_ending if form == NO_FORM else string_at(rules.affixes, rules.nominatives[form].key_ending)
            at = put(ending, out, put(root, out, at))
        out[at] = SPACE
        at += 1
    return at - 1


@loop
def write_persons_key(
    words: np.ndarray, sure_gender: int, folded: np.ndarray, rules: Inflection, out: np.ndarray, at: int
) -> int:
    """A woman's lone surname is marked, since it is spelled like a case of the man's: η Παπαδάκη, του Παπαδάκη."""
    is_womans = len(words) == 1 and sure_gender == FEM and ends(words[0], FEMININE_SURNAME)
    if not is_womans or ends(words[0], INVARIABLE_SURNAME):
        return write_key(words, np.bool_(True), folded, rules, out, at)
    at = write_folded_words(words, folded, out, at)
    for letter in FEMININE_MARK:
        out[at] = letter
        at += 1
    return at


@loop
def write_folded_words(words: np.ndarray, folded: np.ndarray, out: np.ndarray, at: int) -> int:
    for word in words:
        at = put(folded[word.folded_start : word.folded_end], out, at)
        out[at] = SPACE
        at += 1
    return at - 1

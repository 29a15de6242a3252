"""What a word's ending and the lexicon say of its gender, its key and its nominative.

An ending often fits several declensions, and then the commonest form decides. A form is a row of
`Inflection.nominatives`, and `forms` are a set of them.
"""

import numpy as np

from ner_features.compiled import inlined, loop
from ner_features.naming.nominatives import GENITIVE, NO_FORM, PLURAL, TWO_GENDER, Inflection
from ner_features.naming.words import Word, ends, read_tag
from ner_features.text.grammar import ADJECTIVE, NEUT, pos_in
from ner_features.text.lexicon import UNKNOWN_RANK, rank_with_ending
from ner_features.text.spelling import LOWER_CASE
from ner_features.text.strings import string_at


@loop
def nominative(word: Word, gender: int, trusted: bool, rules: Inflection) -> int:
    """NO_FORM where the word is best left as it is. Unless `trusted`, the lexicon must know the new form."""
    fitting = word.forms & rules.of_gender[gender]
    looks_nominative = word.forms & word.own_forms != 0
    # Then only a gender that rules that out changes it: Βόλο to Βόλος.
    if looks_nominative and (gender == NEUT or fitting & word.own_forms):
        return NO_FORM
    return _likeliest(word, fitting if looks_nominative else word.forms, fitting, trusted, looks_nominative, rules)


@loop
def agreeing(adjective: Word, noun_form: int, rules: Inflection) -> int:
    """The adjective's form that goes with a noun's; NO_FORM if it has that already."""
    forms = rules.of_two_gender_adjectives if _has_two_genders(adjective, rules) else adjective.forms
    fitting = forms & rules.nominatives[noun_form].alike
    if fitting & adjective.own_forms:
        return NO_FORM
    return _likeliest(adjective, fitting, fitting, np.bool_(True), np.bool_(False), rules)


@loop
def nominative_rank(word: Word, gender: int, rules: Inflection) -> int:
    """The rank of its nominative in this gender, by the first declension that has it."""
    form = first_of(word.forms & rules.of_gender[gender])
    return UNKNOWN_RANK if form == NO_FORM else rank_in_form(word, form, rules)


@loop
def is_adjective(word: Word, rules: Inflection) -> bool:
    """Because the lexicon knows its stem with nearly all of an adjective's endings, or by its tag."""
    if not word.forms:
        return False
    too_rare, missing = min(_rarest_plausible(word, rules), UNKNOWN_RANK), 0
    for ending in range(*rules.adjective_endings):
        missing += rank_with_ending(rules.lexicon, word.stem, string_at(rules.affixes, ending)) >= too_rare
    return missing <= 1 or _has_two_genders(word, rules) or pos_in(read_tag(word)) == ADJECTIVE


@loop
def key_form(word: Word, person: bool, rules: Inflection) -> int:
    """A form of the declension that stands in its key; NO_FORM if the word stands there whole."""
    forms = word.forms
    if person and forms & ~rules.of_gender[NEUT]:
        forms &= ~rules.of_gender[NEUT]  # Μακαρίου is of Μακάριος, however common μακάρι is
    first, declensions = first_of(forms), 0
    for form in range(len(rules.nominatives)):
        declensions |= rules.nominatives[form].declension if forms >> form & 1 else 0
    if first == NO_FORM or declensions == rules.nominatives[first].declension:
        return first
    form = _commonest(word, forms, forms, rules)
    if ends(word, PLURAL) and (person or form == NO_FORM):
        return NO_FORM
    return first if form == NO_FORM else form


@loop
def rank_in_form(word: Word, form: int, rules: Inflection) -> int:
    return rank_with_ending(rules.lexicon, word.root, string_at(rules.affixes, rules.nominatives[form].folded_ending))


@loop
def first_of(forms: int) -> int:
    form = 0
    while forms and not forms >> form & 1:
        form += 1
    return form if forms else NO_FORM


@loop
def _has_two_genders(word: Word, rules: Inflection) -> bool:
    """Whether it is an adjective like διεθνής."""
    fits = word.accent <= 1 and word.ending_kinds & TWO_GENDER != 0
    for ending in range(*rules.two_gender_obliques):
        fits = fits and rank_with_ending(rules.lexicon, word.root, string_at(rules.affixes, ending)) < rules.rare_rank
    return fits


@loop
def _likeliest(word: Word, forms: int, fitting: int, trusted: bool, keeps_accent: bool, rules: Inflection) -> int:
    """The commonest of `forms`, if that goes with the word's accent."""
    if word.end - word.start != word.folded_end - word.folded_start:
        return NO_FORM
    form = _commonest(word, forms, fitting, rules)
    if form == NO_FORM:
        return first_of(fitting) if trusted else NO_FORM
    # Μαριάνο is no case of Μαριανός, nor Περού of Πέρο: these endings do not move the accent.
    if keeps_accent or (word.accent == 1 and word.ending_kinds & GENITIVE):
        moves_accent = word.accent and word.accent != rules.usual_accents[rank_in_form(word, form, rules)]
        return NO_FORM if moves_accent else form
    return form


@loop
def _commonest(word: Word, forms: int, fitting: int, rules: Inflection) -> int:
    """With a penalty on those that are not `fitting`. NO_FORM if the lexicon knows none of them."""
    best, best_rank = NO_FORM, UNKNOWN_RANK
    for form in range(len(rules.nominatives)):
        if forms >> form & 1:
            rank = _weighed_rank(word, form, rules) * (1 if fitting >> form & 1 else rules.penalty)
            if rank < best_rank:
                best, best_rank = form, rank
    return best


@loop
def _weighed_rank(word: Word, form: int, rules: Inflection) -> int:
    """The rank of the word in this form, made worse if that is an ordinary word or of the wrong number."""
    rank = rank_in_form(word, form, rules)
    if rank == UNKNOWN_RANK or rank > _rarest_plausible(word, rules):
        return UNKNOWN_RANK
    is_ordinary = rules.usual_cases[rank] == LOWER_CASE
    wrong_number = not rules.nominatives[form].plural and ends(word, PLURAL)
    if word.rank == UNKNOWN_RANK:
        return rank * (rules.penalty if is_ordinary else 1) * (rules.penalty if wrong_number else 1)
    # A word that the lexicon knows is penalised once at most, and not for being ordinary if it is so itself.
    suspect = wrong_number or (is_ordinary and rules.usual_cases[word.rank] != LOWER_CASE)
    return rank * rules.penalty if suspect else rank


@inlined
def _rarest_plausible(word: Word, rules: Inflection) -> int:
    """The worst rank that another form of this word can have."""
    return rules.rarer_at_most * (word.rank + rules.rank_slack)

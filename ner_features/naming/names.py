"""The nominative of any name but a person's: a place, an organisation, a title."""

import numpy as np

from ner_features.compiled import loop
from ner_features.naming.inflection import agreeing, first_of, is_adjective, nominative, nominative_rank
from ner_features.naming.nominatives import (
    ACCUSATIVE,
    FEMININE_GENITIVE,
    GENITIVE,
    GENITIVE_PLURAL,
    NEUTER,
    NO_FORM,
    PLURAL,
    Inflection,
)
from ner_features.naming.phrases import Agreement
from ner_features.naming.words import Word, ends, read_tag
from ner_features.text.grammar import ACC, FEM, GEN, MASC, NEUT, NOM, UNMARKED, case_in, gender_in
from ner_features.text.lexicon import UNKNOWN_RANK


@loop
def decline_name(words: np.ndarray, article: Agreement, rules: Inflection) -> None:
    """Set the words' `form`. The first noun is declined, and the adjectives before it agree: Λευκός Οίκος."""
    if article.case == NOM:
        return
    head = 0
    while head + 1 < len(words) and _may_agree(words[head], words[head + 1], article):
        if not is_adjective(words[head], rules):
            break
        head += 1
    noun = words[head]
    disagrees_with_article = head > 0 and article.case == ACC and ends(noun, GENITIVE)
    if disagrees_with_article or not noun.forms:
        return
    gender = _gender(noun, article, rules)
    noun.form = nominative(noun, gender, np.bool_(False), rules)
    form = first_of(noun.forms & noun.own_forms & rules.of_gender[gender]) if noun.form == NO_FORM else noun.form
    if ends(noun, NEUTER) and not ends(noun, GENITIVE_PLURAL):
        form = _neuter_singular(rules)  # Κόμμα only looks like a plural
    if form != NO_FORM:
        for adjective in words[:head]:
            adjective.form = agreeing(adjective, form, rules)


@loop
def _neuter_singular(rules: Inflection) -> int:
    for form in range(len(rules.nominatives)):
        if rules.of_gender[NEUT] >> form & 1 and not rules.nominatives[form].plural:
            return form
    return NO_FORM


@loop
def _may_agree(word: Word, noun: Word, article: Agreement) -> bool:
    """Συλλόγου is no adjective of Χανίων, nor Οργανισμού of Μετανάστευσης; but της Βορείου Αμερικής is feminine."""
    if ends(word, GENITIVE_PLURAL) != ends(noun, GENITIVE_PLURAL):
        return False
    if article.gender != FEM and ends(word, GENITIVE) and ends(noun, FEMININE_GENITIVE):
        return False
    return noun.forms != 0


@loop
def _gender(noun: Word, article: Agreement, rules: Inflection) -> int:
    """From the surest sign that there is: the article, the ending, or the tag."""
    if article.gender in (MASC, FEM):
        return article.gender
    if ends(noun, GENITIVE | ACCUSATIVE):
        return _masculine_or_neuter(noun, rules)
    if ends(noun, NEUTER):
        return NEUT
    if ends(noun, PLURAL):
        return gender_in(read_tag(noun))
    if article.gender:
        return article.gender
    if article.case == GEN:
        return MASC  # a safe guess, as the lexicon must know the form
    return UNMARKED if case_in(read_tag(noun)) == NOM else gender_in(noun.tag)


@loop
def _masculine_or_neuter(noun: Word, rules: Inflection) -> int:
    """Του and το stand before both alike; of Βόλο and Λονδίνο, only Βόλος is a common word."""
    masculine, neuter = nominative_rank(noun, MASC, rules), nominative_rank(noun, NEUT, rules)
    if max(masculine, neuter) == UNKNOWN_RANK:
        return NEUT if masculine > neuter else MASC
    accents, cases = rules.usual_accents, rules.usual_cases
    one_word = accents[masculine] == accents[neuter] and cases[masculine] == cases[neuter]
    _, surely_not_masculine = rules.masculine_ratios
    # Κόλπο is common as a word of its own, so Κόλπος need only keep up with the form that they share, Κόλπου.
    shared = max(neuter, noun.rank) if noun.rank <= rules.rare_rank else neuter
    return MASC if one_word and masculine < surely_not_masculine * shared else NEUT

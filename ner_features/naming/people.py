"""The gender and nominative of a person's name, and what linking needs to know of it."""

import numpy as np

from ner_features.compiled import inlined, loop
from ner_features.naming.inflection import nominative, nominative_rank
from ner_features.naming.linking import GENDER, INITIAL, INITIALLED, KEY, SURE_GENDER, TAIL_1, TAILS, WORDS
from ner_features.naming.nominatives import (
    DECLINED_SURNAME,
    FEMININE,
    GENITIVE,
    INVARIABLE_SURNAME,
    NO_FORM,
    PLURAL,
    Inflection,
)
from ner_features.naming.phrases import Agreement
from ner_features.naming.words import Word, ends, read_tag
from ner_features.text.grammar import ACC, FEM, GEN, MASC, NEUT, NOM, UNMARKED, case_in, gender_in
from ner_features.text.hashing import SEED, hash_range, mix_word
from ner_features.text.lexicon import UNKNOWN_RANK


@inlined
def sure_gender(article: Agreement) -> int:
    """Before a person, του is masculine."""
    return MASC if not article.gender and article.case == GEN else article.gender


@loop
def likely_gender(words: np.ndarray, opening: Word, article: Agreement, rules: Inflection) -> int:
    """By the article, or else by the first name. `opening` is the mention's first token, whose tag may help.

    Σωτήρης is about as common as Σωτήρη, while Μαρίας is far rarer than Μαρία.
    """
    if sure_gender(article):
        return sure_gender(article)
    first_name = words[_count_initials(words)]
    masculine, feminine = nominative_rank(first_name, MASC, rules), nominative_rank(first_name, FEM, rules)
    if masculine == UNKNOWN_RANK:
        return UNMARKED
    if ends(first_name, FEMININE) and gender_in(read_tag(opening)) == FEM:
        return FEM
    surely_masculine, surely_not_masculine = rules.masculine_ratios
    if masculine < surely_masculine * feminine:
        return MASC
    return FEM if masculine > surely_not_masculine * feminine else UNMARKED


@loop
def describe_person(words: np.ndarray, key: np.ndarray, gender: int, article: Agreement, person: np.ndarray) -> None:
    """Fill in `person`, a row of the columns that linking.py has."""
    initials, sure = _count_initials(words), sure_gender(article)
    person[KEY] = hash_range(SEED, key, 0, len(key)) | 1
    person[INITIAL] = key[0] if len(key) else 0
    person[SURE_GENDER] = UNMARKED if sure == NEUT else sure
    person[GENDER] = person[SURE_GENDER] if initials or gender == NEUT else gender
    person[WORDS], person[INITIALLED] = len(words) - initials, initials > 0
    tail = SEED
    for length in range(min(TAILS, len(words) - initials)):
        person[TAIL_1 + length] = tail = mix_word(tail, words[len(words) - 1 - length].root)


@loop
def decline_person(words: np.ndarray, gender: int, case: int, rules: Inflection) -> None:
    """Set the words' `form`. If the gender is UNMARKED, the first word's tag may give it."""
    declined_one = False
    for place, word in enumerate(words):
        if case == NOM or not word.forms:
            continue
        if not gender and case_in(read_tag(words[0])) != NOM:
            gender = gender_in(words[0].tag)
        if gender and _may_decline(word, place == len(words) - 1, declined_one, Agreement(gender, case)):
            # A surname after a declined first name is declined too, unless the lexicon knows it only as it stands.
            trusted = word.rank > rules.rare_rank and (declined_one or ends(word, DECLINED_SURNAME))
            word.form = nominative(word, gender, trusted, rules)
            declined_one |= word.form != NO_FORM


@inlined
def _may_decline(word: Word, is_last: bool, after_declined: bool, name: Agreement) -> bool:
    if ends(word, PLURAL) or (is_last and ends(word, INVARIABLE_SURNAME)):
        return False
    if not ends(word, GENITIVE):
        return True
    # Many surnames are genitives for good. One is declined only in a man's name that seems to be in the genitive.
    if name.gender == FEM or name.case == ACC:
        return False
    return name.case == GEN or after_declined or not is_last


@loop
def _count_initials(words: np.ndarray) -> int:
    """Those that the name begins with. A name of nothing else has none."""
    for place, word in enumerate(words):
        if not word.is_shortened:
            return place
    return 0

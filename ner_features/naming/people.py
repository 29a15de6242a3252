"""A person's key and display name, and what linking needs to know of the name."""

from ner_features.naming.inflection import Inflector
from ner_features.naming.linking import GENDERS, TAILS, UNKNOWN, Person
from ner_features.naming.phrases import Agreement, Phrase
from ner_features.naming.words import Word, joined
from ner_features.text.grammar import describe
from ner_features.text.lexicon import UNKNOWN_RANK

FEMININE_MARK = " (f)"


def name_person(phrase: Phrase, agreement: Agreement, inflector: Inflector) -> tuple[str, str, Person]:
    """The key, the name in the nominative, and the description for linking."""
    words, tagged = phrase.without_punctuation(), describe(phrase.tags[0])
    initials = next((place for place, word in enumerate(words) if not word.spelling.endswith(".")), 0)
    # Before a person, του is masculine.
    sure_gender = agreement.gender or ("Masc" if agreement.case == "Gen" else "")
    gender = sure_gender or _first_name_gender(words[initials], tagged.gender, inflector)
    key = _key(words, sure_gender, inflector)
    roots = [word.root for word in words[initials:]]
    person = Person(
        hash(key) | 1,  # never 0
        ord(key[0]) if key else UNKNOWN,
        GENDERS.get(sure_gender if initials else gender, UNKNOWN),
        GENDERS.get(sure_gender, UNKNOWN),
        len(roots),
        initials > 0,
        *(hash(tuple(roots[-count:])) for count in range(1, TAILS + 1)),
    )
    if not gender and tagged.case != "Nom":
        gender = tagged.gender
    nominative = _in_nominative(phrase.words, Agreement(gender, agreement.case), inflector)
    return key, joined(nominative, phrase.spaced), person


def _key(words: list[Word], sure_gender: str, inflector: Inflector) -> str:
    """A woman's lone surname is marked, since it is spelled like a case of the man's: η Παπαδάκη, του Παπαδάκη."""
    first = words[0]
    is_womans = len(words) == 1 and sure_gender == "Fem" and inflector.ends(first, "feminine_surname")
    if is_womans and not inflector.ends(first, "invariable_surname"):
        return first.folded + FEMININE_MARK
    return " ".join(inflector.key_words(words, person=True))


def _first_name_gender(word: Word, tagged_gender: str, inflector: Inflector) -> str:
    """By frequency: Σωτήρης is about as common as Σωτήρη, while Μαρίας is far rarer than Μαρία. Empty if unsure."""
    masculine, feminine = inflector.nominative_ranks(word, "Masc", "Fem")
    if masculine == UNKNOWN_RANK:
        return ""
    if tagged_gender == "Fem" and inflector.ends(word, "feminine"):
        return "Fem"
    surely_masculine, surely_not_masculine = inflector.rules.masculine_ratios
    if masculine < surely_masculine * feminine:
        return "Masc"
    return "Fem" if masculine > surely_not_masculine * feminine else ""


def _in_nominative(words: list[Word], agreement: Agreement, inflector: Inflector) -> list[str]:
    written, declined_one = [], False
    for place, word in enumerate(words):
        form = None
        if _may_decline(word, place == len(words) - 1, declined_one, agreement, inflector):
            # A surname after a declined first name is declined too, unless the lexicon knows it only as it stands.
            is_rare = word.rank > inflector.rules.rare_rank
            trusted = is_rare and (declined_one or inflector.ends(word, "declined_surname"))
            form = inflector.nominative(word, agreement.gender, trusted)
        written.append(inflector.written(word, form))
        declined_one |= form is not None
    return written


def _may_decline(word: Word, is_last: bool, after_declined: bool, agreement: Agreement, inflector: Inflector) -> bool:
    if agreement.case == "Nom" or not agreement.gender or inflector.ends(word, "plural"):
        return False
    if is_last and inflector.ends(word, "invariable_surname"):
        return False
    if not inflector.ends(word, "genitive"):
        return True
    # Many surnames are genitives for good. One is declined only in a man's name that seems to be in the genitive.
    if agreement.gender == "Fem" or agreement.case == "Acc":
        return False
    return agreement.case == "Gen" or after_declined or not is_last

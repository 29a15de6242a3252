"""The key and the display name of anything but a person: a place, an organisation, a date, an amount."""

from ner_features.naming.inflection import Inflector, Nominative
from ner_features.naming.phrases import Agreement, Phrase
from ner_features.naming.words import Word, joined, usual_writing
from ner_features.text.grammar import describe
from ner_features.text.lexicon import UNKNOWN_RANK, Lexicon


def key_of(words: list[Word], inflector: Inflector) -> str:
    return " ".join(inflector.key_words(words, person=False))


def undeclined_name(phrase: Phrase, lexicon: Lexicon) -> str:
    """For a date or an amount."""
    return joined([usual_writing(word, lexicon, in_name=False) for word in phrase.words], phrase.spaced)


def nominative_name(phrase: Phrase, agreement: Agreement, inflector: Inflector) -> str:
    """The first noun is declined, and the adjectives before it agree: Υπουργείο Οικονομικών, Λευκός Οίκος."""
    forms = {} if agreement.case == "Nom" else _nominatives(phrase, agreement, inflector)
    written = [inflector.written(word, forms.get(place)) for place, word in enumerate(phrase.words)]
    name = joined(written, phrase.spaced)
    return name if name[0].isascii() else name[0].upper() + name[1:]


def _nominatives(phrase: Phrase, agreement: Agreement, inflector: Inflector) -> dict[int, Nominative | None]:
    """The new forms, by the word's place in the phrase."""
    head = _first_noun(phrase, inflector)
    noun = phrase.words[head]
    if head and agreement.case == "Acc" and inflector.ends(noun, "genitive"):
        return {}  # this word does not agree with the article, so it is not the head
    gender = _gender(noun, phrase.tags[head], agreement, inflector)
    new_form = inflector.nominative(noun, gender, trusted=False)
    forms = {head: new_form}
    if head and (noun_form := new_form or _form_as_it_stands(noun, gender, inflector)):
        forms |= {place: inflector.agreeing(phrase.words[place], noun_form) for place in range(head)}
    return forms


def _first_noun(phrase: Phrase, inflector: Inflector) -> int:
    """The place of the word after the leading adjectives. Only a word that declines can have any."""
    words, place = phrase.words, 0
    while place + 1 < len(words) and inflector.forms_of(words[place + 1]):
        if not inflector.is_adjective(words[place], phrase.tags[place]):
            break
        place += 1
    return place


def _form_as_it_stands(word: Word, gender: str, inflector: Inflector) -> Nominative | None:
    forms = inflector.forms_of(word)
    return next((form for form in forms if form.gender == gender and form.folded_ending == word.ending), None)


def _gender(noun: Word, tag: int, agreement: Agreement, inflector: Inflector) -> str:
    """From the surest sign that there is: the article, the ending, or the tag. Empty for none."""
    if agreement.gender in ("Masc", "Fem"):
        return agreement.gender
    if inflector.ends(noun, "genitive") or inflector.ends(noun, "accusative"):
        return _masculine_or_neuter(noun, inflector)
    if inflector.ends(noun, "neuter"):
        return "Neut"
    tagged = describe(tag)
    if inflector.ends(noun, "plural"):
        return tagged.gender
    if agreement.gender:
        return agreement.gender
    if agreement.case == "Gen":
        return "Masc"  # a safe guess, as the lexicon must know the form
    return "" if tagged.case == "Nom" else tagged.gender


def _masculine_or_neuter(noun: Word, inflector: Inflector) -> str:
    """Του and το stand before both alike; of Βόλο and Λονδίνο, only Βόλος is a common word."""
    masculine, neuter = inflector.nominative_ranks(noun, "Masc", "Neut")
    if UNKNOWN_RANK in (masculine, neuter):
        return "Neut" if masculine > neuter else "Masc"
    entries = inflector.lexicon.entries
    one_word = all(column[masculine] == column[neuter] for column in (entries.accent, entries.usual_case))
    _, surely_not_masculine = inflector.rules.masculine_ratios
    return "Masc" if one_word and masculine < surely_not_masculine * neuter else "Neut"

"""The key and the display name of anything but a person: a place, an organisation, a date, an amount."""

from ner_features.naming.inflection import Inflector, Nominative
from ner_features.naming.phrases import Agreement, Phrase
from ner_features.naming.words import Word, joined, usual_writing
from ner_features.text.grammar import describe
from ner_features.text.lexicon import UNKNOWN_RANK, Lexicon
from ner_features.text.spelling import TITLE_CASE, UPPER_CASE


def key_of(words: list[Word], inflector: Inflector) -> str:
    return " ".join(inflector.key_words(words, person=False))


def undeclined_name(phrase: Phrase, lexicon: Lexicon) -> str:
    """For a date or an amount."""
    return joined([usual_writing(word, lexicon, in_name=False) for word in phrase.words], phrase.spaced)


def nominative_name(phrase: Phrase, agreement: Agreement, inflector: Inflector) -> str:
    """The first noun is declined, and the adjectives before it agree: Υπουργείο Οικονομικών, Λευκός Οίκος."""
    forms = {} if agreement.case == "Nom" else _nominatives(phrase, agreement, inflector)
    written = [
        word.spelling if _is_acronym(word, inflector.lexicon) else inflector.written(word, forms.get(place))
        for place, word in enumerate(phrase.words)
    ]
    name = joined(written, phrase.spaced)
    return name if name[0].isascii() else name[0].upper() + name[1:]


def _is_acronym(word: Word, lexicon: Lexicon) -> bool:
    """Short, in capitals, and only by chance spelled like a rare name: ΑΜΠΕ is not Άμπε, though ΡΩΜΗ is Ρώμη."""
    writing = lexicon.language.rules.writing
    if word.case != UPPER_CASE or len(word.spelling) > writing.short_acronym or writing.well_known_rank is None:
        return False
    return writing.well_known_rank < word.rank < UNKNOWN_RANK and lexicon.entries.usual_case[word.rank] == TITLE_CASE


def _nominatives(phrase: Phrase, agreement: Agreement, inflector: Inflector) -> dict[int, Nominative | None]:
    """The new forms, by the word's place in the phrase."""
    head = _first_noun(phrase, agreement, inflector)
    noun = phrase.words[head]
    if head and agreement.case == "Acc" and inflector.ends(noun, "genitive"):
        return {}  # this word does not agree with the article, so it is not the head
    gender = _gender(noun, phrase.tags[head], agreement, inflector)
    new_form = inflector.nominative(noun, gender, trusted=False)
    forms = {head: new_form}
    if head and (noun_form := new_form or _form_as_it_stands(noun, gender, inflector)):
        forms |= {place: inflector.agreeing(phrase.words[place], noun_form) for place in range(head)}
    return forms


def _first_noun(phrase: Phrase, agreement: Agreement, inflector: Inflector) -> int:
    """The place of the word after the leading adjectives."""
    words, place = phrase.words, 0
    while place + 1 < len(words) and _may_agree(words[place], words[place + 1], agreement, inflector):
        if not inflector.is_adjective(words[place], phrase.tags[place]):
            break
        place += 1
    return place


def _may_agree(word: Word, noun: Word, agreement: Agreement, inflector: Inflector) -> bool:
    """Συλλόγου is no adjective of Χανίων, nor Οργανισμού of Μετανάστευσης; but της Βορείου Αμερικής is feminine."""
    if inflector.ends(word, "genitive_plural") != inflector.ends(noun, "genitive_plural"):
        return False
    if agreement.gender != "Fem" and inflector.ends(word, "genitive") and inflector.ends(noun, "feminine_genitive"):
        return False
    return bool(inflector.forms_of(noun))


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
    # Κόλπο is common as a word of its own, so Κόλπος need only keep up with the form that they share, Κόλπου.
    shared = max(neuter, noun.rank) if noun.rank <= inflector.rules.rare_rank else neuter
    return "Masc" if one_word and masculine < surely_not_masculine * shared else "Neut"

"""What a question asks for, and the words to look for."""

from functools import cache
from itertools import dropwhile, takewhile
from typing import Any, NamedTuple

from ner_features.entity_types import AMOUNTS, DATES
from ner_features.errors import UserError
from ner_features.resources import language_data
from ner_features.retrieval.query import require_short
from ner_features.retrieval.terms import Analyser, analyser_of, is_small
from ner_features.text.folding import fold

OPENING = 3  # words; an asking word among these is the question's own, not part of a title or a clause
NOUN_REACH = 3  # words from the asking word to its noun, which may have adjectives


class Question(NamedTuple):
    types: tuple[str, ...]  # of the answer; none for a question that no name, date or amount answers
    terms: list[str]  # all, in order
    keywords: list[str]  # the distinct terms that tell its subject
    names: set[str]  # the keywords that have a capital or a digit
    verbs: set[str]  # those that look like verbs
    noun: str | None  # the keyword for what the answer is, or counts: "city" in "which city"
    before_answer: set[str]  # the small words that are likely to stand before the answer
    asks_when: bool  # for a date or a time, not a duration or an age
    asks_year: bool
    is_about_now: bool


class _Word(NamedTuple):
    term: str
    typed: str
    folded: str


class _Rules(NamedTuple):
    asking: dict[str, dict[str, Any]]  # by folded word
    accented: set[str]
    linking: set[str]
    empty: set[str]
    prepositions: dict[str, set[str]]  # from a folded word to terms
    nouns: dict[str, tuple[str, ...]]  # from a term to types
    years: set[str]
    verb_endings: tuple[str, ...]
    present: set[str]


def family_of(entity_type: str) -> str:
    return "dates" if entity_type in DATES else "amounts" if entity_type in AMOUNTS else "names"


def classify(text: str, language: str) -> Question:
    analyser, rules = analyser_of(language), _rules(language)
    require_short(text, analyser)
    words = _words(text, analyser)
    if not words:
        raise UserError(f"{text[:60]!r} has no words. Give a question.")
    place = _asking_place(words, rules)
    # With no asking word, a question may be a description: "the minister of health".
    asking = rules.asking[words[place].folded] if place >= 0 else {"types": [], "or": ["names"]}
    phrase = _noun_phrase(words[place + 1 :], rules) if "or" in asking else []
    if place < 0:
        phrase = phrase[:1]
    nouns = [word.term for word in phrase if word.term in rules.nouns]
    noun = next((noun for noun in nouns if family_of(rules.nouns[noun][0]) in asking["or"]), None)
    types = rules.nouns[noun] if noun else tuple(asking["types"])
    if noun is None and phrase and asking.get("counts"):
        noun = phrase[0].term

    subject = [
        (at, word)
        for at, word in enumerate(words)
        if not (is_small(word.term) or word.folded in rules.empty or word.folded in rules.asking)
    ]
    names = {word.term for at, word in subject if at and not word.typed.islower() and not text.isupper()}
    cues = [word.folded for word in words[max(place - 1, 0) : place + 1]]
    return Question(
        types=types,
        terms=[word.term for word in words],
        keywords=list(dict.fromkeys(word.term for _, word in subject)),
        names=names,
        verbs={word.term for _, word in subject if word.folded.endswith(rules.verb_endings)} - names,
        noun=noun,
        before_answer=next((rules.prepositions[cue] for cue in cues if cue in rules.prepositions), set()),
        asks_when=any(one in DATES for one in types) and not any(one in AMOUNTS for one in (*types, *asking["types"])),
        asks_year=noun in rules.years,
        is_about_now=any(word.folded in rules.present for word in words),
    )


def _words(text: str, analyser: Analyser) -> list[_Word]:
    typed = [(word.term, text[word.start : word.end]) for word in analyser.words(text)]
    return [_Word(term, word, analyser.folded(word)) for term, word in typed]


def _asking_place(words: list[_Word], rules: _Rules) -> int:
    """Of the asking words, the first in the opening, else the last; -1 for none. In "what is called", the second."""
    places = [place for place, word in enumerate(words) if word.folded in rules.asking]
    places = [place for place in places if not _is_relative(words, place, rules)] or places
    if not places:
        return -1
    place = places[0] if places[0] < OPENING else places[-1]
    return place + 1 if place + 1 in places and not rules.asking[words[place].folded]["types"] else place


def _is_relative(words: list[_Word], place: int, rules: _Rules) -> bool:
    """Whether this is the unaccented twin of an asking word, after the question's subject has begun."""
    word = words[place]
    is_plain = word.folded in rules.accented and fold(word.typed) == word.typed.casefold()
    return is_plain and not all(is_small(earlier.term) for earlier in words[:place])


def _noun_phrase(following: list[_Word], rules: _Rules) -> list[_Word]:
    unlinked = dropwhile(lambda word: word.folded in rules.linking, following)
    return list(takewhile(lambda word: not is_small(word.term), unlinked))[:NOUN_REACH]


@cache
def _rules(language: str) -> _Rules:
    rules, terms = language_data(language, "questions"), analyser_of(language).terms
    if not rules:
        raise UserError(f"`ask` knows no question words for this data set's language, {language!r}. Try `search`.")
    nouns: dict[str, tuple[str, ...]] = {}
    for types, listed in rules["nouns"].items():
        for term in terms(listed):  # a commissioner and a commission can share one
            nouns[term] = (*nouns.get(term, ()), *types.split())
    return _Rules(
        asking={word: entry for entry in rules["asking"] for word in fold(entry["words"]).split()},
        accented=set(fold(rules["accented"]).split()),
        linking=set(fold(rules["linking"]).split()),
        empty=set(fold(rules["empty"]).split()),
        prepositions={fold(word): set(terms(forms)) for word, forms in rules["prepositions"].items()},
        nouns=nouns,
        years=set(terms(rules["years"])),
        verb_endings=tuple(fold(rules["verb_endings"]).split()),
        present=set(fold(rules["present"]).split()),
    )

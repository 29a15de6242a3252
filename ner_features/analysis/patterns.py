"""A name, as someone typed it, as regular expressions over entity keys and folded aliases.

The report's script builds the same expressions from the same `SearchRules`: see templates/search.js.
"""

import re
from collections import defaultdict
from functools import cache
from typing import NamedTuple

from ner_features.errors import UserError
from ner_features.resources import language_data
from ner_features.text.folding import fold

MOST_WORDS, MOST_LETTERS = 12, 200
SHORTEST_ROOT = 2
BY_ID, WHOLE, REORDERED, WORDS, BEGUN = range(5)  # how well a name fits, the best first
GAP = "[ -/:-@_·–—«»’]"  # what may stand between the words of a key
MARK = r"(?: \((?:f|acronym)\))?"  # ends the key of a woman's surname, or of an acronym that spells a word


class SearchRules(NamedTuple):
    alike: dict[str, str]  # for a folded letter, all that look like it in either script
    endings: dict[str, list[str]]  # for an ending, what its root keeps of it, then the endings of its other cases
    articles: list[str]  # and titles: words that may be typed before a name


class Patterns(NamedTuple):
    """From the strictest to the loosest. Text that fits one fits `begun` too."""

    whole: str
    last_words: str
    words: str
    begun: str


@cache
def search_rules(language: str) -> SearchRules:
    alike = {"σ": {"σ", "ς"}}  # a key may end in either
    writing, inflection = language_data(language, "writing"), language_data(language, "inflection")
    for pair in (*writing.get("identical_twins", ()), *writing.get("similar_twins", ())):
        letters = {same for letter in fold(pair) for same in alike.get(letter, letter)}
        alike |= dict.fromkeys(letters, letters)

    siblings: dict[str, set[str]] = defaultdict(set)
    for declension in inflection.get("declensions", {}).values():
        forms = {fold(ending) for ending in (*declension["nominative"].values(), *declension["oblique"])}
        for ending in forms:
            siblings[ending] |= forms
    endings = {ending: ["", *sorted(forms)] for ending, forms in siblings.items()}
    for ending, regular in inflection.get("irregular", {}).items():
        kept = next(regular[:cut] for cut in range(len(regular)) if regular[cut:] in siblings)
        endings[fold(ending)] = [kept, regular, fold(ending)]

    articles = " ".join([*inflection.get("articles", {}).values(), inflection.get("titles", "")])
    return SearchRules(
        {letter: "".join(sorted(letters)) for letter, letters in alike.items()}, endings, sorted({*words_of(articles)})
    )


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", fold(text))


def is_name(typed: str) -> bool:
    return len(typed) <= MOST_LETTERS and 0 < len(words_of(typed)) <= MOST_WORDS


def word_orders(words: tuple[str, ...]) -> list[tuple[str, ...]]:
    """As typed, then as a person's name would be if its surname was typed first."""
    return list(dict.fromkeys([words, (*words[1:], *words[:1]), (*words[-1:], *words[:-1])]))


def patterns(typed: str, language: str) -> Patterns:
    """Only letters and digits are taken from `typed`, so nothing in it acts as an expression."""
    rules, words = search_rules(language), words_of(typed)
    if not is_name(typed):
        raise UserError(f"{typed[:60]!r} is not a name: give 1 to {MOST_WORDS} words, in {MOST_LETTERS} characters.")
    readings = [words, words_of(typed.replace(".", ""))]  # Κ.Μητσοτάκης is two words, and ΠΑ.ΣΟ.Κ. one
    while len(words) > 1 and words[0] in rules.articles:
        words = words[1:]
        readings.append(words)
    options = zip(*(_patterns_of(reading, rules) for reading in dict.fromkeys(map(tuple, readings))), strict=True)
    return Patterns(*map("|".join, options))


def _patterns_of(words: tuple[str, ...], rules: SearchRules) -> Patterns:
    # A key of several words has bare roots; a key of one keeps an ending, which tells Σάμος from Σαμ.
    phrase = f"{GAP}*".join(_any_case(word, rules, bare=len(words) > 1) for word in words) + MARK
    forms = [_any_case(word, rules, bare=True) for word in words]
    start, then = f"(?:^|{GAP})", f"{GAP}(?:.*{GAP})?"
    begun = [f"(?:{form}|{_either_script(word, rules)}[^ ]*)" for word, form in zip(words, forms, strict=True)]
    return Patterns(
        whole=f"^{phrase}$",
        last_words=f"{start}{phrase}$",
        words=f"{start}{then.join(forms)}(?:$|{GAP})",
        begun=f"{start}(?:{phrase}|{then.join(begun)})(?:$|{GAP})",
    )


def _any_case(word: str, rules: SearchRules, bare: bool) -> str:
    forms = [_either_script(word, rules)]
    for ending, (kept, *others) in rules.endings.items():
        root = word[: -len(ending)]
        if len(root) >= SHORTEST_ROOT and _looks(word[len(root) :], rules) == _looks(ending, rules):
            endings = (_either_script(other, rules) for other in ([*others, kept] if bare else others))
            forms.append(f"{_either_script(root, rules)}(?:{'|'.join(endings)})")
    return f"(?:{'|'.join(forms)})"


def _looks(word: str, rules: SearchRules) -> list[str]:
    return [rules.alike.get(letter, letter) for letter in word]


def _either_script(word: str, rules: SearchRules) -> str:
    return "".join(f"[{letters}]" for letters in _looks(word, rules))

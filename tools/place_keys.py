"""The keys under which a place's names are looked up."""

import re
from collections.abc import Iterable
from itertools import product

from ner_features.places import name_key
from ner_features.resources import language_data
from ner_features.text.folding import fold

WORDS = language_data("el", "place_names")
GREEK = re.compile("[α-ω]")


def keys_of(names: Iterable[str]) -> set[str]:
    """The keys of these names in every case, and with the first word cut short."""
    keys = set()
    for name in names:
        words = name.replace("-", " ").split()
        forms = [word_forms(fold(word)) if len(words) <= 3 else [word] for word in words]
        if len(words) > 1 and words[0] in WORDS["abbreviations"]:
            forms[0].append(WORDS["abbreviations"][words[0]])
        keys |= {name_key("".join(form)) for form in product(*forms)}
    return keys - {""}


def word_forms(word: str) -> list[str]:
    endings = [ending for ending in WORDS["endings"] if word.endswith(ending) and len(word) > len(ending) + 1]
    ending = max(endings, key=len, default="")
    return [word, *(word.removesuffix(ending) + other for other in WORDS["endings"].get(ending, []))]

"""Small words that tell how to read the name or date beside them."""

import numpy as np

from ner_features.text.alphabet import Alphabet
from ner_features.text.hashing import Index
from ner_features.text.rules import LanguageRules
from ner_features.text.spelling import Spelled, spell_strings

# The cues from FIRST_ARTICLE on are the groups of `InflectionRules.articles`, in order.
NO_CUE, TITLE, LAST, NEXT, THIS, AGO, AGO_LINK, FUTURE, UNANCHORED, FIRST_ARTICLE = range(10)
DATE_CUES = {
    "last": LAST,
    "next": NEXT,
    "this": THIS,
    "ago": AGO,
    "ago_link": AGO_LINK,
    "future": FUTURE,
    "unanchored": UNANCHORED,
}


class CueFinder:
    """Tells which cue each word is. A word that the rules list twice keeps its first meaning."""

    def __init__(self, rules: LanguageRules, alphabet: Alphabet) -> None:
        lists = {DATE_CUES[name]: words for name, words in rules.dates.cues.items()}
        lists[TITLE] = rules.inflection.titles
        lists.update(enumerate(rules.inflection.articles.values(), FIRST_ARTICLE))
        words = [word for listed in lists.values() for word in listed.split()]
        cues = [cue for cue, listed in lists.items() for _ in listed.split()]
        self._index = Index()
        _, distinct = self._index.add(spell_strings(words, alphabet).hashes)
        self._cues = np.array([*(cues[word] for word in distinct), NO_CUE], np.int8)  # ABSENT picks the last

    def find(self, words: Spelled) -> np.ndarray:
        # ή ("or") folds to the article η.
        accented_letter = (np.diff(words.offsets) == 1) & (words.accents > 0)
        return np.where(accented_letter, NO_CUE, self._cues[self._index.find(words.hashes)])

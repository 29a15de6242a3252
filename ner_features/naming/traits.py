"""What the rules of `within_article` ask about a name, as hashes and flags, so that they can ask in bulk."""

from collections.abc import Sequence

import numpy as np

from ner_features.compiled import inlined, loop
from ner_features.text.alphabet import INVISIBLE, LOWER, MARK, TABLE_SIZE, UPPER, Alphabet, kind_at
from ner_features.text.hashing import ABSENT, SEED, Index, look_up, mix
from ner_features.text.language import Language
from ner_features.text.strings import Strings, decoded

TRAITS = np.dtype(
    [
        *((name, np.int64) for name in ("key", "folded", "first_word", "last_word")),  # hashes
        *((name, np.bool_) for name in ("one_word", "in_capitals", "is_institution", "is_vague", "is_listed")),
        ("country", np.int16),  # the foreign one that it is, or ABSENT
    ],
    align=True,
)
_SPACE = ord(" ")


class TraitFinder:
    def __init__(self, language: Language) -> None:
        rules, self._alphabet = language.rules.within_article, language.alphabet
        self._institutions = Index()  # none yet, while their own names are described
        self._institutions = Index(self.of_texts(rules.institutions)["folded"].copy())
        vague = [name for by_group in (rules.vague, rules.meanings) for names in by_group.values() for name in names]
        self._vague = Index(self.of_texts(vague)["folded"].copy())
        forms = [name + ending for name in rules.countries for ending in ("", "ς")]
        self._countries = Index()
        _, firsts = self._countries.add(self.of_texts(forms)["folded"].copy())
        self._country_numbers = np.append(firsts // 2, ABSENT)

    def of_names(self, keys: Strings, names: Strings, is_listed: np.ndarray) -> np.ndarray:
        """All the TRAITS."""
        traits = self.of_stretches(names.chars, names.offsets[:-1], names.offsets[1:])
        folded = traits["folded"].copy()
        traits["key"], traits["is_listed"] = keys.hashes(), is_listed
        traits["is_vague"] = self._vague.find(folded) != ABSENT
        traits["country"] = self._country_numbers[self._countries.find(folded)]
        return traits

    def of_texts(self, texts: Sequence[str]) -> np.ndarray:
        chars, offsets = decoded(texts)
        return self.of_stretches(chars, offsets[:-1], offsets[1:])

    def of_stretches(self, chars: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """The TRAITS that the letters of each chars[starts[i]:ends[i]] show."""
        traits = np.zeros(len(starts), TRAITS)
        _describe(chars, starts, ends, self._alphabet, self._institutions.slots, traits)
        return traits


@loop
def _describe(
    chars: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    alphabet: Alphabet,
    institutions: np.ndarray,
    traits: np.ndarray,
) -> None:
    """Fill `traits`. `institutions` are the slots of an Index of the folded words that such a name begins with."""
    for number, name in enumerate(traits):
        end, folded, word, words, capitals, small = ends[number], SEED, SEED, 0, 0, 0
        for index in range(starts[number], end + 1):
            if index == end or chars[index] == _SPACE:
                name.is_institution |= look_up(institutions, folded) != ABSENT
                name.first_word, name.last_word = name.first_word if words else word, word
                word, words = SEED, words + 1
            else:
                word = mix(word, chars[index])
            if index < end:
                folded = mix_folded(folded, chars[index], alphabet)
                capitals += kind_at(chars, index, end, alphabet.kind) == UPPER
                small += kind_at(chars, index, end, alphabet.kind) == LOWER
        name.folded, name.one_word, name.in_capitals = folded, words == 1, capitals > 0 and not small


@inlined
def mix_folded(state: int, char: int, alphabet: Alphabet) -> int:
    """Add a character to the hash of a folded text."""
    if char >= TABLE_SIZE:
        return mix(state, char)
    return state if alphabet.kind[char] in (MARK, INVISIBLE) else mix(state, alphabet.folded[char])

"""Names that are typed in Latin letters, matched by their sound: Mitsotakis, PAOK, Trump.

The skeletons that the data set stores give the candidates, and their names are then compared word by word.
"""

import re
from collections.abc import Iterator
from functools import cache
from itertools import combinations, islice
from typing import NamedTuple

from ner_features.analysis.patterns import BEGUN, WHOLE, WORDS, word_orders, words_of
from ner_features.archive.sounds import DOUBLED, NOT_CONSONANT, Speller
from ner_features.resources import language_data

MOST_READINGS = 64  # of a word
SHORTEST_BEGINNING = 4
SHORTEST_PART = 3  # of a longer name: KKE is not the word και
FEWEST_CONSONANTS = 3  # of a lone word that may have other vowels, as Trump has in Τραμπ
VOWELS = re.compile("[aeiou]+")
MOST_CONSONANTS = 12  # that candidates are looked up by
ENDINGS = "sn"  # consonants that a key's root may have lost
SAME, ALIKE, BEGINS, OTHER = range(4)


class Match(NamedTuple):
    rank: int
    is_loose: bool  # only the consonants are the same


class LatinName:
    def __init__(self, typed: str, language: str) -> None:
        self.speller, self.readings = Speller(language), language_data(language, "latin").get("readings", [])
        self.words = tuple(words_of(typed))
        self.sounds = {word: {*map(self._sound, islice(self._spellings(word), MOST_READINGS))} for word in self.words}
        self.shapes = {word: {*map(_shape, sounds)} for word, sounds in self.sounds.items()}
        self.fit = cache(self._fit)  # names share their words

    def skeleton_pattern(self) -> str | None:
        """An expression for the stored skeletons that may match; None if no word is in Latin letters."""
        latin = [word for word in self.words if word.isascii() and not word.isdigit()]
        if not latin or not self.readings:
            return None
        particles = self.speller.particles  # which are stored joined to the surname after them
        longest = max(latin, key=lambda word: (word not in particles, len(_skeleton(word))))
        skeletons = {_skeleton(sound) for sound in self.sounds[longest]} - {""}
        options = sorted(self._stored_as(skeleton) for skeleton in skeletons)
        before = sorted({_skeleton(self.speller.spoken(particle)) for particle in particles})
        return f"(?:^| )(?:{'|'.join(before)})*(?:{'|'.join(options)})" if options else None

    def match(self, name: str, is_person: bool) -> Match | None:
        """The best way in which the typed words are among those of the name, in their order."""
        words = words_of(name.replace(".", "") if name.isupper() else name)
        if len(self._sound("".join(self.words))) < SHORTEST_PART and len(words) > 1:
            return None
        orders = word_orders(self.words) if is_person else [self.words]
        return min((match for typed in orders for match in self._matches(typed, words, is_person)), default=None)

    def _matches(self, typed: tuple[str, ...], words: list[str], is_person: bool) -> Iterator[Match]:
        for worst in (SAME, ALIKE, BEGINS):
            rest = iter(words)
            if not all(any(self.fit(one, word) <= worst for word in rest) for one in typed):
                continue
            is_loose = worst == ALIKE or (worst == BEGINS and len(typed) > 1)
            if worst == BEGINS:
                yield Match(BEGUN, is_loose)
            elif len(typed) == len(words) or (is_person and self.fit(typed[-1], words[-1]) <= worst):
                yield Match(WHOLE, is_loose)
            elif worst == SAME:
                yield Match(WORDS, is_loose)

    def _fit(self, typed: str, word: str) -> int:
        """SAME, ALIKE, BEGINS or OTHER. A word that is itself in Latin letters is `patterns`' business."""
        if word.isascii():
            return SAME if word == typed else OTHER
        sound, readings = self._sound(word), self.sounds[typed]
        if sound in readings:
            return SAME
        is_telling = len(self.words) > 1 or len(_skeleton(sound)) >= FEWEST_CONSONANTS
        if is_telling and _shape(sound) in self.shapes[typed]:
            return ALIKE
        may_begin = len(self._sound(typed)) >= SHORTEST_BEGINNING or len(self.words) > 1
        return BEGINS if may_begin and sound.startswith(self._sound(typed)) else OTHER

    def _spellings(self, word: str) -> Iterator[str]:
        """The word with any of the other readings of its letters, the fewest changes first."""
        fitting = [(letters, other) for letters, other in self.readings if re.search(letters, word)]
        for changes in range(len(fitting) + 1):
            for chosen in combinations(fitting, changes):
                spelling = word
                for letters, other in chosen:
                    spelling = re.sub(letters, other, spelling)
                yield spelling

    def _sound(self, word: str) -> str:
        """Linking spares short words, lest it join ΔΕΗ to ΔΕΙ. A search may list both."""
        sound = f" {word.translate(self.speller.letters)} "
        for spelling, plain in self.speller.sounds:
            sound = sound.replace(spelling, plain)
        sound = DOUBLED.sub(r"\1", sound.strip())
        return sound[:-1] if len(sound) > SHORTEST_BEGINNING and sound.endswith(self.speller.latin_endings) else sound

    def _stored_as(self, skeleton: str) -> str:
        """A short word is stored as it is spelt, so each consonant may also be any of its spellings."""
        spellings = [*self.speller.sounds, *((chr(code), plain) for code, plain in self.speller.letters.items())]
        consonants = [
            "(?:{})+".format("|".join(sorted({one, *(_skeleton(old) for old, plain in spellings if plain == one)})))
            for one in skeleton[0] + skeleton[1:MOST_CONSONANTS].rstrip(ENDINGS)
        ]
        return "".join(consonants) + ("" if len(consonants) >= FEWEST_CONSONANTS else f"[{ENDINGS}]*(?: |$)")


def _shape(sound: str) -> str:
    """Its consonants, and where it has vowels before them."""
    return VOWELS.sub("-", sound).rstrip("-")


def _skeleton(sound: str) -> str:
    return NOT_CONSONANT.sub("", sound)

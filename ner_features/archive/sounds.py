"""A key's sound: the same for its other spellings, and for the name in Latin letters. Ουχάν and Γουχάν are `uχan`."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

import pyarrow as pa

from ner_features.resources import language_data
from ner_features.schemas import ACRONYM_MARK

SHORTEST_SPOKEN, SHORTEST_TRANSLITERATED = 5, 3
QUALIFIER = " ("  # begins what a key has beside the name: "(f)" for a woman, or an institution's country
DOUBLED = re.compile(r"([^\W\d])\1+")
NOT_CONSONANT = re.compile(r"[aeiouyηω.]")


class Sound(NamedTuple):
    words: str
    skeleton: str  # without the vowels, in which the scripts differ most: Trump, Τραμπ
    block: str  # the last word's skeleton. All the keys that can decide a key's entity have the same.


SOUNDS = pa.schema(dict.fromkeys(Sound._fields, pa.string()))


class Speller:
    def __init__(self, language: str) -> None:
        rules = language_data(language, "linking")
        self.letters = str.maketrans(rules.get("letters", {}))
        self.sounds = rules.get("sounds", [])
        self.latin_endings = tuple(rules.get("latin_endings", ()))
        self.particles = set(rules.get("particles", "").split())
        self.spoken = lru_cache(1 << 17)(self._spoken)  # names share their words

    def sound(self, key: str) -> Sound:
        name, bracket, qualifier = key.removesuffix(ACRONYM_MARK).partition(QUALIFIER)
        written = name.replace("-", " ").split() or [name]
        words = list(map(self.spoken, written))
        while len(words) > 1 and written[len(words) - 2] in self.particles:
            words[-2:] = [words[-2] + words[-1]]
        sound = " ".join(words)
        return Sound(sound + bracket + qualifier, NOT_CONSONANT.sub("", sound), NOT_CONSONANT.sub("", words[-1]))

    def _spoken(self, word: str) -> str:
        if len(word) < SHORTEST_TRANSLITERATED or word.endswith("."):
            return word
        sound = word.translate(self.letters)
        if len(word) < SHORTEST_SPOKEN:
            return sound
        sound = f" {sound} "
        for spelling, plain in self.sounds:
            if spelling in sound:
                sound = sound.replace(spelling, plain)
        sound = DOUBLED.sub(r"\1", sound.strip())
        return sound[:-1] if sound.endswith(self.latin_endings) else sound


def sounds_of(keys: list[str], language: str) -> pa.Table:
    sounds = list(map(_speller(language).sound, keys))
    return pa.Table.from_batches([pa.RecordBatch.from_struct_array(pa.array(sounds, pa.struct(SOUNDS)))])


_speller = cache(Speller)

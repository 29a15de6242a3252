"""A key's sound: the same for its other spellings, and for the name in Latin letters. Ουχάν and Γουχάν are `uχan`."""

import re
from functools import cache, lru_cache
from itertools import repeat

import pyarrow as pa
import pyarrow.compute as pc

from ner_features.resources import language_data
from ner_features.schemas import ACRONYM_MARK
from ner_features.text.folding import fold

SHORTEST_SPOKEN, SHORTEST_TRANSLITERATED = 5, 3
QUALIFIER = " ("  # begins what a key has beside the name: "(f)" for a woman, or an institution's country
DOUBLED = re.compile(r"([^\W\d])\1+")
VOWELS = "aeiouyηω."  # with the dot of an initial
NOT_CONSONANT = re.compile(f"[{VOWELS}]")


class Speller:
    def __init__(self, language: str) -> None:
        rules = language_data(language, "linking")
        self.letters = str.maketrans(rules.get("letters", {}))
        self.sounds = rules.get("sounds", [])
        self.latin_endings = tuple(rules.get("latin_endings", ()))
        self.particles = set(rules.get("particles", "").split())
        self.main_keys = {other: key for key, others in rules.get("other_keys", {}).items() for other in others}
        self.everyday_names, self.formal_names = rules.get("everyday_names", {}), set(rules.get("formal_names", ()))
        self.legal_forms, self.sponsors = set(rules.get("legal_forms", ())), set(rules.get("sponsors", ()))
        self.spoken = lru_cache(1 << 16)(self._spoken)  # names share their words

    def sound(self, key: str, name: str | None) -> str:
        key = self._bare_name(name or "") or self.main_keys.get(key, key)
        words_of_key, bracket, qualifier = key.removesuffix(ACRONYM_MARK).partition(QUALIFIER)
        written = words_of_key.replace("-", " ").split() or [words_of_key]
        if len(written) > 1 and words_of_key not in self.formal_names:
            written[0] = self.everyday_names.get(written[0], written[0])
        words = list(map(self.spoken, written))
        while len(words) > 1 and written[len(words) - 2] in self.particles:
            words[-2:] = [words[-2] + words[-1]]
        return " ".join(words) + bracket + qualifier

    def _bare_name(self, name: str) -> str | None:
        """Folded, if it is one word beside a legal form or before a sponsor."""
        words = name.split()
        if len(words) < 2 or (self.legal_forms.isdisjoint(words) and words[1] not in self.sponsors):
            return None
        words = [word for word in words if word not in self.legal_forms]
        is_bare = len(words) == 1 or (len(words) == 2 and words[1] in self.sponsors)
        return fold(words[0]) if is_bare else None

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


def sounds_of(keys: list[str], language: str, names: list[str] | None = None) -> pa.Table:
    """Each key's `sound`, `skeleton` and `block`.

    The skeleton lacks the vowels, in which the scripts differ most: Trump, Τραμπ. The block is its last word. All the
    keys that can decide a key's entity have the same.
    """
    sounds = pa.array(map(_speller(language).sound, keys, names or repeat(None)), pa.string(), size=len(keys))
    skeletons = pc.list_element(pc.split_pattern(sounds, QUALIFIER, max_splits=1), 0)
    for vowel in VOWELS:
        skeletons = pc.replace_substring(skeletons, vowel, "")
    words = pc.split_pattern(skeletons, " ")
    last_words = words.values.take(pc.subtract(words.offsets[1:], 1))
    return pa.table({"sound": sounds, "skeleton": skeletons, "block": last_words})


_speller = cache(Speller)

"""Folding: the spelling of a name with capitals, accents and final sigma set aside."""

import unicodedata
from functools import lru_cache


def fold(text: str) -> str:
    """Lower case, with no accents, invisible characters or final sigma."""
    letters = unicodedata.normalize("NFKD", text).lower().replace("ς", "σ")
    return "".join(letter for letter in letters if unicodedata.category(letter) not in ("Mn", "Cf"))


cached_fold = lru_cache(1 << 16)(fold)  # for names and words, which repeat

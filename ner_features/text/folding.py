"""Folding: the spelling of a name with capitals, accents and final sigma set aside."""

import unicodedata
from functools import lru_cache


class _FoldedLetters(dict[int, str]):
    """For `str.translate`; it fills as letters are met."""

    def __missing__(self, code: int) -> str:
        letters = unicodedata.normalize("NFKD", chr(code)).lower().replace("ς", "σ")
        self[code] = "".join(letter for letter in letters if unicodedata.category(letter) not in ("Mn", "Cf"))
        return self[code]


_FOLDED = _FoldedLetters()


def fold(text: str) -> str:
    """Lower case, with no accents, invisible characters or final sigma."""
    return text.translate(_FOLDED)


cached_fold = lru_cache(1 << 14)(fold)  # for names and words, which repeat

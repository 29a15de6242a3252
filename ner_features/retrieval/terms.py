"""From text to terms. A term is what all case forms of a word share, however the word was typed."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple, TypeVar

from ner_features.resources import language_data
from ner_features.text.folding import fold

LONGEST_TERM = 60
SHORTEST_ROOT = 2
MOST_REMEMBERED = 1_000_000
# These end the terms of small words and of words that do not decline, which are thus no other word's root.
SMALL, WHOLE = "_", "="

_UNSEEN = "\u0300-\u036f\u00ad\u200b-\u200f\u2060\ufeff"  # accents typed apart, and invisible characters
_LETTER = rf"(?:[^\W\d_\u02b9-\u02bf][{_UNSEEN}]*)"
_DIVISION = re.compile(r"[-¬\u00ad]\r?\n[ \t]*(?=[^\W\d_])")  # of a word, at the end of a line
_CHUNK = re.compile(rf"(?:{_DIVISION.pattern}|\S)+")  # what stands between spaces
_WORD = re.compile(
    rf"""  \d+ (?:[.,]\d+)*
         | (?: (?:{_LETTER}{{1,3}}\.){{2,8}} {_LETTER}{{0,3}}     # Η.Π.Α. and ΣΥ.ΡΙΖ.Α
             | {_LETTER}{{1,2}} \. {_LETTER}{{1,2}} ) (?!{_LETTER})  # ΕΛ.ΑΣ
         | {_LETTER}+
    """,
    re.VERBOSE,
)
_THOUSANDS = re.compile(r"\.(?=\d{3}(?!\d))")
_LATIN = re.compile("[a-z]")
Value = TypeVar("Value")


class Word(NamedTuple):
    """A term, and where in a text it stands."""

    term: str
    start: int
    end: int


class Analyser:
    """A language's rules, from its search.yaml and writing.yaml. Without them, words are only folded."""

    def __init__(self, language: str) -> None:
        rules, writing = language_data(language, "search"), language_data(language, "writing")
        self.rules = repr((rules, writing.get("identical_twins"), writing.get("similar_twins")))
        self._seam = re.compile(rules.get("seam", "(?!)"))
        self._small_words = set(fold(rules.get("small_words", "")).split())
        self._shortest_roots = {
            ending: shortest
            for shortest, endings in rules.get("endings", {}).items()
            for ending in fold(endings).split()
        }
        self._longest_ending = max(map(len, self._shortest_roots), default=0)
        self._stem_changes = rules.get("stem_changes", {})
        self._bare_roots = tuple(rules.get("bare_roots", [""]))

        identical = writing.get("identical_twins", [])
        capitals = [fold(pair) for pair in identical if pair.isupper()]
        twins = [fold(pair) for pair in (*writing.get("similar_twins", []), *identical)]
        self._capitals_to_native = {ord(pair[0]): pair[1] for pair in capitals}
        self._to_native = {ord(pair[0]): pair[1] for pair in twins}
        self._to_latin = {ord(pair[1]): pair[0] for pair in capitals}

        self._irregular: dict[str, str] = {}
        for forms in map(str.split, map(fold, rules.get("irregular", []))):
            self._irregular |= dict.fromkeys(forms, self._root(forms[0]))
        plurals = rules.get("longer_plurals", {})
        for plural in fold(plurals.get("words", "")).split():
            forms = [plural.removesuffix(fold(plurals["listed"])) + fold(ending) for ending in plurals["endings"]]
            self._irregular |= dict.fromkeys(forms, self._root(forms[0]))

        self._chunks = _Remembered(self._words_of_chunk)
        self._spelled_chunks = _Remembered(self._spell_chunk)

    def words(self, text: str, start: int = 0, end: int | None = None) -> Iterator[Word]:
        """The words of text[start:end], with their offsets in `text`."""
        for chunk in _CHUNK.finditer(text, start, len(text) if end is None else end):
            origin = chunk.start()
            for term, first, last in self._chunks[chunk[0]]:
                yield Word(term, origin + first, origin + last)

    def terms(self, text: str) -> list[str]:
        return [word.term for word in self.words(text)]

    def spelled(self, text: str) -> str:
        """The same as `terms`, with spaces between them. Indexing needs this speed: a known chunk runs no Python."""
        is_divided = "\n" in text and _DIVISION.search(text)
        chunks = _CHUNK.findall(text) if is_divided else text.split()
        return " ".join(map(self._spelled_chunks.__getitem__, chunks))

    def folded(self, word: str) -> str:
        """One word with its ending, but without capitals, accents, dots or look-alike letters."""
        folded = "".join(map(_FOLDED.__getitem__, word))
        return self._in_one_script(folded, word.isupper()) if _LATIN.search(folded) else folded

    def _spell_chunk(self, chunk: str) -> str:
        return " ".join([word[0] for word in self._words_of_chunk(chunk)])

    def _words_of_chunk(self, chunk: str) -> list[tuple[str, int, int]]:
        if "\n" in chunk:
            chunk = _DIVISION.sub(_mended, chunk)
        words = []
        for found in _WORD.finditer(chunk):
            start = found.start()
            for word in self._seam.split(found[0]):
                if term := self._term(word):
                    words.append((term, start, start + len(word)))
                start += len(word)
        return words

    def _term(self, word: str) -> str:
        if word[0].isdigit():
            return _THOUSANDS.sub("", word)[:LONGEST_TERM]
        if not (folded := self.folded(word)):
            return ""
        if folded in self._small_words:
            return folded + SMALL
        return self._irregular.get(folded) or self._root(folded)[:LONGEST_TERM]

    def _in_one_script(self, folded: str, in_capitals: bool) -> str:
        """A word with Latin letters is native if look-alikes explain them all, as in NATO, and else Latin."""
        native = folded.translate(self._capitals_to_native if folded.isascii() else self._to_native)
        only_looks_small = native in self._small_words and folded.isascii() and not in_capitals  # Meta is not μετά
        return folded.translate(self._to_latin) if _LATIN.search(native) or only_looks_small else native

    def _root(self, folded: str) -> str:
        for cut in range(max(len(folded) - self._longest_ending, 1), len(folded)):
            if cut >= self._shortest_roots.get(folded[cut:], len(folded)):
                return self._shortened(folded[:cut])
        return folded if folded.endswith(self._bare_roots) else folded + WHOLE

    def _shortened(self, root: str) -> str:
        for long, short in self._stem_changes.items():
            if root.endswith(long) and len(root) - len(long) >= SHORTEST_ROOT:
                return root.removesuffix(long) + short
        return root


def _mended(division: re.Match[str]) -> str:
    """Invisible characters in a division's place join the halves of the word, and keep the offsets."""
    return "\u00ad" * len(division[0]) if division.string[division.end()].islower() else division[0]


class _Remembered(dict[str, Value]):
    """A function's results, as a dictionary: looking one up is several times faster than a cached call."""

    def __init__(self, function: Callable[[str], Value]) -> None:
        self.function = function

    def __missing__(self, key: str) -> Value:
        if len(self) >= MOST_REMEMBERED:
            self.clear()
        value = self[key] = self.function(key)
        return value


_FOLDED = _Remembered(lambda letter: "".join(filter(str.isalnum, fold(letter))))


@cache
def analyser_of(language: str) -> Analyser:
    return Analyser(language)


def is_small(term: str) -> bool:
    return term.endswith(SMALL)

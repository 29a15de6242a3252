"""The piece of an article that shows why it was found."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from ner_features.analysis.connection import Row
from ner_features.retrieval.articles import Stretch, stretches
from ner_features.retrieval.query import Phrase
from ner_features.retrieval.terms import Analyser

LETTERS = 200
MARK = "**"
_FIRST_WORD, _LAST_WORD = re.compile(r"\A\S*\s"), re.compile(r"\s\S*\Z")


class Match(NamedTuple):
    start: int
    end: int
    phrase: Phrase


class Snippet(NamedTuple):
    pieces: list[tuple[str, bool]]  # the text in order, and whether each piece was searched for

    def __str__(self) -> str:
        return "".join(f"{MARK}{piece}{MARK}" if is_match else piece for piece, is_match in self.pieces)


def snippet_of(article: Row, phrases: Sequence[Phrase], analyser: Analyser) -> Snippet:
    """Where most of the phrases stand together. The title is shown anyway, so it is taken only if it has more."""
    choices = [
        (stretch, together)
        for stretch in sorted(stretches(article), key=lambda stretch: stretch.field == "title")
        for together in _runs(_matches(article[stretch.field], stretch, phrases, analyser))
    ]
    if not choices:
        return Snippet([])
    stretch, matches = max(choices, key=lambda choice: len({match.phrase for match in choice[1]}))
    return _cut(article[stretch.field], stretch, matches)


def _matches(text: str, stretch: Stretch, phrases: Sequence[Phrase], analyser: Analyser) -> list[Match]:
    words = list(analyser.words(text, stretch.start, stretch.end))
    terms = tuple(word.term for word in words)
    openers = {phrase[0] for phrase in phrases}
    return [
        Match(words[place].start, words[place + len(phrase) - 1].end, phrase)
        for place, term in enumerate(terms)
        if term in openers
        for phrase in phrases
        if terms[place : place + len(phrase)] == phrase
    ]


def _runs(matches: list[Match]) -> list[list[Match]]:
    """From each match, those that fit in a snippet with it."""
    starts = [match.start for match in matches]
    return [matches[first : bisect_right(starts, start + LETTERS * 3 // 4)] for first, start in enumerate(starts)]


def _cut(text: str, stretch: Stretch, matches: list[Match]) -> Snippet:
    """The matches, with whole words on either side."""
    first, last = matches[0].start, max(match.end for match in matches)
    margin = max(LETTERS - (last - first), 0) // 2
    start, end = max(first - margin, stretch.start), min(last + margin, stretch.end)
    before, after = text[start:first], text[last:end]
    before = "…" + _FIRST_WORD.sub("", before) if start > stretch.start else before.lstrip()
    after = _LAST_WORD.sub("", after) + "…" if end < stretch.end else after.rstrip()

    pieces, place = [(before, False)], first
    for match in matches:
        if match.end > place:  # phrases may overlap
            pieces += [(text[place : match.start], False), (text[max(match.start, place) : match.end], True)]
            place = match.end
    pieces.append((after, False))
    return Snippet([(re.sub(r"\s+", " ", piece), is_match) for piece, is_match in pieces if piece])

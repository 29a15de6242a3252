"""What a user typed, as a query. Only terms reach tantivy, never its query language."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from tantivy import Occur, Query

from ner_features.errors import UserError
from ner_features.retrieval.index import SCHEMA
from ner_features.retrieval.terms import Analyser, is_small

MOST_WORDS, MOST_LETTERS = 64, 1000
Phrase = tuple[str, ...]  # the terms of one word, or of several in a row

_QUOTES = '"«»“”„'
_QUOTED = rf"[{_QUOTES}](?P<quoted>[^{_QUOTES}]*)[{_QUOTES}]?"
_ITEM = re.compile(rf"(?P<minus>(?<!\S)[-−–])?(?:{_QUOTED}|(?P<bare>[^\s{_QUOTES}]+))")


class Wanted(NamedTuple):
    required: list[Phrase]
    excluded: list[Phrase]
    preferred: list[Phrase]  # these only raise an article's rank

    def query(self) -> Query:
        clauses = [(Occur.Must, self.required), (Occur.MustNot, self.excluded), (Occur.Should, self.preferred)]
        return Query.boolean_query([(occur, phrase_query(one)) for occur, some in clauses for one in some])


def parse(typed: str, analyser: Analyser) -> Wanted:
    """Words, "phrases", and -exclusions of either. A word with signs in it, such as Covid-19, is a phrase."""
    require_short(typed, analyser)
    included: list[Phrase] = []
    required: list[Phrase] = []
    excluded: list[Phrase] = []
    for item in _ITEM.finditer(typed):
        if not (phrase := tuple(analyser.terms(item["quoted"] or item["bare"] or ""))):
            continue
        if item["minus"]:
            excluded.append(phrase)
            continue
        included.append(phrase)
        if item["quoted"] or not all(map(is_small, phrase)):
            required.append(phrase)
    if not included:
        raise UserError(f"{typed[:60]!r} has no word to look for{', only words to leave out' if excluded else ''}.")
    in_order = [term for phrase in included for term in phrase]
    return Wanted(
        list(dict.fromkeys(required or included)), excluded, neighbours(in_order) if len(included) > 1 else []
    )


def require_short(typed: str, analyser: Analyser) -> None:
    if len(typed) > MOST_LETTERS or len(analyser.terms(typed)) > MOST_WORDS:
        raise UserError(
            f"{typed[:60]!r}… is too long: give at most {MOST_WORDS} words, in {MOST_LETTERS:,} characters."
        )


def neighbours(terms: Sequence[str]) -> list[Phrase]:
    """Each word and the next, with any small words between them."""
    places = [place for place, term in enumerate(terms) if not is_small(term)]
    return [tuple(terms[first : last + 1]) for first, last in pairwise(places)]


def phrase_query(phrase: Phrase) -> Query:
    if len(phrase) == 1:
        return Query.term_query(SCHEMA, "terms", phrase[0], "freq")
    return Query.phrase_query(SCHEMA, "terms", list(phrase))

"""Teasers and credits: stretches that a cue phrase marks as text of the page, and not of the article."""

import re
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

import pyarrow as pa

from ner_features.schemas import STRETCHES
from ner_features.text.cue_search import cue_places, cue_tables, spellings
from ner_features.text.folding import cached_fold, fold
from ner_features.text.rules import LanguageRules

LONGEST_HEADLINE, LONGEST_HEADLINES, LONGEST_CREDIT = 200, 500, 150  # characters
WIDEST_GAP = 100  # of white space before a signature
DOMAIN = r"[a-zA-Z][a-z\d-]+\.[a-z]{2,4}"
# A stop after a short word may end an abbreviation, and several are a headline's ellipsis.
FULL_STOP = re.compile(r"\.(?:(?<=\w{4}.)|(?<=[^\w.].)|(?<=\d.)|(?<=\w.)(?=\s*(?:\n|$)))(?=\s|$)")
# Ends a post that the page embeds: — Athens News (@athensnews) April 21, 2026
BYLINE_MARK = "—"
BYLINE = BYLINE_MARK + r" [^\n—]{0,60}\(@[A-Za-z0-9_]{1,15}\)(?:[ \xa0]+[A-Z][a-z]+ [0-9]{1,2}, [0-9]{4})?"
BEFORE_SIGNATURE = re.compile(r"(?:[.»!]\s|\n)\s*\Z")
AFTER_CUE = re.compile(r"[\s:>-]*")
WORD = re.compile(r"\S+")


class PageText:
    """Finds the cued stretches of texts by one language's rules."""

    def __init__(self, rules: LanguageRules) -> None:
        cues = rules.page_text
        self._letters = rules.writing.letters
        self._openers = set(fold(rules.writing.sentence_openers).split())
        self._credit_words = set(fold(cues.credit_words).split())
        # Sites also sign an article with their bare address.
        kinds = {"teaser": map(_any_spelling, cues.teasers), "credit": map(_any_spelling, cues.credits)}
        patterns = [f"(?P<{kind}>{'|'.join(spellings)})" for kind, spellings in kinds.items()]
        self._cues = re.compile("|".join([*patterns, f"(?P<signature>{DOMAIN})", f"(?P<byline>{BYLINE})"]))
        self._tables = cue_tables([*cues.teasers, *cues.credits, BYLINE_MARK]) if cues.teasers else None

    def stretches(self, texts: pa.Array) -> pa.Array:
        """As STRETCHES."""
        found: list[list[tuple[int, int, str]]] = [[]] * len(texts)
        for row, places in groupby(cue_places(texts, self._tables) if self._tables else (), itemgetter(0)):
            found[row] = list(self._stretches_of(texts[row].as_py(), [place for _, place in places]))
        return pa.array(found, STRETCHES)

    def _stretches_of(self, text: str, places: list[int]) -> Iterator[tuple[int, int, str]]:
        place = 0
        for cue in filter(None, (self._cues.match(text, one) for one in places)):
            if cue.start() < place:
                continue
            kind, start = cue.lastgroup, cue.start()
            if kind == "signature" and not BEFORE_SIGNATURE.search(text, max(start - WIDEST_GAP, 0), start):
                continue
            place = cue.end()
            end: int | None
            if kind == "teaser":
                end = self._end_of_teaser(text, place)
            elif kind == "byline":
                end = place
            else:
                end = self._end_of_credit(text, place, must_end_line=not cue[0].endswith(":"))
            if end is not None:
                yield start, end, "teaser" if kind == "teaser" else "credit"
                place = end

    def _end_of_teaser(self, text: str, after_cue: int) -> int:
        """Headlines have no full stop, so the article goes on with the sentence that has the next one."""
        start = _past(AFTER_CUE, text, after_cue)
        stops = FULL_STOP.finditer(text, start, start + LONGEST_HEADLINES + 1)
        stop = next((one for one in stops if not text[one.end() + 1 : one.end() + 2].islower()), None)
        if stop is None and len(text) - start <= LONGEST_HEADLINES:
            return len(text)
        end = stop.end() if stop else start + LONGEST_HEADLINE
        is_list = "\n" in text[after_cue:start]
        line_end = (text.rfind if is_list else text.find)("\n", start, end + 1)
        if line_end >= 0:
            return line_end
        words = list(WORD.finditer(text, start, end))
        for before, word in zip(words[-2::-1], words[:0:-1], strict=True):
            if self._opens_sentence(word[0]) and before[0][-1] not in ":-–":
                return word.start()
        return end if stop and (end - start <= LONGEST_HEADLINE or not text[end:].strip()) else after_cue

    def _end_of_credit(self, text: str, after_cue: int, must_end_line: bool) -> int | None:
        """A credit is a list of names, and an address ends it."""
        line = text[after_cue : after_cue + LONGEST_CREDIT + 1].partition("\n")[0]
        end = 0
        for number, word in enumerate(WORD.finditer(line)):
            is_small = word[0][0].islower() and cached_fold(word[0][0]) in self._letters
            if is_small and fold(word[0]) not in self._credit_words:
                break
            if number and (self._opens_sentence(word[0]) or word[0].endswith(":")):
                break
            end = end if is_small else word.end()
            if word[0].endswith((".", ")")) or re.fullmatch(DOMAIN, word[0]):
                break
        ends_line = len(line) <= LONGEST_CREDIT and not line[end:].strip()
        return after_cue + end if ends_line or not must_end_line else None

    def _opens_sentence(self, word: str) -> bool:
        word = word.lstrip("«")
        return word[:1].isupper() and cached_fold(word).rstrip(",") in self._openers


def _past(pattern: re.Pattern[str], text: str, place: int) -> int:
    found = pattern.match(text, place)
    return found.end() if found else place


def _any_spelling(phrase: str) -> str:
    """A pattern."""

    def either(letter: str) -> str:
        one = f"[{re.escape(spellings(letter))}]"
        return {" ": f"{one}+", ":": " ?:"}.get(letter, one)

    return f"[{phrase[0]}{fold(phrase[0]).upper()}]" + "".join(map(either, phrase[1:]))

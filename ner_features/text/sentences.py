"""Where sentences begin."""

import numpy as np

from ner_features.compiled import inlined, loop
from ner_features.text.alphabet import LOWER, NEWLINE, UPPER, Alphabet, kind_at, plain_at
from ner_features.text.language import Language
from ner_features.text.spelling import DOT
from ner_features.text.tokeniser import COMMA, LONGEST_LISTED, is_listed

LONGEST_SENTENCE = 1000  # tokens; a longer one is cut, so that the kernels' buffers have a fixed size
_SHORT_WORD = 4  # letters; a line that ends in such a word (τον, και) goes on
_FINALS = tuple(map(ord, ".!?…"))
_CLOSERS = tuple(map(ord, "»)]\"'.!?…"))  # these may follow a final mark in its sentence
_NEVER_OPENERS = tuple(map(ord, "»),"))


def find_sentences(
    chars: np.ndarray, fields: np.ndarray, starts: np.ndarray, ends: np.ndarray, language: Language
) -> np.ndarray:
    """For each token, whether punctuation or a line break opens a sentence there."""
    writing, openers = language.rules.writing, language.word_lists.sentence_openers
    opens, scratch = np.zeros(len(starts), np.bool_), np.empty(LONGEST_LISTED, np.int32)
    question_mark = ord(writing.question_mark)
    _find_sentences(
        chars, fields, starts, ends, language.alphabet, openers, question_mark, writing.wrapped_line, scratch, opens
    )
    return opens


@loop
def _find_sentences(
    chars: np.ndarray,
    fields: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    alphabet: Alphabet,
    openers: np.ndarray,
    question_mark: int,
    wrapped_line: tuple[int, int],
    scratch: np.ndarray,
    opens: np.ndarray,
) -> None:
    """Fill `opens`. A sentence may end in four ways: a blank line, a final mark, an abbreviation, or a line break."""
    kinds, plain, limit = alphabet.kind, alphabet.plain, len(chars)
    after_final = False
    for token in range(1, len(starts)):
        start, last_start, last_end = starts[token], starts[token - 1], ends[token - 1]
        last = plain_at(chars, last_start, limit, plain)
        after_final = last in _FINALS or last == question_mark or (after_final and last in _CLOSERS)
        after_dot = chars[last_end - 1] == DOT
        may_end_line = start > last_end + 1 or kind_at(chars, last_end, start, kinds) == NEWLINE
        if not (after_final or after_dot or may_end_line):
            continue
        kind, first = kind_at(chars, start, limit, kinds), plain_at(chars, start, limit, plain)
        last_kind, last_length = kind_at(chars, last_start, limit, kinds), last_end - last_start
        breaks = _line_breaks(chars, last_end, start, kinds)
        if breaks > 1:
            opens[token] = True
        elif after_final:
            trails = first in _NEVER_OPENERS or first == question_mark or (first in _CLOSERS and start == last_end)
            opens[token] = kind != LOWER and not trails
        elif after_dot:
            after_initial = last_kind == UPPER and last_length == 2 and start - last_end <= 1
            if kind == UPPER and not after_initial:
                opens[token] = is_listed(chars, start, ends[token], openers, alphabet, scratch)
        elif breaks:
            full_line = _fills_its_line(chars, fields, last_end, start, kinds, wrapped_line)
            wrapped = full_line and not is_listed(chars, start, ends[token], openers, alphabet, scratch)
            unfinished = last == COMMA or (last_kind == LOWER and last_length <= _SHORT_WORD)
            opens[token] = kind != LOWER and not wrapped and not unfinished


@loop
def _fills_its_line(
    chars: np.ndarray, fields: np.ndarray, line_end: int, next_start: int, kinds: np.ndarray, widths: tuple[int, int]
) -> bool:
    """Whether a line is as wide as a page, and the next one no wider. A headline above a paragraph is not."""
    (narrowest, widest), field = widths, np.searchsorted(fields, next_start, side="right") - 1
    start, end, limit = line_end, next_start, fields[field + 1]
    while start > max(fields[field], line_end - widest - 1) and kind_at(chars, start - 1, limit, kinds) != NEWLINE:
        start -= 1
    while end < min(limit, next_start + widest + 1) and kind_at(chars, end, limit, kinds) != NEWLINE:
        end += 1
    return narrowest <= line_end - start <= widest and end - next_start <= widest


@inlined
def _line_breaks(chars: np.ndarray, start: int, end: int, kinds: np.ndarray) -> int:
    breaks = 0
    for index in range(start, end):
        crlf = chars[index] == ord("\n") and chars[index - 1] == ord("\r")
        breaks += kind_at(chars, index, end, kinds) == NEWLINE and not crlf
    return breaks

"""A very long article is tagged in pieces of whole sentences, since each token takes hundreds of bytes meanwhile."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ner_features.text.alphabet import NEWLINE, TABLE_SIZE
from ner_features.text.lexicon import Lexicon
from ner_features.text.passages import FIELDS, Passages
from ner_features.text.strings import Strings

PIECE_CHARS = 200_000
# How a sentence opens may depend on what follows it, so a piece ends this many tokens before what was read for it.
_TOKENS_AHEAD = 128


class Before(NamedTuple):
    """What the earlier pieces of an article had."""

    chars: np.ndarray  # [field]
    sentences: np.ndarray  # [field]
    tokens: int


_NOTHING_BEFORE = Before(np.zeros(len(FIELDS), np.int64), np.zeros(len(FIELDS), np.int64), 0)


class Piece(NamedTuple):
    """By default the only one, of any number of articles."""

    passages: Passages
    before: Before = _NOTHING_BEFORE
    article: Strings | None = None  # all the fields of the article, if this is only a piece of it


def in_pieces(article: Strings, lexicon: Lexicon) -> Iterator[Piece]:
    """Each has all the article's fields, or what of them falls into it. Tokens and sentences are as in the whole."""
    start, size, before = 0, PIECE_CHARS, _NOTHING_BEFORE
    while True:
        end = min(start + size, len(article.chars))
        passages = lexicon.tokenise(Strings(article.chars[start:end], article.offsets.clip(start, end) - start))
        if end == len(article.chars):
            yield Piece(passages, before, article if start else None)
            return
        if sentences := _sentences_to_keep(passages, lexicon):
            piece = passages.first_sentences(sentences)
            yield Piece(piece, before, article)
            by_field = np.diff(np.searchsorted(piece.sentences, piece.field_tokens))
            chars, tokens = before.chars + np.diff(piece.field_chars), before.tokens + len(piece.starts)
            start, size = start + len(piece.chars), PIECE_CHARS
            before = Before(chars, before.sentences + by_field, tokens)
        else:
            size *= 2  # it has few tokens, however long they are


def _sentences_to_keep(passages: Passages, lexicon: Lexicon) -> int:
    """If it can be, the next piece begins a line, whose width bears on its sentences; or else it follows a space."""
    openings = passages.sentences[1 : np.searchsorted(passages.sentences, len(passages.starts) - _TOKENS_AHEAD)]
    kinds_before = lexicon.alphabet.kind[np.minimum(passages.chars[passages.starts[openings] - 1], TABLE_SIZE - 1)]
    in_later_half = np.arange(len(openings)) >= len(openings) // 2
    for is_good in (kinds_before == NEWLINE, kinds_before < NEWLINE):
        if (good := np.flatnonzero(is_good & in_later_half)).size:
            return int(good[-1]) + 1
    return len(openings)

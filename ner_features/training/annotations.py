"""Annotated text, whichever file it came from."""

import re
import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ner_features.model.model import Model
from ner_features.schemas import GIVEN_TOKENS
from ner_features.text.folding import fold

_NO_SPACE_BEFORE, _NO_SPACE_AFTER = re.compile(r"[,.;:!?»)\]”…·%]+|['’]s"), re.compile(r"[«(\[“]")


class Span(NamedTuple):
    """In code points."""

    start: int
    end: int
    type: str


class Token(NamedTuple):
    """In code points, with its sentence's number in the document."""

    start: int
    end: int
    sentence: int


class Grammar(NamedTuple):
    """A token's, in UD notation."""

    pos: str
    features: str
    lemma: str


@dataclass(frozen=True)
class AnnotatedText:
    """An article, or a lone sentence where the file marks no articles."""

    text: str
    spans: Sequence[Span]
    tokens: Sequence[Token] | None = None
    grammar: Sequence[Grammar] = field(default=())  # one per token, from a treebank
    types: frozenset[str] | None = None  # those that were looked for, if not all
    url: str | None = None

    def labels(self, entity_type: str) -> bool:
        """Whether what has no span here is known not to be of this type."""
        return self.types is None or entity_type in self.types


def as_articles(documents: Sequence[AnnotatedText]) -> pa.Table:
    """What the tagger reads: the text and any tokens, but no answer."""
    tokens = np.array([token for document in documents for token in document.tokens or ()], np.int32).reshape(-1, 3)
    columns = [*map(pa.array, tokens.T), *[pa.nulls(len(tokens), pa.string())] * 3]
    given = pa.ListArray.from_arrays(
        np.cumsum([0, *(len(document.tokens or ()) for document in documents)], dtype=np.int32),
        pa.StructArray.from_arrays(columns, fields=list(GIVEN_TOKENS.value_type)),
        mask=pa.array([document.tokens is None for document in documents], pa.bool_()),
    )
    return pa.table({"text": pa.array([document.text for document in documents], pa.string()), "given_tokens": given})


def sentence_hashes(documents: Iterable[AnnotatedText]) -> np.ndarray:
    """One for each sentence, whatever its spacing. A document without tokens counts as one sentence."""
    hashes: list[int] = []
    for document in documents:
        sentences = [list(tokens) for _, tokens in groupby(document.tokens or (), lambda token: token.sentence)]
        texts = [document.text[tokens[0].start : tokens[-1].end] for tokens in sentences] or [document.text]
        hashes += map(sentence_hash, texts)
    return np.array(hashes, np.uint32)


def sentence_hash(text: str) -> int:
    return zlib.crc32("".join(text.split()).encode())


def was_trained_on(model: Model, documents: Iterable[AnnotatedText]) -> np.ndarray:
    """A flag for each of `sentence_hashes`."""
    return np.isin(sentence_hashes(documents), model.sentence_hashes)


def renamed(document: AnnotatedText, names: Mapping[str, str | None]) -> AnnotatedText:
    """With types renamed; one renamed to None is dropped."""
    spans = [Span(start, end, name) for start, end, kind in document.spans if (name := names.get(kind, kind))]
    return replace(document, spans=spans)


class _Capitals(dict[int, str]):
    """A table for `str.translate` that fills itself."""

    def __missing__(self, code: int) -> str:
        capital = fold(chr(code)).upper()
        self[code] = capital if len(capital) == 1 and chr(code).isalpha() else chr(code)
        return self[code]


_CAPITALS = _Capitals()


def capitalised(text: str) -> str:
    """As a headline: capitals without accents, at the same offsets."""
    return text.translate(_CAPITALS)


def in_capitals(document: AnnotatedText) -> AnnotatedText:
    return replace(document, text=capitalised(document.text))


def as_typed(document: AnnotatedText) -> AnnotatedText:
    """Without its tokens, and with punctuation spaced as in print."""
    if document.tokens is None:
        return document
    text, starts, ends, joins, quoted = "", {}, {}, True, False
    for start, end, _ in document.tokens:
        word = document.text[start:end]
        quoted ^= word == '"'
        closes = _NO_SPACE_BEFORE.fullmatch(word) or (word == '"' and not quoted)
        text += "" if joins or closes else " "
        starts[start], ends[end] = len(text), len(text) + len(word)
        text += word
        joins = bool(_NO_SPACE_AFTER.fullmatch(word)) or (word == '"' and quoted)
    spans = [Span(starts[start], ends[end], kind) for start, end, kind in document.spans]
    return replace(document, text=text, spans=spans, tokens=None, grammar=())

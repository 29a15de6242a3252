"""Annotated text, whichever file it came from."""

import re
import zlib
from collections import Counter, defaultdict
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
_NAME = re.compile(r"(?<= )[^\W\d_]{4,}")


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
    hashes = []
    for document in documents:
        sentences = [list(tokens) for _, tokens in groupby(document.tokens or (), lambda token: token.sentence)]
        texts = [document.text[tokens[0].start : tokens[-1].end] for tokens in sentences] or [document.text]
        hashes += [zlib.crc32("".join(text.split()).encode()) for text in texts]
    return np.array(hashes, np.uint32)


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
    return AnnotatedText(text, [Span(starts[start], ends[end], kind) for start, end, kind in document.spans])


def joined(documents: Iterable[AnnotatedText]) -> AnnotatedText:
    """One article of several tokenised ones."""
    text, spans, tokens = "", list[Span](), list[Token]()
    for document in documents:
        shift, sentences = len(text), tokens[-1].sentence + 1 if tokens else 0
        spans += [Span(start + shift, end + shift, kind) for start, end, kind in document.spans]
        tokens += [
            Token(start + shift, end + shift, number + sentences) for start, end, number in document.tokens or ()
        ]
        text += document.text + "\n\n"
    return AnnotatedText(text, spans, tokens)


def into_stories(documents: Sequence[AnnotatedText], share: float, seed: int) -> list[AnnotatedText]:
    """Gather a share of the lone sentences into stand-in articles, by a rare capitalised word that they share.

    A corpus of shuffled sentences cannot otherwise show what a name's other occurrences are worth.
    No label is looked at.
    """
    random = np.random.default_rng(seed)
    names = [sorted({fold(word)[:6] for word in _NAME.findall(each.text) if word[0].isupper()}) for each in documents]
    counts = Counter(name for found in names for name in found)
    stories: dict[int | str, list[AnnotatedText]] = defaultdict(list)
    for number, (document, found) in enumerate(zip(documents, names, strict=True)):
        rare = [name for name in found if 2 <= counts[name] <= 30]
        lone = document.tokens and document.tokens[-1].sentence == 0
        joins_story = lone and rare and random.random() < share
        stories[max(rare, key=counts.__getitem__) if joins_story else number].append(document)
    return [story[0] if len(story) == 1 else joined(story) for story in stories.values()]

"""Annotated documents as the arrays that the networks train on."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from ner_features.model.labels import OUTSIDE, begin_label, inside_label
from ner_features.tagger.articles import read_articles
from ner_features.text.language import Language
from ner_features.text.lexicon import Lexicon
from ner_features.text.passages import Passages, text_field, tokenise
from ner_features.text.spans import EntityTypes, Spans
from ner_features.text.tokens import Tokens, WordCache
from ner_features.training.annotations import AnnotatedText, Token, as_articles, in_capitals


@dataclass(frozen=True)
class Corpus:
    """Documents as they are written and as headlines, token for token, with their labelled spans."""

    written: Tokens
    capitals: Tokens
    gold: Spans
    labelled: np.ndarray  # [article, type] whether that type was looked for there

    def __len__(self) -> int:
        return len(self.written)

    @property
    def passages(self) -> Passages:
        return self.written.passages

    @cached_property
    def labels(self) -> np.ndarray:
        """[token]"""
        return labels_of(self.gold, len(self))

    @cached_property
    def allowed(self) -> np.ndarray:
        """[target, label]. The first targets are the labels. Each of the rest allows O and the unlabelled types."""
        unlabelled = np.repeat(~self._schemes[0], 2, axis=1)  # a B and an I for each type
        outside = np.hstack([np.ones((len(unlabelled), 1), np.bool_), unlabelled])
        return np.vstack([np.eye(outside.shape[1], dtype=np.bool_), outside])

    @cached_property
    def targets(self) -> np.ndarray:
        """[token] its row of `allowed`."""
        schemes = self.passages.for_each_token(self._schemes[1])
        return np.where(self.labels == OUTSIDE, self.allowed.shape[1] + schemes, self.labels)

    def can_judge(self, positions: np.ndarray, types: np.ndarray) -> np.ndarray:
        """Whether the labels show if an entity of each of these types stands at each of these positions."""
        return self.labelled[self.passages.article_of(positions), types]

    @cached_property
    def _schemes(self) -> tuple[np.ndarray, np.ndarray]:
        """The distinct rows of `labelled`, and which one each article has."""
        return np.unique(self.labelled, axis=0, return_inverse=True)


def labels_of(spans: Spans, tokens: int) -> np.ndarray:
    labels = np.full(tokens, OUTSIDE, np.int32)
    labels[spans.positions()] = np.repeat(inside_label(spans.types), spans.ends - spans.starts)
    labels[spans.starts] = begin_label(spans.types)
    return labels


def tokenised(documents: Sequence[AnnotatedText], language: Language) -> list[AnnotatedText]:
    """Documents without tokens get ours, and those that then have none are left out."""
    cut = (replace(each, tokens=_our_tokens(each, language)) if each.tokens is None else each for each in documents)
    return [document for document in cut if document.tokens]


def _our_tokens(document: AnnotatedText, language: Language) -> list[Token]:
    """Cut at the spans' edges too, and with no sentence ending inside a span."""
    passages = tokenise([document.text], language)
    edges = {edge for span in document.spans for edge in (span.start, span.end)}
    inside_spans = {place for span in document.spans for place in range(span.start + 1, span.end)}
    openers, tokens, sentence = set(passages.sentences.tolist()), [], -1
    for position, (start, end) in enumerate(zip(passages.starts.tolist(), passages.ends.tolist(), strict=True)):
        if position in openers and start not in inside_spans:
            sentence += 1
        cuts = [start, *(place for place in range(start + 1, end) if place in edges), end]
        tokens += [Token(*piece, sentence) for piece in pairwise(cuts)]
    return tokens


def read_corpus(documents: Sequence[AnnotatedText], words: WordCache, lexicon: Lexicon, types: EntityTypes) -> Corpus:
    written = words.read(read_articles(as_articles(documents), lexicon))
    capitals = words.read(read_articles(as_articles(list(map(in_capitals, documents))), lexicon))
    labelled = np.array([[each.labels(name) for name in types] for each in documents], np.bool_).reshape(-1, len(types))
    return Corpus(written, capitals, _gold_spans(documents, written.passages, types), labelled)


def _gold_spans(documents: Sequence[AnnotatedText], passages: Passages, types: EntityTypes) -> Spans:
    numbers = {name: number for number, name in enumerate(types)}
    rows = [(row, start, end, numbers[kind]) for row, each in enumerate(documents) for start, end, kind in each.spans]
    articles, start_chars, end_chars, kinds = np.array(rows, np.int64).reshape(-1, 4).T
    shifts = passages.field_chars[text_field(articles)]
    starts, ends = (np.searchsorted(passages.starts, chars + shifts) for chars in (start_chars, end_chars))
    spans = Spans(starts, ends, kinds, np.ones(len(rows), np.float32))
    # A span over nothing visible, or over the forced end of a very long sentence, cannot be learned.
    spans = spans.take(spans.starts < spans.ends)
    return spans.take(passages.sentence_of(spans.starts) == passages.sentence_of(spans.ends - 1))

"""Spans as rows of the mentions table."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa

from ner_features.naming.article_names import Located
from ner_features.schemas import FOUND
from ner_features.tagger.articles import ArticleBatch
from ner_features.text.passages import FIELDS, Passages
from ner_features.text.spans import Spans
from ner_features.text.strings import encoded

_FIELD_NAMES = pa.array(FIELDS)


def locate(passages: Passages, spans: Spans) -> Located:
    fields = passages.field_of(spans.starts)
    first_sentences = np.searchsorted(passages.sentences, passages.field_tokens)
    starts, ends = passages.starts[spans.starts].astype(np.int64), passages.ends[spans.ends - 1].astype(np.int64)
    return Located(fields, passages.sentence_of(spans.starts) - first_sentences[fields], starts, ends, spans.types)


def mention_table(
    batch: ArticleBatch, at: Located, confidences: np.ndarray, names: Mapping[str, pa.Array], types: pa.Array
) -> pa.Table:
    """As FOUND. `names` has the columns that naming gives."""
    return pa.table(
        where_in_articles(batch, at) | {"type": types.take(at.types), "confidence": confidences, **names}, FOUND
    )


def where_in_articles(batch: ArticleBatch, at: Located) -> dict[str, Any]:
    """The `row`, `field`, `sentence`, `start_char`, `end_char` and `surface` of stretches of tokens."""
    passages = batch.tokens.passages
    articles, field_in_article = np.divmod(at.fields.astype(np.int32), len(FIELDS))
    shift = batch.before.chars[field_in_article] - passages.field_chars[at.fields]
    return {
        "row": articles + np.int32(batch.first_row),
        "field": _FIELD_NAMES.take(field_in_article),
        "sentence": (at.sentences + batch.before.sentences[field_in_article]).astype(np.int32),
        "start_char": (at.starts + shift).astype(np.int32),
        "end_char": (at.ends + shift).astype(np.int32),
        "surface": encoded(passages.chars, at.starts, at.ends),
    }

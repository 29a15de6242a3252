"""Spans as rows of the mentions table."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pyarrow as pa

from ner_features.schemas import FOUND
from ner_features.tagger.articles import ArticleBatch
from ner_features.text.passages import FIELDS
from ner_features.text.spans import Spans
from ner_features.text.strings import encoded


def mention_table(batch: ArticleBatch, spans: Spans, names: Mapping[str, pa.Array], types: Iterable[str]) -> pa.Table:
    """As FOUND. `names` has the columns that naming gives."""
    columns = where_in_articles(batch, spans.starts, spans.ends)
    columns |= {"type": pa.array(list(types)).take(spans.types), "confidence": spans.confidences, **names}
    return pa.table(columns, FOUND)


def where_in_articles(batch: ArticleBatch, first_tokens: np.ndarray, end_tokens: np.ndarray) -> dict[str, Any]:
    """The `row`, `field`, `sentence`, `start_char`, `end_char` and `surface` of stretches of tokens."""
    passages = batch.tokens.passages
    fields = passages.field_of(first_tokens)
    articles, field_in_article = np.divmod(fields, len(FIELDS))
    first_sentences = np.searchsorted(passages.sentences, passages.field_tokens)
    starts, ends = passages.starts[first_tokens], passages.ends[end_tokens - 1]
    return {
        "row": (articles + batch.first_row).astype(np.int32),
        "field": pa.array(FIELDS).take(field_in_article),
        "sentence": (passages.sentence_of(first_tokens) - first_sentences[fields]).astype(np.int32),
        "start_char": (starts - passages.field_chars[fields]).astype(np.int32),
        "end_char": (ends - passages.field_chars[fields]).astype(np.int32),
        "surface": encoded(passages.chars, starts, ends),
    }

"""The tokens of annotated documents: their labels, their sentences, and a gazetteer that owes nothing to labels."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from ner_features.tagger import Tagger
from ner_features.tagger.token_table import tokens_in_context
from ner_features.training.annotations import AnnotatedText, Span
from ner_features.training.name_lists import unlearned_entries

OUTSIDE = "O"


def feature_table(tagger: Tagger, articles: pa.Table) -> pa.Table:
    """A row per token with the forest's columns, and with `sentence_id`, which counts through all the articles."""
    tokens = tokens_in_context(tagger, articles, any_language=True).combine_chunks()
    opens_sentence = np.any([np.diff(tokens[name].to_numpy(), prepend=-1) for name in ("row", "sentence")], axis=0)
    return tokens.append_column("sentence_id", pa.array(np.cumsum(opens_sentence) - 1))


def listed_types(tagger: Tagger, articles: pa.Table) -> pa.ChunkedArray:
    """Each token's type in the word lists and aliases alone."""
    unlearned = replace(tagger.model, names=unlearned_entries(tagger.model.names))
    return feature_table(Tagger(unlearned), articles)["gazetteer_type"]


def token_types(tokens: pa.Table, spans: Sequence[tuple[int, Span]]) -> np.ndarray:
    """The type of the span that each token overlaps, or OUTSIDE. A span comes with its document's number."""
    # With the document's number above its 32 bits, an offset can be searched for among those of all documents.
    document = tokens["row"].to_numpy().astype(np.int64) << 32
    starts, ends = (document + tokens[name].to_numpy() for name in ("start_char", "end_char"))
    types = np.full(len(tokens), OUTSIDE, object)
    for row, (start, end, kind) in spans:
        first, last = ends.searchsorted((row << 32) + start, "right"), starts.searchsorted((row << 32) + end)
        types[first:last] = kind
    return types


def sentences(tokens: pa.Table, documents: Sequence[AnnotatedText]) -> tuple[list[AnnotatedText], np.ndarray]:
    """Each sentence as a document of its own, and where it starts in the one that it came from."""
    rows, starts, ends = (tokens[name].to_numpy() for name in ("row", "start_char", "end_char"))
    firsts = np.flatnonzero(np.diff(tokens["sentence_id"].to_numpy(), prepend=-1))
    lasts = np.append(firsts[1:], len(tokens))[: len(firsts)] - 1
    bounds = zip(rows[firsts], starts[firsts], ends[lasts], strict=True)
    return [AnnotatedText(documents[row].text[start:end], ()) for row, start, end in bounds], starts[firsts]

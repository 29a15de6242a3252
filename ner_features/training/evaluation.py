"""Scoring a tagger against annotated documents."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from ner_features.metrics.classification import Counts
from ner_features.metrics.spans import NOTHING, calibration_error, span_confusion, span_counts
from ner_features.tagger import Tagger
from ner_features.tagger.articles import ArticleBatch
from ner_features.tagger.tagger import Labelling
from ner_features.text.grammar import morphology_of, pos_of, tag_of
from ner_features.training.annotations import AnnotatedText, as_articles

THRESHOLDS = (0.0, 0.5, 0.7, 0.8, 0.9, 0.95)
CONTEXT = 40  # characters either side of an error
SpanPlace = tuple[int, int, int]  # document, start, end


def find_mentions(tagger: Tagger, documents: Sequence[AnnotatedText], label: Labelling | None = None) -> pa.Table:
    return tagger.tag_articles(as_articles(documents), any_language=True, label=label).mentions


def score_mentions(
    documents: Sequence[AnnotatedText],
    mentions: pa.Table,
    rename: Mapping[str, str] | None = None,
    types: Collection[str] = (),
    errors: int = 0,
) -> dict[str, Any]:
    """Every figure that `evaluate` gives. Types are renamed on both sides, and then only `types` count, if given.

    A mention of a type that its document does not label is neither right nor wrong.
    """
    names = rename or {}

    def kept(kind: str) -> str | None:
        return names.get(kind, kind) if not types or names.get(kind, kind) in types else None

    gold = {
        ((row, start, end), name)
        for row, each in enumerate(documents)
        for start, end, kind in each.spans
        if (name := kept(kind))
    }
    columns = (mentions[name].to_pylist() for name in ("row", "start_char", "end_char", "type", "confidence"))
    found = {
        ((row, start, end), name): sure
        for row, start, end, kind, sure in zip(*columns, strict=True)
        if (name := kept(kind)) and documents[row].labels(kind)
    }
    counts, confusion = span_counts(gold, found.keys()), span_confusion(gold, found.keys())
    confidences, right = np.array(list(found.values())), np.array([mention in gold for mention in found], bool)

    def above(threshold: float) -> dict[str, float]:
        hits, total = int(right[confidences >= threshold].sum()), int((confidences >= threshold).sum())
        return _figures(Counts(hits, total - hits, len(gold) - hits))

    return {
        **_figures(sum(counts.values(), Counts())),
        "types": {kind: _figures(each) for kind, each in counts.items()},
        "calibration_error": calibration_error(confidences, right),
        "thresholds": [{"threshold": threshold, **above(threshold)} for threshold in THRESHOLDS],
        "confusion": {"labels": confusion.labels, "matrix": confusion.matrix.tolist()},
        "errors": _commonest_errors(documents, dict(gold), dict(found.keys()), errors) if errors else [],
    }


def score_grammar(tagger: Tagger, documents: Sequence[AnnotatedText]) -> dict[str, float]:
    """Accuracy per written token. `features` counts a token whose case, gender and number are all right."""

    def tags_and_lemmas(batch: ArticleBatch) -> tuple[np.ndarray, list[str]]:
        grammar, positions = tagger.labeller.grammar(batch.tokens), np.arange(len(batch.tokens))
        numbers, _ = grammar.lemmas_at(positions)
        return grammar.tags_at(positions), grammar.lemma_texts(numbers).to_pylist()

    batches = tagger.map_batches(tags_and_lemmas, as_articles(documents))
    found, lemmas = np.concatenate([tags for tags, _ in batches]), [lemma for _, some in batches for lemma in some]
    gold = [token for document in documents for token in document.grammar]
    right = np.array([tag_of(token.pos, token.features) for token in gold])
    return {
        "tokens": len(gold),
        "upos": float(np.mean(pos_of(found) == pos_of(right))),
        "features": float(np.mean(morphology_of(found) == morphology_of(right))),
        "lemma": float(np.mean([lemma == token.lemma for lemma, token in zip(lemmas, gold, strict=True)])),
    }


def _figures(counts: Counts) -> dict[str, float]:
    return {"precision": counts.precision, "recall": counts.recall, "f1": counts.f1, "support": counts.support}


def _commonest_errors(
    documents: Sequence[AnnotatedText], gold: dict[SpanPlace, str], found: dict[SpanPlace, str], count: int
) -> list[dict[str, Any]]:
    counts, examples = Counter[tuple[str, str, str]](), dict[tuple[str, str, str], str]()
    for place in sorted(gold.keys() | found.keys()):
        if gold.get(place) != found.get(place):
            row, start, end = place
            text = documents[row].text
            error = text[start:end], gold.get(place, NOTHING), found.get(place, NOTHING)
            counts[error] += 1
            examples.setdefault(
                error, f"{text[max(0, start - CONTEXT) : start]}[{error[0]}]{text[end : end + CONTEXT]}"
            )
    return [
        {
            "surface": error[0],
            "gold": error[1],
            "found": error[2],
            "count": times,
            "context": " ".join(examples[error].split()),
        }
        for error, times in counts.most_common(count)
    ]

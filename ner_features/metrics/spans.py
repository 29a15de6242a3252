"""Exact-span scores: a mention is right only if its start, end and type all are."""

from collections import Counter
from collections.abc import Hashable, Set

import numpy as np

from ner_features.metrics.classification import Confusion, Counts

NOTHING = "(none)"
TypedSpan = tuple[Hashable, str]  # where it is, and its type


def span_counts(gold: Set[TypedSpan], found: Set[TypedSpan]) -> dict[str, Counts]:
    """By type, commonest first."""
    right, extra, missed = (Counter(kind for _, kind in part) for part in (gold & found, found - gold, gold - found))
    counts = {kind: Counts(right[kind], extra[kind], missed[kind]) for kind in sorted({*right, *extra, *missed})}
    return dict(sorted(counts.items(), key=lambda item: -item[1].support))


def span_confusion(gold: Set[TypedSpan], found: Set[TypedSpan]) -> Confusion:
    """Gold types against those found at exactly the same place; NOTHING where one side has no span there."""
    truth, given = dict(gold), dict(found)
    places = truth.keys() | given.keys()
    true_types, given_types = ([side.get(place, NOTHING) for place in places] for side in (truth, given))
    return Confusion.of(true_types, given_types, [*span_counts(gold, found), NOTHING])


def calibration_error(confidences: np.ndarray, right: np.ndarray, bins: int = 10) -> float:
    """The expected calibration error: the mean gap between confidence and accuracy over equal-width bins."""
    places = np.minimum((confidences * bins).astype(int), bins - 1)
    return float(np.abs(np.bincount(places, confidences - right)).sum() / max(len(right), 1))

"""A topic model's parts in a bundle. The names here are the stored format's: they stay when the code's names change."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from ner_features.bundle import TOPICS
from ner_features.topics.linear import Linear, SparseRows
from ner_features.topics.settings import Features
from ner_features.topics.vocabulary import Vocabulary

if TYPE_CHECKING:
    from ner_features.topics.scorers import Scorer

(ARRAYS,) = TOPICS.files

# A layout has the stored name of each field. It is stored as "vocabulary.<name>" or "scorer.<name>".
_VOCABULARY = {"terms": "terms", "documents": "documents", "total_documents": "total_documents"}
_OUTPUT = {"weights": "weights", "bias": "bias"}
# Each kind of scorer has its class in scorers.py, which imports SciPy and so is imported only if need be.
_SCORERS: dict[str, tuple[str, dict[str, str]]] = {
    "linear": ("Linear", _OUTPUT),
    "balls": ("Balls", {"centres": "centres", "radii": "radii"}),
    "boxes": ("Boxes", {"centres": "centres", "deviations": "deviations", "summed": "summed"}),
    "neighbours": (
        "Neighbours",
        {"examples": "examples", "classes": "classes", "k": "k", "measure": "measure", "p": "p"},
    ),
    "kernel_machine": (
        "KernelMachine",
        {"support": "support", "kernel": "kernel", "gamma": "gamma", "degree": "degree", **_OUTPUT},
    ),
    "layers": (
        "Layers",
        {"hidden_weights": "hidden_weights", "hidden_bias": "hidden_bias", "activation": "activation", **_OUTPUT},
    ),
    "trees": (
        "Trees",
        {
            "roots": "roots",
            "used_terms": "used_terms",
            "tested": "tested",
            "thresholds": "thresholds",
            "children": "children",
            "shares": "shares",
        },
    ),
}
_SPARSE_PIECES = ("data", "indices", "indptr", "shape")  # a sparse matrix is stored as "<name>.<piece>"


def kind_of(scorer: "Scorer") -> str:
    return next(kind for kind, (class_name, _) in _SCORERS.items() if class_name == type(scorer).__name__)


def values_and_arrays(vocabulary: Vocabulary, scorer: "Scorer") -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    """Their fields by stored name: the plain values, for the manifest, and the arrays."""
    from scipy.sparse import csr_array

    _, layout = _SCORERS[kind_of(scorer)]
    parts = {f"vocabulary.{name}": getattr(vocabulary, field) for field, name in _VOCABULARY.items()}
    parts |= {f"scorer.{name}": getattr(scorer, field) for field, name in layout.items()}
    values, arrays = {}, {}
    for name, part in parts.items():
        if isinstance(part, csr_array):
            arrays.update({f"{name}.{piece}": np.asarray(getattr(part, piece)) for piece in _SPARSE_PIECES})
        elif isinstance(part, np.ndarray):
            arrays[name] = part
        else:
            values[name] = part
    return values, arrays


def read_vocabulary(settings: Features, parts: Mapping[str, Any]) -> Vocabulary:
    """`parts` has both the values and the arrays."""
    return Vocabulary(settings, **{field: parts[f"vocabulary.{name}"] for field, name in _VOCABULARY.items()})


def read_scorer(kind: str, parts: Mapping[str, Any]) -> "Scorer":
    class_name, layout = _SCORERS[kind]
    fields = {field: _part(parts, f"scorer.{name}") for field, name in layout.items()}
    if kind == "linear":
        return Linear(**fields)
    from ner_features.topics import scorers

    return getattr(scorers, class_name)(**fields)


def _part(parts: Mapping[str, Any], name: str) -> Any:
    if name in parts:
        return parts[name]
    data, indices, indptr, shape = (parts[f"{name}.{piece}"] for piece in _SPARSE_PIECES)
    return SparseRows(data, indices, indptr, tuple(shape)).matrix()

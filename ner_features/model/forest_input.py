"""The forest's features, defined once for `tag`, the feature table on Spark, training and `study`.

A token has columns of its own, columns of its neighbours, and columns of the gazetteer entry that it matches. The
forest sees those and some comparisons between them. It chooses among the sequence model's HYPOTHESES for the token, or
votes for none of them, so what it learns about one type holds for the others.

A model names the features that its forest uses. A new one can be added anywhere, but none may change its meaning.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ner_features.model.candidates import HYPOTHESES
from ner_features.model.labels import OUTSIDE, begin_label, inside_label, is_inside, label_names, type_of
from ner_features.text.grammar import MORPHOLOGIES, POS

CLASSES = HYPOTHESES + 1
MISSING = -1  # no neighbour in the sentence, or no gazetteer match; null in a table
UNMATCHED, OPENS_MATCH, INSIDE_MATCH = range(3)  # the values of `gazetteer_place`

HYPOTHESIS_LABELS = ("first_label", "second_label", "third_label")
HYPOTHESIS_SCORES = ("first_score", "second_score", "third_score")
VOTES = tuple(f"vote_{number}" for number in range(CLASSES))  # for each hypothesis, and for none of them
# For the types of the first two labels: how likely they are at the same word elsewhere in the article, at the same
# name, and at the names that are linked to this one.
ARTICLE_COLUMNS = (
    *("echo_first", "echo_second", "echo_count"),
    *("name_first", "name_second", "name_count"),
    *("partner_first", "partner_second"),
)

# Each column has the type that it has in a table. The forest takes a string as its place in `value_names`.
OWN_COLUMNS = {
    "lemma_code": pa.int32(),
    "pos": pa.string(),
    "morphology": pa.string(),
    **dict.fromkeys(("letter_case", "capital_share", "word_rank", "context"), pa.int32()),
    **dict.fromkeys(HYPOTHESIS_LABELS, pa.string()),
    **dict.fromkeys((*HYPOTHESIS_SCORES, *ARTICLE_COLUMNS), pa.float32()),
    "gazetteer_place": pa.int32(),
}
# For each neighbour's column, the own column that it copies, and from how many tokens ahead in the sentence.
NEIGHBOURS = {
    f"{side}_{column}": (column, offset)
    for side, offset in (("previous", -1), ("next", 1))
    for column in ("pos", "morphology", "first_label", "first_score")
}
# These come from a left join with the table of gazetteer entries, on a key that each token has.
GAZETTEER_KEY = "gazetteer_entry"
GAZETTEER_COLUMNS = {"gazetteer_type": pa.string(), "gazetteer_share": pa.float32(), "gazetteer_words": pa.int32()}
COLUMNS = OWN_COLUMNS | {name: OWN_COLUMNS[column] for name, (column, _) in NEIGHBOURS.items()} | GAZETTEER_COLUMNS

CODED = pa.dictionary(pa.int16(), pa.string())  # strings as their places in `value_names`

NumberColumns = Mapping[str, np.ndarray]
AnyColumn = TypeVar("AnyColumn")


def neighbour_columns(ahead: Callable[[str, int], AnyColumn]) -> dict[str, AnyColumn]:
    """The NEIGHBOURS, in arrays or on Spark. `ahead(column, offset)` shifts an own column within each sentence."""
    return {name: ahead(column, offset) for name, (column, offset) in NEIGHBOURS.items()}


def _labels(columns: NumberColumns, name: str) -> np.ndarray:
    return columns[name].astype(np.int32, copy=False)


def _place_in_span(labels: np.ndarray) -> np.ndarray:
    """0 for O, 1 for an I and 2 for a B."""
    return 2 * (labels != OUTSIDE) - is_inside(labels)


def _gazetteer_support(columns: NumberColumns, name: str) -> np.ndarray:
    """The matched entry's share, where the match would give the token this very label."""
    place, kind = columns["gazetteer_place"], columns["gazetteer_type"]
    listed = np.where(place == OPENS_MATCH, begin_label(kind), inside_label(kind))
    return np.where((place != UNMATCHED) & (listed == columns[name]), columns["gazetteer_share"], MISSING)


def _same_type(columns: NumberColumns) -> np.ndarray:
    return type_of(_labels(columns, "first_label")) == type_of(_labels(columns, "second_label"))


COMPARISONS: dict[str, Callable[[NumberColumns], np.ndarray]] = {
    "first_place": lambda columns: _place_in_span(_labels(columns, "first_label")),
    "second_place": lambda columns: _place_in_span(_labels(columns, "second_label")),
    "same_type": _same_type,
    "gazetteer_first": lambda columns: _gazetteer_support(columns, "first_label"),
    "gazetteer_second": lambda columns: _gazetteer_support(columns, "second_label"),
    "echo_lead": lambda columns: columns["echo_first"] - columns["echo_second"],
    "name_lead": lambda columns: columns["name_first"] - columns["name_second"],
    "partner_lead": lambda columns: columns["partner_first"] - columns["partner_second"],
    "score_lead": lambda columns: columns["first_score"] - columns["second_score"],
}
FEATURES = (*COLUMNS, *COMPARISONS)
# The others gain nothing, and stay only for the forests of stored models.
TRAINED_FEATURES = tuple(
    name for name in FEATURES if name not in ("capital_share", "word_rank", "context", "third_label")
)


def forest_input(columns: NumberColumns, features: Sequence[str]) -> np.ndarray:
    """[row, feature] from COLUMNS as numbers."""
    values = [COMPARISONS[name](columns) if name in COMPARISONS else columns[name] for name in features]
    return np.array(values, np.float32).T


def value_names(name: str, types: Iterable[str]) -> list[str]:
    """For a column that a table holds as strings, the string of each number."""
    column = NEIGHBOURS[name][0] if name in NEIGHBOURS else name
    if column in HYPOTHESIS_LABELS:
        return label_names(types)
    return list({"pos": POS, "morphology": MORPHOLOGIES, "gazetteer_type": types}[column])


def from_table(table: pa.Table, names: Iterable[str], types: Iterable[str]) -> dict[str, np.ndarray]:
    """Some of a table's COLUMNS as numbers."""
    numbers = {}
    for name in names:
        column = table[name]
        if COLUMNS[name] == pa.string():
            column = pc.index_in(column.cast(pa.string()), pa.array(value_names(name, types)))
        numbers[name] = column.cast(pa.float32()).fill_null(MISSING).to_numpy()
    return numbers


def for_table(name: str, numbers: np.ndarray, types: Iterable[str]) -> pa.Array:
    """One of the COLUMNS for a table, with strings as CODED. A token's own columns are never null."""
    column = pa.array(numbers, mask=None if name in OWN_COLUMNS else numbers == MISSING)
    if COLUMNS[name] == pa.string():
        return pa.DictionaryArray.from_arrays(column.cast(CODED.index_type), pa.array(value_names(name, types)))
    return column.cast(COLUMNS[name])

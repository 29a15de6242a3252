"""The phrases that have been named, kept as columns, and their names once people are linked."""

import numpy as np
import pyarrow as pa

from ner_features.naming.linking import PERSON_COLUMNS, link_people
from ner_features.text.hashing import append_rows
from ner_features.text.strings import StringColumn


class NamedPhrases:
    """The arrays may have spare rows at their end."""

    def __init__(self) -> None:
        self._keys, self._names, self._ids = StringColumn(), StringColumn(), StringColumn()
        self._has_id = np.zeros(0, np.bool_)
        self._people = np.zeros((0, PERSON_COLUMNS), np.int64)
        # For a short form of a listed person's name: the row of that person, whom it stands for unless its article
        # says otherwise. For all others, their own row.
        self.presumed = np.zeros(0, np.int32)

    def __len__(self) -> int:
        return len(self._keys)

    def add(self, keys: pa.Array, names: pa.Array, ids: pa.Array, people: np.ndarray) -> np.ndarray:
        """Returns their rows."""
        rows = np.arange(len(self), len(self) + len(keys), dtype=np.int32)
        self._has_id = append_rows(self._has_id, len(self), ids.is_valid().to_numpy(zero_copy_only=False))
        self._people = append_rows(self._people, len(self), people)
        self.presumed = append_rows(self.presumed, len(self), rows)
        for column, strings in ((self._keys, keys), (self._names, names), (self._ids, ids)):
            column.append(strings)
        return rows

    def copy_from(self, other: "NamedPhrases", rows: np.ndarray) -> np.ndarray:
        """Add some rows of another, and return their rows here."""
        distinct, places = np.unique(rows, return_inverse=True)
        own, presumed = (
            self.add(*other.columns(these).values(), other._people[these])
            for these in (distinct, other.presumed[distinct])
        )
        self.presumed[own] = presumed
        return own[places]

    def columns(self, rows: np.ndarray) -> dict[str, pa.Array]:
        places = pa.array(rows)
        ids = self._ids.take(pa.array(rows, mask=~self._has_id[rows]))
        return {"entity_key": self._keys.take(places), "name": self._names.take(places), "gazetteer_id": ids}

    def linked(self, rows: np.ndarray, bounds: np.ndarray) -> dict[str, pa.Array]:
        """The columns of the mentions that have these rows, of which article a has bounds[a]:bounds[a + 1]."""
        rows = rows.copy()
        contested = link_people(rows, bounds, self._people)
        return self.columns(np.where(contested, rows, self.presumed[rows]))

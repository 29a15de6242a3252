"""The phrases that have been named, kept as columns. Until its row is written, a mention has only a row number here."""

import numpy as np
import pyarrow as pa

from ner_features.naming.linking import PERSON_COLUMNS, link_people
from ner_features.naming.traits import TRAITS, TraitFinder
from ner_features.text.hashing import append_rows
from ner_features.text.strings import StringColumn, decoded

Identity = tuple[str, str, str | None]  # a key, a name and a gazetteer id


class NamedPhrases:
    """The arrays may have spare rows at their end."""

    def __init__(self, trait_finder: TraitFinder) -> None:
        self.trait_finder = trait_finder
        self.keys, self.names, self._ids = StringColumn(), StringColumn(), StringColumn()
        self.traits = np.zeros(0, TRAITS)
        self._people = np.zeros((0, PERSON_COLUMNS), np.int64)
        # For a short form of a listed person's name: the row of that person, whom it stands for unless its article
        # says otherwise. For all others, their own row.
        self.presumed = np.zeros(0, np.int32)

    def __len__(self) -> int:
        return len(self.keys)

    def __getitem__(self, row: int) -> Identity:
        return self.keys[row], self.names[row], self._ids[row] if self.traits["is_listed"][row] else None

    def add(self, keys: pa.Array, names: pa.Array, ids: pa.Array, people: np.ndarray | None = None) -> np.ndarray:
        """Returns their rows. Without `people`, they take no part in linking."""
        known, is_listed = len(self), ids.is_valid().to_numpy(zero_copy_only=False)
        rows, traits = np.arange(known, known + len(keys), dtype=np.int32), self.trait_finder.of_names
        people = np.zeros((len(keys), PERSON_COLUMNS), np.int64) if people is None else people
        self.traits = append_rows(self.traits, known, traits(decoded(keys), decoded(names), is_listed))
        self._people, self.presumed = append_rows(self._people, known, people), append_rows(self.presumed, known, rows)
        for column, strings in ((self.keys, keys), (self.names, names), (self._ids, ids)):
            column.append(strings)
        return rows

    def copy_from(self, other: "NamedPhrases", rows: np.ndarray) -> np.ndarray:
        """Add some rows of another, and return their rows here."""
        needed = np.union1d(rows, other.presumed[rows])
        keys, names, ids = other.columns(needed).values()
        added = self.add(keys, names, ids, other._people[needed])
        self.presumed[added] = added[np.searchsorted(needed, other.presumed[needed])]
        return added[np.searchsorted(needed, rows)]

    def columns(self, rows: np.ndarray) -> dict[str, pa.Array]:
        is_listed = self.traits["is_listed"][rows]
        ids = self._ids.take(rows, is_listed) if is_listed.any() else pa.nulls(len(rows), pa.string())
        return {"entity_key": self.keys.take(rows), "name": self.names.take(rows), "gazetteer_id": ids}

    def linked(self, rows: np.ndarray, bounds: np.ndarray) -> np.ndarray:
        """The mentions' rows, with full names for surnames. Article a has the mentions bounds[a]:bounds[a + 1]."""
        rows = rows.copy()
        contested = link_people(rows, bounds, self._people)
        return np.where(contested, rows, self.presumed[rows])

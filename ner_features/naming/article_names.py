"""The people, organisations and places of some articles, while the rest of each article is consulted on their keys."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ner_features.entity_types import GROUPS
from ner_features.naming.named import Identity, NamedPhrases
from ner_features.text.hashing import Index, combine
from ner_features.text.passages import FIELDS
from ner_features.text.strings import Strings, encoded

PEOPLE, ORGANISATIONS, PLACES = map(list(GROUPS).index, ("people", "organisations", "places"))
COUNTRY_TYPES = ("GPE",)


class Located(NamedTuple):
    """Where some mentions stand, in order. Their articles' FIELDS are laid end to end."""

    fields: np.ndarray
    sentences: np.ndarray  # within the field
    starts: np.ndarray  # among the code points of all the fields
    ends: np.ndarray
    types: np.ndarray

    def take(self, chosen: np.ndarray) -> "Located":
        return Located(*(column[chosen] for column in self))


class ArticleNames:
    """The mentions, and the changes that are made to them. Methods take and give the mentions' numbers."""

    def __init__(self, at: Located, groups: np.ndarray, text: Strings, rows: np.ndarray, named: NamedPhrases) -> None:
        """`groups` has each mention's place in GROUPS, and `rows` its row of `named`."""
        self.at, self.groups, self.text, self.rows, self.named = at, groups, text, rows, named
        self.articles = at.fields // len(FIELDS)
        self.traits = named.traits.take(rows)
        self.people, self.organisations = np.flatnonzero(groups == PEOPLE), np.flatnonzero(groups == ORGANISATIONS)
        # The short forms that may hold in other articles: the mention, its row before it was joined, and after.
        self.short_forms: list[tuple[int, int, int]] = []

    def in_article(self, trait: str, mentions: np.ndarray) -> np.ndarray:
        """For each a hash that is the same for the same trait in the same article."""
        return combine(self.articles[mentions], self.traits[trait][mentions])

    def names(self, mentions: np.ndarray) -> list[str]:
        return self.named.names.take(self.rows[mentions]).to_pylist()  # type: ignore[no-any-return]

    def keys(self, mentions: np.ndarray) -> list[str]:
        return self.named.keys.take(self.rows[mentions]).to_pylist()  # type: ignore[no-any-return]

    def surfaces(self, mentions: np.ndarray) -> list[str]:
        return self._texts(self.at.starts[mentions], self.at.ends[mentions])

    def between(self, mentions: np.ndarray, following: np.ndarray) -> list[str]:
        return self._texts(self.at.ends[mentions], self.at.starts[following])

    def are_near(self, mentions: np.ndarray, following: np.ndarray, most_between: int) -> np.ndarray:
        gaps = self.at.starts[following] - self.at.ends[mentions]
        return np.asarray((self.at.fields[mentions] == self.at.fields[following]) & (gaps <= most_between))

    def around(self, mentions: np.ndarray, reach: int) -> tuple[np.ndarray, np.ndarray]:
        """The starts and ends of the stretches that reach so far beyond them, within their fields."""
        fields = self.at.fields[mentions]
        starts = np.maximum(self.at.starts[mentions] - reach, self.text.offsets[fields])
        return starts, np.minimum(self.at.ends[mentions] + reach, self.text.offsets[fields + 1])

    def rename(self, mentions: Sequence[int] | np.ndarray, identities: list[Identity]) -> None:
        if identities:
            columns = (pa.array(column, pa.string()) for column in zip(*identities, strict=True))
            self._move(np.asarray(mentions), self.named.add(*columns))

    def join(self, shorts: np.ndarray, longs: np.ndarray, hold_elsewhere: np.ndarray) -> None:
        """Give each long name's key to all of its article's mentions with the short one's; the first pair decides.

        A name in the gazetteer keeps its own.
        """
        keys = self.traits["key"]
        pairs = np.flatnonzero(~self.traits["is_listed"][shorts] & (keys[shorts] != keys[longs]))
        if not len(pairs):
            return
        index, everyone = Index(), np.flatnonzero(self.groups == self.groups[shorts[0]])
        pairs = pairs[index.add(combine(self.at.types[shorts[pairs]], self.in_article("key", shorts[pairs])))[1]]
        lasting = pairs[hold_elsewhere[pairs]]
        short_forms = np.column_stack([shorts, self.rows[shorts], self.rows[longs]])[lasting]
        self.short_forms += map(tuple, short_forms.tolist())
        found = index.find(combine(self.at.types[everyone], self.in_article("key", everyone)))
        self._move(everyone[found >= 0], self.rows[longs[pairs[found[found >= 0]]]])

    def _move(self, mentions: np.ndarray, rows: np.ndarray) -> None:
        self.rows[mentions], self.traits[mentions] = rows, self.named.traits.take(rows)

    def _texts(self, starts: np.ndarray, ends: np.ndarray) -> list[str]:
        return encoded(self.text.chars, starts, ends).to_pylist()  # type: ignore[no-any-return]

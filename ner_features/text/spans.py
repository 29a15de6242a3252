"""Labelled spans and their grammar: all that the model gives, and all that naming takes."""

from collections.abc import Callable, Iterable
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from ner_features.text.tokens import Tokens


class Role(StrEnum):
    """How the mentions of a type are named."""

    NAME = "name"
    PERSON = "person"
    DATE = "date"
    AMOUNT = "amount"


# A model's entity types, in the order of their numbers, each with its role.
EntityTypes = dict[str, Role]

_USUAL_ROLES = {
    **dict.fromkeys(("PERSON", "PER"), Role.PERSON),
    "DATE": Role.DATE,
    **dict.fromkeys(("TIME", "CARDINAL", "ORDINAL", "PERCENT", "MONEY", "QUANTITY"), Role.AMOUNT),
}


def with_roles(types: Iterable[str]) -> EntityTypes:
    """For a new model. Other types than the usual ones, users' own too, are names."""
    return {name: _USUAL_ROLES.get(name.upper(), Role.NAME) for name in types}


def has_role(types: EntityTypes, *roles: Role) -> np.ndarray:
    """A flag for each type number."""
    return np.array([role in roles for role in types.values()], np.bool_)


class Spans(NamedTuple):
    """Span i is the tokens starts[i]:ends[i]. They are in order, and do not overlap."""

    starts: np.ndarray
    ends: np.ndarray
    types: np.ndarray
    confidences: np.ndarray

    def take(self, chosen: np.ndarray) -> "Spans":
        """By their numbers, or by a flag for each."""
        return Spans(*(column[chosen] for column in self))

    def positions(self) -> np.ndarray:
        """Those of all the tokens inside the spans."""
        lengths = self.ends - self.starts
        tokens_skipped = self.ends - np.cumsum(lengths)
        return np.arange(lengths.sum()) + np.repeat(tokens_skipped, lengths)

    def triples(self) -> list[tuple[int, int, int]]:
        """The start, end and type of each."""
        return list(zip(self.starts.tolist(), self.ends.tolist(), self.types.tolist(), strict=True))


# From positions to the tags of grammar.py. Few tokens' grammar is ever needed, so it is found on request.
TagFinder = Callable[[np.ndarray], np.ndarray]


class Labelled(NamedTuple):
    """Tokens with the spans that were found in them."""

    tokens: Tokens
    spans: Spans
    tags_at: TagFinder

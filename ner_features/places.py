"""Coordinates and Wikidata ids for place names, from a table in which every name has one owner."""

import gzip
import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from ner_features.resources import LANGUAGES
from ner_features.text.folding import fold

# Made by tools/build_places.py. A line is a place: id, latitude, longitude and its name keys, with tabs between.
TABLE = "places.tsv.gz"
_NOT_SPELLING = re.compile(r"[\W_]+")
_DOUBLED_LETTER = re.compile(r"(\D)\1+")


class Place(NamedTuple):
    wikidata_id: str | None
    latitude: float
    longitude: float


def locate(names: Sequence[str], language: str) -> list[Place | None]:
    """The place that each name plainly means; None where it is unknown or several places share it."""
    places = _places_by_key(language)
    return [places.get(name_key(name)) for name in names]


def name_key(name: str) -> str:
    """A folded name without spaces, punctuation or doubled letters, on which writers disagree."""
    return _DOUBLED_LETTER.sub(r"\1", _NOT_SPELLING.sub("", fold(name)))


@cache
def _places_by_key(language: str) -> dict[str, Place]:
    path = LANGUAGES / language / TABLE
    if not path.is_file():
        return {}
    places = {}
    for line in gzip.decompress(path.read_bytes()).decode().splitlines():
        wikidata_id, latitude, longitude, *keys = line.split("\t")
        place = Place(wikidata_id or None, float(latitude), float(longitude))
        for key in keys:
            places[key] = place
    return places

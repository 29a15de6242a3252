"""The few mentions that the rules of `within_article` may change or consult, picked without Python's loops."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ner_features.entity_types import GROUPS

PEOPLE, ORGANISATIONS, COUNTRIES = GROUPS["people"], GROUPS["organisations"], ("GPE",)
WIDEST_BRACKET = 4  # characters between a name and the one in brackets after it
FEW_MENTIONS = 40  # which are quicker to try than to pick from


def involved(found: pa.Table, is_institution: Callable[[str], bool]) -> np.ndarray:
    """Places in FOUND."""
    is_person, is_body, is_country = (
        pc.is_in(found["type"], pa.array(types)).to_numpy() for types in (PEOPLE, ORGANISATIONS, COUNTRIES)
    )
    if len(found) <= FEW_MENTIONS:
        return np.flatnonzero(is_person | is_body | is_country)
    rows = found["row"].to_numpy()
    columns = found.select(["row", "start_char", "end_char", "surface", "entity_key", "name"])
    people, bodies = columns.filter(is_person), columns.filter(is_body)

    names = bodies["name"].combine_chunks().dictionary_encode()
    institutions = np.array(list(map(is_institution, names.dictionary.to_pylist())), bool)[names.indices]
    is_like_a_person = pc.is_in(bodies["entity_key"], people["entity_key"]).to_numpy()
    is_like_a_word = ~pc.utf8_is_upper(bodies["name"]).to_numpy() & ~_has_space(bodies)
    homographs = pc.utf8_is_upper(bodies["surface"]).to_numpy() & (is_like_a_person | is_like_a_word)
    keys = _in_article(bodies, bodies["entity_key"])
    wanted_bodies = np.isin(keys, keys[institutions | homographs | _share_first_word(bodies) | _are_adjacent(bodies)])

    rows_for_people = np.append(rows[is_person][_share_first_word(people)], rows[is_body][homographs])
    wanted = is_person & np.isin(rows, rows_for_people) | is_country & np.isin(rows, rows[is_body][institutions])
    wanted[is_body] = wanted_bodies
    return np.flatnonzero(wanted)


def _in_article(mentions: pa.Table, values: pa.ChunkedArray) -> np.ndarray:
    """A number that is the same for the same value in the same article."""
    numbers = values.combine_chunks().dictionary_encode(null_encoding="encode").indices.to_numpy()
    return np.asarray(mentions["row"].to_numpy().astype(np.int64) * len(mentions) + numbers)


def _has_space(mentions: pa.Table) -> np.ndarray:
    return np.asarray(pc.match_substring(mentions["name"], " ").to_numpy())


def _share_first_word(mentions: pa.Table) -> np.ndarray:
    """Names of one word, and the longer ones that begin with it."""
    words = _in_article(mentions, pc.list_element(pc.split_pattern(mentions["name"], " ", max_splits=1), 0))
    is_long = _has_space(mentions)
    return np.isin(words, np.intersect1d(words[is_long], words[~is_long]))


def _are_adjacent(mentions: pa.Table) -> np.ndarray:
    gaps = mentions["start_char"].to_numpy()[1:] - mentions["end_char"].to_numpy()[:-1]
    firsts = np.flatnonzero((gaps > 0) & (gaps <= WIDEST_BRACKET))
    return np.isin(np.arange(len(mentions)), np.append(firsts, firsts + 1))

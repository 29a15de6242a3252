"""The few mentions that the rules of `within_article` may change or consult, picked without Python's loops."""

from collections.abc import Callable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ner_features.naming.article_names import COUNTRIES, ORGANISATIONS, PEOPLE, PLACES, WIDEST_BRACKET
from ner_features.text.hashing import Index, combine

FEW_MENTIONS = 40  # which are quicker to try than to pick from
ONE_WORD, IN_CAPITALS, INSTITUTION, VAGUE = 1, 2, 4, 8
FLAG_BITS = 4
TYPES = (*PEOPLE, *ORGANISATIONS, *PLACES)


def traits(name: str, is_institution: bool, is_vague: bool) -> int:
    """The flags above, and in the higher bits a hash of the name's first word."""
    first_word, space, _ = name.partition(" ")
    flags = ONE_WORD * (not space) | IN_CAPITALS * name.isupper() | INSTITUTION * is_institution | VAGUE * is_vague
    return hash(first_word) >> FLAG_BITS << FLAG_BITS | flags


def places(found: pa.Table, traits_of: Callable[[str], int]) -> np.ndarray:
    """In FOUND."""
    types = pc.index_in(found["type"], pa.array(TYPES)).fill_null(-1).to_numpy()
    named = np.flatnonzero(types >= 0)
    if len(named) <= FEW_MENTIONS:
        return named
    is_person, is_body, is_country = (np.isin(TYPES, kind)[types[named]] for kind in (PEOPLE, ORGANISATIONS, COUNTRIES))
    mentions = found.select(["row", "start_char", "end_char", "surface", "entity_key", "name"]).take(named)
    rows, (_, keys) = mentions["row"].to_numpy(), _numbered(mentions["entity_key"])
    names, name_numbers = _numbered(mentions["name"])
    own = np.fromiter(map(traits_of, names.to_pylist()), np.int64, len(names))[name_numbers]

    articles, same_key = rows - rows[0], _groups(rows, keys)
    same_first_word = _groups(rows, (own >> FLAG_BITS) + is_person)
    is_short, is_institution = own & ONE_WORD != 0, is_body & (own & INSTITUTION != 0)
    shares_word = _any_in(same_first_word, is_short) & _any_in(same_first_word, ~is_short)
    spells_a_word = is_short & (own & IN_CAPITALS == 0) | _any_in(same_key, is_person)
    is_homograph = is_body & spells_a_word & pc.utf8_is_upper(mentions["surface"]).to_numpy()

    changing = is_institution | is_homograph | shares_word | _are_adjacent(mentions, is_body)
    wanted = is_body & _any_in(same_key, is_body & changing)
    wanted |= is_person & _any_in(articles, is_person & shares_word | is_homograph)
    wanted |= is_country & _any_in(articles, is_institution)
    return named[wanted | _any_in(articles, own & VAGUE != 0)]


def _numbered(values: pa.ChunkedArray) -> tuple[pa.Array, np.ndarray]:
    """The distinct values, and each value's place among them."""
    encoded = values.combine_chunks().dictionary_encode(null_encoding="encode")
    return encoded.dictionary, encoded.indices.to_numpy()


def _groups(rows: np.ndarray, values: np.ndarray) -> np.ndarray:
    """A number that is the same for the same value in the same article."""
    return Index().add(combine(rows, values))[0]


def _any_in(groups: np.ndarray, flags: np.ndarray) -> np.ndarray:
    """For each mention, whether one of its group has the flag."""
    flagged = np.zeros(groups.max() + 1, bool)
    flagged[groups[flags]] = True
    return np.asarray(flagged[groups])


def _are_adjacent(mentions: pa.Table, is_body: np.ndarray) -> np.ndarray:
    gaps = mentions["start_char"].to_numpy()[1:] - mentions["end_char"].to_numpy()[:-1]
    pairs = (gaps > 0) & (gaps <= WIDEST_BRACKET) & is_body[1:] & is_body[:-1]
    return np.append(pairs, False) | np.append(False, pairs)

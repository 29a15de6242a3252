"""Finding entities by a name, however it is typed."""

from collections.abc import Sequence

from ner_features.analysis.connection import Row, create_view
from ner_features.analysis.gazetteer import entities_of, load_gazetteer
from ner_features.analysis.patterns import (
    BEGUN,
    BY_ID,
    REORDERED,
    WHOLE,
    WORDS,
    is_name,
    patterns,
    word_orders,
    words_of,
)
from ner_features.analysis.queries import RANKING, of_types, summed
from ner_features.analysis.selection import ENTITY, Selection
from ner_features.analysis.transliteration import LatinName
from ner_features.dataset.tables import NAMES_FOLDER
from ner_features.entity_types import GROUPS, IS_NAME
from ner_features.resources import language_data

IS_PERSON = f"type IN {GROUPS['people']}"
LOOSE_WEIGHT = 0.1  # a name with other vowels than were typed needs ten times the articles to come first


def folded(column: str) -> str:
    """SQL for a column's text as `patterns` expects it."""
    return f"replace(replace(strip_accents(lower({column})), 'ς', 'σ'), '.', '')"


def load_aliases(selection: Selection) -> None:
    """Make the table aliases(name, alias): the other names that the tagger gives an entity's key to."""
    shipped = language_data(selection.language, "aliases").values()
    pairs = [(name, alias) for names in shipped for name, others in names.items() for alias in others]
    selection.connection.execute(
        f"""CREATE OR REPLACE TABLE aliases AS SELECT name, {folded("text")} AS alias
            FROM (SELECT unnest(?::VARCHAR[]) AS name, unnest(?::VARCHAR[]) AS text)""",
        [[name for name, _ in pairs], [alias for _, alias in pairs]],
    )
    load_gazetteer(selection.dataset, selection.connection)
    selection.connection.execute(f"INSERT INTO aliases SELECT name, {folded('text')} FROM gazetteer WHERE text <> name")


def find(
    selection: Selection, typed: str, types: Sequence[str] = (), most: int = 20, is_key: bool = False
) -> list[Row]:
    """The entities that fit, best first: whole names and surnames, then parts of names, then beginnings of words."""
    _list_fits(selection, typed, is_key)
    return _ranked(selection, "kept_days", types, most)


def find_companion(selection: Selection, typed: str) -> list[Row]:
    """The first row of `find`, if any, whether or not the gazetteer lists it."""
    # No date or amount can come before a whole name, and their keys take long to search.
    _list_fits(selection, typed, names_only=True)
    selection.connection.execute(f"DELETE FROM fits WHERE rank > {WHOLE}")
    if found := _ranked(selection, "all_days", (), 1):
        return found
    _list_fits(selection, typed)
    return _ranked(selection, "all_days", (), 1)


def _list_fits(selection: Selection, typed: str, is_key: bool = False, names_only: bool = False) -> None:
    """Make the table `fits`."""
    columns = "entity VARCHAR, rank INTEGER, weight DOUBLE, is_name BOOLEAN"
    selection.connection.execute(f"CREATE OR REPLACE TABLE fits ({columns})")
    load_aliases(selection)
    has_id = _fit_by_id(selection, typed)
    if is_key:
        _fit(selection, f"{BY_ID}", "$key IN (entity_key, entity_id)", key=typed)
    elif not has_id or is_name(typed):
        _fit_by_spelling(selection, typed, names_only)
        _fit_by_sound(selection, typed)


def _ranked(selection: Selection, days: str, types: Sequence[str], most: int) -> list[Row]:
    """The entities in `fits` that have rows in `days`."""
    own_days = f"FROM {days} WHERE entity_id IN (SELECT entity FROM fits)"
    # If only names fit, the keys of the dates and amounts need not be read again.
    names_only = not selection.rows("FROM fits WHERE NOT is_name LIMIT 1")
    if not names_only:
        keys = "SELECT entity[instr(entity, ' ') + 1:] FROM fits WHERE NOT is_name"  # each is a type and a key
        own_days += f" UNION ALL FROM {days} WHERE entity_id IS NULL AND entity_key IN ({keys})"
    return selection.rows(
        f"""
        WITH best AS (SELECT entity, min((rank, -weight)) AS fit FROM fits GROUP BY entity),
             days AS ({own_days})
        SELECT name, type, articles, mentions, first, last, entity_key, entity_id, entity
        FROM {summed("days", names_only=names_only)} JOIN best USING (entity) WHERE {of_types(selection, types)}
        ORDER BY fit[1], {IS_NAME} DESC, fit[2] * articles, {RANKING} LIMIT $most
        """,
        most=most,
    )


def _fit_by_id(selection: Selection, typed: str) -> bool:
    """Whether the gazetteer has this id. Capitals matter only where it has the id both ways."""
    entries = selection.rows("SELECT DISTINCT id FROM gazetteer WHERE lower(id) = lower($id)", id=typed.strip())
    ids = [row["id"] for row in entries]
    if ids:
        selection.connection.execute(
            f"INSERT INTO fits SELECT entity_id, {BY_ID}, 1, true FROM ({entities_of('list_contains($ids, id)')})",
            {"ids": [typed.strip()] if typed.strip() in ids else ids},
        )
    return bool(ids)


def _fit_by_spelling(selection: Selection, typed: str, names_only: bool) -> None:
    language = selection.language
    parameters = patterns(typed, language)._asdict()
    rank = f"""
        CASE WHEN {_fits("$whole")} OR {IS_PERSON} AND regexp_matches(entity_key, $last_words) THEN {WHOLE}
             WHEN {_fits("$words")} THEN {WORDS} ELSE {BEGUN} END
    """
    _fit(selection, rank, _fits("$begun"), names_only, **parameters)
    for words in word_orders(tuple(words_of(typed)))[1:]:
        reordered = patterns(" ".join(words), language)
        rank = f"if({_fits('$words')}, {REORDERED}, {BEGUN})"
        fitting = f"{IS_PERSON} AND ({_fits('$begun')})"
        _fit(selection, rank, fitting, names_only=True, words=reordered.words, begun=reordered.begun)


def _fit_by_sound(selection: Selection, typed: str) -> None:
    latin = LatinName(typed, selection.language)
    if (pattern := latin.skeleton_pattern()) is None:
        return
    dataset = selection.dataset
    create_view(selection.connection, dataset, "sounds", NAMES_FOLDER, dataset.files(NAMES_FOLDER))
    candidates = selection.rows(
        f"""
        SELECT entity_id, name, {IS_PERSON} AS is_person FROM sounds
        WHERE entity_id IS NOT NULL AND regexp_matches(skeleton, $pattern)
        UNION SELECT entity_id, alias, {IS_PERSON} FROM entities JOIN aliases USING (name)
        """,
        pattern=pattern,
    )
    fits = [
        {"entity": row["entity_id"], "rank": match.rank, "weight": LOOSE_WEIGHT if match.is_loose else 1.0}
        for row in candidates
        if (match := latin.match(row["name"], row["is_person"]))
    ]
    if fits:
        selection.connection.execute("INSERT INTO fits SELECT unnest(?, recursive := true), true", [fits])


def _fit(selection: Selection, rank: str, fitting: str, names_only: bool = False, **parameters: str) -> None:
    """Add the entities that have a `fitting` key to the table `fits`."""
    keys = "SELECT entity_id, entity_key, type, name FROM entity_links"
    if not names_only:
        keys += " UNION ALL SELECT entity_id, entity_key, type, name FROM all_days WHERE entity_id IS NULL"
    found = f"SELECT DISTINCT * FROM ({keys}) WHERE {fitting}"
    selection.connection.execute(f"INSERT INTO fits SELECT {ENTITY}, {rank}, 1, {IS_NAME} FROM ({found})", parameters)


def _fits(pattern: str) -> str:
    aliased = f"SELECT name FROM aliases WHERE regexp_matches(alias, {pattern})"
    return f"regexp_matches(entity_key, {pattern}) OR name IN ({aliased})"

"""Finding entities by a name, however it is typed."""

from collections.abc import Sequence

from ner_features.analysis.connection import Row
from ner_features.analysis.gazetteer import load_gazetteer
from ner_features.analysis.patterns import patterns
from ner_features.analysis.queries import RANKING, of_types
from ner_features.analysis.selection import ENTITY, Selection, summed
from ner_features.entity_types import GROUPS, IS_NAME
from ner_features.resources import language_data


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
    selection: Selection,
    typed: str,
    types: Sequence[str] = (),
    most: int = 20,
    is_key: bool = False,
    unlisted_too: bool = False,
) -> list[Row]:
    """The entities that fit, best first: whole names and surnames, then parts of names, then beginnings of words."""
    if is_key:
        fitting, rank = "$key IN (entity_key, entity_id)", "0"
        parameters = {"key": typed}
    else:
        load_aliases(selection)
        parameters = patterns(typed, selection.language)._asdict()
        fitting = _fits("$begun")
        rank = f"""
            CASE WHEN {_fits("$whole")} OR type IN {GROUPS["people"]} AND regexp_matches(entity_key, $last_words) THEN 0
                 WHEN {_fits("$words")} THEN 1 ELSE 2 END
        """
    return selection.rows(
        f"""
        WITH keys AS (
            SELECT DISTINCT entity_id, entity_key, type, name FROM entity_links
            UNION SELECT entity_id, entity_key, type, name FROM entity_days WHERE entity_id IS NULL
        ), ranks AS MATERIALIZED (
            SELECT {ENTITY}, min({rank}) AS rank FROM keys WHERE {fitting} GROUP BY entity
        ), days AS MATERIALIZED (FROM {"all_days" if unlisted_too else "kept_days"} SEMI JOIN ranks USING (entity))
        SELECT name, type, articles, mentions, first, last, entity_key, entity_id, entity
        FROM {summed("days")} JOIN ranks USING (entity)
        JOIN (SELECT entity, min(published) AS first, max(published) AS last FROM days GROUP BY ALL) USING (entity)
        WHERE {of_types(selection, types, "true")} ORDER BY rank, {IS_NAME} DESC, {RANKING} LIMIT $most
        """,
        most=most,
        **parameters,
    )


def _fits(pattern: str) -> str:
    aliased = f"SELECT name FROM aliases WHERE regexp_matches(alias, {pattern})"
    return f"regexp_matches(entity_key, {pattern}) OR name IN ({aliased})"

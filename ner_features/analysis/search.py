"""Finding entities by a name, however it is typed."""

import io
from collections.abc import Sequence

import pyarrow.parquet as pq

from ner_features.analysis.connection import Row
from ner_features.analysis.kinds import GROUPS, IS_NAME
from ner_features.analysis.patterns import patterns
from ner_features.analysis.queries import of_types
from ner_features.analysis.selection import Selection
from ner_features.dataset.model_store import stored_model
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
    if gazetteer_id := selection.dataset.manifest.setup.gazetteer_id:
        stored = stored_model(selection.dataset.folder, f"gazetteer-{gazetteer_id}")["gazetteer.parquet"]
        selection.connection.register("gazetteer", pq.ParquetFile(io.BytesIO(stored)).read(["name", "text"]))
        selection.connection.execute(
            f"INSERT INTO aliases SELECT name, {folded('text')} FROM gazetteer WHERE text <> name"
        )


def find(
    selection: Selection, typed: str, types: Sequence[str] = (), most: int = 20, is_key: bool = False
) -> list[Row]:
    """The entities that fit, best first: whole names and surnames, then parts of names, then beginnings of words."""
    if is_key:
        fitting, rank = "entity_key = $key", "0"
        parameters = {"key": typed}
    else:
        load_aliases(selection)
        parameters = patterns(typed, selection.language)._asdict()
        fitting = f"entity_key IN (SELECT entity_key FROM kept_days WHERE {_fits('$begun')})"
        rank = f"""
            CASE WHEN {_fits("$whole")} OR type IN {GROUPS["people"]} AND regexp_matches(entity_key, $last_words) THEN 0
                 WHEN {_fits("$words")} THEN 1 ELSE 2 END
        """
    return selection.rows(
        f"""
        WITH named AS (
            SELECT entity_key, type, name, sum(articles) AS articles, sum(mentions) AS mentions,
                   min(published) AS first, max(published) AS last
            FROM kept_days WHERE {of_types(selection, types, "true")} AND {fitting} GROUP BY ALL
        )
        SELECT first(name ORDER BY mentions DESC, name) AS name, type, sum(articles) AS articles,
               sum(mentions) AS mentions, min(first) AS first, max(last) AS last, entity_key
        FROM (SELECT *, {rank} AS rank FROM named) GROUP BY entity_key, type
        ORDER BY min(rank), {IS_NAME} DESC, articles DESC, mentions DESC, entity_key, type LIMIT $most
        """,
        most=most,
        **parameters,
    )


def _fits(pattern: str) -> str:
    aliased = f"SELECT name FROM aliases WHERE regexp_matches(alias, {pattern})"
    return f"regexp_matches(entity_key, {pattern}) OR name IN ({aliased})"

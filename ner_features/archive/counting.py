"""From the rows for each article and key to a period's names, daily counts and entities."""

import pyarrow as pa
import pyarrow.compute as pc

from ner_features.archive.sounds import sounds_of
from ner_features.archive.sql import first_day, query
from ner_features.entity_types import IS_NAME
from ner_features.places import locate

# Of an entity's keys, one that is its own name says most. A lone surname says least.
BEST_KEY = "ORDER BY reason IS NULL DESC, articles DESC, entity_key, type"
# A single letter says as little. Of two names that are equally common, the longer is more often the nominative.
BEST_NAME = "ORDER BY reason IS NOT DISTINCT FROM 'surname', length(name) = 1, articles DESC, length(name) DESC, name"


def count_names(keys: pa.Table, language: str) -> pa.Table:
    """NAME_COUNTS from a period's ARTICLE_KEYS."""
    counts = query(
        f"""
        SELECT month, entity_key, type, stands_for, arg_min(name, (-uses, -length(name), name)) AS name,
               sum(uses) AS articles, min(gazetteer_id) AS gazetteer_id, sum(confidence) // sum(uses) AS confidence
        FROM (SELECT month, entity_key, type, stands_for, name, count(*) AS uses, min(gazetteer_id) AS gazetteer_id,
                     sum(confidence) AS confidence
              FROM keys WHERE {IS_NAME} GROUP BY ALL)
        GROUP BY ALL
        """,
        keys=keys,
    )
    sounds = sounds_of(counts["entity_key"].to_pylist(), language, counts["name"].to_pylist())
    long_forms = counts["stands_for"].combine_chunks().dictionary_encode()
    long_sounds = sounds_of(long_forms.dictionary.to_pylist(), language)["sound"].take(long_forms.indices)
    names = [*counts.column_names, *sounds.column_names, "long_sound"]
    return pa.table([*counts.columns, *sounds.columns, long_sounds], names)


def changed_blocks(before: pa.Table, after: pa.Table) -> pa.Table:
    """The blocks in which two NAME_COUNTS of a period differ."""
    return query(
        "SELECT DISTINCT block FROM ((FROM before EXCEPT FROM after) UNION ALL (FROM after EXCEPT FROM before))",
        before=before,
        after=after,
    )


def source_days(outlines: pa.Table) -> pa.Table:
    return query(
        """
        SELECT published, source, count(*) AS articles, sum(word_count) AS words
        FROM outlines GROUP BY ALL ORDER BY ALL
        """,
        outlines=outlines.select(["published", "source", "word_count"]),
    )


def entity_links(names: pa.Table) -> pa.Table:
    return query(
        f"SELECT * REPLACE ({first_day('month')} AS month) FROM names WHERE stands_for IS NULL ORDER BY entity_key",
        names=names,
    )


def entity_days(keys: pa.Table, names: pa.Table) -> pa.Table:
    """From a period's ARTICLE_KEYS and linked NAMES.

    An article counts once for an entity, under however many keys it names it. Dates and amounts go by their keys.
    """
    return query(
        f"""
        WITH links AS MATERIALIZED (
            SELECT month, entity_key, type, dense_rank() OVER (ORDER BY month, entity_id) AS entity, entity_id,
                   entity_type, name, articles, reason
            FROM names WHERE stands_for IS NULL
        ), entities AS (
            SELECT entity, entity_id, first(entity_key {BEST_KEY}) AS entity_key, first(name {BEST_NAME}) AS name,
                   first(entity_type {BEST_KEY}, entity_type) AS type
            FROM links GROUP BY ALL
        ), by_article AS (
            SELECT entity, revision, published, source, sum(mentions) AS mentions
            FROM keys JOIN links USING (month, entity_key, type) WHERE mentions > 0 GROUP BY ALL
        ), by_day AS (
            SELECT entity, published, source, sum(mentions) AS mentions, count(*) AS articles
            FROM by_article GROUP BY ALL
        )
        SELECT * EXCLUDE (entity) FROM by_day JOIN entities USING (entity)
        UNION ALL BY NAME
        SELECT entity_key, type, published, source, min(name) AS name, sum(mentions) AS mentions, count(*) AS articles
        FROM keys WHERE NOT {IS_NAME} GROUP BY ALL
        """,
        keys=keys,
        names=names,
    )


def entities(links: pa.Table, language: str) -> pa.Table:
    """A row for each entity in the linked NAMES of all months."""
    found = query(
        f"""
        WITH keys AS (
            SELECT entity_id, entity_key, type, entity_type, reason, name, min(gazetteer_id) AS gazetteer_id,
                   sum(articles) AS articles
            FROM links WHERE entity_id IS NOT NULL GROUP BY ALL
        ), alone AS (SELECT entity_id FROM keys GROUP BY ALL HAVING count(*) = 1)
        SELECT entity_id, name, entity_type AS type, gazetteer_id, entity_key
        FROM keys SEMI JOIN alone USING (entity_id)
        UNION ALL
        SELECT entity_id, first(name {BEST_NAME}), first(entity_type {BEST_KEY}, entity_type), min(gazetteer_id),
               first(entity_key {BEST_KEY})
        FROM keys ANTI JOIN alone USING (entity_id) GROUP BY entity_id
        """,
        links=links,
    )
    is_place = pc.is_in(found["type"], pa.array(["GPE", "LOC"]))
    located = iter(locate(found["name"].filter(is_place).to_pylist(), language))
    places = [next(located) if one else None for one in is_place.to_pylist()]
    columns = pa.struct({"wikidata_id": pa.string(), "latitude": pa.float64(), "longitude": pa.float64()})
    for field, values in zip(columns, pa.array(places, columns).flatten(), strict=True):
        found = found.append_column(field, values)
    return found

"""Which key, of which type, in which month, is which entity. A wrong join is worse than a split.

An entity's id is a hash of its name's sound and its sense, so no count can change it; counts only decide which keys
take which id. Those are the counts of one block of keys, from before the month's `reach`, so that a night leaves old
months be. For types and surnames, only the months within HORIZON count.
"""

import pyarrow as pa

from ner_features.archive.sql import query
from ner_features.entity_types import GROUPS
from ner_features.resources import language_data

HORIZON = 12  # months
ALL_TIME = 1_000_000  # in place of a month
LIKELY, SURE = 70, 80  # mean confidences, in percent, at which a key's rarer type is no mistake
NAMESAKES_SHARE = 0.2
OWNERS_SHARE = 0.8
SHORTEST_NEAR = 6  # letters in a name of which one vowel may differ
# The articles that must give the full name, beside the `asking` ones that give only the other.
LEAST_SUPPORT = {
    "surname": "asking / 5",
    "fuller name": "asking / 5",
    "short form": "greatest(2, asking / 10)",
    "acronym": "0",
    "Latin letters": "0",
    "Latin surname": "greatest(10, 5 * asking)",
}
FADING, FADING_MONTHS = 0.25, 3  # a full name counts for a quarter as much with each month's distance, up to three

MACROS = f"""
    CREATE TEMP MACRO sense_of(type) AS CASE
        WHEN type IN {GROUPS["people"]} THEN 'person' WHEN type IN ('GPE', 'LOC', 'FAC') THEN 'place'
        WHEN type IN ('ORG', 'PRODUCT', 'EVENT') THEN 'body' ELSE type END;
    CREATE TEMP MACRO id_of(sound, sense) AS left(md5(sense || ':' || replace(sound, ' ', '')), 16);
    CREATE TEMP MACRO in_capitals(name) AS name = upper(name);
"""

# Keys of one sound are one entity, of their commonest type, unless the tagger is sure of a second sense:
# a people, a country's team, a namesake that is not rare, or an acronym that spells a name.
SENSES = f"""
    CREATE TEMP TABLE own AS FROM names WHERE stands_for IS NULL;
    CREATE TEMP TABLE nearby AS
        WITH mixed AS (SELECT sound FROM own GROUP BY ALL HAVING min(entity_key || type) <> max(entity_key || type))
        SELECT here.sound, here.month, entity_key, type, sense_of(type) AS sense, sum(articles) AS articles,
               sum(articles * confidence) AS confidence, bool_and(in_capitals(name)) AS capitals
        FROM (SELECT DISTINCT sound, month, reach FROM own SEMI JOIN mixed USING (sound)) here
        JOIN own ON own.sound = here.sound AND abs(own.month - here.month) <= {HORIZON} AND own.month < here.reach
        GROUP BY ALL;
    CREATE TEMP TABLE senses AS
        WITH counted AS (
            SELECT sound, month, sense, sum(articles) AS articles, sum(confidence) / sum(articles) AS confidence,
                   bool_and(capitals) AS capitals, bool_or(type = 'ORG') AS is_team,
                   arg_min(type, (-articles, type)) AS entity_type,
                   arg_min(entity_key, (-articles, entity_key)) AS usual_key
            FROM nearby GROUP BY ALL
        ), commonest AS (
            FROM counted QUALIFY row_number() OVER (PARTITION BY sound, month ORDER BY articles DESC, sense) = 1
        ), decided AS (
            SELECT sound, month, one.sense AS tagged_sense,
                   CASE WHEN 'NORP' IN (one.sense, main.sense) THEN one.sense
                        WHEN one.is_team AND main.sense = 'place' OR main.is_team AND one.sense = 'place'
                             THEN if(one.confidence >= {LIKELY}, one.sense, main.sense)
                        WHEN one.articles >= {NAMESAKES_SHARE} * main.articles OR one.capitals <> main.capitals
                             THEN if(one.confidence >= {SURE}, one.sense, main.sense)
                        ELSE main.sense END AS sense
            FROM counted one JOIN commonest main USING (sound, month)
        )
        SELECT decided.*, entity_type, usual_key FROM decided JOIN counted USING (sound, month, sense);
    CREATE TEMP TABLE linked AS
        SELECT own.*, coalesce(sense, sense_of(type)) AS sense, coalesce(entity_type, type) AS entity_type,
               own.sound AS owner, string_split(split_part(own.sound, ' (', 1), ' ') AS words,
               CASE WHEN sense <> tagged_sense THEN 'type' WHEN entity_key <> usual_key THEN 'spelling' END AS reason
        FROM own LEFT JOIN senses
            ON senses.sound = own.sound AND senses.month = own.month AND tagged_sense = sense_of(type);
    CREATE TEMP VIEW people AS
        SELECT *, len(words) > 1 AND NOT ends_with(words[1], '.') AS is_full,
               NOT regexp_matches(entity_key, '[^ -~]') AS is_latin
        FROM linked WHERE sense = 'person' AND (ends_with(sound, ' (f)') OR NOT contains(sound, ' ('));
"""

# A foreign name, which ends in a consonant, may differ in one vowel if the rest is the same: Τζίμερ Φριντέτ, Φρεντέτ.
NEAR_SPELLINGS = f"""
    UPDATE linked SET owner = found.owner, reason = 'spelling'
    FROM (
        WITH foreigners AS MATERIALIZED (
            SELECT sound, skeleton, length(sound) AS letters, words[3 - place] AS rest, min(month) AS since
            FROM people, (VALUES (1), (2)) places(place)
            WHERE is_full AND NOT is_latin AND len(words) = 2
              AND length(words[place]) >= {SHORTEST_NEAR} AND NOT regexp_matches(words[place], '[aeiou]$')
            GROUP BY ALL
        )
        SELECT later.sound, arg_min(earlier.sound, (earlier.since, earlier.sound)) AS owner
        FROM foreigners later JOIN foreigners earlier USING (skeleton, letters, rest)
        WHERE (earlier.since, earlier.sound) < (later.since, later.sound)
          AND levenshtein(earlier.sound, later.sound) = 1
        GROUP BY ALL
    ) found
    WHERE linked.sound = found.sound AND sense = 'person' AND gazetteer_id IS NULL;
"""

# In each pass some keys ask under a handle who owns them, and others answer under the handles that fit them.
# `era` is the month, or ALL_TIME.
FULL_NAMES = f"""
    CREATE OR REPLACE TEMP VIEW asks AS
        SELECT *, {ALL_TIME} AS era, unnest([words[-2] || ' ' || words[-1], words[1] || ' ' || words[-1]]) AS handle
        FROM people WHERE len(words) > 2 AND NOT is_latin
        UNION ALL SELECT *, {ALL_TIME}, 'latin ' || skeleton FROM people WHERE is_full AND is_latin;
    CREATE OR REPLACE TEMP VIEW answers AS
        SELECT sound AS handle, {ALL_TIME} AS era, month, owner, articles, 'fuller name' AS reason
        FROM people WHERE is_full AND len(words) = 2
        UNION ALL SELECT 'latin ' || skeleton, {ALL_TIME}, month, owner, articles, 'Latin letters'
        FROM people WHERE is_full AND NOT is_latin;
"""
SHORT_NAMES = f"""
    CREATE OR REPLACE TEMP VIEW asks AS
        SELECT *, month AS era, if(len(words) = 1, '', entity_key[1]) || ' ' || words[-1] || CASE
            WHEN ends_with(sound, '(f)') THEN ' (f)' WHEN is_masculine(name) THEN ' (m)' ELSE '' END AS handle
        FROM people WHERE NOT is_full AND owner = sound
        UNION ALL BY NAME
        SELECT *, month AS era, 'latin ' || block AS handle
        FROM people WHERE len(words) = 1 AND is_latin AND length(block) > 2
        UNION ALL BY NAME
        SELECT *, {ALL_TIME} AS era, sense || ':' || sound AS handle FROM linked WHERE sense <> 'person';
    CREATE OR REPLACE TEMP VIEW answers AS
        SELECT unnest([surname, surname || gender, initial || surname, initial || surname || gender]) AS handle,
               month AS era, month, owner, articles, 'surname' AS reason
        FROM (SELECT *, ' ' || words[-1] AS surname, entity_key[1] AS initial,
                     if(bool_or(is_masculine(name)) OVER (PARTITION BY owner), ' (m)', ' (f)') AS gender
              FROM people WHERE is_full)
        UNION ALL
        SELECT 'latin ' || block, month, month, owner, articles, 'Latin surname'
        FROM people WHERE is_full AND NOT is_latin
        UNION ALL
        SELECT sense_of(type) || ':' || sound, {ALL_TIME}, month, long_sound, articles,
               if(in_capitals(name), 'acronym', 'short form')
        FROM names WHERE stands_for IS NOT NULL;
"""
_SUPPORT = " ".join(f"WHEN '{reason}' THEN {support}" for reason, support in LEAST_SUPPORT.items())
GIVE_TO_OWNERS = f"""
    UPDATE linked SET owner = found.owner, reason = found.reason
    FROM (
        WITH asked AS MATERIALIZED (
            SELECT entity_key, type, month, era, reach, handle, articles FROM asks
            WHERE gazetteer_id IS NULL AND handle IN (SELECT handle FROM answers)
        ), wanted AS (
            SELECT handle, era, reach, sum(sum(articles)) OVER (PARTITION BY handle, era ORDER BY reach) AS asking
            FROM asked GROUP BY handle, era, reach
        ), offers AS (
            SELECT handle, wanted.era, reach, owner, min(reason) AS reason, any_value(asking) AS asking,
                   sum(articles * {FADING} ** least(abs(answers.era - wanted.era), {FADING_MONTHS})) AS weight
            FROM wanted JOIN answers USING (handle)
            WHERE abs(answers.era - wanted.era) <= {HORIZON} AND answers.month < reach GROUP BY ALL
        )
        FROM (SELECT DISTINCT * EXCLUDE (handle, articles) FROM asked JOIN offers USING (handle, era, reach))
        QUALIFY weight >= {OWNERS_SHARE} * sum(weight) OVER (PARTITION BY entity_key, type, month)
            AND weight >= CASE reason {_SUPPORT} END
    ) found
    WHERE linked.entity_key = found.entity_key AND linked.type = found.type AND linked.month = found.month;
"""

RESULT = """
    WITH by_id AS (
        SELECT own_id, min(entity_id) AS entity_id, min(entity_type) AS entity_type FROM rulings GROUP BY ALL
    )
    SELECT month, linked.entity_key, type,
           coalesce(by_key.entity_id, by_id.entity_id, id_of(owner, sense)) AS entity_id,
           coalesce(by_key.entity_type, by_id.entity_type, linked.entity_type) AS entity_type,
           if(by_key.entity_id IS NULL AND by_id.entity_id IS NULL, reason, 'your file') AS reason
    FROM linked LEFT JOIN rulings by_key ON by_key.entity_key = linked.entity_key
    LEFT JOIN by_id ON by_id.own_id = id_of(owner, sense)
"""


def link(names: pa.Table, rulings: pa.Table, language: str) -> pa.Table:
    """LINKS for the NAME_COUNTS of whole blocks, each with the `reach` of its month."""
    ending = language_data(language, "linking").get("masculine_ending", " ")
    masculine = f"CREATE TEMP MACRO is_masculine(name) AS ends_with(name, '{ending}');"
    steps = [MACROS, masculine, SENSES, NEAR_SPELLINGS, FULL_NAMES, GIVE_TO_OWNERS, SHORT_NAMES, GIVE_TO_OWNERS]
    return query("".join([*steps, RESULT]), names=names, rulings=rulings)


def own_ids(names: pa.Table) -> pa.Table:
    """The rows of linked NAMES, each with the `own_id` that it has if it is joined to nothing."""
    return query(f"{MACROS} SELECT *, id_of(sound, sense_of(entity_type)) AS own_id FROM names", names=names)

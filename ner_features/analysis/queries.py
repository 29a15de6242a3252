"""Who led the coverage, and how one name's coverage is spread."""

from collections.abc import Sequence

from ner_features.analysis.connection import Row
from ner_features.analysis.selection import ARTICLE, Selection, not_among, per_article
from ner_features.entity_types import AMOUNTS, DATES, GROUPS

PERIODS = ("day", "week", "month", "year")
OF_ARTICLES = ("topic", "section")  # columns that only the articles table has
RANKING = "articles DESC, mentions DESC, entity_key, type, entity"
SPELLINGS = {"organizations": "organisations"}


def of_types(selection: Selection, types: Sequence[str]) -> str:
    """An SQL condition: one of the types or groups that the user named, if any."""
    if not types:
        return "true"
    chosen: list[str] = []
    for typed in types:
        if group := GROUPS.get(SPELLINGS.get(typed.lower(), typed.lower())):
            chosen += group
        elif selection.rows("SELECT 1 FROM entity_days WHERE upper(type) = upper($typed) LIMIT 1", typed=typed):
            chosen.append(typed.upper())
        else:
            raise not_among("type", typed, selection.values("type", "entity_days"))
    selection.connection.execute("SET VARIABLE types = ?", [chosen])
    return "list_contains(getvariable('types'), upper(type))"


def mentions_of(selection: Selection, entity: Row) -> str:
    """SQL for the kept mentions of a row from `find`."""
    return f"(FROM all_mentions WHERE {_has_key_of(selection, entity)} AND entity = getvariable('entity'))"


def joins_of(selection: Selection, entities: list[Row]) -> dict[str, str]:
    """By `entity_id`, the other names that count as each entity in the whole archive, each with the reason."""
    joins = selection.rows(
        """
        SELECT entity_id, string_agg(format('{} ({}, {}: {})', name, type, reason, articles), '; '
                                     ORDER BY articles DESC, name, type, reason) AS joined
        FROM (SELECT entity_id, type, reason, first(name ORDER BY articles DESC, name) AS name,
                     sum(articles) AS articles
              FROM entity_links WHERE reason IS NOT NULL AND entity_id IN (SELECT unnest($ids::VARCHAR[]))
              GROUP BY entity_id, entity_key, type, reason)
        GROUP BY entity_id
        """,
        ids=[entity["entity_id"] for entity in entities],
    )
    return {row["entity_id"]: row["joined"] for row in joins}


def articles_naming(selection: Selection, entity: Row) -> str:
    """SQL for the kept articles that name a row from `find`, each with the name's `mentions` in it."""
    own_keys = f"(FROM near_keys WHERE {_has_key_of(selection, entity)})"
    rows = per_article("kept_revisions", own_keys, "(FROM near_links WHERE entity_id = getvariable('entity'))")
    return f"(SELECT article, published, source, mentions, articles FROM ({rows}) WHERE entity = getvariable('entity'))"


def summed(days: str, part: str = "true", names_only: bool = False) -> str:
    """SQL for rows like those of kept_days, summed for each entity in each `part`, with its name, type and key."""
    sums = f"""{part} AS part, sum(articles)::BIGINT AS articles, sum(mentions)::BIGINT AS mentions,
               min(published) AS first, max(published) AS last"""
    names = f"""
        SELECT sums.*, entity_id AS entity, name, type, entity_key
        FROM (SELECT entity_id, {sums} FROM {days} WHERE entity_id IS NOT NULL GROUP BY ALL) sums
        JOIN entities USING (entity_id)
    """
    # The table of entities describes names. A date or an amount is described by its own rows.
    others = (
        f"SELECT entity, type, entity_key, min(name) AS name, {sums} FROM {days} WHERE entity_id IS NULL GROUP BY ALL"
    )
    return f"({names})" if names_only else f"({names} UNION ALL BY NAME {others})"


def top(
    selection: Selection, types: Sequence[str] = (), most: int = 20, by: str | None = None, companion: Row | None = None
) -> list[Row]:
    """The entities in most articles, in all or `by` something. With a `companion`, only in articles that name it."""
    counts, totals = "kept_days", "kept_totals"
    if companion is not None:
        selection.connection.execute(f"CREATE OR REPLACE TABLE shared AS FROM {articles_naming(selection, companion)}")
        counts = selection.only_listed(f"(FROM ({per_article('shared')}) WHERE entity <> getvariable('entity'))")
        totals = "shared"
    elif by in OF_ARTICLES:
        counts, totals = selection.only_listed(f"({per_article('kept_revisions')})"), "kept_revisions"
    if by in OF_ARTICLES:
        counts, totals = _beside(counts, by), _beside(totals, by)
    names_only = not any(typed.upper() in DATES + AMOUNTS for typed in types)
    return selection.rows(
        f"""
        WITH best AS (
            FROM {summed(counts, _part(by), names_only)} WHERE {of_types(selection, types)}
            QUALIFY $most >= row_number() OVER (PARTITION BY part ORDER BY {RANKING})
        ), totals AS (SELECT {_part(by)} AS part, sum(articles) AS total FROM {totals} GROUP BY part)
        SELECT {f"{_label('best.part', by)} AS {by}," if by else ""}
               name, type, articles, articles / total AS share, mentions, entity_key, entity_id
        FROM best JOIN totals ON best.part IS NOT DISTINCT FROM totals.part
        ORDER BY best.part, {RANKING}
        """,
        most=most,
    )


def leaders(selection: Selection, types: Sequence[str], most: int) -> list[Row]:
    """The first rows of `top` for each of these types of name."""
    return selection.rows(
        f"""
        FROM {summed("kept_days", names_only=True)} WHERE list_contains($types, type)
        QUALIFY $most >= row_number() OVER (PARTITION BY type ORDER BY {RANKING}) ORDER BY {RANKING}
        """,
        types=list(types),
        most=most,
    )


def spread(selection: Selection, entity: Row, by: str) -> list[Row]:
    """An entity's articles in each period, source, topic or section that has any articles, and its share of them."""
    if by in OF_ARTICLES:
        own, totals = _beside(articles_naming(selection, entity), by), _beside("kept_revisions", by)
    else:
        selection.connection.execute("SET VARIABLE entity = ?", [entity["entity"]])
        column = "entity_id" if entity.get("entity_id") else "entity"  # a stored column is quicker to search
        own, totals = f"(FROM kept_days WHERE {column} = getvariable('entity'))", "kept_totals"
    return selection.rows(
        f"""
        WITH own AS (SELECT {_part(by)} AS part, sum(articles) AS hits, sum(mentions) AS uses FROM {own} GROUP BY part),
             totals AS (SELECT {_part(by)} AS part, sum(articles) AS total FROM {totals} GROUP BY part)
        SELECT {_label("totals.part", by)} AS {by}, coalesce(hits, 0) AS articles, articles / total AS share,
               coalesce(uses, 0) AS mentions, total AS all_articles
        FROM totals LEFT JOIN own ON own.part IS NOT DISTINCT FROM totals.part
        ORDER BY {"" if by in PERIODS else "articles DESC,"} totals.part
        """
    )


def _has_key_of(selection: Selection, entity: Row) -> str:
    """An SQL condition, which spares DuckDB the join for all the other keys. It also sets the variable `entity`."""
    selection.connection.execute(
        "CREATE OR REPLACE TABLE own_keys AS SELECT entity_key FROM near_links WHERE entity_id = ? UNION SELECT ?",
        [entity["entity"], entity["entity_key"]],
    )
    selection.connection.execute("SET VARIABLE entity = ?", [entity["entity"]])
    return "entity_key IN (FROM own_keys)"


def _part(by: str | None) -> str:
    if by not in (None, "source", *PERIODS, *OF_ARTICLES):
        raise ValueError(f"cannot group by {by!r}")
    return f"date_trunc('{by}', published)::DATE" if by in PERIODS else by or "true"


def _label(part: str, by: str | None) -> str:
    """A period as --during takes it; a week is named by its Monday."""
    lengths = {"year": 4, "month": 7}
    return f"left({part}::VARCHAR, {lengths[by]})" if by in lengths else part


def _beside(source: str, column: str | None) -> str:
    return f"(FROM {source} JOIN (SELECT {ARTICLE}, {column} FROM near_articles) USING (article))"

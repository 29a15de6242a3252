"""Who led the coverage, and how one name's coverage is spread."""

from collections.abc import Sequence

from ner_features.analysis.connection import Row
from ner_features.analysis.selection import Selection, not_among, per_article, summed
from ner_features.entity_types import GROUPS, IS_NAME

PERIODS = ("day", "week", "month", "year")
OF_ARTICLES = ("topic", "section")  # columns that only the articles table has
RANKING = "articles DESC, mentions DESC, entity_key, type, entity"
SPELLINGS = {"organizations": "organisations"}


def of_types(selection: Selection, types: Sequence[str], otherwise: str) -> str:
    """An SQL condition: one of the types or groups that the user named, if any."""
    if not types:
        return otherwise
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
    """SQL for the kept mentions of a row from `find`. Its keys spare DuckDB the join for all the others."""
    links = selection.rows("SELECT DISTINCT entity_key FROM entity_links WHERE entity_id = $id", id=entity["entity"])
    keys = [row["entity_key"] for row in [entity, *links]]
    selection.connection.execute("SET VARIABLE keys = ?", [keys])
    selection.connection.execute("SET VARIABLE entity = ?", [entity["entity"]])
    return "(FROM all_mentions WHERE list_contains(getvariable('keys'), entity_key) AND entity = getvariable('entity'))"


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


def top(
    selection: Selection, types: Sequence[str] = (), most: int = 20, by: str | None = None, companion: Row | None = None
) -> list[Row]:
    """The entities in most articles, in all or `by` something. With a `companion`, only in articles that name it."""
    counts, totals, mentions = "kept_days", "kept_totals", "kept_mentions"
    if companion is not None:
        own = mentions_of(selection, companion)
        selection.connection.execute(
            f"CREATE OR REPLACE TABLE shared AS SELECT DISTINCT article_id, published, source, 1 AS articles FROM {own}"
        )
        mentions = "(FROM kept_mentions SEMI JOIN shared USING (article_id) WHERE entity <> getvariable('entity'))"
        totals = "shared"
    if companion is not None or by in OF_ARTICLES:
        counts = f"({per_article(mentions)})"
    if by in OF_ARTICLES:
        totals = totals if companion is not None else "(SELECT article_id, 1 AS articles FROM kept_articles)"
        counts, totals = _beside(counts, by), _beside(totals, by)
    return selection.rows(
        f"""
        WITH best AS (
            FROM {summed(counts, f"{_part(by)} AS part")} WHERE {of_types(selection, types, IS_NAME)}
            QUALIFY $most >= row_number() OVER (PARTITION BY part ORDER BY {RANKING})
        ), totals AS (SELECT {_part(by)} AS part, sum(articles) AS total FROM {totals} GROUP BY part)
        SELECT {f"{_label('best.part', by)} AS {by}," if by else ""}
               name, type, articles, articles / total AS share, mentions, entity_key, entity_id
        FROM best JOIN totals ON best.part IS NOT DISTINCT FROM totals.part
        ORDER BY best.part, {RANKING}
        """,
        most=most,
    )


def spread(selection: Selection, entity: Row, by: str) -> list[Row]:
    """An entity's articles in each period, source, topic or section that has any articles, and its share of them."""
    return selection.rows(
        f"""
        WITH own AS (SELECT article_id, count(*) AS mentions FROM {mentions_of(selection, entity)} GROUP BY ALL)
        SELECT {_label("part", by)} AS {by}, articles, articles / total AS share, mentions, total AS all_articles
        FROM (SELECT {_part(by)} AS part, count(mentions) AS articles, coalesce(sum(mentions), 0) AS mentions,
                     count(*) AS total
              FROM kept_articles LEFT JOIN own USING (article_id) GROUP BY part)
        ORDER BY {"part" if by in PERIODS else "articles DESC, part"}
        """
    )


def _part(by: str | None) -> str:
    if by not in (None, "source", *PERIODS, *OF_ARTICLES):
        raise ValueError(f"cannot group by {by!r}")
    return f"date_trunc('{by}', published)::DATE" if by in PERIODS else by or "true"


def _label(part: str, by: str | None) -> str:
    """A period as --during takes it; a week is named by its Monday."""
    lengths = {"year": 4, "month": 7}
    return f"left({part}::VARCHAR, {lengths[by]})" if by in lengths else part


def _beside(source: str, column: str | None) -> str:
    return f"(FROM {source} JOIN (SELECT article_id, {column} FROM stored_articles) USING (article_id))"

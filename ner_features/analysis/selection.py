"""The articles that a question is about."""

import os
import tempfile
from collections.abc import Callable
from typing import TypeVar

import duckdb

from ner_features.analysis import connection as connections
from ner_features.analysis.connection import Row, with_entity_id
from ner_features.analysis.filters import Filters
from ner_features.analysis.gazetteer import load_listed
from ner_features.dataset import Dataset
from ner_features.dataset.staging import published
from ner_features.dataset.tables import ARTICLE_KEYS_FOLDER
from ner_features.errors import UserError
from ner_features.text.folding import fold

__all__ = ["Filters", "Selection", "ask"]

# Past its memory limit DuckDB works on disk, but each thread needs some memory of its own.
LEAST_MEMORY, MEMORY_AN_ARTICLE, MOST_THREADS = 1_000_000_000, 2500, 4
CHOICES_SHOWN = 30
ENTITY = "coalesce(entity_id, type || ' ' || entity_key) AS entity"
ARTICLE = "('0x' || revision)::UBIGINT AS article"  # an id is often a long URL, and this is far cheaper to group by
Answer = TypeVar("Answer")


class Selection:
    """A connection whose views kept_articles, kept_mentions, kept_days and kept_totals have the filters applied.

    In kept_mentions and kept_days, `entity` is the `entity_id`, or for a date or an amount its type and key.
    With `listed` they have only the gazetteer's entities, and all_mentions and all_days have the others too.
    kept_revisions has each kept article as the number that `per_article` knows it by.
    The views near_articles, near_mentions, near_keys and near_links are of the files that may hold something kept.
    """

    def __init__(self, dataset: Dataset, connection: duckdb.DuckDBPyConnection, filters: Filters) -> None:
        self.dataset, self.connection, self.filters = dataset, connection, filters
        self.language = dataset.manifest.setup.language
        self._view_near_files()
        # The daily tables know an article's day and source, and nothing else about it.
        daily = self._all_of(
            self._bound("since", "published >= {}", filters.since),
            self._bound("until", "published <= {}", filters.until),
            self._among("source", "source_days", filters.sources),
        )
        others = self._all_of(
            self._among("topic", "stored_articles", filters.topics),
            self._among("section", "stored_articles", filters.sections),
            self._bound("new", "first_run_id >= {}", filters.new),
        )
        articles = f"FROM near_articles WHERE {daily} AND {others}"
        mentions = f"SELECT *, {ENTITY} FROM ({with_entity_id('near_mentions', 'near_links')}) WHERE {daily}"
        days, totals = f"SELECT *, {ENTITY} FROM entity_days WHERE {daily}", f"FROM source_days WHERE {daily}"
        if filters.once:
            self._find_copies(articles)
            articles, days = (
                f"FROM ({articles}) ANTI JOIN copies USING (article_id)",
                _less(days, per_article("copies")),
            )
        if others != "true":
            days = per_article("kept_revisions")
        if others != "true" or filters.once:
            mentions = f"FROM ({mentions}) SEMI JOIN ({articles}) USING (article_id)"
            totals = f"SELECT published, source, 1 AS articles FROM ({articles})"
        if filters.listed:
            load_listed(dataset, connection)
        connection.execute(f"""
            CREATE VIEW kept_articles AS FROM ({articles}) LEFT JOIN stories USING (article_id);
            CREATE VIEW kept_revisions AS SELECT {ARTICLE}, 1 AS articles FROM ({articles});
            CREATE VIEW kept_totals AS {totals};
            CREATE VIEW all_mentions AS {mentions};
            CREATE VIEW all_days AS {days};
            CREATE VIEW kept_mentions AS FROM {self.only_listed("all_mentions")};
            CREATE VIEW kept_days AS FROM {self.only_listed("all_days")}
        """)

    def only_listed(self, rows: str) -> str:
        """SQL for those of the rows whose entities `listed` keeps."""
        return f"(FROM {rows} SEMI JOIN listed USING (entity_id))" if self.filters.listed else rows

    def rows(self, query: str, **parameters: object) -> list[Row]:
        return connections.rows(self.connection, query, **parameters)

    def values(self, column: str, table: str) -> list[str]:
        query = f"SELECT DISTINCT {column} FROM {table} WHERE {column} IS NOT NULL ORDER BY 1"
        return [row[column] for row in self.rows(query)]

    def _view_near_files(self) -> None:
        """So that a question about one night or one month does not read the whole archive."""
        manifest = self.dataset.manifest
        parts = [part for part in manifest.parts if self.filters.may_keep(part)]
        months = {month for part in parts for month, _ in part.months}
        periods = [period for period in manifest.periods if any(month in period.months for month in months)]
        for view, table, holders in (
            ("near_articles", "articles", parts),
            ("near_mentions", "mentions", parts),
            ("near_keys", ARTICLE_KEYS_FOLDER, parts),
            ("near_links", "entity_links", periods),
        ):
            files = [self.dataset.folder.path(published(holder.name, table)) for holder in holders]
            connections.create_view(self.connection, self.dataset, view, table, files)

    def _find_copies(self, articles: str) -> None:
        """Make the table `copies`: those of the articles that are not the earliest of their story among them."""
        self.connection.execute(f"""
            CREATE TABLE copies AS
            WITH retold AS (FROM stories WHERE story_id IN (SELECT story_id FROM stories WHERE story_id <> article_id))
            SELECT article_id, {ARTICLE} FROM ({articles}) JOIN retold USING (article_id)
            QUALIFY row_number() OVER (PARTITION BY story_id ORDER BY article_id <> story_id, published, article_id) > 1
        """)

    def _bound(self, variable: str, condition: str, value: object) -> str | None:
        """A view takes no parameters, so the user's value goes in a variable."""
        if value is None:
            return None
        self.connection.execute(f"SET VARIABLE {variable} = ?", [value])
        return condition.format(f"getvariable('{variable}')")

    def _among(self, column: str, table: str, typed: tuple[str, ...]) -> str | None:
        if not typed:
            return None
        known, chosen = self.values(column, table), []
        for value in typed:
            if not (same := [one for one in known if _plain(one) == _plain(value)]):
                raise not_among(column, value, known)
            chosen += same
        return self._bound(f"{column}s", f"list_contains({{}}, {column})", chosen)

    @staticmethod
    def _all_of(*conditions: str | None) -> str:
        return " AND ".join(filter(None, conditions)) or "true"


def per_article(articles: str, keys: str = "near_keys", links: str = "near_links") -> str:
    """SQL for rows like those of kept_days, one for each entity in each `article` that `articles` has."""
    own_keys = f"(FROM {keys} WHERE mentions > 0 AND revision IN (SELECT article FROM {articles}))"
    # What is not grouped by is not even read, unless a query asks for it.
    carried = ", ".join(
        f"any_value({name}) AS {name}" for name in ("published", "source", "entity_key", "type", "name")
    )
    return f"""
        SELECT *, {ENTITY} FROM (
            SELECT revision AS article, entity_id, sum(mentions)::BIGINT AS mentions, 1 AS articles, {carried}
            FROM ({with_entity_id(own_keys, links)}) keys
            GROUP BY revision, entity_id, if(entity_id IS NULL, keys.type || ' ' || keys.entity_key, NULL)
        )
    """


def _less(days: str, dropped: str) -> str:
    """Few articles are copies, so it is quicker to take them off the daily counts than to count all the others."""
    return f"""
        SELECT days.* REPLACE (days.articles - coalesce(dropped.articles, 0) AS articles,
                               days.mentions - coalesce(dropped.mentions, 0) AS mentions)
        FROM ({days}) days
        LEFT JOIN (SELECT entity, published, source, count(*) AS articles, sum(mentions)::BIGINT AS mentions
                   FROM ({dropped}) GROUP BY ALL) dropped
            ON days.entity = dropped.entity AND days.published IS NOT DISTINCT FROM dropped.published
           AND days.source IS NOT DISTINCT FROM dropped.source
        WHERE days.articles > coalesce(dropped.articles, 0)
    """


def not_among(noun: str, value: str, known: list[str]) -> UserError:
    more = ", …" if len(known) > CHOICES_SHOWN else ""
    choices = ", ".join(map(repr, known[:CHOICES_SHOWN])) + more if known else "none"
    return UserError(f"the data set has no {noun} {value!r}. It has {choices}.")


def ask(location: str | os.PathLike[str], filters: Filters, question: Callable[[Selection], Answer]) -> Answer:
    """The answer to `question`, which is put again if a nightly run replaces a file under it."""
    for _ in range(connections.ATTEMPTS):
        dataset, connection = connections.snapshot(location)
        with tempfile.TemporaryDirectory() as spill, connection:
            memory = max(LEAST_MEMORY, MEMORY_AN_ARTICLE * sum(part.articles for part in dataset.manifest.parts))
            connection.execute(f"SET memory_limit = '{memory}B'; SET enable_progress_bar = false")
            connection.execute(f"SET threads = least(current_setting('threads'), {MOST_THREADS})")
            connection.execute("SET temp_directory = ?", [spill])
            try:
                return question(Selection(dataset, connection, filters))
            except (duckdb.IOException, duckdb.InvalidInputException, OSError) as error:
                if not connections.has_changed(dataset):
                    raise connections.unreadable(dataset, error) from error
    raise connections.keeps_changing(location)


def _plain(value: str) -> str:
    return fold(value).strip().removeprefix("www.")

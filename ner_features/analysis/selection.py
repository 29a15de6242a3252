"""The articles that a question is about."""

import calendar
import os
import re
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from typing import TypeVar

import duckdb

from ner_features.analysis import connection as connections
from ner_features.analysis.connection import Row
from ner_features.analysis.gazetteer import load_listed
from ner_features.dataset import Dataset
from ner_features.errors import UserError
from ner_features.text.folding import fold

# Past its memory limit DuckDB works on disk, but each thread needs some memory of its own.
LEAST_MEMORY, MEMORY_AN_ARTICLE, MOST_THREADS = 1_000_000_000, 2500, 4
CHOICES_SHOWN = 30
ENTITY = "coalesce(entity_id, type || ' ' || entity_key) AS entity"
# The table of entities describes names. A date or an amount is described by its own rows.
DESCRIPTION = ("name", "type", "entity_key")
OWN_DESCRIPTION = ", ".join(f"min({column}) FILTER (entity_id IS NULL) AS {column}" for column in DESCRIPTION)
Answer = TypeVar("Answer")


@dataclass(frozen=True)
class Filters:
    since: date | None = None
    until: date | None = None
    sources: tuple[str, ...] = ()
    topics: tuple[str, ...] = ()
    sections: tuple[str, ...] = ()
    once: bool = False  # keep only the earliest article of each story
    listed: bool = False  # keep only the gazetteer's names. The articles, and so the totals, stay as they are.
    new: str | None = None  # the lowest `first_run_id` to keep: see `news_of`

    def describe(self) -> list[str]:
        lists = {"source": self.sources, "topic": self.topics, "section": self.sections}
        return [
            *(f"{word} {day}" for word, day in (("since", self.since), ("until", self.until)) if day),
            *(f"{word} {' or '.join(values)}" for word, values in lists.items() if values),
            *(["copies counted once"] if self.once else []),
            *(["listed names only"] if self.listed else []),
            *([f"first stored since {_moment(self.new)} UTC"] if self.new else []),
        ]


def period(text: str) -> tuple[date, date]:
    """The first and last day of "2020", "2020-04" or "2020-04-15"."""
    if found := re.fullmatch(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?", text.strip()):
        year, month, day = found.groups()
        with suppress(ValueError):
            first = date(int(year), int(month or 1), int(day or 1))
            last_month = int(month or 12)
            return first, date(first.year, last_month, int(day or calendar.monthrange(first.year, last_month)[1]))
    raise UserError(f"{text!r} is not a date. Give a year, month or day: 2020, 2020-04 or 2020-04-15.")


class Selection:
    """A connection whose views kept_articles, kept_mentions, kept_days and kept_totals have the filters applied.

    In kept_mentions and kept_days, `entity` is the `entity_id`, or for a date or an amount its type and key.
    With `listed` they have only the gazetteer's entities, and all_mentions and all_days have the others too.
    """

    def __init__(self, dataset: Dataset, connection: duckdb.DuckDBPyConnection, filters: Filters) -> None:
        self.dataset, self.connection, self.filters = dataset, connection, filters
        self.language = dataset.manifest.setup.language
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
        articles, mentions = f"FROM articles WHERE {daily}", f"SELECT *, {ENTITY} FROM mentions WHERE {daily}"
        days, totals = f"SELECT *, {ENTITY} FROM entity_days WHERE {daily}", f"FROM source_days WHERE {daily}"
        if filters.topics or filters.sections or filters.once or filters.new:
            first_copy = (
                "row_number() OVER (PARTITION BY story_id ORDER BY article_id <> story_id, published, article_id)"
            )
            connection.execute(
                f"CREATE TABLE kept AS SELECT article_id {articles} AND {others}"
                + (f" QUALIFY {first_copy} = 1" if filters.once else "")
            )
            # An id is often a long URL; a number takes far less memory to group by.
            numbered = f"(SELECT * REPLACE (kept.rowid AS article_id) FROM ({mentions}) JOIN kept USING (article_id))"
            days = f"FROM ({per_article(numbered)})"
            articles, mentions = (f"{source} AND article_id IN (FROM kept)" for source in (articles, mentions))
            totals = "SELECT published, source, 1 AS articles FROM kept_articles"
        if filters.listed:
            load_listed(dataset, connection)
        listed = "SEMI JOIN listed USING (entity_id)" if filters.listed else ""
        connection.execute(f"CREATE VIEW kept_articles AS {articles}; CREATE VIEW kept_totals AS {totals}")
        for name, query in {"mentions": mentions, "days": days}.items():
            connection.execute(
                f"CREATE VIEW all_{name} AS {query}; CREATE VIEW kept_{name} AS FROM all_{name} {listed}"
            )

    def rows(self, query: str, **parameters: object) -> list[Row]:
        return connections.rows(self.connection, query, **parameters)

    def values(self, column: str, table: str) -> list[str]:
        query = f"SELECT DISTINCT {column} FROM {table} WHERE {column} IS NOT NULL ORDER BY 1"
        return [row[column] for row in self.rows(query)]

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


def per_article(mentions: str) -> str:
    """Rows like those of entity_days, one for each entity in each article."""
    return f"""
        SELECT article_id, entity, entity_id, published, source, count(*) AS mentions, 1 AS articles,
               {OWN_DESCRIPTION}
        FROM {mentions} GROUP BY article_id, entity, entity_id, published, source
    """


def summed(days: str, *others: str) -> str:
    """Rows like those of kept_days, summed for each entity and the `others`, with the entity's own DESCRIPTION."""
    described = ", ".join(f"coalesce(entities.{column}, sums.{column}) AS {column}" for column in DESCRIPTION)
    return f"""(
        SELECT sums.* REPLACE ({described})
        FROM (SELECT {"".join(f"{other}, " for other in others)} entity, entity_id, {OWN_DESCRIPTION},
                     sum(articles)::BIGINT AS articles, sum(mentions)::BIGINT AS mentions
              FROM {days} GROUP BY ALL) sums
        LEFT JOIN entities USING (entity_id)
    )"""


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


def _moment(run_id: str) -> str:
    """When the run began, to the minute."""
    day = f"{run_id[:4]}-{run_id[4:6]}-{run_id[6:8]}"
    return f"{day} {run_id[9:11]}:{run_id[11:13]}" if "T" in run_id else day


def _plain(value: str) -> str:
    return fold(value).strip().removeprefix("www.")

"""A data set as a DuckDB connection."""

import atexit
import os
import re
import tempfile
import uuid
from functools import cache
from typing import Any

import duckdb

from ner_features.dataset import TABLES, Dataset, journal
from ner_features.dataset.manifest import require_upgraded
from ner_features.dataset.reading import ATTEMPTS, keeps_changing
from ner_features.dataset.tables import SCHEMAS
from ner_features.errors import UserError

Row = dict[str, Any]


def with_entity_id(mentions: str, links: str) -> str:
    """SQL for rows that have a key, a type and a day, each with its entity."""
    return f"""
        SELECT m.*, link.entity_id FROM {mentions} m LEFT JOIN {links} link
            ON link.entity_key = m.entity_key AND link.type = m.type
           AND link.month IS NOT DISTINCT FROM date_trunc('month', m.published)::DATE
    """


# The plain tables go by names such as stored_mentions, and these views add to them what takes a join.
VIEWS = f"""
    CREATE VIEW articles AS FROM stored_articles LEFT JOIN stories USING (article_id);

    CREATE VIEW mentions AS {with_entity_id("stored_mentions", "entity_links")};

    CREATE VIEW co_occurrence AS
    WITH named AS NOT MATERIALIZED (
        FROM (SELECT DISTINCT article_id, published, source, entity_id FROM mentions) JOIN entities USING (entity_id)
    )
    SELECT one.entity_key, one.type, one.name,
           other.entity_key AS other_key, other.type AS other_type, other.name AS other_name,
           one.published, one.source, count(*) AS articles, one.entity_id, other.entity_id AS other_id
    FROM named one JOIN named other ON one.article_id = other.article_id AND one.entity_id <> other.entity_id
    GROUP BY ALL
"""
JOINED = ("articles", "mentions")


def open(dataset: str | os.PathLike[str]) -> duckdb.DuckDBPyConnection:
    """A connection with a view of each table, and `co_occurrence`. It sees the data set as it is now."""
    return snapshot(dataset)[1]


def snapshot(location: str | os.PathLike[str]) -> tuple[Dataset, duckdb.DuckDBPyConnection]:
    """The data set, and views of the files that one run left: never some from before a run and some from after."""
    for _ in range(ATTEMPTS):
        dataset = Dataset.open(location)
        dataset.require_finished()
        require_upgraded(dataset.manifest, str(location))
        try:
            connection = _connect(dataset)
        except (duckdb.Error, OSError) as error:
            if not has_changed(dataset):
                raise unreadable(dataset, error) from error
        else:
            if not has_changed(dataset):
                return dataset, connection
    raise keeps_changing(location)


def has_changed(dataset: Dataset) -> bool:
    return journal.latest(dataset.folder) != (dataset.manifest, False)


def unreadable(dataset: Dataset, error: Exception) -> UserError:
    return UserError(f"{dataset.folder.location}: cannot read the tables: {str(error).splitlines()[0]}")


def rows(connection: duckdb.DuckDBPyConnection, query: str, **parameters: object) -> list[Row]:
    result = connection.execute(query, parameters)
    columns = [column[0] for column in result.description]
    return [dict(zip(columns, values, strict=True)) for values in result.fetchall()]


@cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    """A private folder that lasts as long as the process."""
    scratch = tempfile.TemporaryDirectory(prefix="ner-features-")
    atexit.register(scratch.cleanup)
    return scratch


def _connect(dataset: Dataset) -> duckdb.DuckDBPyConnection:
    # DuckDB would spill into the working folder, which may be read-only or shared.
    connection = duckdb.connect(config={"temp_directory": f"{_scratch().name}/{uuid.uuid4().hex}"})
    for table in TABLES:
        if not (files := dataset.files(table)):
            raise FileNotFoundError(f"{table}/ has no files.")
        create_view(connection, dataset, f"stored_{table}" if table in JOINED else table, table, files)
    connection.execute(VIEWS)
    return connection


def create_view(
    connection: duckdb.DuckDBPyConnection, dataset: Dataset, view: str, table: str, files: list[str]
) -> None:
    """Of some of a table's files, or of none."""
    # DuckDB takes these characters for a pattern, and needs extensions for remote files.
    if files and dataset.folder.is_local and not re.search(r"[*?\[]", dataset.folder.root):
        connection.read_parquet(files, hive_partitioning=False).create_view(view)
    else:
        import pyarrow.dataset

        parts = pyarrow.dataset.dataset(files, SCHEMAS[table], "parquet", dataset.folder.filesystem)
        connection.from_arrow(parts).create_view(view)

"""DuckDB over Arrow tables."""

from functools import cache
from typing import TYPE_CHECKING

import pyarrow as pa

from ner_features.schemas import UNDATED

if TYPE_CHECKING:
    import duckdb


def query(sql: str, schema: pa.Schema | None = None, **tables: pa.Table) -> pa.Table:
    """The result of the last statement, in which the tables go by their names here. `schema` picks and types it."""
    with _database().cursor() as cursor:
        for name, table in tables.items():
            cursor.register(name, table)
        result = cursor.sql(sql).to_arrow_table()
    return result if schema is None else result.select(schema.names).cast(schema)


def first_day(month: str) -> str:
    """SQL for the date on which the month in this column begins."""
    return f"if({month} = {UNDATED}, NULL, (DATE '1970-01-01' + to_months({month}))::DATE)"


@cache
def _database() -> "duckdb.DuckDBPyConnection":
    """One thread, since Spark runs a task on each core."""
    import duckdb

    return duckdb.connect(config={"threads": 1, "temp_directory": "", "preserve_insertion_order": False})

"""What the folders of a path say about its file: a date, partition columns, or that it is part of a Delta table."""

import re
from collections.abc import Collection
from urllib.parse import unquote

from ner_features.corpus.records import TEXT_GUID, Record

# Whole names only: the date in `export-2025-03-04` is not that of its articles.
DATED_FOLDERS = re.compile(
    r"(?<=/)((?:1[789]|20)\d\d)(?:[-_.]?(0[1-9]|1[0-2])[-_.]?(0[1-9]|[12]\d|3[01])|/([01]?\d)/([0-3]?\d))(?=/)"
)
HIVE_NULL = "__HIVE_DEFAULT_PARTITION__"
DELTA_LOG = "/_delta_log/"
DELTA_TABLE = (
    "a Delta table, whose Parquet files also hold its deleted and outdated rows. None of them is read. "
    "Write the table out as plain Parquet."
)


def without_options(location: str) -> str:
    return location.partition("?")[0] if "://" in location else location


def date_in_folders(location: str, inbox_chars: int) -> str | None:
    """The ISO date of the nearest folders such as `1931-06-14/` or `2022/09/27/`.

    The first `inbox_chars` of the location name the inbox. Folders above it say nothing about its files.
    """
    dates = [found for found in DATED_FOLDERS.finditer(without_options(location)) if found.end() >= inbox_chars]
    if not dates:
        return None
    year, month, day = filter(None, dates[-1].groups())
    return f"{year}-{month:0>2}-{day:0>2}"


def takes_folder_date(record: Record) -> bool:
    """Folders are also named after the day of delivery, which must not part a correction from its article."""
    is_scan = str(record.get("guid")).startswith(TEXT_GUID)
    is_correctable = any(record.get(field) for field in ("id", "guid", "status", "withdrawn")) and not is_scan
    return not record.get("published") and not is_correctable


def partition_columns(location: str) -> dict[str, str | None]:
    """The columns that Spark's `partitionBy` moves into the names of folders: `source=alpha/part-0.parquet`."""
    path = unquote(without_options(location)) if "://" in location else location
    columns: dict[str, str | None] = {}
    for folder in reversed(path.split("/")[:-1]):
        name, equals, value = map(unquote, folder.partition("="))
        if not equals:
            break
        columns = {name: None if value == HIVE_NULL else value} | columns
    parts = [columns.get(name) for name in ("year", "month", "day")]
    if all(parts):
        columns["year/month/day"] = "/".join(map(str, parts))
    return columns


def without_delta_tables(locations: Collection[str]) -> list[str]:
    """Of each Delta table only one file of its log is left, to be refused in the table's name."""
    logs = {location.partition(DELTA_LOG)[0] + "/": location for location in sorted(locations) if DELTA_LOG in location}
    tables = tuple(logs)
    return [location for location in locations if not location.startswith(tables)] + list(logs.values())

"""What an operator wants to know about a data set."""

from collections import Counter
from contextlib import suppress
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from ner_features.dataset.folder import Folder
from ner_features.dataset.reading import ATTEMPTS, Dataset, keeps_changing
from ner_features.dataset.tables import LEDGER_FOLDER, SCHEMAS, conform

LISTS = ("runs", "changes", "rejects", "set_aside", "skipped")  # tables, but for the records in `skipped`


def status_of(location: str, most: int = 10) -> dict[str, Any]:
    for _ in range(ATTEMPTS):
        with suppress(FileNotFoundError):  # a run replaced a file while we were reading
            return describe(Dataset.open(location), most)
    raise keeps_changing(location)


def describe(dataset: Dataset, most: int = 10) -> dict[str, Any]:
    """Totals, and the `most` latest runs, changes, rejects, records set aside and skipped files."""
    manifest = dataset.manifest
    totals: Counter[str] = Counter(articles=0, mentions=0, words=0, other_language=0, with_page_text=0)
    for part in manifest.parts:
        totals.update(part.model_dump(include=set(totals)))
    days = dataset.read("source_days", ["published", "source"])
    span = pc.min_max(days["published"]).as_py()
    lists = {name: latest_rows(dataset.folder, name, most) for name in LISTS}
    return {
        "location": dataset.folder.location,
        "format_version": manifest.format_version,
        "unfinished": dataset.unfinished,
        **manifest.setup.model_dump(),
        "mixed": manifest.mixed,
        **totals,
        "sources": pc.count_distinct(days["source"]).as_py(),
        "first_day": span["min"],
        "last_day": span["max"],
        "input_files": len(dataset.read(LEDGER_FOLDER, ["size"])),
        "layouts": list(reversed(manifest.layouts.values()))[:most],
        "rejected": lists["rejects"].total,
        "files_skipped": lists["skipped"].total,
        "records_set_aside": lists["set_aside"].total,
        **{name: found.rows for name, found in lists.items()},
    }


class Latest(NamedTuple):
    rows: list[dict[str, Any]]
    total: int


def latest_rows(folder: Folder, name: str, most: int) -> Latest:
    """The first rows of the latest runs in one of LISTS. Run ids sort by time."""
    table = "skipped" if name == "set_aside" else name
    best, total = SCHEMAS[table].empty_table(), 0
    for file in folder.parquet_files(table):
        for group in folder.row_groups(file):
            rows = conform(SCHEMAS[table], group)
            if table == "skipped":  # a record has a position, and a file has none
                rows = rows.filter(rows["position"].is_valid() if name == "set_aside" else rows["position"].is_null())
            best = pa.concat_tables([best, rows]).sort_by([("run_id", "descending")]).slice(0, most)
            total += len(rows)
    return Latest(best.to_pylist(), total)

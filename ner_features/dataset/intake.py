"""What a task does with the articles that it has tagged: parts, fingerprints and rejects, all staged."""

from collections import Counter
from dataclasses import dataclass, field

import pyarrow as pa

from ner_features.dataset.lessons import Lessons
from ner_features.dataset.manifest import Part
from ner_features.dataset.parts import PartWriter
from ner_features.dataset.staging import Staging, new_name
from ner_features.dataset.tables import (
    ARRIVALS,
    EMBARGO_FOLDER,
    INDEX_FOLDER,
    REJECTS,
    SCHEMAS,
    SKIPPED,
    concat,
    conform,
)

LOGS = ("arrivals", "rejects", "skipped", EMBARGO_FOLDER)
LOG_BYTES = 4 << 20


@dataclass
class Staged:
    """What a task hands back to the driver: names and counts, never rows."""

    parts: list[Part] = field(default_factory=list)
    files: dict[str, list[str]] = field(default_factory=lambda: {table: [] for table in LOGS})
    counts: Counter[str] = field(default_factory=Counter)
    incomplete: set[str] = field(default_factory=set)  # input files of which something was refused or skipped
    unreadable: set[str] = field(default_factory=set)  # input files to try again whether or not they change
    lessons: Lessons = field(default_factory=Lessons)


class Intake:
    """One task's staged output. Call `close` for what the driver needs to know of it."""

    def __init__(self, staging: Staging, part_bytes: int) -> None:
        staging.require_visible()
        self.staging = staging
        self.part_bytes = part_bytes
        self.staged = Staged()
        self.revisions: set[int] = set()  # of the articles stored so far
        self.writer: PartWriter | None = None
        self.waiting: dict[str, list[pa.Table]] = {table: [] for table in self.staged.files}
        self.waiting_bytes: Counter[str] = Counter()

    def store(self, rows: dict[str, pa.Table]) -> str:
        """Write some articles' rows in each of PART_TABLES, and give the name of the part that holds them."""
        writer = self.writer = self.writer or PartWriter(self.staging)
        for table, content in rows.items():
            writer.write(table, content)
        self.revisions.update(rows[INDEX_FOLDER]["revision"].to_pylist())
        if writer.counts["size"] >= self.part_bytes * 3 // 2:
            self._close_part()
        return writer.name

    def announce(self, arrivals: pa.Table) -> None:
        """Put records forward for the driver's decision, in the order of delivery."""
        self.staged.counts["records_read"] += len(arrivals)
        self._log("arrivals", arrivals)

    def hold(self, embargoed: pa.Table) -> None:
        self._log(EMBARGO_FOLDER, embargoed)

    def reject(self, inbox_file: str, refusals: pa.Table) -> None:
        if refusals:
            self.staged.counts.update(records_read=len(refusals), rejected=len(refusals))
            self._log("rejects", self._attributed(REJECTS, inbox_file, refusals))

    def skip(self, inbox_file: str, skipped: pa.Table) -> None:
        if skipped:
            files = skipped["position"].null_count
            self.staged.counts.update(files_skipped=files, set_aside=len(skipped) - files)
            self._log("skipped", self._attributed(SKIPPED, inbox_file, skipped))

    def close(self) -> Staged:
        self._close_part()
        for table in self.waiting:
            self._flush(table)
        return self.staged

    def _attributed(self, schema: pa.Schema, inbox_file: str, rows: pa.Table) -> pa.Table:
        self.staged.incomplete.add(inbox_file)
        run_id = pa.repeat(self.staging.run_id, len(rows))
        return conform(schema, rows, run_id=run_id, inbox_file=pa.repeat(inbox_file, len(rows)))

    def _close_part(self) -> None:
        if self.writer is not None:
            self.staged.parts.append(self.writer.close())
            self.writer = None

    def _log(self, table: str, rows: pa.Table) -> None:
        self.waiting[table].append(rows)
        self.waiting_bytes[table] += rows.nbytes
        if self.waiting_bytes[table] >= LOG_BYTES:
            self._flush(table)

    def _flush(self, table: str) -> None:
        schema = SCHEMAS.get(table, ARRIVALS)
        if rows := concat(schema, self.waiting[table]):
            self.staged.files[table].append(self.staging.file(new_name(), table))
            self.staging.folder.write_tables(self.staged.files[table][-1], schema, [rows.combine_chunks()])
        self.waiting[table], self.waiting_bytes[table] = [], 0

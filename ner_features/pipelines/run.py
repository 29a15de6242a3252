"""A run's account of itself: its row in the runs table, and what its summary says."""

import errno
import os
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

import pyarrow as pa

from ner_features.dataset.commit import Commit
from ner_features.dataset.folder import Folder
from ner_features.dataset.manifest import Setup
from ner_features.dataset.status import latest_rows
from ner_features.dataset.tables import COUNTS, RUNS
from ner_features.errors import StorageFailed
from ner_features.pipelines.settings import TagSettings

EXAMPLES = 5
# The lists of `status` that a summary quotes from, and the count of each.
LISTED = {"rejects": "rejected", "set_aside": "set_aside", "skipped": "files_skipped"}


@dataclass
class Outcome:
    """What one or more commits did."""

    counts: Counter[str] = field(default_factory=Counter)
    incomplete: set[str] = field(default_factory=set)  # input files of which something was not taken


@dataclass
class Run:
    location: str
    settings: TagSettings
    started: datetime = field(default_factory=lambda: datetime.now(UTC))
    outcome: Outcome = field(default_factory=Outcome)
    files_listed: int = 0
    changed: bool = False
    recovered: bool = False  # it finished the publishing of a run that was killed
    new_layouts: list[str] = field(default_factory=list)
    examples: dict[str, list[dict[str, Any]]] = field(default_factory=lambda: {name: [] for name in LISTED})

    @property
    def run_id(self) -> str:
        return f"{self.started:%Y%m%dT%H%M%S.%fZ}"

    @property
    def reject_share(self) -> float:
        """The cut-off end of a file that may still be growing is no cause for alarm."""
        counts = self.outcome.counts
        return (counts["rejected"] - counts["cut_off"]) / max(counts["records_read"] + counts["set_aside"], 1)

    @property
    def needs_attention(self) -> bool:
        return self.reject_share > self.settings.max_reject_share or self.outcome.counts["files_unreadable"] > 0

    def collect_examples(self, folder: Folder) -> None:
        """Fetch a few of the records and files that this run did not take. Call it while the data set is locked."""
        for name, count in LISTED.items():
            if self.outcome.counts[count]:
                rows = latest_rows(folder, name, EXAMPLES).rows
                self.examples[name] = [row for row in rows if row["run_id"] == self.run_id]

    def record(self, commit: Commit, outcome: Outcome, setup: Setup) -> None:
        """Count a step in, and let the commit bring this run's row up to date."""
        self.outcome.counts.update(outcome.counts)
        row = {
            "run_id": self.run_id,
            "started": self.started,
            "finished": datetime.now(UTC),
            **{name: self.outcome.counts[name] for name in COUNTS},
            **setup.model_dump(),
            "settings": self.settings.model_dump_json(),
        }
        earlier_row = pa.table({"run_id": [self.run_id]}) if self.changed else None
        commit.append("runs", pa.Table.from_pylist([row], RUNS), replacing=earlier_row)
        self.changed = True


@contextmanager
def storage_errors(location: object) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = os.strerror(errno.ENOSPC) if os.strerror(errno.ENOSPC) in str(error) else error
        raise StorageFailed(f"{location}: {cause}") from error

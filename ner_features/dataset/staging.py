"""Where a run builds its files, outside the tables."""

import uuid
from dataclasses import dataclass

from ner_features.dataset.folder import Folder
from ner_features.dataset.tables import STATE
from ner_features.errors import UserError

STAGING = f"{STATE}/staging"
DRAFT = "run.journal"  # in a run's staging folder: its manifest, before that is decided


def new_name() -> str:
    """A name that no file has had, so a retried task overwrites nothing, and a reader never meets changed content."""
    return uuid.uuid4().hex[:20]


def published(name: str, table: str) -> str:
    return f"{table}/part-{name}.parquet"


@dataclass(frozen=True)
class Staging:
    folder: Folder
    run_id: str
    subfolder: str

    @classmethod
    def begin(cls, folder: Folder, run_id: str) -> "Staging":
        staging = cls(folder, run_id, f"{STAGING}/{new_name()}")
        folder.make(staging.subfolder)
        folder.write_bytes(staging.file("run", "open"), b"")
        return staging

    def file(self, name: str, table: str) -> str:
        """Never `*.parquet`: no reader's pattern may match a file that is half written."""
        return f"{self.subfolder}/{name}.{table.rpartition('/')[2]}"

    def find(self, name: str, table: str) -> str:
        """The file of a part or period, whether this commit has staged it or an earlier one published it."""
        staged = self.file(name, table)
        return staged if self.folder.exists(staged) else published(name, table)

    def step(self, name: str, table: str) -> tuple[str, str]:
        return self.file(name, table), published(name, table)

    def require_visible(self) -> None:
        if not self.folder.exists(self.file("run", "open")):
            raise UserError(
                f"{self.folder.location}: a worker cannot see the data set. On a cluster, use s3://, hdfs:// or a "
                "folder that every machine mounts at the same path."
            )

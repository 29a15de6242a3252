"""Opening a data set for reading, with no JVM and no lock."""

import os
import time
from dataclasses import dataclass

import pyarrow as pa

from ner_features.dataset import damage, journal
from ner_features.dataset.folder import Folder
from ner_features.dataset.manifest import Manifest
from ner_features.errors import Damaged, StorageFailed, UserError

PATIENCE_SECONDS = 2.0
ATTEMPTS = 5


@dataclass
class Dataset:
    folder: Folder
    manifest: Manifest
    unfinished: bool  # a run is publishing, or was killed while it did: some rows may be absent

    @classmethod
    def open(cls, location: str | os.PathLike[str]) -> "Dataset":
        """Raises `Damaged` unless the files are those of the manifest."""
        folder = Folder(location)
        try:
            for _ in range(ATTEMPTS):
                manifest, unfinished = journal.latest(folder)
                if manifest is None:
                    problem = "not a ner-features data set" if folder.exists("") else "no such folder"
                    raise UserError(f"{location}: {problem}. Give the folder that `tag -o` wrote.")
                if unfinished or _is_whole(folder, manifest):
                    return cls(folder, manifest, unfinished)
        except OSError as error:
            raise StorageFailed(f"{location}: {error}") from error
        raise keeps_changing(location)

    def require_finished(self) -> None:
        """Give a live run a moment to finish publishing; refuse tables that a killed one left short of rows."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while self.unfinished:
            if time.monotonic() > deadline:
                raise UserError(
                    f"{self.folder.location}: a run has not finished publishing, so some rows may be absent. "
                    "If none is running, run `tag` on this data set again: it completes the work."
                )
            time.sleep(0.1)
            manifest, self.unfinished = journal.latest(self.folder)
            self.manifest = manifest or self.manifest

    def files(self, table: str) -> list[str]:
        """The paths of a table's files, inside `folder.filesystem`."""
        return [self.folder.path(name) for name in self.folder.parquet_files(table)]

    def read(self, table: str, columns: list[str] | None = None) -> pa.Table:
        return self.folder.read_all(table, columns)


def keeps_changing(location: object) -> UserError:
    return UserError(f"{location}: a run keeps changing the data set. Try again in a moment.")


def _is_whole(folder: Folder, manifest: Manifest) -> bool:
    """False where the files differ because a run published while we looked."""
    try:
        damage.require_whole(folder, manifest)
    except (Damaged, FileNotFoundError):
        if journal.latest(folder) == (manifest, False):
            raise
        return False
    return True

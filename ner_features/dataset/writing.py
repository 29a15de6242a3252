"""Opening a data set as its only writer."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from pyarrow import fs

from ner_features.dataset import journal, locks
from ner_features.dataset.commit import Commit
from ner_features.dataset.folder import Folder
from ner_features.dataset.manifest import Manifest, Setup
from ner_features.dataset.staging import STAGING, Staging
from ner_features.dataset.tables import FEATURES_MARK, STATE, TABLES
from ner_features.errors import UserError

_LEFT_BY_SYSTEMS = {".DS_Store", "Thumbs.db", "lost+found", ".gitkeep"}


class Writer:
    """Holds the lock. It begins by finishing what a killed run had decided, and clearing away the rest."""

    def __init__(self, folder: Folder, check_lock: locks.Check) -> None:
        self.folder = folder
        self.check_lock = check_lock
        journal.fence(folder, check_lock)
        self.manifest, self.recovered = journal.latest(folder)
        if self.manifest is None and any(folder.parquet_files(table) for table in TABLES):
            raise UserError(f"{folder.location}: the data set's manifest is missing. Restore {STATE}/manifests.")
        if self.manifest is not None and self.recovered:
            journal.finish(folder, self.manifest, check_lock)
        for run in folder.entries(STAGING):
            check_lock()
            with suppress(OSError):  # a dead run's last tasks may still be writing there
                folder.delete_tree(f"{STAGING}/{run.base_name}")

    @contextmanager
    def change(self, run_id: str, setup: Setup, **fields: Any) -> Iterator[Commit]:
        """Gather a change, and publish it unless the block raises. `fields` are the manifest's."""
        self.check_lock()
        staging = Staging.begin(self.folder, run_id)
        try:
            commit = Commit(staging, self.manifest or Manifest(setup=setup), self.check_lock)
            commit.fields.update(fields, setup=setup)
            if self.manifest is None:
                commit.add_empty_files()
            yield commit
            self.manifest = commit.publish()
        finally:
            with suppress(OSError):
                if not journal.latest(self.folder)[1]:  # an open journal still needs its files
                    self.folder.delete_tree(staging.subfolder)


def require_ours(folder: Folder, kind: str) -> None:
    """Refuse a folder that holds anything that we did not write."""
    if folder.info("").type == fs.FileType.File:
        raise UserError(f"{folder.location}: this is a file. Give a folder for the {kind}.")
    names = [entry.base_name for entry in folder.entries("") if entry.base_name not in _LEFT_BY_SYSTEMS]
    if names and STATE not in names:
        raise UserError(
            f"{folder.location}: this folder holds other files ({', '.join(names[:3])}) and is not a ner-features "
            f"{kind}. Give a new or empty folder."
        )


@contextmanager
def writing(location: str | os.PathLike[str]) -> Iterator[Writer]:
    folder = Folder(location)
    require_ours(folder, "data set")
    if folder.exists(FEATURES_MARK):
        raise UserError(f"{folder.location}: this is a feature table. Give the data set a folder of its own.")
    journal.latest(folder)  # refuses a later format version
    folder.make(STATE)
    with locks.lock(folder) as check_lock:
        yield Writer(folder, check_lock)

"""Which runs ended, so that a killed run and the one that completes its work count as one.

A run that ends leaves an empty file named after the latest row of `runs`. A night with nothing new so writes nothing.
"""

from ner_features.dataset.folder import Folder
from ner_features.dataset.tables import STATE

ENDED = f"{STATE}/ended"


def mark_ended(folder: Folder) -> None:
    """Call it while the data set is locked."""
    latest, marks = max(folder.read_all("runs", ["run_id"])["run_id"].to_pylist(), default=None), _marks(folder)
    if latest and latest not in marks:
        for name in marks[:-1]:  # readers need only the one before the latest
            folder.delete(f"{ENDED}/{name}")
        folder.make(ENDED)
        folder.write_bytes(f"{ENDED}/{latest}", b"")


def first_attempt(folder: Folder, run_ids: list[str]) -> str:
    """Of these runs the latest or, if the runs just before it were killed, the first of those."""
    latest = max(run_ids)
    ended = max((mark for mark in _marks(folder) if mark < latest), default="")
    return min(run_id for run_id in run_ids if run_id > ended)


def _marks(folder: Folder) -> list[str]:
    return [entry.base_name for entry in folder.entries(ENDED)]

"""Stopping a run at a chosen step."""

import errno
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace

import pyarrow.parquet as pq
import pytest

from ner_features.dataset import journal
from ner_features.dataset.folder import Folder
from ner_features.errors import RunFailed
from tests.pipelines.archive import check_no_duplicates

WRITING = ["make", "write_bytes", "writer", "move"]
DELETING = ["delete", "delete_tree"]


class Killed(BaseException):
    pass


@contextmanager
def failing_at(step, disk_full=False):
    """From its `step`th change to storage on, a run can change nothing; on a full disk it can still delete.

    The file that it was about to write is left cut short.
    """
    state = SimpleNamespace(steps=0, struck=False)
    write_bytes = Folder.write_bytes

    def guard(operation):
        original = getattr(Folder, operation)

        def guarded(folder, name, *args):
            if "/leases" in name:
                return original(folder, name, *args)
            state.steps += 1
            if state.steps <= step:
                return original(folder, name, *args)
            if not state.struck and operation in ("write_bytes", "writer"):
                write_bytes(folder, name, b"PAR1 cut sho")
            state.struck = True
            raise OSError(errno.ENOSPC, "No space left on device") if disk_full else Killed

        return guarded

    with pytest.MonkeyPatch.context() as patch:
        for operation in WRITING if disk_full else WRITING + DELETING:
            patch.setattr(Folder, operation, guard(operation))
        try:
            yield state
        except (Killed, RunFailed):
            assert state.struck


def check_what_readers_see(output):
    for file in Path(output).rglob("*.parquet"):
        pq.read_metadata(file)
    if journal.latest(Folder(output))[0] is not None:
        check_no_duplicates(output)

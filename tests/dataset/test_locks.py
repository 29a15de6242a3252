import os
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from ner_features.dataset.folder import Folder
from ner_features.dataset.locks import LEASES, Busy, Lease
from ner_features.dataset.writing import writing

HOLD = """
import sys
from ner_features.dataset.writing import writing
with writing(sys.argv[1]) as writer:
    writer.check_lock()
    print(flush=True)
    input()
"""


def test_a_killed_writers_lock_is_free(tmp_path):
    with subprocess.Popen(
        [sys.executable, "-c", HOLD, tmp_path], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as other:
        other.stdout.readline()
        with pytest.raises(Busy, match=f"process {other.pid} "), writing(tmp_path):
            pass
        other.kill()
    with writing(tmp_path) as writer:
        assert not writer.recovered


def test_a_lease_is_refused_while_another_is_renewed(tmp_path):
    folder = Folder(tmp_path)
    with Lease(folder, 10).held() as check:
        with pytest.raises(Busy, match="another run"), Lease(folder, 10).held():
            pass
        check()
    assert folder.entries(LEASES) == []


def test_a_dead_writers_lease_is_taken_over(tmp_path):
    folder = Folder(tmp_path)
    folder.make(LEASES)
    folder.write_bytes(f"{LEASES}/dead", b"process 1")
    os.utime(folder.path(f"{LEASES}/dead"), (time.time() - 9.5,) * 2)
    with Lease(folder, 10).held():
        assert not folder.exists(f"{LEASES}/dead")


def test_a_writer_that_slept_through_its_lease_may_not_publish(tmp_path):
    lease = Lease(Folder(tmp_path), 10)
    with lease.held() as check:
        lease.renewed -= 6
        with pytest.raises(Busy, match="could not renew"):
            check()


def test_of_two_writers_that_start_together_one_runs(tmp_path, monkeypatch):
    both_have_written, one_is_refused = threading.Barrier(2), threading.Event()
    outlast_others = Lease._outlast_others
    monkeypatch.setattr(Lease, "_outlast_others", lambda lease: (both_have_written.wait(), outlast_others(lease)))

    def write(_):
        try:
            with Lease(Folder(tmp_path), 6).held():
                return one_is_refused.wait(10)
        except Busy:
            one_is_refused.set()

    with ThreadPoolExecutor(2) as pool:
        assert set(pool.map(write, range(2))) == {True, None}

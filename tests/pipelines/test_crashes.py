"""Whatever stops a run, readers see no duplicate and the next run ends with the rows of a clean one."""

import shutil
from contextlib import contextmanager, suppress
from itertools import count

import pytest

from ner_features.dataset import Dataset, journal, locks, reading
from ner_features.dataset.folder import Folder
from ner_features.errors import RunFailed, UserError
from ner_features.pipelines.in_process import InProcess
from ner_features.pipelines.models import Choice
from ner_features.pipelines.tag import tag
from tests.pipelines.archive import Archive, check, content, deliver, edited, story
from tests.pipelines.faults import check_what_readers_see, failing_at


def busy_night(archive):
    archive.deliver("1.jsonl", story(1), story(2), story(3), "broken", story(4))
    archive.run()
    archive.deliver("1.jsonl", story(5), append=True)
    archive.deliver("2.jsonl", story(1, date="2020-01-01"), {"id": "2", "withdrawn": True}, story(6, id="3"))


def first_night(archive):
    archive.deliver("1.jsonl", story(1), "broken", story(2))


@pytest.mark.parametrize(
    ("prepare", "choice", "disk_full"),
    [
        (first_night, Choice(), False),
        (busy_night, Choice(), False),
        (busy_night, Choice(), True),
        (lambda archive: (first_night(archive), archive.run()), Choice(model="m2", retag=True), False),
    ],
    ids=["first night", "busy night", "disk full", "retag"],
)
def test_a_stop_at_every_step(archive, tmp_path, prepare, choice, disk_full):
    archive.output.mkdir()
    prepare(archive)
    start = shutil.copytree(archive.output, tmp_path / "start")
    tag([archive.inbox], archive.output, InProcess(), choice)
    check(archive.output)
    clean = content(archive.output)

    for step in count():
        output = shutil.copytree(start, tmp_path / f"stopped at {step}")
        with failing_at(step, disk_full) as fault:
            tag([archive.inbox], output, InProcess(), choice)
        if not fault.struck:
            break
        check_what_readers_see(output)
        with failing_at(step % 7):  # recovery can be killed too
            tag([archive.inbox], output, InProcess(), choice)
        tag([archive.inbox], output, InProcess(), choice)
        assert content(output) == clean, step
        assert not list(output.glob("_ner_features/staging/*"))
    assert step > 25


def test_readers_can_tell_that_a_journal_is_open(archive, monkeypatch):
    busy_night(archive)
    monkeypatch.setattr(reading, "PATIENCE_SECONDS", 0)
    with monkeypatch.context() as patch:
        patch.setattr(journal, "finish", lambda *_: None)
        tag([archive.inbox], archive.output, InProcess())
    with pytest.raises(UserError, match="has not finished publishing"):
        Dataset.open(archive.output).require_finished()
    assert tag([archive.inbox], archive.output, InProcess()).recovered
    Dataset.open(archive.output).require_finished()


def test_no_file_name_is_ever_used_for_other_content(archive):
    seen = {}
    for night in range(12):
        archive.deliver(f"{night}.jsonl", story(night), edited(0, f"Νίκος{night}"), "broken")
        archive.run()
        for file in archive.output.rglob("*.parquet"):
            assert seen.setdefault(file, file.read_bytes()) == file.read_bytes()


def test_tasks_that_run_twice_add_nothing(archive, tmp_path):
    class Speculating(InProcess):
        def map(self, *stage):
            return [super(Speculating, self).map(*stage) for _ in range(3)][1]

    busy_night(archive)
    twice = Archive(tmp_path, shutil.copytree(archive.output, tmp_path / "twice"))
    assert twice.run(Speculating()) == archive.run()
    assert content(twice.output) == content(archive.output)


class LostLease:
    """Suspends a writer before one of its steps, lets another take over and publish, and then wakes it."""

    def __init__(self, monkeypatch, step, take_over):
        self.steps_left, self.take_over, self.has_struck = step, take_over, False
        monkeypatch.setattr(locks, "lock", lambda folder: self.lease())
        for operation in ("move", "delete", "delete_tree", "write_bytes"):
            monkeypatch.setattr(Folder, operation, self.suspending(getattr(Folder, operation)))

    @contextmanager
    def lease(self):
        is_first = not self.has_struck

        def check():
            if is_first and self.has_struck:
                raise locks.Busy("lapsed")

        yield check

    def suspending(self, operation):
        def suspended(*arguments):
            self.steps_left -= 1
            if self.steps_left == 0:
                self.has_struck = True
                self.take_over()
            return operation(*arguments)

        return suspended


@pytest.mark.parametrize("successor_is_killed", [False, True])
def test_a_writer_that_lost_its_lease_harms_no_later_one(archive, tmp_path, successor_is_killed):
    busy_night(archive)
    later = deliver(tmp_path / "later" / "3.jsonl", story(7), edited(4, "Ηλίας")).parent
    start = shutil.copytree(archive.output, tmp_path / "start")
    for inbox in (archive.inbox, later):
        tag([inbox], archive.output, InProcess())

    for step in count(1):
        output = shutil.copytree(start, tmp_path / f"suspended at {step}")

        def take_over(output=output):
            tag([archive.inbox], output, InProcess())
            with pytest.MonkeyPatch.context() as patch:
                if successor_is_killed:  # with its journal open
                    patch.setattr(journal, "finish", lambda *_: None)
                tag([later], output, InProcess())

        with pytest.MonkeyPatch.context() as patch, suppress(locks.Busy, RunFailed):
            lease = LostLease(patch, step, take_over)
            tag([archive.inbox], output, InProcess())
        if not lease.has_struck:
            break
        assert tag([archive.inbox, later], output, InProcess()).outcome.counts["records_read"] == 0
        check(output)
        assert content(output) == content(archive.output), step
    assert step > 20

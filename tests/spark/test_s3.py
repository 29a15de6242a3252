"""Input and output on a real S3 server (SeaweedFS) on loopback."""

import json
import uuid
from itertools import count
from urllib.parse import quote

import pytest

from ner_features.dataset import Dataset, locks
from ner_features.dataset.folder import Folder
from ner_features.dataset.writing import writing
from ner_features.errors import UserError
from ner_features.pipelines.in_process import InProcess
from ner_features.pipelines.tag import tag
from tests.pipelines.archive import Archive, check, check_no_duplicates, content, edited, rows, story
from tests.pipelines.conftest import fake_tagger  # noqa: F401
from tests.pipelines.faults import failing_at
from tests.spark.processes import SCRIPT, finished, news

pytestmark = pytest.mark.s3


@pytest.fixture
def prefix(s3_server):
    return f"s3://news/{uuid.uuid4().hex}"


def upload(location, name, *records):
    Folder(location).write_bytes(name, "".join(f"{json.dumps(record)}\n" for record in records).encode())


def test_the_job_reads_from_and_writes_to_s3(prefix):
    upload(prefix, "ειδήσεις 1.jsonl", *map(news, range(20)))
    output = f"{prefix}/οι πίνακες"
    job = finished(SCRIPT, "tag", prefix, "-o", output)
    assert job.returncode == 0, job.stdout
    assert not tag([prefix], output, InProcess()).changed

    upload(prefix, "ειδήσεις 2.jsonl", news(1, title="διορθωμένο"), {"id": "2", "withdrawn": True})
    counts = tag([prefix], output, InProcess()).outcome.counts
    assert (counts["files_read"], counts["corrected"], counts["withdrawn"]) == (1, 1, 1)
    check(output)
    assert len(rows(output, "articles")) == 19


@pytest.mark.usefixtures("fake_tagger")
def test_a_location_may_be_typed_or_encoded(prefix):
    upload(f"{prefix}/νέα 100%", "#1.jsonl", story(1))
    assert tag([f"{prefix}/νέα 100%"], f"{prefix}/έξω", InProcess()).outcome.counts["added"] == 1
    assert not tag([f"{prefix}/{quote('νέα 100%')}"], f"{prefix}/{quote('έξω')}", InProcess()).changed


def test_features_and_score_on_s3(prefix, tmp_path):
    archive = Archive(tmp_path)
    archive.deliver("a.jsonl", *map(news, range(5)))
    build = ["features", archive.inbox, "-o", f"{prefix}/features"]
    for arguments in (build, build, ["score", f"{prefix}/features", "-o", f"{prefix}/tables"]):
        job = finished(SCRIPT, *arguments)
        assert job.returncode == 0, job.stdout
    archive.run()
    assert content(f"{prefix}/tables") == content(archive.output)


@pytest.mark.usefixtures("fake_tagger")
def test_a_kill_while_publishing_to_s3(prefix, tmp_path):
    archive = Archive(tmp_path)
    archive.deliver("1.jsonl", story(1), story(2), "broken", story(3))
    first = list(archive.inbox.iterdir())
    archive.deliver("2.jsonl", edited(1, "Κώστας"), {"id": "2", "withdrawn": True}, story(4))
    tag(first, archive.output, InProcess())
    archive.run()

    journals = 0
    for step in count(10, 6):
        output = f"{prefix}/{step}"
        tag(first, output, InProcess())
        with failing_at(step) as fault:
            tag([archive.inbox], output, InProcess())
        if not fault.struck:
            break
        journals += Dataset.open(output).unfinished
        check_no_duplicates(output)
        tag([archive.inbox], output, InProcess())
        assert content(output) == content(archive.output)
    assert journals >= 3


def test_a_live_lease_refuses_and_a_dead_one_expires(prefix, monkeypatch):
    monkeypatch.setattr(locks, "LEASE_SECONDS", 6)
    with writing(prefix), pytest.raises(locks.Busy, match="another run is writing"), writing(prefix):
        pass
    Folder(prefix).write_bytes(f"{locks.LEASES}/dead", b"process 1")
    with writing(prefix) as writer:
        assert not writer.folder.exists(f"{locks.LEASES}/dead")


def test_a_prefix_that_is_not_ours_is_left_alone(prefix):
    upload(prefix, "articles/mine.jsonl", story(1))
    with pytest.raises(UserError, match="not a ner-features data set"), writing(prefix):
        pass

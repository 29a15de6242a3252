import threading

import pytest

from ner_features.dataset.folder import Folder
from ner_features.errors import UserError
from ner_features.pipelines import watch as watching
from ner_features.pipelines.in_process import InProcess
from ner_features.pipelines.settings import TagSettings
from ner_features.pipelines.watch import Outage, watch
from tests.pipelines.archive import story


@pytest.fixture
def stop(monkeypatch):
    monkeypatch.setattr(watching, "FIRST_WAIT_SECONDS", 0.001)
    return threading.Event()


@pytest.fixture
def runs(archive, stop):
    events = watch([archive.inbox], archive.output, InProcess(), stop, settings=TagSettings(watch_seconds=0.01))
    yield events
    events.close()


def test_watch_takes_files_as_they_arrive(archive, runs, stop):
    assert not next(runs).changed
    for number in (1, 2):
        archive.deliver(f"{number}.jsonl", story(number))
        assert next(runs).outcome.counts["added"] == 1
    stop.set()
    assert list(runs) == []
    assert archive.run()["records_read"] == 0


@pytest.mark.parametrize("operation", ["entries", "move", "writer"])
def test_watch_waits_out_an_outage_of_the_data_sets_storage(archive, runs, monkeypatch, operation):
    def unreachable(*_):
        raise OSError("AWS Error NETWORK_CONNECTION")

    next(runs)
    archive.deliver("1.jsonl", story(1))
    with monkeypatch.context() as patch:
        patch.setattr(Folder, operation, unreachable)
        events = [next(runs) for _ in range(3)]
    assert all("NETWORK_CONNECTION" in event.cause for event in events)
    assert events[0].seconds < events[2].seconds
    next(runs)
    assert archive.texts().keys() == {"1"}


def test_watch_waits_for_an_inbox_that_is_gone_but_not_for_a_mistyped_one(archive, runs, stop, tmp_path):
    next(runs)
    archive.deliver("1.jsonl", story(1))
    archive.inbox.rename(tmp_path / "unmounted")
    assert isinstance(next(runs), Outage)
    with pytest.raises(UserError, match="no such file"):
        next(watch([archive.inbox], tmp_path / "other", InProcess(), stop))
    (tmp_path / "unmounted").rename(archive.inbox)
    assert next(runs).outcome.counts["added"] == 1

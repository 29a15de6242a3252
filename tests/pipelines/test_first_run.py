"""`first_run_id`, and which articles are new."""

import shutil
from itertools import count

import pytest

from ner_features.analysis.news import news_of
from ner_features.analysis.selection import Filters, ask
from ner_features.errors import UserError
from tests.pipelines.archive import Archive, edited, story
from tests.pipelines.faults import failing_at


def first_runs(archive):
    """For each article, the number of the run that first stored it."""
    runs = sorted(row["run_id"] for row in archive.rows("runs"))
    return {row["article_id"]: runs.index(row["first_run_id"]) for row in archive.rows("articles")}


def new(archive, typed="latest"):
    filters = Filters(new=news_of(archive.output, typed).since)
    return {row["article_id"] for row in ask(archive.output, filters, lambda kept: kept.rows("FROM kept_articles"))}


def night(archive, *records):
    archive.deliver(f"{len(list(archive.inbox.iterdir()))}.jsonl", *records)
    return archive.run()


@pytest.fixture
def nights(archive):
    night(archive, story(1), story(2))
    night(archive, edited(1, "Κώστας"), story(3))
    return archive


def test_a_correction_is_not_new(nights):
    assert first_runs(nights) == {"1": 0, "2": 0, "3": 1}
    assert new(nights) == {"3"}


def test_a_restored_article_is_not_new(nights):
    night(nights, {"id": "2", "withdrawn": True, "version": 2})
    night(nights, edited(2, "Κώστας", version=3), edited(1, "Πέτρος"))
    assert first_runs(nights) == {"1": 0, "2": 0, "3": 1}


def test_it_survives_merged_parts_and_a_learned_footer(archive):
    footer = " Γράψτε μας στο Φαναράκι για κάθε νέο της γειτονιάς."
    records = [story(number, f"{story(number)['text']}.{footer}") for number in range(10)]
    assert sum(night(archive, record)["redone"] for record in records)
    assert len(list(archive.output.glob("articles/*"))) < 9
    assert first_runs(archive) == {str(number): number for number in range(10)}
    assert new(archive) == {"9"}


@pytest.mark.parametrize("lost", ["articles", "_ner_features/index"])
def test_it_survives_a_repair(nights, lost):
    for file in nights.output.glob(f"{lost}/*"):
        file.unlink()
    nights.run(repair=True)
    assert first_runs(nights) == {"1": 0, "2": 0, "3": 1}


def test_a_retag_adds_nothing_new_and_names_the_run_that_did(nights):
    nights.run(retag=True)
    assert first_runs(nights) == {"1": 0, "2": 0, "3": 1}
    assert new(nights) == set()
    assert new(nights, news_of(nights.output).note.split()[-1]) == {"3"}


def test_after_an_idle_night_the_age_of_the_news_is_told(nights, monkeypatch):
    nights.run()
    ended = max(row["finished"] for row in nights.rows("runs"))
    monkeypatch.setattr("time.time", lambda: ended.timestamp() + 25.5 * 3600)
    assert f"last changed 25 hours ago, at {ended:%Y-%m-%d %H:%M} UTC" in news_of(nights.output).note


def test_since_a_run_or_a_day(nights):
    first = min(nights.rows("runs"), key=lambda row: row["run_id"])
    assert new(nights, first["run_id"]) == new(nights, f"{first['started']:%Y-%m-%d}") == {"1", "2", "3"}
    assert new(nights, "2999-01-01") == set()
    for wrong in ("20200101T000000.000000Z", "2025-02-30", ""):
        with pytest.raises(UserError, match=f"no run '{wrong}'.*{first['run_id']}"):
            new(nights, wrong)


def test_a_killed_run_and_its_second_attempt_are_one_night(nights, tmp_path):
    nights.deliver("4.jsonl", story(4))
    for step in count(0, 20):
        attempt = Archive(tmp_path, shutil.copytree(nights.output, tmp_path / f"out-{step}"))
        with failing_at(step) as fault:
            attempt.run()
        assert fault.struck
        late = attempt.deliver("5.jsonl", story(5))
        attempt.run()
        assert new(attempt) == {"4", "5"}
        if first_runs(attempt)["4"] < first_runs(attempt)["5"]:  # the killed run got as far as its journal
            break
        late.unlink()

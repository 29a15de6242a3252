"""Night after night: what is read, what is remembered, and what is refused."""

import os
import shutil
from pathlib import Path

import duckdb
import pandas as pd
import polars as pl
import pytest

from ner_features import corpus
from ner_features.config import load_settings
from ner_features.dataset import TABLES, Dataset, periods
from ner_features.dataset.locks import Busy
from ner_features.dataset.status import status_of
from ner_features.dataset.writing import writing
from ner_features.errors import UserError
from ner_features.pipelines.in_process import InProcess
from ner_features.pipelines.models import Choice, OtherSetup
from ner_features.pipelines.settings import TagSettings
from ner_features.pipelines.tag import tag
from ner_features.resources import shipped
from tests.pipelines.archive import Archive, check, content, deliver, edited, story


def snapshot(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*") if path.is_file()}


class NoRunner:
    def __getattr__(self, name):
        raise AssertionError("Spark would have been started")


def test_a_night_with_nothing_new_changes_nothing_and_needs_no_spark(archive):
    archive.deliver("1.jsonl", story(1), "broken")
    archive.run()
    before = snapshot(archive.output)
    assert not tag([archive.inbox], archive.output, NoRunner()).changed
    assert snapshot(archive.output) == before


def test_a_back_filled_file_is_taken(archive):
    archive.deliver("new.jsonl", story(1))
    archive.run()
    os.utime(archive.deliver("old/2001.jsonl", story(2)), (1e9, 1e9))
    counts = archive.run()
    assert (counts["files_read"], counts["added"]) == (1, 1)


def test_a_file_being_written_gives_its_complete_records_and_is_read_again(archive, fake_tagger):
    path = archive.deliver("feed.jsonl", story(1), story(2), story(3))
    whole = path.read_bytes()
    path.write_bytes(whole[:-40])
    assert not tag([archive.inbox], archive.output, InProcess()).needs_attention
    assert archive.texts().keys() == {"1", "2"}
    path.write_bytes(whole)
    archive.run()
    assert archive.texts().keys() == {"1", "2", "3"}
    assert archive.rows("rejects") == []
    assert fake_tagger.articles_tagged == 3


def test_a_file_under_a_new_name_is_not_tagged_again(archive, fake_tagger):
    archive.deliver("a.jsonl", story(1), story(2))
    archive.run()
    (archive.inbox / "a.jsonl").rename(archive.inbox / "b.jsonl")
    assert archive.run()["unchanged"] == 2
    assert fake_tagger.articles_tagged == 2


def test_rejects_are_counted_placed_and_not_repeated(archive):
    archive.deliver("a.jsonl", story(1), '{"id": 2, "text": ', story(3))
    (archive.inbox / "logo.png").write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0")
    assert tag([archive.inbox], archive.output, InProcess()).needs_attention
    archive.deliver("a.jsonl", *map(story, range(4, 20)), append=True)
    assert not tag([archive.inbox], archive.output, InProcess()).needs_attention

    assert [(Path(row["input_file"]).name, row["position"]) for row in archive.rows("rejects")] == [
        ("a.jsonl", "line 2")
    ]
    facts = status_of(archive.output)
    assert (facts["articles"], facts["rejected"], facts["files_skipped"], facts["input_files"]) == (18, 1, 1, 2)
    counted = [[run[name] for name in ("records_read", "taken", "unchanged", "rejected")] for run in facts["runs"]]
    assert counted == [[19, 16, 2, 1], [3, 2, 0, 1]]


def test_a_refused_file_is_read_again_once_the_settings_change(archive):
    archive.deliver("a.jsonl", {"id": 1, "rumpf": "ο Νίκος ήρθε"})
    archive.run()
    assert archive.texts() == {}
    archive.run(settings={"input": {"fields": {"text": "rumpf"}}})
    archive.deliver("b.jsonl", {"id": 2, "rumpf": "η Μαρία έφυγε"})
    archive.run()
    assert archive.texts().keys() == {"1", "2"}
    assert archive.rows("rejects") == archive.rows("skipped") == []


def test_a_file_that_could_not_be_opened_is_tried_again(archive, tmp_path, monkeypatch):
    path = archive.deliver("a.jsonl", story(1))
    plan = corpus.plan
    with monkeypatch.context() as patch:
        patch.setattr(corpus, "plan", lambda *args: (plan(*args), path.rename(tmp_path / "away"))[0])
        assert archive.run()["files_unreadable"] == 1
    (tmp_path / "away").rename(path)
    assert archive.run()["added"] == 1
    assert archive.rows("rejects") == []


def test_other_languages_are_kept_and_flagged(archive):
    archive.deliver("a.jsonl", story(1), story(2, "John went home", title=None))
    assert archive.run()["other_language"] == 1
    assert {row["article_id"] for row in archive.rows("mentions")} == {"1"}
    archive.run(any_language=True, retag=True)
    assert {row["article_id"] for row in archive.rows("mentions")} == {"1", "2"}


def test_the_inbox_may_be_spelt_any_way_and_may_hold_the_output(archive, tmp_path, monkeypatch):
    archive.output = archive.inbox / "tables"
    archive.deliver("a.jsonl", story(1))
    archive.run()
    shutil.copytree(archive.output, archive.inbox / "backup")
    (tmp_path / "link").symlink_to(archive.inbox)
    monkeypatch.chdir(archive.inbox)
    for spelling in (".", "../inbox/", "a.jsonl", "../link", archive.inbox.as_uri()):
        assert not tag([spelling], "tables", NoRunner()).changed


def test_two_inboxes_feed_one_data_set(archive, tmp_path):
    archive.deliver("a.jsonl", story(1))
    archive.run()
    tag([deliver(tmp_path / "second" / "a.jsonl", story(1), story(2)).parent], archive.output, InProcess())
    assert archive.texts().keys() == {"1", "2"}
    assert not tag([archive.inbox, tmp_path / "second"], archive.output, NoRunner()).changed


def test_models_are_remembered_and_a_change_needs_a_decision(archive, tmp_path):
    (tmp_path / "names.csv").write_text("g1")
    archive.deliver("1.jsonl", story(1))
    archive.run(model="m1", gazetteer=tmp_path / "names.csv")
    (tmp_path / "names.csv").write_text("g2")
    archive.deliver("2.jsonl", story(2))
    archive.run()

    def tagged_with():
        return {(row["entity_key"][:2], row["gazetteer_id"]) for row in archive.rows("mentions")}

    assert tagged_with() == {("m1", "g1")}
    archive.deliver("3.jsonl", story(3))
    for other in ({"model": "m2"}, {"gazetteer": tmp_path / "names.csv"}, {"gazetteer": "none"}):
        with pytest.raises(OtherSetup, match="--retag"):
            archive.run(**other)
    archive.run(gazetteer=tmp_path / "names.csv", allow_mixed=True)
    assert tagged_with() == {("m1", "g1"), ("m1", "g2")}
    assert status_of(archive.output)["mixed"]

    shutil.rmtree(archive.inbox)
    assert tag([], archive.output, InProcess(), Choice(model="m2", retag=True)).outcome.counts["retagged"] == 3
    check(archive.output)
    assert tagged_with() == {("m2", "g2")}
    assert not status_of(archive.output)["mixed"]
    archive.deliver("4.jsonl", edited(2, "Κώστας"))
    assert archive.run()["corrected"] == 1


def test_a_folder_that_is_not_ours_is_left_alone(archive):
    deliver(archive.output / "articles" / "mine.parquet", "precious")
    before = sorted(archive.output.rglob("*"))
    with pytest.raises(UserError, match="not a ner-features data set"):
        archive.run()
    with pytest.raises(UserError, match="inside the output"):
        tag([archive.inbox], archive.inbox, InProcess())
    assert sorted(archive.output.rglob("*")) == before


def test_a_mistyped_input_creates_nothing(archive):
    with pytest.raises(UserError, match="shell variable"):
        tag([""], archive.output, InProcess())
    with pytest.raises(UserError, match="no such file"):
        tag([archive.inbox / "typo"], archive.output, InProcess())
    assert not archive.output.exists()


def test_another_format_version_is_refused(archive):
    archive.run()
    (manifest,) = archive.output.glob("_ner_features/manifests/*")
    manifest.write_text(manifest.read_text().replace('"format_version":2', '"format_version":7'))
    for attempt in (archive.run, lambda: Dataset.open(archive.output)):
        with pytest.raises(UserError, match="format version 7"):
            attempt()


def test_a_second_writer_is_refused(archive):
    with writing(archive.output), pytest.raises(Busy, match="another run is writing"):
        archive.run()
    archive.run()


@pytest.mark.parametrize("records", [[], [story(1), story(2, date=None, source=None, url=None), "broken"]])
def test_plain_readers_agree(archive, records):
    archive.deliver("a.jsonl", *records)
    archive.run()
    for table, schema in TABLES.items():
        folder = archive.output / table
        in_duckdb = duckdb.sql(f"FROM '{folder}/**/*.parquet'").df()
        for frame in (
            pd.read_parquet(folder),
            in_duckdb,
            pl.read_parquet(folder),
            pl.read_parquet(f"{folder}/*.parquet"),
        ):
            assert (len(frame), list(frame.columns)) == (len(archive.rows(table)), schema.names)


def test_many_nights_leave_few_files(archive):
    for night in range(30):
        archive.deliver(f"{night}.jsonl", story(night), "broken", story(night + 100))
        tag([archive.inbox], archive.output, InProcess())
    check(archive.output)
    assert len(archive.texts()) == 60
    assert len(archive.rows("runs")) == len(archive.rows("rejects")) == 30
    assert max(len(list(folder.iterdir())) for folder in archive.output.rglob("*") if folder.is_dir()) <= 10


def test_a_night_rewrites_only_the_days_and_parts_that_it_touches(archive, monkeypatch):
    monkeypatch.setattr(periods, "PERIOD_ARTICLES", 7)
    for month in range(1, 7):
        archive.deliver(
            f"{month}.jsonl", *(story(month * 100 + day, date=f"2024-0{month}-0{day}") for day in range(1, 8))
        )
    archive.run(settings={"part_megabytes": 0.01})
    before = snapshot(archive.output)
    archive.deliver("fix.jsonl", edited(301, "Κώστας", date="2024-03-01"))
    archive.run()
    replaced = [path.parent.name for path in before.keys() - snapshot(archive.output).keys()]
    assert replaced.count("articles") == 1
    assert replaced.count("entity_days") == 2  # a story of March may go on in April
    assert len(list(archive.output.glob("entity_days/*"))) > 5


def test_rounds_give_the_rows_of_one_commit(archive, tmp_path):
    for night in range(5):
        archive.deliver(f"{night}.jsonl", story(night), edited(9, f"Νίκος{night}"))
    archive.run()
    in_rounds = Archive(tmp_path, tmp_path / "rounds")
    in_rounds.run(settings={"round_megabytes": 0.001})
    assert content(in_rounds.output) == content(archive.output)
    assert Dataset.open(in_rounds.output).manifest.generation == 6
    assert [run["records_read"] for run in in_rounds.rows("runs")] == [10]


def test_the_shipped_settings_are_the_defaults():
    assert load_settings(shipped("conf/tag.yaml"), TagSettings).model_dump() == TagSettings().model_dump()

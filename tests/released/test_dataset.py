"""The data set that 0.1.0 wrote is upgraded by the first `tag`, and goes on."""

import json
import os
import shutil
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import ner_features
from ner_features.analysis.news import news_of
from ner_features.dataset.folder import Folder
from ner_features.dataset.status import status_of
from ner_features.errors import Damaged, UserError
from ner_features.pipelines.in_process import InProcess
from ner_features.pipelines.tag import tag
from tests.pipelines.archive import Archive, content
from tests.pipelines.faults import check_what_readers_see, failing_at

RELEASE = Path(__file__).parent / "0.1.0"


def lines(path):
    return [json.loads(line) for line in path.read_bytes().splitlines() if line.endswith(b"}")]


MARCH, ODD, CHANGES = (lines(next(RELEASE.glob(f"inbox/{number}-*"))) for number in (1, 2, 4))


@pytest.fixture
def archive(tmp_path, monkeypatch):
    monkeypatch.setattr(Folder, "sync", lambda self, name: None)
    return Archive(tmp_path, shutil.copytree(RELEASE / "dataset", tmp_path / "out"))


def assert_nothing_is_lost(archive):
    def kept(row):
        return {
            name: str(value)
            for name, value in row.items()
            if name not in ("model_id", "word_count", "topic_confidence", "untagged", "first_run_id")
        }

    expected = lines(RELEASE / "expected/articles.jsonl")
    assert sorted(map(str, map(kept, archive.rows("articles")))) == sorted(map(str, map(kept, expected)))

    def spans(rows):
        return {
            tuple(row[name] for name in ("article_id", "field", "start_char", "type", "gazetteer_id")) for row in rows
        }

    before, after = spans(lines(RELEASE / "expected/mentions.jsonl")), spans(archive.rows("mentions"))
    assert len(before ^ after) <= len(before) // 20


def test_until_then_status_works_and_queries_name_the_command(archive):
    facts = status_of(archive.output)
    assert (facts["format_version"], facts["articles"], facts["rejected"], facts["files_skipped"]) == (1, 21, 1, 1)
    with pytest.raises(UserError, match=f"ner-features tag -o {archive.output}"):
        ner_features.open(archive.output)
    tag([], archive.output, InProcess())
    assert ner_features.open(archive.output).sql("SELECT count(*) FROM runs").fetchall() == [(3,)]


def test_the_upgrade_keeps_every_article_and_the_same_options_still_work(archive):
    names = Path(__file__).parents[2] / "examples/names.csv"
    options = {"model": str(RELEASE / "tagger"), "topics": str(RELEASE / "topics"), "gazetteer": str(names)}
    assert archive.run(**options)["retagged"] == 21
    assert_nothing_is_lost(archive)
    assert status_of(archive.output)["format_version"] == 2
    assert archive.run(**options)["retagged"] == 0
    for table in ("runs", "skipped"):
        assert len({pq.read_schema(file) for file in archive.output.glob(f"{table}/*")}) == 1


def test_the_old_files_sent_again_change_nothing(archive):
    for file in sorted(RELEASE.glob("inbox/*.jsonl")):
        archive.deliver(file.name, *file.read_text("utf-8").splitlines())
        assert archive.run()["taken"] == 0
    assert_nothing_is_lost(archive)


def test_another_night(archive):
    archive.run()
    before = archive.texts()

    def edit(record, **fields):
        return record | {"text": record["text"] + " Ενημερώθηκε."} | fields

    corrections = [edit(CHANGES[0]), edit(ODD[0], url=ODD[0]["url"] + "?utm_source=a"), *map(edit, ODD[1:5])]
    stay_out = [edit(MARCH[1]), edit(ODD[5]), edit(MARCH[5], id="late-1", url=None, title="άλλο", version=1)]
    too_old = edit(ODD[2], version=2, text=ODD[2]["text"] + " Παλιό.")
    archive.deliver("a.jsonl", *corrections, *stay_out, too_old, {"id": MARCH[2]["id"], "withdrawn": True})
    counts = archive.run()
    assert [counts[name] for name in ("corrected", "withdrawn", "added", "set_aside")] == [6, 1, 0, 3]
    assert archive.texts().keys() == before.keys() - {MARCH[2]["id"]}


def test_only_the_files_that_were_not_taken_whole_are_read_again(archive):
    shutil.copytree(RELEASE / "inbox", archive.inbox, dirs_exist_ok=True)
    for ledger in archive.output.glob("_ner_features/ledger/*"):
        rows = pq.read_table(ledger).to_pylist()
        for row in rows:
            row["inbox_file"] = row["inbox_file"].replace("/data/inbox", str(archive.inbox))
            os.utime(row["inbox_file"], ns=(row["mtime_ns"],) * 2)
        pq.write_table(pa.Table.from_pylist(rows, pq.read_schema(ledger)), ledger)
    assert archive.run()["files_read"] == 2


def test_an_upgrade_can_be_killed(archive, tmp_path):
    archive.run()
    for step in range(2, 90, 8):
        output = shutil.copytree(RELEASE / "dataset", tmp_path / str(step))
        with failing_at(step):
            tag([], output, InProcess())
        check_what_readers_see(output)
        tag([], output, InProcess())
        assert content(output) == content(archive.output)


def test_a_journal_that_the_release_left_open_is_finished(archive):
    (manifest,) = archive.output.glob("_ner_features/manifests/*")
    staged, name = json.loads(manifest.read_bytes())["add"][0]
    (archive.output / staged).parent.mkdir(parents=True)
    (archive.output / name).rename(archive.output / staged)
    manifest.rename(archive.output / "_ner_features/journal.json")
    archive.run()
    assert_nothing_is_lost(archive)


def test_damage_is_noticed_and_repaired_in_the_old_format_too(archive):
    max(archive.output.glob("mentions/*"), key=lambda file: file.stat().st_size).unlink()
    with pytest.raises(Damaged, match="is missing"):
        archive.run()
    archive.run(repair=True)
    assert_nothing_is_lost(archive)


def test_its_articles_are_never_new_even_when_they_are_corrected(archive):
    archive.deliver("5.jsonl", MARCH[5] | {"title": "Διόρθωση"}, {"id": "later", "text": "Πήγε στην Αθήνα."})
    assert archive.run()["corrected"] == 1
    first_runs = {row["article_id"]: row["first_run_id"] for row in archive.rows("articles") if row["first_run_id"]}
    assert first_runs == {"later": news_of(archive.output).since}

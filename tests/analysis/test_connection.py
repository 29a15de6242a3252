import shutil
from collections import Counter
from itertools import permutations
from pathlib import Path

import pytest

import ner_features
from ner_features.analysis.selection import Filters, ask
from ner_features.dataset import TABLES, journal, reading
from ner_features.entity_types import AMOUNTS, DATES
from ner_features.errors import UserError
from tests.analysis import datasets


@pytest.fixture
def examples(tmp_path_factory):
    return datasets.examples(tmp_path_factory)


@pytest.mark.parametrize("name", ['it\'s "so"; --', "source=x", "a[1]", "a*", "a?", "a\\b {c}"])
def test_any_folder_name_gives_its_own_tables(examples, tmp_path, tmp_path_factory, name):
    shutil.copytree(examples, tmp_path / name)
    shutil.copytree(datasets.odd(tmp_path_factory), tmp_path / "a1")  # what a pattern would match
    db = ner_features.open(tmp_path / name)
    assert db.sql("SELECT count(*), count(DISTINCT source) FROM articles").fetchall() == [(32, 3)]
    assert all(db.table(table).columns[: len(schema)] == schema.names for table, schema in TABLES.items())
    assert ask(tmp_path / name, Filters(once=True), lambda kept: len(kept.rows("FROM kept_articles"))) == 31


def test_co_occurrence_counts_shared_articles_both_ways(examples):
    mentions = datasets.mention_table(examples)
    expected = Counter()
    for _, rows in mentions[~mentions.type.isin(DATES + AMOUNTS)].groupby("article_id"):
        expected.update(permutations(set(rows.entity_id), 2))
    query = "SELECT entity_id, other_id, sum(articles) FROM co_occurrence GROUP BY ALL"
    assert {row[:2]: row[2] for row in ner_features.open(examples).sql(query).fetchall()} == expected


def test_a_half_published_data_set_is_refused(examples, tmp_path, monkeypatch):
    copy = shutil.copytree(examples, tmp_path / "out")
    (manifest,) = (copy / journal.MANIFESTS).iterdir()
    manifest.rename(manifest.with_suffix(".open"))
    monkeypatch.setattr(reading, "PATIENCE_SECONDS", 0)
    with pytest.raises(UserError, match="not finished publishing"):
        ner_features.open(copy)


def test_a_damaged_file_is_named(examples, tmp_path):
    damaged = max((shutil.copytree(examples, tmp_path / "out") / "mentions").iterdir(), key=lambda f: f.stat().st_size)
    damaged.write_bytes(damaged.read_bytes()[:100])
    with pytest.raises(UserError, match=damaged.name):
        ask(tmp_path / "out", Filters(), lambda kept: kept.rows("FROM mentions"))


def test_a_question_is_put_again_when_a_run_replaces_its_files(tmp_path):
    story = {"id": 1, "url": "https://example.org/1", "text": "Πήγε στην Αθήνα."}
    corrections = [story | {"text": "Πήγε στη Γαλλία.", "version": 2}]

    def question(selection):
        if corrections:
            datasets.tagged(tmp_path, [corrections.pop()])
        return selection.rows("SELECT surface FROM mentions")

    assert ask(datasets.tagged(tmp_path, [story]), Filters(), question) == [{"surface": "Γαλλία"}]


def test_duckdb_spills_into_a_private_folder_and_not_the_working_one(tmp_path_factory):
    connection = ner_features.open(datasets.examples(tmp_path_factory))
    spill = Path(connection.sql("SELECT current_setting('temp_directory')").fetchall()[0][0])
    assert spill.is_absolute()
    assert spill.parent.stat().st_mode & 0o777 == 0o700

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from ner_features.errors import UserError
from ner_features.model import labeller
from ner_features.model.forest import predict_proba
from ner_features.model.forest_input import COLUMNS, forest_input, from_table
from ner_features.study.gold_rows import gold_rows
from ner_features.study.settings import StudySettings
from ner_features.study.table_rows import is_table, table_rows
from ner_features.study.tokens import feature_table, listed_types
from ner_features.tagger import Tagger, load
from ner_features.tagger.gazetteer import ENTRIES, HINT

TEXTS = ["Ο Νίκος Παπαδάκης πήγε στη Γαλλία. Αθήνα και Ρώμη συμφωνούν.", "", "Ελλάδα"]


@pytest.fixture(scope="module")
def tagger():
    return load()


def test_the_features_are_those_that_the_production_forest_sees(tagger, monkeypatch):
    asked_about_all = tagger.model.thresholds.model_copy(update={"settled": 2})
    tagger = Tagger(replace(tagger.model, thresholds=asked_about_all))
    articles, seen = pa.table({"text": TEXTS}), []
    monkeypatch.setattr(
        labeller, "predict_proba", lambda forest, rows: seen.append(rows) or predict_proba(forest, rows)
    )
    tagger.tag_articles(articles)
    table = feature_table(tagger, articles)
    columns = from_table(table.filter(table["candidate"]), COLUMNS, tagger.model.types)
    assert len(seen[0]) >= 5
    np.testing.assert_array_equal(forest_input(columns, tagger.model.forest_features), seen[0])
    assert table["next_pos"].to_pylist()[-3:] == ["PUNCT", None, None]


def test_the_gazetteer_feature_ignores_names_learned_from_labels(tagger):
    entries = [
        {"text": "Ζορμπάλα", "type": "ORG", "share": 0.9, "force": HINT},
        {"text": "Γαλλία", "type": "GPE", "share": -0.5, "force": HINT},
    ]
    tagger = Tagger(replace(tagger.model, names=pa.Table.from_pylist(entries, ENTRIES)))
    articles = pa.table({"text": ["Ζορμπάλα και Γαλλία"]})
    assert feature_table(tagger, articles)["gazetteer_type"].to_pylist() == ["ORG", None, "GPE"]
    assert listed_types(tagger, articles).to_pylist() == [None, None, "GPE"]


def test_rows_are_the_nouns_of_entities_once_for_each_sentence(tagger, tmp_path):
    line = '{"text": "Βρέχει. Ο Νίκος Παπαδάκης πήγε στη Γαλλία.", "spans": [[10, 25, "PER"], [31, 41, "LOC"]]}\n'
    (tmp_path / "gold.jsonl").write_text(line * 2, encoding="utf-8")
    rows = gold_rows([str(tmp_path / "gold.jsonl")], tagger, StudySettings(), notes := [])
    assert rows.labels.tolist() == rows.facts["production"].tolist() == ["person", "person", "location"]
    assert [rows.show(2)[part] for part in ("before", "word", "after")] == [
        "Ο Νίκος Παπαδάκης πήγε στη ",
        "Γαλλία",
        ".",
    ]
    assert rows.features.loc[2, ["lemma", "gazetteer", "next_pos"]].tolist() == ["Γαλλία", "GPE", "PUNCT"]
    assert "organisation or date" in notes[0] and "2 repeats" in notes[1]


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        ("λέξη,size,label\nπόλη,1.5,B-LOC\nόνομα,,I-PER\nκενό,3,\n", "utf-8"),
        ("Πίνακας\r\n\r\nλέξη;size;Label\r\nπόλη;1,5;B-LOC\r\n;;\r\nόνομα;NA;I-PER\r\n", "utf-16"),
    ],
)
def test_a_table_however_it_is_saved(tmp_path, content, encoding):
    (tmp_path / "rows.csv").write_bytes(content.encode(encoding))
    rows = table_rows([str(tmp_path / "rows.csv")], StudySettings())
    assert rows.labels.tolist() == ["LOC", "PER"]
    assert rows.features.fillna(-1).to_dict("list") == {"λέξη": ["πόλη", "όνομα"], "size": [1.5, -1]}


def test_spellings_of_one_value_are_one(tmp_path):
    (tmp_path / "rows.csv").write_text("size,label\n1 200,Τόπος\n3,ΤΌΠΟΣ\n4,Το\u0301πος\n", encoding="utf-8")
    rows = table_rows([str(tmp_path / "rows.csv")], StudySettings())
    assert (rows.features["size"].tolist(), set(rows.labels)) == ([1200, 3, 4], {"Τόπος"})


def test_the_settings_choose_a_tables_columns(tmp_path):
    columns = {"kind": [1, 2, 1], "code": [7, 8, 7], "other": 0, "article_id": list("aab"), "sentence": 0}
    pd.DataFrame(columns).to_parquet(tmp_path / "part.parquet")
    settings = StudySettings(features=["code"], table={"label": "kind", "categorical": ["code"]})
    rows = table_rows([str(tmp_path)], settings)
    assert rows.features.to_dict("list") == {"code": ["7", "8", "7"]}
    assert (rows.labels.tolist(), rows.facts["group"].tolist()) == (["1", "2", "1"], [0, 0, 1])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("rows.csv", "size,kind\n1,a\n", r"no label column \(found: size, kind\)"),
        ("rows.csv", "size;label\n7;a\n1,234;b\n", "line 3: size is '1,234'"),
        ("rows.csv", "share;size;label\n0,5;1.234;b\n", "line 2: size is '1.234'"),
        ("rows.csv", "size,label\n", "no rows"),
        ("rows.csv", "label\na\n", "needs feature columns"),
        ("rows.parquet", "size,label\n", "not a readable Parquet"),
    ],
)
def test_bad_tables(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(UserError, match=message):
        table_rows([str(tmp_path / name)], StudySettings())


@pytest.mark.parametrize(("content", "expected"), [("size\tlabel\n1\ta\n", True), ("The\tO\nlabel\tO\n", False)])
def test_a_tsv_is_a_table_if_it_has_a_header(tmp_path, content, expected):
    (tmp_path / "rows.tsv").write_text(content)
    assert is_table(str(tmp_path / "rows.tsv"), "label") == expected

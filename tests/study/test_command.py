import json
import shutil
from itertools import product

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

from ner_features.cli import main
from ner_features.config import load_settings
from ner_features.resources import shipped
from ner_features.study import gold_rows
from ner_features.study.settings import StudySettings

QUICK = """
folds: 2
forest: {trees: [10, 30]}
network: {units: [1, 4], epochs: 15}
svm: {C: [1, 10], gamma: [0.1, 1, 5]}
"""
PEOPLE = ["Νίκος", "Γιώργος", "Κώστας", "Δημήτρης", "Γιάννης", "Πέτρος"]
PLACES = ["Γαλλία", "Γερμανία", "Ρωσία", "Σουηδία", "Βουλγαρία"]


@pytest.fixture
def gold(tmp_path):
    sentences = [
        f"Ο O\n{person} B-PERSON\nπήγε O\nστη O\n{place} B-LOC\n<script>alert(1)</script> O\n\n"
        for person, place in product(PEOPLE, PLACES)
    ]
    (tmp_path / "gold.iob2").write_text("".join(sentences), encoding="utf-8")
    return tmp_path / "gold.iob2"


def invoke(path, config="", *options):
    (path.parent / "study.yaml").write_text(QUICK + config, encoding="utf-8")
    arguments = [path, "-o", path.parent / "report.html", "--config", path.parent / "study.yaml", *options]
    return CliRunner().invoke(main, ["study", *map(str, arguments)], catch_exceptions=False)


def study(path, config="", *options):
    result = invoke(path, config, *options)
    assert result.exit_code == 0, result.output
    return json.loads((path.parent / "report.json").read_bytes())


def test_the_report_and_its_numbers(gold):
    numbers = study(gold)
    for name in ("forest", "svm", "network", "svm_one_hot", "network_one_hot", "production"):
        assert 0.9 < numbers["accuracy"][name] == numbers[name]["accuracy"] <= 1
    assert numbers["data"]["train_rows"] == numbers["data"]["test_rows"] == {"person": 15, "location": 15}
    assert len(numbers["forest"]["importance"]) == 5 and len(numbers["forest"]["out_of_bag_errors"]) == 30
    assert np.shape(numbers["svm"]["search"]["accuracy"]) == (2, 3)
    assert "first_score" in numbers["production_forest"]["importance"]
    page = gold.with_name("report.html").read_text(encoding="utf-8")
    assert "&lt;script&gt;alert(1)" in page and "<script>alert" not in page
    assert study(gold) == numbers


def test_nothing_learned_from_labels_is_scored_on_sentences_that_it_saw(gold, monkeypatch):
    config = "features: [lemma, first_label, gazetteer_type]\n"
    monkeypatch.setattr(gold_rows, "was_trained_on", lambda model, sentences: np.arange(len(sentences)) < 4)
    numbers = study(gold, config)
    assert len(numbers["relief"]["weights"]) == 3 and "production" in numbers
    assert numbers["data"]["train_rows"] == numbers["data"]["test_rows"] == {"person": 13, "location": 13}
    monkeypatch.setattr(gold_rows, "was_trained_on", lambda model, sentences: np.ones(len(sentences), bool))
    numbers = study(gold, config)
    assert list(numbers["relief"]["weights"]) == ["lemma"]
    assert "production" not in numbers and "trained on 30 of the 30" in numbers["production_left_out"]


def test_a_file_with_types_of_its_own(gold):
    gold.write_text(gold.read_text("utf-8").replace("PERSON", "ΠΡΟΣΩΠΟ").replace("LOC", "ΤΟΠΟΣ"), "utf-8")
    numbers = study(gold)
    assert numbers["data"]["classes"] == ["ΠΡΟΣΩΠΟ", "ΤΟΠΟΣ"] and "no type for" in numbers["production_left_out"]
    numbers = study(gold, "classes: {who: [ΠΡΟΣΩΠΟ, PERSON], where: [ΤΟΠΟΣ, GPE]}\n")
    assert numbers["accuracy"]["production"] > 0.9


def test_a_wrong_label_in_a_table_is_the_top_outlier(tmp_path):
    random, labels = np.random.default_rng(0), np.array(["a", "b", "c"] * 40)
    table = pd.DataFrame({"noise": random.choice(list("xy"), 120), "signal": labels.copy(), "label": labels})
    table.to_csv(tmp_path / "test.csv", index=False)
    table.loc[3, "label"] = "b"
    table.to_csv(tmp_path / "rows.csv", index=False)
    numbers = study(tmp_path / "rows.csv", "", "--test", tmp_path / "test.csv")
    forest, network = numbers["forest"], numbers["network_one_hot"]
    for rows in (forest["outliers"]["top"], forest["outvoted"], network["outliers"]["top"]):
        assert [rows[0][key] for key in ("place", "label", "answer")] == ["rows.csv, line 5", "b", "a"]
    assert forest["accuracy"] == 1 and forest["importance"]["signal"] > 0.3 > forest["importance"]["noise"]


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ("features: [lema]\n", "there is no lema"),
        ("classes: {a: [LOC], b: [loc]}\n", "LOC is in more than one class"),
        ("classes: {a: [LOC], b: [FAC]}\n", "its types: LOC, PERSON"),
        ("parts_of_speech: [INTJ]\n", "too few rows"),
    ],
)
def test_bad_settings(gold, config, message):
    result = invoke(gold, config)
    assert result.exit_code == 2 and message in result.output


def test_a_test_file_that_repeats_the_training_file_is_refused(gold):
    assert "is also the training file" in invoke(gold, "", "--test", gold).output
    assert "too few rows" in invoke(gold, "", "--test", shutil.copy(gold, gold.with_name("copy.iob2"))).output


def test_the_numbers_never_replace_a_file_of_the_users(gold):
    gold.with_name("report.json").write_text("[]")
    assert "is not a ner-features study" in invoke(gold).output
    assert gold.with_name("report.json").read_text() == "[]"


def test_the_presets():
    assert load_settings(shipped("conf/study/thesis.yaml"), StudySettings).model_dump() == StudySettings().model_dump()
    assert load_settings(shipped("conf/study/production.yaml"), StudySettings).class_of("LAW") == "LAW"

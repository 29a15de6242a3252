"""The commands and recipes of docs/analysis.md run, and docs/tables.md has every column."""

import re
import shlex
from datetime import date

import pytest
from click.testing import CliRunner
from pytest import approx

import ner_features
from ner_features.cli import main
from ner_features.dataset import TABLES
from tests.analysis import datasets

ANALYSIS = (datasets.ROOT / "docs" / "analysis.md").read_text(encoding="utf-8")
RECIPES = {heading: code for heading, *code in re.findall(r"^#### (.+?)\n.*?```(\w+)\n(.*?)```", ANALYSIS, re.M | re.S)}

# What a reader of the example articles would answer.
ANSWERS = {
    "Who led a month": lambda rows: tuple(rows.iloc[0]) == ("Κατερίνα Φραγκιαδάκη", 6),
    "A name's share of each week": lambda rows: rows.share.tolist() == [0, 0, 0, 0, 1 / 4, 0, 0, 7 / 8],
    "Who appears with a name": lambda rows: tuple(rows.iloc[0]) == ("Κατερίνα Φραγκιαδάκη", 5),
    "Wire stories counted once": lambda rows: rows.set_index("name").loc["Λάρισα"].tolist() == [1, 2],
    "Places for a map": lambda rows: rows.set_index("name").loc["Λάρισα"].tolist()[:2] == approx([39.6, 22.4], abs=0.1),
    "The words around each mention": lambda rows: len(rows) > 8 and rows.context.str.contains("Κρήτη").all(),
    "Days that articles look ahead to": lambda rows: str(date(2025, 3, 8)) in rows.day.tolist(),
    "Places by outlet": lambda rows: (
        rows.loc["Γερμανία"].to_dict() == {"Αγορά Σήμερα": 3 / 11, "Βόρειο Δελτίο": 0, "Πρωινός Φάρος": 0}
    ),
    "Names first seen in a month": lambda rows: rows.name.tolist() == ["Κατερίνα Φραγκιαδάκη", "Μανώλης Ξυλουράκης"],
    "The leading organisations of each section": lambda frame: (
        frame.where("section = 'Αθλητικά' AND place = 1").first()["name"] == "ΠΑΟΚ"
    ),
    "A graph of people who share a sentence": lambda frame: (
        ("Ελένη Βαρδαλάκη", "Νίκος Σταθογιάννης", 2) in frame.collect()
    ),
}


@pytest.fixture
def out(tmp_path_factory, monkeypatch):
    dataset = datasets.examples(tmp_path_factory)
    monkeypatch.chdir(dataset.parent)
    return dataset


@pytest.mark.parametrize("heading", RECIPES | ANSWERS)
def test_recipe(out, request, heading):
    language, code = RECIPES[heading]
    if language == "sql":
        result = ner_features.open("out").sql(code).df()
    else:
        names = {"spark": request.getfixturevalue("spark")} if "pyspark" in code else {}
        exec(code.replace('"out/', f'"{out}/'), names)  # the JVM has its own working folder
        result = names["result"]
    assert ANSWERS[heading](result)


def test_the_first_query(out):
    names = {}
    exec(re.search(r"```python\n(import ner_features.*?)```", ANALYSIS, re.S)[1], names)
    assert names["keys"].entity_key.tolist() == ["κρητη"]


@pytest.mark.parametrize("command", re.findall(r"`ner-features (.+?)`", ANALYSIS))
def test_command(out, command):
    result = CliRunner().invoke(main, shlex.split(command), catch_exceptions=False)
    assert result.exit_code == 0
    assert re.search("[0-9]|PERSON", result.stdout)


@pytest.mark.parametrize("table", [*TABLES, "co_occurrence"])
def test_every_column_is_described(out, table):
    page = (datasets.ROOT / "docs" / "tables.md").read_text(encoding="utf-8")
    section = page.partition(f"\n## {table}\n")[2].partition("\n#")[0]
    assert re.findall(r"^\| `(\w+)` \|", section, re.M) == ner_features.open(out).table(table).columns

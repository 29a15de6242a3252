import csv
import io
import json
import os
import re
import shlex
import subprocess
import sys

import pytest
from click.testing import CliRunner
from pyarrow import fs

from ner_features.cli import main
from ner_features.retrieval import hits
from tests.analysis import datasets

pytestmark = pytest.mark.usefixtures("index_cache")

WIRE = " ".join(f"Το πλοίο {ship} αναχώρησε από το λιμάνι με {ship * 7} επιβάτες και καλό καιρό." for ship in range(12))
TEXTS = {
    "law": "Το κράτος δικαίου απειλείται, είπε ο Νίκος Παπαδάκης στη Βουλή.",
    "apart": "Το δίκαιο του κράτους είναι θέμα της ημερίδας στον Βόλο.",
    "teaser": "Μίλησαν για το κράτος\nΔιαβάστε επίσης: Ζέβρες στην Αθήνα",
    "vaccine": "Οι δόσεις των εμβολίων έφτασαν από την Κίνα.",
    "wire": WIRE,
    "copy": f"{WIRE} Ακολούθησε θύελλα.",
}


@datasets.once
def archive(tmp_path_factory):
    folder = tmp_path_factory.mktemp("search")
    (folder / "names.csv").write_text("name,type\nΝίκος Παπαδάκης,PERSON\n")
    records = [
        {"id": name, "text": text, "date": f"2024-03-{day:02}", "source": name}
        for day, (name, text) in enumerate(TEXTS.items(), 1)
    ]
    records.append({"id": "title", "title": "Εμβόλια για το κράτος", "text": "Δικαίου έργα έγιναν χθες στην πόλη."})
    records += [{"id": f"many{n}", "text": f"Βροχή, βροχή και πάλι βροχή για {n} ημέρες."} for n in range(20)]
    datasets.tagged(folder, records, gazetteer=str(folder / "names.csv"))
    late = "Ύστερα από πολλές ώρες αναμονής στο γήπεδο της πόλης ήρθε τελικά και λίγη βροχή."
    return datasets.tagged(folder, [{"id": "late", "text": late, "source": "rare"}])


def run(*arguments):
    return CliRunner().invoke(main, ["search", *map(str, arguments)], catch_exceptions=False)


@pytest.fixture
def out(tmp_path_factory):
    return archive(tmp_path_factory)


def found(out, *arguments):
    return [row["article_id"] for row in json.loads(run(out, *arguments, "--json").stdout)]


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("ΕΜΒΟΛΙΟ", "title vaccine"),
        ("εμβόλιο -Κίνας", "title"),
        ("'εμβόλιο -Κίνας'", "title"),
        ("εμβόλιο -nato -health", "title vaccine"),
        ("στα εμβόλια", "title vaccine"),
        ("κράτος δικαίου", "apart law title"),
        ("'\"κράτους δικαίου\"'", "law"),
        ("«κράτος δικαίου»", "law"),
        ("κράτος -“κράτος δικαίου”", "apart teaser title"),
        ("ζέβρες", ""),
        ("κράτος --with Παπαδάκη", "law"),
        ("κράτος --listed", "law"),
        ("κράτος --listed --with Βόλος", ""),
        ("κράτος --since 2024-03-02", "apart teaser"),
        ("βροχή --new", "late"),
        ("πλοίο", "copy wire"),
        ("πλοίο --once", "wire"),
        ("θύελλα --once", "copy"),
        ("'terms:κράτος OR key:[0 TO *]'", ""),
        ("'(εμβόλιο^9)~ +Κίνα*'", ""),
        ("'(εμβόλιο) +Κίνα*'", "vaccine"),
    ],
)
def test_what_is_found(out, command, expected):
    assert sorted(found(out, *shlex.split(command))) == expected.split()


def test_words_side_by_side_and_in_titles_come_first(out):
    assert found(out, "κράτος", "δικαίου")[0] == "law"
    assert found(out, "εμβόλιο")[0] == "title"


@pytest.mark.parametrize("few", [0, 1000])
def test_filters_apply_before_the_cut(out, monkeypatch, few):
    monkeypatch.setattr(hits, "FEW", few)
    every = found(out, "βροχή", "-n", 0)
    assert (len(every), every[-1]) == (21, "late")
    assert found(out, "βροχή", "-n2") == every[:2]
    assert found(out, "βροχή", "-n", 1, "--source", "rare") == ["late"]


def test_the_forms_agree_and_mark_the_words(out):
    (row,) = json.loads(run(out, "κράτη", "μίλησαν", "--json").stdout)
    assert list(row) == ["article_id", "published", "source", "title", "url", "snippet"]
    assert row["snippet"] == "**Μίλησαν** για το **κράτος**"
    (as_text,) = csv.DictReader(io.StringIO(run(out, "κράτη", "μίλησαν", "--csv").stdout))
    assert as_text == {column: value or "" for column, value in row.items()}
    assert row["snippet"] in run(out, "κράτη", "μίλησαν").stdout


@pytest.mark.parametrize(
    ("words", "code", "message"),
    [("ζέβρα", 1, "none of"), ("-Κίνα", 2, "only words to leave out"), ("*", 2, "no word"), ("α " * 65, 2, "too long")],
)
def test_errors(out, words, code, message):
    result = run(out, words)
    assert (result.exit_code, message in result.stderr) == (code, True)


def test_an_articles_text_drives_no_terminal(tmp_path_factory):
    shown = run(datasets.odd(tmp_path_factory), "Ζεφυρία").stdout
    assert "**Ζεφυρία**" in shown
    assert not re.search("[\x1b\x07]", shown)


def test_two_first_searches_at_once_agree_and_load_nothing_heavy(out, index_cache):
    command = [sys.executable, "-X", "importtime", "-m", "ner_features"]
    environment = os.environ | {"XDG_CACHE_HOME": str(index_cache)}
    started = [
        subprocess.Popen([*command, *words], env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        for words in (["search", out, "δόσεις"], ["ask", out, "Από ποια χώρα έφτασαν τα εμβόλια;"])
    ]
    printed, messages = zip(*(process.communicate() for process in started), strict=True)
    assert all("από την Κίνα" in text for text in printed)
    assert "".join(messages).count("Indexing 28 articles") == 1
    assert not re.search(r"\| +(numba|pandas|pyspark|sklearn)$", "".join(messages), re.MULTILINE)


def test_the_commands_of_the_manual_find_something(tmp_path_factory, monkeypatch):
    monkeypatch.chdir(datasets.examples(tmp_path_factory).parent)
    page = (datasets.ROOT / "docs" / "search.md").read_text("utf-8")
    commands = re.findall(r"^(?:\$ )?ner-features (.*)", page, re.MULTILINE)
    assert {CliRunner().invoke(main, shlex.split(line, comments=True)).exit_code for line in commands} == {0}


@pytest.mark.s3
@pytest.mark.usefixtures("s3_server")
def test_a_remote_data_set(out):
    fs.copy_files(str(out), "s3://news/searched")
    assert found("s3://news/searched", "κράτος", "--once") == found(out, "κράτος", "--once") != []
    asked = CliRunner().invoke(main, ["ask", "s3://news/searched", "Από ποια χώρα έφτασαν τα εμβόλια;"])
    assert asked.stdout.startswith("Κίνα")

"""A daily digest: --listed, --new, and the summary of the run."""

import json
import re

import pytest

from ner_features.cli import summary
from ner_features.pipelines.in_process import InProcess
from ner_features.pipelines.models import Choice
from ner_features.pipelines.tag import tag
from tests.analysis import datasets
from tests.cli.test_analysis import run
from tests.pipelines.archive import deliver

GAZETTEER = [
    {"name": "Ελένη Βαρδαλάκη", "type": "PERSON"},
    {"name": "Νίκος Σταθογιάννης", "type": "PERSON", "id": "P/7"},
    {"name": "Κρήτη", "type": "GPE", "id": "#"},
]
NIGHTS = [
    [
        "Η υπουργός Ελένη Βαρδαλάκη πήγε στην Κρήτη και στη Γαλλία.",
        "Ο Νίκος Σταθογιάννης είδε την Ελένη Βαρδαλάκη στην Αθήνα.",
    ],
    ["Η κυρία Βαρδαλάκη μίλησε χθες στη Λάρισα.", "Ο Πέτρος Οικονόμου γύρισε από την Κρήτη στη Λάρισα."],
]


@datasets.once
def two_nights(tmp_path_factory):
    folder = tmp_path_factory.mktemp("digest")
    (folder / "names.json").write_text(json.dumps(GAZETTEER))
    for day, texts in enumerate(NIGHTS, 1):
        records = [{"text": text, "date": f"2025-03-0{day}", "section": "Νέα"} for text in texts]
        dataset = datasets.tagged(folder, records, gazetteer=str(folder / "names.json"))
    return dataset


@pytest.fixture
def out(tmp_path_factory):
    return two_nights(tmp_path_factory)


def counts(*arguments):
    return {row["name"]: row["articles"] for row in json.loads(run(*arguments, "--json").stdout)}


@pytest.mark.parametrize("others", [[], ["--once"], ["--by", "section"], ["--section", "Νέα"]])
def test_listed_names_count_under_all_their_keys_with_or_without_an_id(out, others):
    assert counts("top", out, "--listed", *others) == {"Ελένη Βαρδαλάκη": 3, "Κρήτη": 2, "Νίκος Σταθογιάννης": 1}


def test_the_digest(out):
    assert counts("top", out, "--new") == {"Λάρισα": 2, "Ελένη Βαρδαλάκη": 1, "Κρήτη": 1, "Πέτρος Οικονόμου": 1}
    rows = json.loads(run("top", out, "--new", "--listed", "--json").stdout)
    assert {row["name"]: row["share"] for row in rows} == {"Ελένη Βαρδαλάκη": 0.5, "Κρήτη": 0.5}


def test_the_name_after_with_need_not_be_listed(out):
    assert counts("top", out, "--listed", "--with", "Γαλλία") == {"Ελένη Βαρδαλάκη": 1, "Κρήτη": 1}
    assert counts("find", out, "Γαλλία", "--listed") == {}


def test_new_takes_a_run_and_no_other_word(out):
    first = min(re.findall(r"\d{8}T\S+", run("status", out).stdout))
    assert counts("find", out, "--new", "Βαρδαλάκη") == counts("find", "--new", out, "Βαρδαλάκη")
    assert counts("find", out, "--new", "Βαρδαλάκη") == {"Ελένη Βαρδαλάκη": 1}
    assert counts("find", out, "--new", first, "Βαρδαλάκη") == {"Ελένη Βαρδαλάκη": 3}
    assert "no run '20200101T0'" in run("top", out, "--new", "20200101T0").stderr


@pytest.mark.parametrize(
    ("typed", "name"), [("P/7", "Νίκος Σταθογιάννης"), ("p/7", "Νίκος Σταθογιάννης"), ("#", "Κρήτη")]
)
def test_find_takes_an_id(out, typed, name):
    assert list(counts("find", out, typed)) == list(counts("find", out, typed, "--key")) == [name]


@pytest.mark.parametrize(("new", "articles"), [("--new", 2), ("--new=2999-01-01", 0)])
def test_the_report_counts_by_both(out, tmp_path, new, articles):
    assert f": {articles} articles" in run("report", out, new, "--listed", "-o", tmp_path / "page.html").stdout
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "listed names only" in page
    assert "Λάρισα" not in page
    assert ("Ελένη Βαρδαλάκη" in page) == bool(articles)


def test_listed_needs_a_gazetteer(tmp_path_factory):
    result = run("top", datasets.examples(tmp_path_factory), "--listed")
    assert result.exit_code == 2
    assert "--gazetteer FILE --retag" in result.stderr


def test_the_summary_counts_as_top_does(tmp_path, capsys):
    lines = [
        line for path in sorted(datasets.EXAMPLES.glob("*.jsonl")) for line in path.read_text("utf-8").splitlines()
    ]
    correction = json.loads(lines[0]) | {"title": "Διόρθωση από την Κρήτη"}
    for number, (records, retag) in enumerate([(lines[::2], False), ([*lines[1::2], correction], False), ([], True)]):
        deliver(tmp_path / "inbox" / f"{number}.jsonl", *records)
        summary.print_run(tag([tmp_path / "inbox"], tmp_path / "out", InProcess(), Choice(retag=retag)))
        printed = " ".join(capsys.readouterr().out.split())
        for kind in ("PERSON", "ORG", "GPE"):
            top = counts("top", tmp_path / "out", "--type", kind, "-n", 5, *([] if retag else ["--new"]))
            assert top
            assert f"{summary.HEADINGS[kind]} {', '.join(f'{name} {count}' for name, count in top.items())} " in printed

import json

import pytest
from click.testing import CliRunner

import ner_features
from ner_features.cli import main
from ner_features.training.gold import read_gold

PLAIN = "Ο καιρός ήταν καλός και όλοι πήγαν για μπάνιο."
# A capitalised word that is plainly no name is always a little in doubt, whatever the model.
OFTEN = [f"Όλοι {verb} από χθες Επειδή το θέλουν." for verb in ("μιλούν", "ρωτούν", "γράφουν", "ακούν", "διαβάζουν")]
ONCE = "Όλοι μιλούν από χθες Εφόσον το θέλουν."


@pytest.fixture
def archive(tmp_path):
    texts = [f"{PLAIN} {sentence}" for sentence in (*OFTEN, ONCE, ONCE)] + ["Nobody has heard of Blorvat at all."]
    rows = ({"url": f"https://example.org/{number}", "text": text} for number, text in enumerate(texts))
    (tmp_path / "archive.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return tmp_path / "archive.jsonl"


def suggest(*arguments):
    return CliRunner().invoke(main, ["suggest", *map(str, arguments)], catch_exceptions=False)


def test_only_unsure_sentences_are_chosen_each_once_and_with_proposals(archive, tmp_path):
    assert "Wrote 6 sentences of 8 articles" in suggest(archive, "-o", tmp_path / "out.jsonl").stdout
    documents = read_gold(tmp_path / "out.jsonl")
    assert sorted(each.text for each in documents) == sorted([*OFTEN, ONCE])
    mentions = ner_features.load().tag([each.text for each in documents])
    assert len(mentions) >= len(documents)
    assert [each.text[start:end] for each in documents for start, end, _ in each.spans] == mentions[
        "surface"
    ].to_pylist()


def test_a_word_that_is_often_seen_comes_first_and_then_another(archive, tmp_path):
    suggest(archive, "-o", tmp_path / "out.jsonl", "-n", 2)
    texts = [each.text for each in read_gold(tmp_path / "out.jsonl")]
    assert texts[0] in OFTEN
    assert texts[1] == ONCE


def test_label_studios_tasks_are_read_back_once_they_are_annotated(archive, tmp_path):
    suggest(archive, "-o", tmp_path / "out.jsonl")
    suggest(archive, "-o", tmp_path / "out.json")
    tasks = json.loads((tmp_path / "out.json").read_bytes())
    (tmp_path / "done.json").write_text(json.dumps([task | {"annotations": task["predictions"]} for task in tasks]))
    assert read_gold(tmp_path / "done.json") == read_gold(tmp_path / "out.jsonl")


@pytest.mark.parametrize(
    ("name", "message"),
    [("archive.jsonl", "is there already"), ("out.csv", "name it .jsonl"), ("no/out.json", "no such folder")],
)
def test_a_bad_output(archive, tmp_path, name, message):
    result = suggest(archive, "-o", tmp_path / name)
    assert (result.exit_code, message in result.stderr) == (2, True)

"""`features` and then `score` give what `tag` gives."""

import shutil
from itertools import groupby
from operator import itemgetter

import pyarrow.parquet as pq
import pytest

from ner_features.errors import UserError
from ner_features.pipelines.features import features
from ner_features.pipelines.models import Choice, OtherSetup
from ner_features.pipelines.score import score
from ner_features.spark.runner import SparkRunner
from ner_features.spark.tokens import TOKENS_IN_A_ROW
from ner_features.tagger import load
from ner_features.tagger.token_table import tokens_in_context
from tests.pipelines.archive import Archive, check, content, rows, story
from tests.pipelines.test_archive_facts import with_footer
from tests.spark.processes import news

AMBIGUOUS = "name,type,id\nΆρης,PERSON,p1\nΆρης,ORG,o1\nΆρης,LOC,l1\nΘεσσαλονίκη,GPE,g1\n"


@pytest.fixture(scope="module")
def runner(spark):
    return SparkRunner("test", context=spark.sparkContext)


@pytest.fixture(scope="module")
def folder(tmp_path_factory, runner):
    """With an inbox, its feature table, and the data set that `tag` makes of it."""
    folder = tmp_path_factory.mktemp("features")
    (folder / "names.csv").write_text(AMBIGUOUS, encoding="utf-8")
    archive = Archive(folder)
    archive.deliver("1.jsonl", *(news(number, 3) for number in range(12)), "broken", news(12, 1100))
    archive.deliver(
        "2.jsonl",
        story(1, "Ο Άρης κέρδισε στη Θεσσαλονίκη. Χαρά για τον Άρη.", title="Νίκη του Άρη", version=2),
        {"id": "2", "withdrawn": True},
        news(20, id="3", source="dio"),
        story(21, "The minister said that John Smith would go to London on the first train of the day.", title=None),
        story(22, "", title="Μόνο τίτλος από την Αθήνα"),
    )
    archive.run(gazetteer=str(folder / "names.csv"))
    features([archive.inbox], folder / "features", runner, Choice(gazetteer=str(folder / "names.csv")), None)
    return folder


def test_score_gives_the_tables_of_tag_and_tag_can_go_on_with_them(folder, runner):
    score(folder / "features", folder / "scored", runner)
    check(folder / "scored")
    assert content(folder / "scored") == content(folder / "out")
    first_runs = {row["first_run_id"] for row in rows(folder / "scored", "articles")}
    assert first_runs == {row["run_id"] for row in rows(folder / "scored", "runs")}
    assert "g1" in {row["gazetteer_id"] for row in rows(folder / "scored", "mentions")}
    assert Archive(folder, folder / "scored").run()["files_read"] == 0


def test_score_adds_to_a_data_set_as_tag_would(folder, runner, tmp_path):
    earlier = Archive(tmp_path)
    earlier.deliver("0.jsonl", news(2), news(4), news(99))
    earlier.run(gazetteer=str(folder / "names.csv"))
    counts = score(folder / "features", earlier.output, runner).outcome.counts
    check(earlier.output)
    assert (counts["corrected"], counts["withdrawn"]) == (1, 1)
    assert earlier.texts() == Archive(folder).texts() | {"99": news(99)["text"]}

    earlier.run(gazetteer="none", retag=True)
    with pytest.raises(OtherSetup):
        score(folder / "features", earlier.output, runner)


def test_footers_are_left_out_whether_the_table_or_the_data_set_knows_them(runner, tmp_path):
    def deliver(name, *articles):
        (tmp_path / name).mkdir(exist_ok=True)
        archive = Archive(tmp_path / name)
        archive.deliver(f"{articles[0]['id']}.jsonl", *articles)
        return archive

    earlier = [with_footer(number) for number in range(6)]
    later = [with_footer(6), *(with_footer(number, source="dio") for number in range(7, 13))]
    features([deliver("later", *later).inbox], tmp_path / "features", runner, Choice(), None)
    scored = deliver("scored", *earlier)
    scored.run()
    score(tmp_path / "features", scored.output, runner)
    check(scored.output)
    left_out = [[one["reason"] for one in row["untagged"]] for row in rows(scored.output, "articles")]
    assert left_out == [["footer"]] * 13
    assert "Κρήτης" not in {row["surface"] for row in rows(scored.output, "mentions")}


def test_a_row_per_token_with_its_neighbours(folder):
    articles = {row["article_id"]: row for row in pq.read_table(folder / "features/articles").to_pylist()}
    tokens = sorted(pq.read_table(folder / "features/tokens").to_pylist(), key=itemgetter("article_id", "token"))
    for article_id, own in groupby(tokens, itemgetter("article_id")):
        own = list(own)
        assert [token["token"] for token in own] == list(range(len(own)))
        assert all(
            articles[article_id][one["field"]][one["start_char"] : one["end_char"]] == one["word"] for one in own
        )
    for _, sentence in groupby(tokens, itemgetter("article_id", "field", "sentence")):
        pos, before, after = zip(*map(itemgetter("pos", "previous_pos", "next_pos"), sentence), strict=True)
        assert (before, after) == ((None, *pos[:-1]), (*pos[1:], None))
    assert {token["gazetteer_name"] for token in tokens if token["word"] == "Άρη"} == {"Άρης"}


def test_the_table_has_the_columns_that_tag_gives_to_the_forest(folder):
    """Spark's windows and join against the arrays of `tag`."""
    tagger = load("el", folder / "names.csv")
    articles = pq.read_table(folder / "features/articles").sort_by("article_id")
    expected = tokens_in_context(tagger, articles).drop_columns("row")
    table = pq.read_table(folder / "features/tokens").sort_by([("article_id", "ascending"), ("token", "ascending")])
    assert len(table) > TOKENS_IN_A_ROW
    assert table.select(expected.schema.names).equals(expected)
    assert [table.schema.field(name).type for name in ("article_id", "revision", "gazetteer_name")] == ["string"] * 3


def test_a_feature_table_is_replaced_whole_even_by_an_empty_one(folder, runner, tmp_path):
    shutil.copytree(folder / "features", tmp_path / "features")
    features([Archive(tmp_path).inbox], tmp_path / "features", runner, Choice(), None)
    assert [len(pq.read_table(tmp_path / "features" / table)) for table in ("tokens", "articles", "rejects")] == [0] * 3
    score(tmp_path / "features", tmp_path / "scored", runner)
    assert rows(tmp_path / "scored", "mentions") == []


def test_the_two_kinds_of_folder_are_not_mistaken(folder, runner, tmp_path):
    with pytest.raises(UserError, match="this is a data set"):
        features([folder / "inbox"], folder / "out", runner, Choice(), None)
    with pytest.raises(UserError, match="this is a feature table"):
        Archive(folder, folder / "features").run()
    with pytest.raises(UserError, match="not a feature table"):
        score(folder / "out", tmp_path / "scored", runner)

    damaged = shutil.copytree(folder / "features", tmp_path / "damaged")
    max(damaged.glob("tokens/*"), key=lambda file: file.stat().st_size).unlink()
    with pytest.raises(UserError, match="Run `features` again"):
        score(damaged, tmp_path / "scored", runner)

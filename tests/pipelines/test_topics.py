import pytest

from ner_features.pipelines import models
from ner_features.pipelines.models import OtherSetup, default_topics
from ner_features.topics.examples import Examples
from ner_features.topics.training import train
from tests.pipelines.archive import story

TEXTS = {"sport": "γκολ νίκη ομάδα αγώνας", "economy": "τράπεζα φόρος αγορά ευρώ"}


def test_topics_are_added_remembered_and_taken_away(archive, tmp_path):
    texts = [f"{text} {number}" for text in TEXTS.values() for number in range(10)]
    train(Examples(texts, [label for label in TEXTS for _ in range(10)], "test")).save(tmp_path / "topics")

    archive.deliver("1.jsonl", story(1, TEXTS["sport"]))
    archive.run(topics=str(tmp_path / "topics"))
    archive.deliver("2.jsonl", story(2, TEXTS["economy"]))
    archive.run()
    assert {row["article_id"]: row["topic"] for row in archive.rows("articles")} == {"1": "sport", "2": "economy"}
    assert all(0.5 < row["topic_confidence"] <= 1 for row in archive.rows("articles"))

    archive.run(topics="none", retag=True)
    assert {(row["topic"], row["topic_confidence"]) for row in archive.rows("articles")} == {(None, None)}


@pytest.fixture
def with_default(archive, monkeypatch):
    monkeypatch.setattr(models, "default_topics", default_topics)
    archive.deliver("1.jsonl", story(1, TEXTS["sport"]))
    return archive


def topics_of(archive):
    return {row["article_id"]: row["topic"] for row in archive.rows("articles")}


def test_a_new_greek_data_set_has_topics_for_its_greek_articles(with_default):
    with_default.run()
    with_default.deliver("2.jsonl", story(2, TEXTS["economy"]), story(3, "The team won the match.", title=None))
    with_default.run()
    assert topics_of(with_default) == {"1": "sport", "2": "economy, business and finance", "3": None}
    assert with_default.run(topics="el")["retagged"] == 0


def test_another_languages_tagger_gets_no_topics(with_default, fake_tagger, monkeypatch):
    monkeypatch.setattr(fake_tagger, "language", "en")
    with_default.run()
    assert topics_of(with_default) == {"1": None}


def test_a_data_set_without_topics_stays_so_until_they_are_asked_for(with_default):
    with_default.run(topics="none")
    with_default.deliver("2.jsonl", story(2, TEXTS["economy"]))
    with_default.run()
    with_default.run(model="other", retag=True)
    assert topics_of(with_default) == {"1": None, "2": None}

    with pytest.raises(OtherSetup, match="--retag"):
        with_default.run(topics="el")
    with_default.run(topics="el", retag=True)
    assert topics_of(with_default) == {"1": "sport", "2": "economy, business and finance"}

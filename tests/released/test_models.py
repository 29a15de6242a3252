"""The models that release 0.1.0 stored still give what they gave.

Better tokens and names may change a few mentions. A wrong conversion changes many, as the last test shows.
"""

import copy
import json
import zipfile
from datetime import date
from pathlib import Path

import pyarrow as pa
import pytest

from ner_features.bundle import format_1
from ner_features.tagger import Tagger, load
from ner_features.topics import TopicModel

RELEASE = Path(__file__).parent / "0.1.0"
EXAMPLES = Path(__file__).parents[2] / "examples"
LEAST_AGREEMENT = 0.93
PLACE = ("article_id", "field", "start_char", "end_char", "type")


def rows(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def agreement(tagger):
    """The lowest share of mentions, in either table, that the other has too: with their confidence, key, and so on."""
    articles, expected = rows(RELEASE / "expected/articles.jsonl"), rows(RELEASE / "expected/mentions.jsonl")
    days = [article["published"] and date.fromisoformat(article["published"]) for article in articles]
    table = pa.Table.from_pylist(articles).select(["title", "text"]).append_column("published", pa.array(days))
    found = tagger.tag_articles(table).mentions.to_pylist()
    for mention in found:
        mention["article_id"] = articles[mention["row"]]["article_id"]

    def values(mentions, column):
        """Only those that have one, or a few dates would be lost among the names."""
        return {
            (*map(mention.get, PLACE), round(value, 3) if column == "confidence" else value)
            for mention in mentions
            if (value := mention[column]) is not None
        }

    shares = []
    for column in ("confidence", "entity_key", "name", "date_value", "gazetteer_id"):
        ours, theirs = values(found, column), values(expected, column)
        shares.append(len(ours & theirs) / max(len(ours), len(theirs)))
    return min(shares)


def stored(prefix):
    (path,) = RELEASE.glob(f"dataset/_ner_features/models/{prefix}-*.zip")
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def stored_tagger():
    return Tagger.unpack(stored("model") | stored("gazetteer"))


def test_the_tagger_gives_its_mentions():
    assert agreement(stored_tagger()) >= LEAST_AGREEMENT


def test_the_topic_model_gives_its_topics():
    articles = {row["id"]: row for path in EXAMPLES.glob("articles/*.jsonl") for row in rows(path)}
    expected = rows(RELEASE / "expected/topics.jsonl")
    table = pa.Table.from_pylist([articles[row["id"]] for row in expected])
    topics, confidences = TopicModel.load(RELEASE / "topics").label_articles(table)
    assert topics.to_pylist() == [row["topic"] for row in expected]
    # All are near 1, so it is the doubt that tells.
    assert [1 - each for each in confidences.to_pylist()] == pytest.approx(
        [1 - row["topic_confidence"] for row in expected], rel=0.01, abs=1.3e-7
    )


def test_an_old_model_always_has_the_same_id():
    """Data sets record these ids, so the conversion must not change once it is released."""
    tagger = stored_tagger()
    taggers = tagger, load(RELEASE / "tagger"), Tagger.unpack(tagger.pack())
    assert {each.model_id for each in taggers} == {"b84f1f3f75bf"}
    assert tagger.gazetteer_id == "f2f0fa6cf5a0"
    topics = TopicModel.unpack(stored("topics")), TopicModel.load(RELEASE / "topics")
    assert {each.model_id for each in topics} == {"0f009dca9e1a"}


@pytest.mark.parametrize(
    "spoil",
    [
        lambda frozen: frozen["forest_features"].reverse(),
        lambda frozen: frozen["linear_templates"].reverse(),
        lambda frozen: frozen["roles"].pop("PERSON"),
        lambda frozen: frozen["languages"]["el"].pop("writing"),
        lambda frozen: frozen["languages"]["el"].pop("inflection"),
        lambda frozen: frozen["languages"]["el"].pop("dates"),
        lambda frozen: frozen["languages"]["el"].pop("calendar"),
    ],
)
def test_a_wrong_conversion_would_be_noticed(spoil, monkeypatch):
    frozen = copy.deepcopy(format_1._frozen())
    spoil(frozen["tagger"])
    monkeypatch.setattr(format_1, "_frozen", lambda: frozen)
    assert agreement(stored_tagger()) < LEAST_AGREEMENT

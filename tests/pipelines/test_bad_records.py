"""No single record stops a night, and a failure of the machine still does."""

import errno
import json

import pytest

from ner_features.errors import RunFailed
from ner_features.pipelines import annotating
from tests.pipelines.archive import story

DEEP = '{"a":' * 990 + "1" + "}" * 990


def rejects(archive):
    return [(row["input_file"].rpartition("/")[2], row["position"]) for row in archive.rows("rejects")]


@pytest.mark.parametrize(
    "bad",
    [
        *(f'{{"{field}": {DEEP}, "text": "ο Νίκος"}}' for field in ("id", "source", "title", "status", "version")),
        *(json.dumps(story(9, "Νίκος " * 6000) | {field: "α" * 400_000}) for field in ("id", "source", "url")),
    ],
    ids=range(8),
)
def test_a_record_past_a_limit_is_a_reject_that_names_it(archive, bad):
    archive.deliver("a.jsonl", story(1), bad, story(2))
    archive.run()
    assert (archive.texts().keys(), rejects(archive)) == ({"1", "2"}, [("a.jsonl", "line 2")])


def test_a_broken_item_does_not_hide_the_rest_of_its_file(archive):
    item = '<newsItem guid="urn:{}"><contentSet><inlineData encoding="base64">{}</inlineData></contentSet></newsItem>\n'
    items = item.format(1, "zrE") + item.format(2, "zrHOsg==")
    (archive.inbox / "a.xml").write_text(f"<newsMessage>\n{items}</newsMessage>")
    archive.run()
    assert (archive.texts(), rejects(archive)) == ({"urn:2": "αβ"}, [("a.xml", "line 2")])


def test_an_article_whose_mentions_would_overflow_is_rejected(archive, monkeypatch):
    monkeypatch.setattr(annotating, "MOST_INHERITED_BYTES", 10_000)
    archive.deliver("a.jsonl", story(1), story(2, "ο Νίκος " * 100, source="α" * 400), story(3))
    archive.run()
    assert (archive.texts().keys(), rejects(archive)) == ({"1", "3"}, [("a.jsonl", "line 2")])


def fail_on(monkeypatch, tagger, word, error):
    tag_articles = tagger.tag_articles

    def failing(self, articles, any_language=False):
        if any(word in text for text in articles["text"].to_pylist()):
            raise error
        return tag_articles(self, articles, any_language)

    monkeypatch.setattr(tagger, "tag_articles", failing)


def test_an_article_on_which_the_tagger_fails_is_rejected(archive, fake_tagger, monkeypatch):
    fail_on(monkeypatch, fake_tagger, "Μαρία4 ", IndexError("a bug"))
    archive.deliver("a.jsonl", *map(story, range(7)), story(1))
    assert archive.run()["added"] == 6
    assert rejects(archive) == [("a.jsonl", "line 5")]
    assert "IndexError: a bug" in archive.rows("rejects")[0]["reason"]


@pytest.mark.parametrize(
    ("word", "error", "raised"),
    [
        ("Μαρία1", MemoryError(), MemoryError),
        ("Μαρία1", OSError(errno.EIO, "Input/output error"), RunFailed),
        ("", ImportError("a broken installation"), ImportError),
    ],
)
def test_a_failure_of_the_machine_fails_the_run(archive, fake_tagger, monkeypatch, word, error, raised):
    archive.deliver("a.jsonl", story(1), story(2))
    with monkeypatch.context() as patch, pytest.raises(raised):
        fail_on(patch, fake_tagger, word, error)
        archive.run()
    assert archive.run()["added"] == 2

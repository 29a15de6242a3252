"""Records that identify their article badly, or in another way than it was stored."""

import pytest

from tests.pipelines.archive import story


@pytest.mark.parametrize("url", ["N/A", "NULL", "#", "https://example.org/", "www.example.org"])
@pytest.mark.parametrize("own_id", [None, "1"])
def test_a_url_that_is_no_articles_own_merges_nothing(archive, url, own_id):
    archive.deliver("a.jsonl", *(story(number, id=own_id, url=url) for number in range(3)))
    assert archive.run()["added"] == 3


@pytest.mark.parametrize("mark", [{"url": "https://example.org/1"}, {"guid": "urn:1"}])
@pytest.mark.parametrize("same_night", [False, True])
def test_a_withdrawal_by_url_or_guid_finds_an_article_that_has_an_id(archive, mark, same_night):
    archive.deliver("a.jsonl", story(1, guid="urn:1"), story(2))
    if not same_night:
        archive.run()
    archive.deliver("b.jsonl", mark | {"withdrawn": True})
    archive.run()
    assert list(archive.texts()) == ["2"]
    for number, name in enumerate(["a.jsonl", "b.jsonl"], 3):
        archive.deliver(name, story(number), append=True)
        archive.run()
    assert sorted(archive.texts()) == ["2", "3", "4"]


def test_a_csv_row_read_half_written_is_not_kept_beside_the_whole(archive):
    text = " ".join(f"λέξη{number}" for number in range(100))
    for length in (200, len(text)):
        (archive.inbox / "a.csv").write_text(f"id,text\n1,{text[:length]}", "utf-8")
        archive.run()
    assert archive.texts() == {"1": text}


@pytest.mark.parametrize(("words", "left"), [(200, ["τίτλος 1", "τίτλος 3"]), (20, ["τίτλος 3"])])
def test_a_deleted_story_does_not_withdraw_another_that_had_its_id(archive, words, left):
    """Ids count from 1 each day. A short text is only a notice of the withdrawal."""
    text = " ".join(f"άλλη{number}" for number in range(words))
    deleted = story(2, text, id="1", url=None, status="deleted")
    for record in (story(1, url=None), deleted, story(3, id="1", url=None)):
        archive.deliver("export.jsonl", record)
        archive.run()
    titles = sorted(row["title"] for row in archive.rows("articles"))
    assert titles == left

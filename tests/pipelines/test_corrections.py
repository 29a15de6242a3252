"""Which version of an article stands."""

import shutil

import pytest

from ner_features.pipelines.in_process import InProcess
from tests.pipelines.archive import Archive, content, edited, story


def first_words(archive):
    return {article_id: text.split()[1] for article_id, text in archive.texts().items()}


def test_a_correction_replaces_its_rows_even_with_no_entities_and_a_new_date(archive):
    old = archive.deliver("1.jsonl", story(1, guid="urn:1"), story(2))
    archive.run()
    before = {row["article_id"]: row["revision"] for row in archive.rows("articles")}
    new = archive.deliver("2.jsonl", story(1, story(1)["text"].lower(), guid="urn:1", date="2023-01-05"))
    counts = archive.run()
    assert (counts["corrected"], counts["added"]) == (1, 0)
    assert {row["article_id"] for row in archive.rows("mentions")} == {"2"}

    after = {row["article_id"]: row["revision"] for row in archive.rows("articles")}
    (change,) = archive.rows("changes")
    assert list(change.values())[:-1] == ["1", "corrected", "GUID", before["1"], after["1"], str(old), str(new)]


@pytest.mark.parametrize(
    ("new", "old"),
    [({"version": 2}, {"version": 1}), ({"updated": "2024-03-02T10:00Z"}, {"updated": "2024-03-02T09:00Z"})],
)
@pytest.mark.parametrize("same_night", [True, False])
def test_a_late_old_copy_loses(archive, new, old, same_night):
    archive.deliver("1.jsonl", edited(1, "Νέος", **new))
    if not same_night:
        archive.run()
    archive.deliver("2.jsonl", edited(1, "Παλιός", **old))
    assert archive.run()["unchanged"] == 1
    assert first_words(archive) == {"1": "Νέος"}


def test_a_higher_version_of_the_same_text_is_remembered(archive):
    for name, word, version in [("1", "Άλφα", 1), ("2", "Άλφα", 5), ("3", "Βήτα", 3)]:
        archive.deliver(f"{name}.jsonl", edited(1, word, version=version))
        archive.run()
    assert first_words(archive) == {"1": "Άλφα"}


def test_two_versions_in_a_night_give_the_same_article_however_the_work_is_shared(tmp_path, fake_tagger):
    first = Archive(tmp_path)
    for night in range(6):
        first.deliver(f"{night}.jsonl", *(edited(number, f"Νίκος{night}") for number in range(night, 9)), story(20))
    first.run()
    second = Archive(tmp_path, tmp_path / "other")
    second.run(InProcess(4), {"part_megabytes": 0.02})
    assert content(first.output) == content(second.output)
    assert first_words(first)["8"] == "Νίκος5"


def test_reading_an_old_file_again_does_not_undo_a_correction_or_a_withdrawal(archive):
    archive.deliver("feed.jsonl", story(1), story(2), story(3))
    archive.run()
    archive.deliver("fixes.jsonl", edited(1, "Κώστας"), {"id": "2", "withdrawn": True})
    archive.run()
    expected = archive.texts()
    assert expected.keys() == {"1", "3"}

    shutil.copy(archive.inbox / "feed.jsonl", archive.inbox / "feed (copy).jsonl")
    assert archive.run()["taken"] == 0
    archive.deliver("feed.jsonl", story(4), append=True)
    assert archive.run()["taken"] == 1
    archive.deliver("feed.jsonl", story(5), append=True).rename(archive.inbox / "feed.1.jsonl")
    assert archive.run()["taken"] == 1
    assert archive.texts() == expected | {"4": story(4)["text"], "5": story(5)["text"]}
    assert len(archive.rows("changes")) == 2


def test_a_growing_log_lists_each_change_once(archive):
    for word in ("Ένας", "Δύο", "Τρεις"):
        archive.deliver("log.jsonl", edited(1, word), append=True)
        archive.run()
    assert (first_words(archive), len(archive.rows("changes"))) == ({"1": "Τρεις"}, 2)


def test_a_copy_of_a_file_whose_only_article_was_corrected_changes_nothing(archive):
    for name, word in [("a", "Πρώτος"), ("b", "Δεύτερος"), ("a again", "Πρώτος")]:
        archive.deliver(f"{name}.jsonl", edited(1, word))
        archive.run()
    assert first_words(archive) == {"1": "Δεύτερος"}


@pytest.mark.parametrize("names", [["a", "a", "a"], ["a", "b", "c"]])
def test_a_correction_can_be_taken_back(archive, names):
    nights = [[edited(1, "Πρώτος"), story(2)], [edited(1, "Δεύτερος")], [edited(1, "Πρώτος")]]
    for name, records in zip(names, nights, strict=True):
        archive.deliver(f"{name}.jsonl", *records)
        archive.run()
    assert first_words(archive)["1"] == "Πρώτος"


def test_wire_copies_share_a_text_hash(archive):
    text = story(1)["text"]
    archive.deliver("1.jsonl", story(1), story(2, text.replace(" ", "  ") + "\n", source="dio"), story(3))
    archive.run()
    one, two, three = (row["text_hash"] for row in archive.rows("articles"))
    assert one == two != three

"""Withdrawals, drafts and embargoes: nothing leaks, and no other article is struck."""

import shutil
from datetime import UTC, datetime, timedelta

import pytest

from ner_features.corpus import publication
from ner_features.dataset import embargoes
from tests.pipelines.archive import edited, story

WITHDRAWAL = {"id": "1", "withdrawn": True}


def nights(archive, *records):
    for record in records:
        archive.deliver(f"{len(list(archive.inbox.iterdir()))}.jsonl", record)
        counts = archive.run()
    return counts


def reasons(archive):
    return [row["reason"] for row in archive.rows("skipped")]


@pytest.mark.parametrize(
    "withdrawal",
    [
        WITHDRAWAL,
        {"url": "http://www.example.org/1/", "withdrawn": True},
        {"guid": "urn:1", "status": "killed"},
        WITHDRAWAL | {"text": "Λάθος."},
        WITHDRAWAL | {"deleted_at": "2024-03-09"},
        {"id": "1", "status": "private"},
        story(1, status="draft"),
        story(1, id=None, url=None, private=True),
    ],
)
@pytest.mark.parametrize("same_night", [False, True])
def test_a_withdrawal_removes_its_article_and_leaves_a_row(archive, withdrawal, same_night):
    first = archive.deliver("a.jsonl", story(1, guid="urn:1"), story(2))
    if not same_night:
        archive.run()
    second = archive.deliver("b.jsonl", withdrawal)
    assert archive.run()["withdrawn"] == 1
    for number, name in enumerate(["a.jsonl", "b.jsonl"], 3):
        archive.deliver(name, story(number), append=True)
        archive.run()
    assert sorted(archive.texts()) == ["2", "3", "4"]
    (change,) = archive.rows("changes")
    assert (change["article_id"], change["change"]) == ("1", "withdrawn")
    assert (change["old_file"], change["new_file"]) == (str(first), str(second))


@pytest.mark.parametrize(
    "other",
    [{"date": "2024-03-02"}, {"source": "dio"}, {"url": "https://example.org/2"}, {"title": "άλλος"}, {"id": "2"}],
)
def test_a_withdrawal_of_another_article_is_shown_and_removes_nothing(archive, other):
    counts = nights(archive, story(1), WITHDRAWAL | other)
    assert (len(archive.texts()), counts["unchanged"], counts["set_aside"]) == (1, 0, 1)
    assert reasons(archive) == ["a withdrawal that matches no article"]


def test_a_deleted_story_does_not_withdraw_another_that_had_its_id(archive):
    nights(archive, story(1, url=None), story(2, id="1", url=None, title=None, status="deleted"))
    assert archive.texts().keys() == {"1"}


@pytest.mark.parametrize("telling", [{"source": "dio"}, {"date": "2024-03-02"}, "article_id"])
def test_a_withdrawal_that_could_mean_two_articles_is_rejected(archive, telling):
    archive.deliver("1.jsonl", story(1), story(2, id="1", source="dio", date="2024-03-02"), WITHDRAWAL)
    assert archive.run()["rejected"] == 1
    (reject,) = archive.rows("rejects")
    longer_id = max(archive.texts(), key=len)
    assert (reject["position"], longer_id in reject["reason"]) == ("line 3", True)
    nights(archive, WITHDRAWAL | ({"id": longer_id} if telling == "article_id" else telling))
    assert archive.texts() == {"1": story(1)["text"]}


def test_a_missing_file_withdraws_nothing(archive):
    nights(archive, story(1))
    (archive.inbox / "0.jsonl").unlink()
    archive.run()
    assert archive.texts().keys() == {"1"}


@pytest.mark.parametrize(
    ("before", "again", "is_back"),
    [
        ({}, {}, False),
        ({}, {"id": "7"}, False),
        ({}, {"updated": "2024-03-02"}, False),
        ({"version": 1}, {"version": 1}, False),
        ({"version": 1}, {"version": 2}, True),
        ({}, {"version": 2}, True),
        ({"updated": "2024-03-01"}, {"updated": "2024-03-02"}, True),
        ({}, {"updated": "2099-01-01"}, True),
    ],
)
def test_a_withdrawn_article_stays_out_until_it_is_newer(archive, before, again, is_back):
    counts = nights(archive, story(1, **before), WITHDRAWAL, edited(1, "Κώστας", **again))
    assert list(archive.texts()) == ["1"] * is_back
    assert counts["set_aside"] == (not is_back)
    assert {row["change"] for row in archive.rows("changes")} == {"withdrawn", *["restored"] * is_back}


@pytest.mark.parametrize("version", [{}, {"version": 2}])
def test_a_withdrawal_that_overtakes_its_article_holds_for_that_one_alone(archive, version):
    nights(archive, WITHDRAWAL | version, story(1, version=1))
    assert archive.texts() == {}
    nights(archive, story(2, id="1", version=1))
    assert archive.texts() == {"1": story(2)["text"]}
    nights(archive, story(1, version=3))
    assert len(archive.texts()) == 2


def test_a_withdrawal_does_not_hold_for_what_was_published_after_it(archive):
    nights(archive, WITHDRAWAL | {"version": 2}, story(1, date="2099-01-01", version=1))
    assert archive.texts().keys() == {"1"}


def test_an_old_withdrawal_read_again_spares_a_later_article_with_its_id(archive):
    archive.deliver("1.jsonl", story(1), WITHDRAWAL)
    archive.deliver("2.jsonl", story(2, id="1"))
    archive.run()
    archive.deliver("1.jsonl", story(3), append=True)
    assert archive.run()["rejected"] == 0
    assert sorted(archive.texts().values()) == [story(2)["text"], story(3)["text"]]


def test_an_article_can_be_withdrawn_twice_yet_a_moved_or_copied_inbox_changes_nothing(archive, tmp_path):
    for record in [story(1), WITHDRAWAL, edited(1, "Ξανά", version=2), WITHDRAWAL, edited(1, "Πάλι", version=3)]:
        assert nights(archive, record)["taken"] == 1
    (archive.inbox / "3.jsonl").rename(archive.inbox / "3 (done).jsonl")
    assert archive.run()["taken"] == 0
    archive.inbox = shutil.copytree(archive.inbox, tmp_path / "elsewhere", copy_function=shutil.copy)
    assert archive.run()["taken"] == 0
    assert archive.texts() == {"1": edited(1, "Πάλι")["text"]}


@pytest.mark.parametrize(
    "fields",
    [
        *({"status": status} for status in ("draft", "Private", "future", "scheduled", "Πρόχειρο", "embargoed")),
        *({"embargo": end} for end in (True, "9999-12-31", "Monday noon", "2199-06-01")),
        {"published": False},
        {"is_draft": 1},
    ],
)
@pytest.mark.parametrize("draft", [story(1), story(1, "σημειώσεις", date="2024-02-01")])
def test_what_is_not_published_is_listed_and_keeps_no_id_from_its_article(archive, fields, draft):
    counts = nights(archive, draft | fields)
    assert (archive.texts(), counts["rejected"], counts["set_aside"]) == ({}, 0, 1)
    assert "not published" in reasons(archive)[0] or "embargoed until 2199" in reasons(archive)[0]
    nights(archive, story(1))
    archive.deliver("0.jsonl", story(2), append=True)
    archive.run()
    assert archive.texts().keys() == {"1", "2"}


@pytest.mark.parametrize(
    "fields",
    [
        *({"embargo": end} for end in (False, "0", "NULL", "0000-00-00 00:00:00", "1970-01-01", "2024-01-01")),
        *({"status": status} for status in ("publish", "Ακυρώθηκε", 200, 1)),
        {"status": "embargoed", "embargo": "2024-01-01"},
        {"deleted_at": "1970-01-01T02:00:00+02:00"},
    ],
)
def test_what_holds_nothing_back(archive, fields):
    assert nights(archive, story(1, **fields))["added"] == 1


@pytest.fixture
def wait_days(monkeypatch):
    class Clock(datetime):
        ahead = timedelta()

        @classmethod
        def now(cls, zone=None):
            return datetime.now(zone) + cls.ahead

    for module in (publication, embargoes):
        monkeypatch.setattr(module, "datetime", Clock)
    return lambda days: setattr(Clock, "ahead", Clock.ahead + timedelta(days))


def until(days):
    return {"embargo": (datetime.now(UTC) + timedelta(days)).isoformat()}


@pytest.mark.parametrize("file_stays", [True, False])
def test_an_embargoed_item_is_taken_by_the_first_run_after_its_time(archive, wait_days, file_stays):
    archive.deliver("a.jsonl", story(1, **until(1)))
    archive.run()
    archive.deliver("a.jsonl", story(2), append=file_stays)
    archive.run()
    assert archive.texts().keys() == {"2"}
    wait_days(2)
    counts = archive.run()
    assert (counts["records_read"], counts["added"], reasons(archive)) == (1, 1, [])
    assert archive.texts().keys() == {"1", "2"}
    assert archive.run()["records_read"] == 0


@pytest.mark.parametrize(
    ("meanwhile", "after_two_days", "after_four"),
    [
        (WITHDRAWAL, [], []),
        (story(1, **until(3)), [], [story(1)["text"]]),
        (edited(1, "Κώστας"), [edited(1, "Κώστας")["text"]], [edited(1, "Κώστας")["text"]]),
    ],
    ids=["withdrawn", "extended", "overtaken"],
)
def test_what_comes_during_an_embargo_holds(archive, wait_days, meanwhile, after_two_days, after_four):
    nights(archive, story(1, **until(1)), meanwhile)
    for expected in (after_two_days, after_four):
        wait_days(2)
        archive.run()
        assert list(archive.texts().values()) == expected


@pytest.mark.parametrize("version", [{}, {"version": 2}])
def test_an_embargoed_update_leaves_the_published_version_until_its_time(archive, wait_days, version):
    nights(archive, story(1), edited(1, "Κώστας", **until(1), **version))
    assert archive.texts() == {"1": story(1)["text"]}
    wait_days(2)
    assert archive.run()["corrected"] == 1
    assert archive.texts() == {"1": edited(1, "Κώστας")["text"]}


def test_a_post_can_go_back_to_being_a_draft_in_a_growing_export(archive):
    for night, status in enumerate(["draft", "publish", "draft"]):
        archive.deliver("all.jsonl", story(1, status=status), *map(story, range(2, 3 + night)))
        archive.run()
        assert ("1" in archive.texts()) == (status == "publish")


def test_a_copy_of_a_log_that_has_grown_repeats_no_withdrawal(archive, tmp_path):
    archive.deliver("z-log.jsonl", story(1), WITHDRAWAL)
    nights(archive, edited(1, "Ξανά", version=2))
    archive.deliver("z-log.jsonl", story(2), append=True)
    archive.run()
    archive.inbox = shutil.copytree(archive.inbox, tmp_path / "elsewhere", copy_function=shutil.copy)
    assert archive.run()["taken"] == 0


def test_a_second_withdrawal_in_a_log_that_is_now_read_in_pieces(archive):
    archive.deliver("z-log.jsonl", story(1), WITHDRAWAL)
    nights(archive, edited(1, "Ξανά", version=2))
    archive.deliver("z-log.jsonl", *map(story, range(2, 9)), WITHDRAWAL, append=True)
    assert archive.run(settings={"part_megabytes": 0.01})["withdrawn"] == 1

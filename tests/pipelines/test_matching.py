"""Which record is which article: the table in docs/corrections.md."""

import pytest

from ner_features.urls import page_of
from tests.pipelines.archive import edited, story

TEXT = "ο Νίκος είπε ότι το έργο θα τελειώσει μέσα στο καλοκαίρι αν δεν αλλάξει κάτι"
EDITED = TEXT.replace("Νίκος", "Κώστας")
OTHER = "η Ελένη κέρδισε χθες δύο μετάλλια στους αγώνες κολύμβησης της χρονιάς"
GROWN = " ".join(f"νέα{number}" for number in range(200))
PAGE, OTHER_PAGE, NEXT_DAY = "https://a.gr/1", "https://a.gr/2", "2024-03-02"
LATE, MIDNIGHT = {"updated": "2024-03-01T23:50"}, {"updated": "2024-03-02T00:20", "date": NEXT_DAY}
NEW = {"title": "άλλος", "text": OTHER}

# What the two records give beyond id 1, a source, a date and a title; and the rule that joins them, if any.
PAIRS = [
    ({"guid": "urn:x:1"}, {"guid": "urn:x:1", "id": "2", "date": "2024-09-09", **NEW}, "GUID"),
    ({}, {"date": "2024-04-01"}, "same text"),
    ({"url": PAGE}, {"url": PAGE, "id": "2", "source": "dio"}, "same text"),
    ({"url": PAGE}, {"url": OTHER_PAGE}, "same text"),
    ({"url": PAGE}, {"url": OTHER_PAGE, "date": NEXT_DAY}, None),
    ({"url": PAGE}, {"url": OTHER_PAGE, "id": "2"}, None),
    ({}, {"source": "dio"}, None),
    ({"url": PAGE, "source": None}, {"url": "https://b.gr/1", "source": None}, None),
    ({"title": None}, {"title": None, "id": "2"}, None),
    ({}, {"text": EDITED, "title": "άλλος", "source": None}, "similar text"),
    ({}, {"text": f"{TEXT} {OTHER} {OTHER.upper()}"}, "similar text"),
    ({"text": ""}, {}, "similar text"),
    (
        {"url": PAGE, "id": None},
        {"url": f"{PAGE}/?utm_source=x", "id": "2", "text": EDITED, "title": "β"},
        "similar text",
    ),
    ({"url": PAGE, "source": None}, {"text": EDITED}, "similar text"),
    ({"id": None}, {"id": None, "text": EDITED}, "similar text"),
    ({}, {"id": "2", "text": EDITED}, None),
    ({}, {"text": EDITED, "date": NEXT_DAY}, None),
    ({"url": PAGE, "date": None}, {"url": OTHER_PAGE, "date": None, "text": EDITED}, None),
    ({"url": PAGE, "id": None, "page": 1}, {"url": PAGE, "id": None, "page": 2, "text": EDITED}, None),
    ({}, {"text": OTHER}, None),
    ({"url": PAGE}, {"url": PAGE, **NEW}, None),
    ({"version": 1}, {"version": 2, "title": "άλλος", "text": GROWN}, "version"),
    ({}, {"version": 2, **NEW}, "version"),
    ({"updated": "2024-03-01T09:00"}, {**LATE, **NEW}, "version"),
    ({"updated": "2024-03-01T09:00", "url": PAGE}, {**LATE, **NEW, "url": OTHER_PAGE}, None),
    ({"version": 1}, {"version": 1, **NEW}, None),
    ({"version": 1}, {"version": 2, "source": "dio", **NEW}, None),
    ({"version": 1}, {"version": 2, "date": "2024-03-04", "text": GROWN}, None),
    ({"version": 1}, {"version": 2, "date": NEXT_DAY, **NEW}, None),
    ({"version": 1}, {"version": 2, "date": NEXT_DAY, "text": GROWN}, "version overnight"),
    (LATE, {**MIDNIGHT, "text": GROWN}, "version overnight"),
    ({"updated": "2024-03-01T00:20"}, {**MIDNIGHT, "text": EDITED}, None),
]


@pytest.mark.parametrize(("first", "second", "rule"), PAIRS)
@pytest.mark.parametrize("same_night", [True, False])
def test_a_record_replaces_an_article_only_on_evidence_that_agrees(archive, first, second, rule, same_night):
    first, second = (story(1, url=None) | {"text": TEXT} | fields for fields in (first, second))
    archive.deliver("1.jsonl", first)
    if not same_night:
        archive.run()
    archive.deliver("2.jsonl", second)
    archive.run()
    assert sorted(archive.texts().values()) == sorted([second["text"]] if rule else [first["text"], second["text"]])
    assert [row["rule"] for row in archive.rows("changes")] == ([rule] if rule else [])


@pytest.mark.parametrize(
    "url",
    ["http://WWW.A.gr/ν/1/", "https://a.gr/%CE%BD/1#comments", "a.gr/ν/1?utm_medium=x&fbclid=12", "//a.gr:443/ν/1?"],
)
def test_spellings_of_one_page(url):
    assert page_of(url) == page_of("https://a.gr/ν/1") != ""


def test_what_tells_pages_apart_is_kept():
    urls = ["/a", "/a?p=1", "/a?p=2", "/a?cid=1", "/a?cid=2", "/A", "/#!/a", "/?p=1"]
    assert len({page_of(f"https://a.gr{url}") for url in urls} - {""}) == len(urls)
    assert page_of("https://a.gr/a?x=1&y=2") == page_of("https://a.gr/a?y=2&amp;x=1")


@pytest.mark.parametrize("url", ["N/A", "#", "https://example.org/", "www.example.org", "Διεύθυνση Ειδήσεων"])
def test_a_url_that_is_no_articles_own_merges_nothing(archive, url):
    archive.deliver("a.jsonl", *({"url": url, "text": f"{TEXT} {number}"} for number in range(3)))
    assert archive.run()["added"] == 3


@pytest.mark.parametrize("shared", [{"url": PAGE, "title": "α"}, {"title": "Σεισμός"}])
def test_notices_on_one_template_in_one_file_are_all_kept(archive, shared):
    for name in ("a", "copy"):
        titles = [{"title": f"Κηδεία {n}"} if "url" in shared else {} for n in range(3)]
        archive.deliver(
            f"{name}.jsonl", *({"date": NEXT_DAY, "text": f"{TEXT} {n}"} | shared | titles[n] for n in range(3))
        )
        archive.run()
    assert len(archive.texts()) == 3


@pytest.mark.parametrize("fields", [{}, {"title": None}, {"updated": "2024-03-01T10:0{}"}])
def test_a_sheet_that_is_renumbered_every_night(archive, fields):
    for newest in range(1, 5):
        stories = range(newest, 0, -1)
        own = [{name: value and value.format(number) for name, value in fields.items()} for number in stories]
        archive.deliver("all.jsonl", *(story(n, id=row + 1, url=None, **own[row]) for row, n in enumerate(stories)))
        assert archive.run()["taken"] == 1
    assert sorted(archive.texts().values()) == [story(number)["text"] for number in range(1, 5)]


def test_a_row_that_is_both_renumbered_and_edited_is_found_in_its_file(archive):
    archive.deliver("all.jsonl", story(1, url=None))
    archive.run()
    archive.deliver("all.jsonl", story(2, id="1", url=None), edited(1, "Κώστας", id="2", url=None))
    archive.run()
    assert archive.texts()["1"] == edited(1, "Κώστας")["text"]
    assert len(archive.texts()) == 2


def test_an_export_that_counts_from_one_each_day(archive):
    for day in range(1, 4):
        rows = (story(10 * day + row, id=str(row), url=None, date=f"2024-03-0{day}") for row in (1, 2))
        archive.deliver("export.jsonl", *rows)
        assert archive.run()["id_collisions"] == (2 if day > 1 else 0)
    before = archive.texts()

    archive.deliver("export.jsonl", edited(21, "Κώστας", id="1", url=None, date="2024-03-02"))
    counts = archive.run()
    assert (counts["corrected"], counts["id_collisions"], len(before)) == (1, 0, 6)
    (changed,) = (key for key, text in archive.texts().items() if before[key] != text)
    assert before[changed] == story(21)["text"]


def test_unique_ids_setting_makes_any_known_id_a_correction(archive):
    archive.deliver("1.jsonl", story(1, url=None))
    archive.run(settings={"unique_ids": True})
    archive.deliver("2.jsonl", story(2, "σύντομο", id="1", url=None, source="dio", date="2024-08-08"))
    archive.run()
    assert archive.texts() == {"1": "σύντομο"}


def test_ids_fall_back_on_the_url_and_then_on_the_content(archive):
    anonymous = story(2, id=None, url=None)
    archive.deliver("1.jsonl", story(1, id=None), anonymous, anonymous)
    archive.deliver("2.jsonl", anonymous, edited(1, "Κώστας", id=None))
    assert archive.run()["added"] == 2
    assert archive.texts()["https://example.org/1"] == edited(1, "Κώστας")["text"]


@pytest.mark.parametrize(("before", "after", "articles"), [(TEXT, EDITED, 1), (TEXT[:22], TEXT, 1), (TEXT, OTHER, 2)])
def test_a_record_with_no_id_edited_in_place_replaces_itself(archive, before, after, articles):
    for name, text in [("1", before), ("1", after), ("copy", after), ("old copy", before)]:
        archive.deliver(f"{name}.jsonl", {"text": text})
        archive.run()
    assert after in archive.texts().values()
    assert len(archive.texts()) == articles


def test_a_csv_row_read_half_written_is_not_kept_beside_the_whole(archive):
    for length in (200, len(GROWN)):
        (archive.inbox / "a.csv").write_text(f"id,text\n1,{GROWN[:length]}", "utf-8")
        archive.run()
    assert archive.texts() == {"1": GROWN}


@pytest.mark.parametrize(
    "capture",
    [
        {"status": 404, "text": None},
        {"http_status": "503", "text": OTHER},
        {"text": ""},
        {"text": "", "title": None},
        {"text": "", "url": None, "updated": "2024-03-05"},
        {"text": GROWN[:200]},
        {"text": "Γίνετε συνδρομητής", "updated": "2024-03-05"},
        {"text": "Η σελίδα δεν υπάρχει", "title": "Λάθος", "date": None, "id": "9"},
    ],
)
def test_a_bad_capture_is_set_aside(archive, capture):
    archive.deliver("1.jsonl", story(1, GROWN, updated="2024-03-01"))
    archive.run()
    archive.deliver("2.jsonl", story(1) | capture)
    counts = archive.run()
    assert archive.texts() == {"1": GROWN}
    assert (counts["set_aside"], counts["rejected"], counts["unchanged"]) == (1, 0, 0)
    assert [row["position"] for row in archive.rows("skipped")] == ["line 1"]


def test_a_higher_version_may_be_far_shorter(archive):
    archive.deliver("1.jsonl", story(1, GROWN, version=1), story(1, OTHER, version=2))
    archive.run()
    assert archive.texts() == {"1": OTHER}

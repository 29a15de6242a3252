import base64
import gzip
import json
from datetime import date

import lxml.html
import pytest

from ner_features.analysis import counts, queries
from ner_features.analysis.news import news_of
from ner_features.analysis.selection import Filters, ask
from ner_features.errors import UserError
from ner_features.reports import lookup
from ner_features.reports.coverage import write_report
from tests.analysis import datasets


@pytest.fixture
def examples(tmp_path_factory):
    return datasets.examples(tmp_path_factory)


@pytest.fixture
def report(tmp_path):
    def made(dataset, **filters):
        write_report(dataset, tmp_path / "report.html", Filters(**filters), None)
        return lxml.html.fromstring(
            (tmp_path / "report.html").read_bytes(), parser=lxml.html.HTMLParser(huge_tree=True)
        )

    return made


def entities(page):
    found = {}
    for place, fields in json.loads(gzip.decompress(base64.b64decode(page.get_element_by_id("entities").text))):
        found.setdefault(place, {}).update(fields)
    return found


def table(page, section):
    rows = page.get_element_by_id(section).xpath(".//tr[td]")
    return [[" ".join(cell.itertext()).strip() for cell in row if "spark" not in cell.classes] for row in rows]


def words(page):
    return " ".join(page.xpath("//main")[0].text_content().split())


@pytest.mark.parametrize("filters", [{}, {"once": True}, {"topics": ("Οικονομία",), "since": date(2025, 3, 15)}])
def test_the_page_agrees_with_top(examples, report, filters):
    page = report(examples, **filters)
    top = ask(examples, Filters(**filters), lambda kept: queries.top(kept, most=1000))
    assert sorted(
        (one["key"], one["type"], one["name"], one["articles"], one["mentions"]) for one in entities(page).values()
    ) == sorted((row["entity_key"], row["type"], row["name"], row["articles"], row["mentions"]) for row in top)
    people = [[row["name"], str(row["articles"])] for row in top if row["type"] == "PERSON"]
    assert table(page, "top-people") == people[:10]
    for one in entities(page).values():
        assert sum(one["trend"][1]) == sum(one["outlets"][1]) == one["articles"]
        assert sum(uses for _, uses in one["variants"]) == one["mentions"]
        assert all(any(piece[2] for piece in example["pieces"][1::2]) for example in one["examples"])


def test_what_the_examples_say(examples, report):
    page = report(examples)
    assert page.xpath("//section/@id") == [
        "search",
        "coverage",
        "leaders",
        "rising",
        "together",
        "outlets",
        "topics",
        "sections",
        "runs",
    ]
    assert [row[1:] for row in table(page, "rising")[:1]] == [["7", "0.0%", "87.5%"]]
    assert page.xpath("//*[@id='rising']//button/text()")[0] == "Χανιά"
    assert table(page, "together")[0] == ["Κρήτη", "Χανιά", "6"]
    outlet, articles, *_, distinctive = table(page, "each-outlet")[2]
    assert (outlet, articles, distinctive.split()[0]) == ("Βόρειο Δελτίο", "10", "Θεσσαλονίκη")
    assert table(page, "runs")[0][2:4] == ["32", "32"]


def test_a_full_page_drops_details_first_and_keeps_what_it_shows(examples, report, monkeypatch):
    whole = report(examples)
    monkeypatch.setattr(lookup, "PACKED_BYTES", len(whole.get_element_by_id("entities").text) - 100)
    page = report(examples)
    kept = entities(page)
    assert len(page.get_element_by_id("entities").text) <= lookup.PACKED_BYTES + 2
    assert len(kept) == len(entities(whole)) > sum("examples" in one for one in kept.values())
    assert all(kept[int(place)]["examples"] for place in page.xpath("//@data-entity"))


def test_a_name_of_the_latest_days_is_kept_before_commoner_ones(examples, report, monkeypatch):
    monkeypatch.setattr(counts, "MOST_ENTITIES", 8)
    monkeypatch.setattr(counts, "LATEST_WEIGHT", 1)
    page = report(examples)
    assert "Μανώλης Ξυλουράκης" in [one["name"] for one in entities(page).values()]
    assert "The page holds the 8 commonest names" in words(page)


def test_pages_with_little_to_show_say_so(examples, report, tmp_path):
    assert "No article passes these filters" in words(report(examples, since=date(2030, 1, 1)))
    assert "The data set is empty" in words(report(datasets.tagged(tmp_path, [])))
    assert "No names were found" in words(report(datasets.tagged(tmp_path, [{"text": "και όμως βρέχει"}])))
    undated = report(datasets.tagged(tmp_path, [{"text": "Πήγε στην Αθήνα."}]))
    assert "No article has a date" in words(undated)
    assert table(undated, "top-places") == [["Αθήνα", "1"]]


def test_a_digest_names_its_filters_and_explains_what_it_cannot_show(tmp_path, report):
    (tmp_path / "names.json").write_text(json.dumps([{"name": "Αθήνα", "type": "GPE"}]))
    for day, text in (("01", "Πήγε στη Γαλλία."), ("02", "Ο Νίκος Παπαδάκης πήγε στην Αθήνα.")):
        record = {"date": f"2024-03-{day}", "source": "Φάρος", "text": text}
        dataset = datasets.tagged(tmp_path, [record], gazetteer=str(tmp_path / "names.json"))
    page = report(dataset, listed=True, new=news_of(dataset, "latest")[0])
    assert "listed names only, first stored since" in page.get_element_by_id("filters").text
    assert [one["name"] for one in entities(page).values()] == ["Αθήνα"]
    for reason in (
        "all from 2024-03-02",
        "measured against earlier days",
        "No two of these names share",
        "only one outlet",
    ):
        assert reason in words(page)
    assert "No listed name is in these articles" in words(report(dataset, listed=True, until=date(2024, 3, 1)))


def test_text_stays_text(tmp_path_factory, report):
    page = report(datasets.odd(tmp_path_factory))
    assert not page.xpath("//img | //b")
    assert table(page, "each-outlet")[0][0] == datasets.ODD_SOURCE


def test_the_report_replaces_no_file_that_is_not_a_page(tmp_path):
    (tmp_path / "news.jsonl").write_text("{}")
    with pytest.raises(UserError, match=r"ends in \.html"):
        write_report(tmp_path / "out", tmp_path / "news.jsonl", Filters(), None)
    assert (tmp_path / "news.jsonl").read_text() == "{}"

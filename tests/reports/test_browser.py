"""The report in headless Chromium: pytest -m browser."""

import shutil

import pytest

from ner_features.analysis import search
from ner_features.analysis.selection import Filters, ask
from ner_features.entity_types import AMOUNTS, DATES
from ner_features.reports import lookup
from ner_features.reports.coverage import write_report
from tests.analysis import datasets

pytestmark = pytest.mark.browser
OFFLINE = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium") or shutil.which("chromium-browser")
    assert program, "chromium is not on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu", "--no-first-run", *OFFLINE])


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a data set's report. The test fails on any console error, and on any request but the page's own."""
    page, report = browser.new_page(), tmp_path / "report.html"
    problems = []
    page.on("console", lambda message: message.type == "error" and problems.append(message.text))
    page.on("pageerror", lambda error: problems.append(error))
    page.on("request", lambda asked: asked.url == report.as_uri() or problems.append(asked.url))

    def opened(dataset, width=1280):
        write_report(dataset, report, Filters(), None)
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(report.as_uri())
        if page.locator("#query").count():
            page.wait_for_selector("#results button")
        return page

    yield opened
    page.close()
    assert problems == []


def test_search_and_select(visit, tmp_path_factory):
    page = visit(datasets.examples(tmp_path_factory))
    page.fill("#query", "ευρωπαικης")
    page.click("#results button:has-text('Επιτροπή')")
    assert page.inner_text("#entity-name").startswith("Ευρωπαϊκή Επιτροπή")
    assert "Κομισιόν" in page.inner_text("#entity-variants")
    assert page.locator("#entity-examples mark.own.organisations").count() == 3
    assert page.locator("#entity-examples mark.places").count() > 0
    assert page.evaluate("byId('entity-trend').data[0].y") == [0, 1, 0, 1, 1, 0, 0, 0]
    page.select_option("#measure", "share")
    assert page.evaluate("byId('entity-trend').data[0].y")[1] == 1 / 4

    page.fill("#query", "Ζανζιβάρη")
    assert page.inner_text("#result-count").startswith("No name fits")
    page.click("#rising button:has-text('Χανιά')")
    assert page.inner_text("#entity-name").startswith("Χανιά")
    page.click("#entity-companions button:has-text('Κρήτη')")
    assert page.inner_text("#entity-name").startswith("Κρήτη")


def test_the_search_box_finds_what_the_command_finds(visit, tmp_path_factory):
    dataset = datasets.examples(tmp_path_factory)
    page = visit(dataset)
    for typed in [*datasets.SEARCHES, "τραπεζα", "Ε", "μα", "ελλαδας τραπεζα"]:
        found = ask(dataset, Filters(), lambda kept, typed=typed: search.find(kept, typed, most=50))
        names = [row["name"] for row in found if row["type"] not in DATES + AMOUNTS]
        page.fill("#query", typed)
        assert page.locator("#results span").all_inner_texts() == names, typed


@pytest.mark.parametrize("made", [datasets.examples, datasets.odd])
def test_a_phone_needs_no_sideways_scrolling(visit, tmp_path_factory, made):
    assert visit(made(tmp_path_factory), 360).evaluate("document.documentElement.scrollWidth") == 360


def test_text_stays_text(visit, tmp_path_factory):
    page = visit(datasets.odd(tmp_path_factory))
    page.fill("#query", "Ομίλου Δυτικών Ανέμων")
    assert page.text_content("#entity-name").startswith(datasets.ODD_NAME)
    assert "</script><img src=x" in page.text_content("#entity-examples")
    assert "<b>www.plain.example</b>" in page.text_content("#volume")
    page.fill("#query", datasets.SCRIPT)
    assert page.locator("img, b, #entity a").count() == 0
    assert page.title() != "ran"


def test_a_name_without_details_points_to_the_command(visit, tmp_path_factory, monkeypatch):
    dataset = datasets.examples(tmp_path_factory)
    whole = len(visit(dataset).text_content("#entities"))
    monkeypatch.setattr(lookup, "PACKED_BYTES", whole - 300)
    page = visit(dataset)
    page.fill("#query", "Σύρος")
    assert page.is_visible("#entity-elsewhere")
    assert not page.is_visible("#entity-examples")


def test_empty_and_undated_data_sets(visit, tmp_path):
    assert "empty" in visit(datasets.tagged(tmp_path, [])).inner_text("main")
    page = visit(datasets.tagged(tmp_path, [{"text": "Πήγε στην Αθήνα."}]))
    assert page.inner_text("#entity-examples mark").startswith("Αθήνα")

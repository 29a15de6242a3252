"""The pages in headless Chromium: pytest -m browser."""

import re

import pytest

from ner_features.analysis import search
from ner_features.analysis.selection import Filters, ask
from ner_features.entity_types import AMOUNTS, DATES
from ner_features.reports import coverage, lookup
from tests.analysis import datasets, newsroom
from tests.reports.test_comparison import MARKUP, compared
from tests.study.test_command import gold, study  # noqa: F401

pytestmark = pytest.mark.browser


@pytest.fixture
def news(visit, tmp_path_factory):
    return visit(newsroom.dataset(tmp_path_factory))


def shows(page, name):
    page.wait_for_selector(f"#entity-name:text-is('{name}')", timeout=10_000)


def focused(page):
    return page.evaluate("document.activeElement.id")


def drawn(page, chart, path):
    return page.evaluate(f"document.getElementById('{chart}').data[0].{path}")


def leave_and_return(page):
    page.goto("about:blank")
    page.go_back()


def test_back_and_forward_go_through_the_entities_that_were_opened(visit, tmp_path_factory):
    page = visit(datasets.examples(tmp_path_factory))
    page.locator("#query").press_sequentially("χανια")
    page.click("#entity-companions button:has-text('Κρήτη')")
    page.click("nav >> text=Rising")
    shows(page, "Κρήτη")
    page.go_back()
    page.go_back()
    shows(page, "Χανιά")
    assert (page.input_value("#query"), focused(page)) == ("χανια", "entity")
    page.go_back()
    shows(page, "Ελένη Βαρδαλάκη")
    page.go_forward()
    shows(page, "Χανιά")


def test_an_address_opens_its_entity_in_a_rebuilt_report(news, visit, tmp_path_factory):
    news.click("#top-places button:has-text('Γαλλία')")
    address, place = news.url, news.get_attribute("#top-places button:has-text('Γαλλία')", "data-entity")
    page = visit(datasets.examples(tmp_path_factory), fragment=address[address.index("#") :])
    shows(page, "Γαλλία")
    assert page.get_attribute("#results [aria-current=true]", "data-entity") != place
    assert 0 <= page.locator("#entity").bounding_box()["y"] < 100

    for fragment in ("#entity=0123456789abcdef", "#entity=%E0%A4%A;<b>x"):
        page.goto(page.url.partition("#")[0] + fragment)
        page.wait_for_selector("#missing:has-text('does not hold')")
        assert not page.is_visible("#entity")
    assert "<b>" not in page.inner_text("#missing")
    page.click("#results button")
    assert not page.is_visible("#missing")


def test_the_learner_and_its_matrix_agree_after_back(page, gold):  # noqa: F811
    study(gold)
    page.goto(gold.with_name("report.html").as_uri())
    assert page.locator(".js-plotly-plot").count() == page.locator(".chart").count() + 1 > 15
    page.select_option("#learner", "SVM")
    page.click("nav a")
    leave_and_return(page)
    chosen = page.evaluate("learner.selectedIndex")
    assert page.input_value("#learner") == "SVM"
    assert [place for place, panel in enumerate(page.locator(".learner").all()) if panel.is_visible()] == [chosen]
    assert drawn(page, "confusion", "text") == page.evaluate(f"pageData('confusions')[{chosen}].data[0].text")


def test_the_variant_and_its_matrix_agree_after_back(page, tmp_path):
    page.goto(compared(tmp_path).as_uri())
    assert page.locator(".js-plotly-plot").count() == 6
    assert MARKUP in page.locator("#confusion .ytick").all_text_contents()
    assert page.locator("svg a").count() == 0
    page.select_option("#variant", index=1)
    leave_and_return(page)
    assert page.evaluate(
        "[choice.selectedIndex, document.getElementById('confusion').data === figures[1].confusion.data]"
    ) == [1, True]


def test_a_partial_month_is_marked_and_weeks_are_offered(news):
    news.select_option("#unit", "month")
    assert drawn(news, "entity-trend", "marker.pattern.shape") == ["", "", "/"]
    assert "The last month is partial (hatched): it has articles up to 2024-03-10" in news.inner_text("#trend-note")
    assert "partial (dotted)" in news.inner_text("#leaders")
    assert len(news.get_attribute("#leaders polyline:not(.partial)", "points").split()) == 2
    by_month = drawn(news, "entity-trend", "y")
    news.select_option("#unit", "week")
    by_week = drawn(news, "entity-trend", "y")
    assert (len(by_week), sum(by_week)) == (10, sum(by_month))
    news.select_option("#volume-unit", "month")
    assert drawn(news, "volume", "marker.pattern.shape")[-1] == "/"


def test_a_rising_name_is_drawn_rising_with_sentences_from_its_days(news):
    assert news.locator("#rising button").all_inner_texts() == [newsroom.RISER]
    heights = [bar.bounding_box()["height"] for bar in news.locator("#rising .steps span").all()]
    assert heights[-1] > 2 * max(heights[:-1])
    assert news.inner_text("#rising figcaption") >= newsroom.LAST_WEEK
    assert "leaves out 14 recent articles" in news.inner_text("#rising")
    news.click("#rising button")
    assert news.input_value("#measure") == "share"
    assert "It rose from 2024-03-04 to 2024-03-10 " in news.inner_text("#trend-note")
    assert news.inner_text("#entity-examples h4") == "From the rising days"
    assert min(news.locator("#entity-examples figcaption").all_inner_texts()[:3]) >= newsroom.LAST_WEEK


def test_what_is_cut_short_says_so(visit, tmp_path_factory, monkeypatch):
    monkeypatch.setattr(coverage, "PARTS_LISTED", 5)
    page = visit(newsroom.dataset(tmp_path_factory), afresh=True)
    assert page.locator("#outlets .card:has(.heat-map)").inner_text().count("The 5 largest of the 10 outlets") == 1
    page.fill("#query", "Αθήνα")
    assert page.locator("#entity-outlets span.chip").count() == 6
    page.click("text=Show all 8 outlets")
    assert page.locator("#entity-outlets span.chip").count() == 8

    page.fill("#query", "")
    total = int(re.fullmatch(r"The first 50 of (\d+) names, by articles", page.inner_text("#result-count"))[1])
    page.click("#more-results")
    assert page.locator("#results button").count() == total
    assert not page.is_visible("#more-results")


def test_any_two_outlets_are_set_side_by_side(news):
    news.select_option("#one-outlet", newsroom.NEWCOMER)
    news.select_option("#other-outlet", "outlet 7")
    leave_and_return(news)
    news.wait_for_selector("#two-outlets td")
    first = news.locator("#two-outlets tbody tr").first.locator("td").all_inner_texts()
    assert first == [newsroom.NEWCOMERS_OWN, "100.0%", "0.0%"]
    news.select_option("#other-outlet", newsroom.NEWCOMER)
    assert "two different outlets" in news.inner_text("#two-outlets")


def test_the_focus_goes_with_the_card_but_not_while_typing(news):
    for opener in ("#top-places button", "#entity-companions button", "#results button"):
        news.locator(opener).first.press("Enter")
        assert focused(news) == "entity"
    news.keyboard.press("Tab")
    assert focused(news) == "measure"
    news.locator("#query").press_sequentially("γαλ")
    assert focused(news) == "query"


def test_types_have_plain_names_and_an_empty_trend_a_reason(news):
    news.fill("#query", newsroom.UNDATED)
    assert news.inner_text("#entity-name small") == "country or city"
    assert not re.search("GPE|PERSON|CARDINAL", news.inner_text("main"))
    assert news.locator("[title=GPE]").count() == 0
    assert news.inner_text("#trend-note") == "No trend: none of its articles has a date."
    assert not news.is_visible("#entity-trend")
    news.fill("#query", newsroom.STRAY)
    assert news.inner_text("#trend-note").startswith("No trend: its articles lie outside")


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

    page.fill("#query", "Βαρδαλάκη Ελένη")
    shows(page, "Ελένη Βαρδαλάκη")
    page.fill("#query", "Ζανζιβάρη")
    assert page.inner_text("#result-count").startswith("No name fits")
    page.click("#rising button:has-text('Χανιά')")
    assert page.inner_text("#entity-name").startswith("Χανιά")
    page.click("#entity-companions button:has-text('Κρήτη')")
    assert page.inner_text("#entity-name").startswith("Κρήτη")


def test_the_search_box_finds_what_the_command_finds(visit, tmp_path_factory):
    dataset = datasets.examples(tmp_path_factory)
    page = visit(dataset)
    for typed in [*datasets.SEARCHES, "τραπεζα", "Ε", "μα", "ελλαδας τραπεζα", "Σταθογιάννης Νίκος", "βαρδαλ ελ"]:
        found = ask(dataset, Filters(), lambda kept, typed=typed: search.find(kept, typed, most=50))
        names = [row["name"] for row in found if row["type"] not in DATES + AMOUNTS]
        page.fill("#query", typed)
        assert page.locator("#results span").all_inner_texts() == names, typed


@pytest.mark.parametrize("made", [datasets.examples, datasets.odd])
def test_a_phone_needs_no_sideways_scrolling(visit, tmp_path_factory, made):
    assert visit(made(tmp_path_factory), 360).evaluate("document.documentElement.scrollWidth") == 360


def test_text_stays_text(visit, tmp_path_factory):
    page = visit(datasets.odd(tmp_path_factory))
    assert datasets.ODD_SOURCE in page.text_content("#two-outlets")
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
    page = visit(dataset, afresh=True)
    page.fill("#query", "Σύρος")
    assert page.is_visible("#entity-elsewhere")
    assert not page.is_visible("#entity-examples")


def test_empty_and_undated_data_sets(visit, tmp_path):
    assert "empty" in visit(datasets.tagged(tmp_path, [])).inner_text("main")
    page = visit(datasets.tagged(tmp_path, [{"text": "Πήγε στην Αθήνα."}]), afresh=True)
    assert page.inner_text("#entity-examples mark").startswith("Αθήνα")
    page = visit(datasets.tagged(tmp_path, [{"date": "2024-03-01", "text": "Ήρθε στην Αθήνα."}]), afresh=True)
    assert page.inner_text("#trend-note") == "No trend: the articles on this page are all from one day."

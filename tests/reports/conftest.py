import re
import shutil

import pytest

from ner_features.analysis.selection import Filters
from ner_features.reports.coverage import write_report

OFFLINE = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium") or shutil.which("chromium-browser")
    assert program, "chromium is not on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu", "--no-first-run", *OFFLINE])


@pytest.fixture
def page(browser):
    """The test fails on any console error, and on any request but the page's own."""
    page, problems = browser.new_page(), []
    page.on("console", lambda message: message.type == "error" and problems.append(message.text))
    page.on("pageerror", lambda error: problems.append(error))
    page.on("request", lambda asked: re.fullmatch("file:.*/report.html", asked.url) or problems.append(asked.url))
    yield page
    page.close()
    assert problems == []


@pytest.fixture(scope="module")
def reports():
    """By data set."""
    return {}


@pytest.fixture
def visit(page, reports, tmp_path_factory):
    """Opens a data set's report, which tests share unless they ask for it `afresh`."""

    def written(dataset):
        report = tmp_path_factory.mktemp("report") / "report.html"
        write_report(dataset, report, Filters(), None)
        return report

    def opened(dataset, width=1280, fragment="", afresh=False):
        if not afresh and dataset not in reports:
            reports[dataset] = written(dataset)
        page.set_viewport_size({"width": width, "height": 800})
        page.goto((written(dataset) if afresh else reports[dataset]).as_uri() + fragment)
        if page.locator("#query").count():
            page.wait_for_selector("#results button")
        return page

    return opened

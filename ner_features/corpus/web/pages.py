"""The article in an HTML page."""

import warnings
from collections.abc import Iterator

from ner_features.corpus.dates import date_reader
from ner_features.corpus.documents import Document
from ner_features.corpus.markup import one_line, parse_html
from ner_features.corpus.records import WHOLE_FILE, BadInput, Item, Record, Refusal, Skipped
from ner_features.corpus.settings import InputSettings
from ner_features.corpus.web.metadata import PageMetadata, is_date_line

# Lists in which every item is a picture and a link: other articles' teasers.
TEASERS = "//ul[li][not(li[not(.//a and .//img)])]"


def read_html(document: Document) -> Iterator[Item]:
    item = page_article(document.whole_text(document.settings.limits.record_bytes), None, WHOLE_FILE, document.settings)
    yield item or Skipped(WHOLE_FILE, "a page with no text")


def without_table_rules(line: str) -> str:
    return one_line(line.strip("| ") if line.startswith("|") else line)


def page_article(markup: str, url: str | None, position: str, settings: InputSettings) -> Record | Refusal | None:
    with warnings.catch_warnings(action="ignore"):  # urllib3 remarks on proxies, which are never used.
        import trafilatura

    if markup.count("<") > settings.limits.html_tags:
        return Refusal(position, f"the page has over {settings.limits.html_tags:,} tags. Raise limits.html_tags.")
    try:
        tree = parse_html(markup)
    except BadInput as error:
        return Refusal(position, error.refusal.reason)
    if tree is None:
        return None
    page = PageMetadata(tree, url, settings)
    for teasers in tree.xpath(TEASERS):
        teasers.clear(keep_tail=True)
    extracted = trafilatura.extract(tree, include_comments=False) or ""
    lines = [line for line in map(without_table_rules, extracted.splitlines()) if any(map(str.isalnum, line))]
    dates = date_reader(settings)
    opening = [line for line in lines[:4] if line != page.title and not (is_date_line(line) and dates.day(line))]
    if not lines:
        return None
    return {
        "url": page.url,
        "source": page.source,
        "section": page.declared.get("article:section") or page.declared.get("articlesection"),
        "title": page.title,
        "text": "\n\n".join(opening + lines[4:]),
        "published": page.published,
        "updated": page.declared.get("article:modified_time") or page.declared.get("datemodified"),
        "position": position,
    }

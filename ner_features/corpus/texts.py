"""Files that hold one article each, as plain text or Markdown."""

import re
import tomllib
from collections.abc import Iterator
from datetime import date
from functools import cache
from typing import Any

import yaml

from ner_features.corpus.dates import date_in_name
from ner_features.corpus.documents import Document
from ner_features.corpus.markup import local_name, one_line, parse_html, prose
from ner_features.corpus.records import WHOLE_FILE, BadInput, Item, Record, Skipped
from ner_features.corpus.tables.columns import article_columns

CONTROL_CHARACTER = re.compile("[\x00-\x08\x0e-\x19]")
MARKDOWN_SUFFIXES = (".md", ".markdown")
# YAML between lines of ---, or TOML between lines of +++, as site generators have it.
FRONT_MATTER = re.compile(r"(---|\+\+\+) *\n(.{0,100000}?)\n\1 *(?:\n|\Z)", re.DOTALL)


def read_plain_text(document: Document) -> Iterator[Item]:
    """`.txt`, or no suffix at all and nothing but text inside."""
    is_unnamed = not document.suffix.strip(".0123456789")
    if document.suffix not in (".txt", ".text") and (not is_unnamed or CONTROL_CHARACTER.search(document.opening)):
        yield Skipped(WHOLE_FILE, "not a format that holds articles")
    elif len(CONTROL_CHARACTER.findall(document.opening)) > 2 + len(document.opening) // 50:
        raise BadInput("named as text, but holds binary data.")
    else:
        text = document.whole_text(document.settings.limits.article_chars)
        yield {"text": text, "published": date_in_name(document.name), "position": WHOLE_FILE}


def read_markdown(document: Document) -> Iterator[Item]:
    limits = document.settings.limits
    content = document.whole_text(limits.article_chars)
    if len(content) > limits.markdown_chars:
        raise BadInput(f"Markdown of over {limits.markdown_chars:,} characters. Raise limits.markdown_chars.")
    values, content = split_front_matter(content)
    found = article_columns(document.settings).match(tuple(values))
    record: Record = {field: values[name] for field, name in found.items()}
    heading, text = heading_and_text(content, record.get("title"))
    published = record.get("published", date_in_name(document.name))
    yield record | {"title": heading, "text": text, "published": published, "position": WHOLE_FILE}


def split_front_matter(content: str) -> tuple[dict[str, Any], str]:
    """The simple values of the front matter, and the Markdown that follows it."""
    if not (found := FRONT_MATTER.match(content)):
        return {}, content
    try:
        values = yaml.safe_load(found[2]) if found[1] == "---" else tomllib.loads(found[2])
    except (yaml.YAMLError, ValueError) as error:
        raise BadInput(f"its front matter cannot be read: {one_line(str(error))}") from error
    if not isinstance(values, dict):  # a paragraph between two rules
        return {}, content
    # Jekyll's `published: true` would be taken for the date.
    if values.get("published") is True:
        del values["published"]
    simple = {str(name): value for name, value in values.items() if isinstance(value, str | int | date)}
    return simple, content[found.end() :]


def heading_and_text(content: str, title: str | None) -> tuple[str | None, str]:
    """A first-level heading at the top is the title, unless another is known."""
    page = parse_html(markdown_parser().render(content))
    if page is None:
        return title, ""
    top = page.find("body/*")
    if top is not None and local_name(top) == "h1" and title in (None, prose(top)):
        title = prose(top)
        top.clear(keep_tail=True)
    return title, prose(page)


@cache
def markdown_parser() -> Any:
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").enable(["table", "strikethrough"])

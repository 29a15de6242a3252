"""The running text of an XML or HTML element."""

import html
import re
from collections.abc import Callable
from html.entities import html5
from typing import Any

import lxml.html
from lxml import etree

from ner_features.corpus.decoding import UNDECODABLE
from ner_features.corpus.records import BadInput

# lxml's stubs cannot say what an XPath or a parser event gives.
Element = Any

# Control characters that XML forbids, so no document holds them.
PARAGRAPH, LINE, GLUE = "\x01", "\x02", "\x03"
# What to put before and after an element's content; None leaves the element out.
Marks = Callable[[Element, str], tuple[str, str] | None]

BLOCKS = frozenset(
    "p div h1 h2 h3 h4 h5 h6 li dt dd tr table ul ol dl pre blockquote section article header footer figure "  # noqa: SIM905
    "figcaption address hr para paragraph block bq hl1 hl2 caption credit note lead".split()
)
NOT_PROSE = frozenset(
    ["script", "style", "head", "noscript", "template", "iframe", "svg", "media", "nitf-table-metadata"]
)
HTML_TAG = re.compile(r"</[a-z][a-z0-9]*>|<(?:p|br|img|hr|div)(?:/?>|\s+/?>|\s+[\w-]+=)|<!-- wp:", re.IGNORECASE)
LINE_TAG = re.compile(r"<(?:p|br|div)\b", re.IGNORECASE)
BLANK_LINE = re.compile(r"\n\s*\n")
# WordPress's own markup: [caption id="attachment_7" width="300"]…[/caption].
SHORTCODE = re.compile(r'\[[a-z_]+(?: [\w-]+="[^"\[\]]*")+ ?/?\]|\[/[a-z_]+\]')
# Feeds and exports often escape twice.
REFERENCE = re.compile(r"&(?:amp;)*(#?\w{1,30};)")
GLUED = re.compile(f" ?{GLUE}[ {GLUE}]*")


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def html_marks(element: Element, name: str) -> tuple[str, str] | None:
    """For HTML, and for NITF, which shares most of its elements."""
    if name in BLOCKS:
        return PARAGRAPH, PARAGRAPH
    if name in ("br", "td", "th"):
        return LINE, ""
    return None if name in NOT_PROSE else ("", "")


def prose(element: Element, marks: Marks = html_marks, keep_lines: bool = False) -> str:
    """Paragraphs with a blank line between them, and none of the source's indentation."""
    parts: list[str] = []
    closers = []
    walk: Any = etree.iterwalk(element, events=("start", "end", "comment", "pi"))
    for event, node in walk:
        if event == "start":
            around = ("", "") if node is element else marks(node, local_name(node))
            if around is None:
                walk.skip_subtree()
            else:
                parts += around[0], node.text or ""
            closers.append(around[1] if around else "")
        elif node is not element:
            parts += closers.pop() if event == "end" else "", node.tail or ""
    text = "".join(parts)
    text = one_line(BLANK_LINE.sub(PARAGRAPH, text).replace("\n", LINE) if keep_lines else text)
    if GLUE in text:
        text = GLUED.sub("", text)
    paragraphs = ("\n".join(filter(None, map(str.strip, block.split(LINE)))) for block in text.split(PARAGRAPH))
    return "\n\n".join(filter(None, paragraphs))


def one_line(text: str | None) -> str:
    return " ".join((text or "").split())


def parse_html(markup: str) -> Element | None:
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    try:
        page = etree.fromstring(markup.encode(), parser)
    except UnicodeEncodeError:
        raise BadInput(UNDECODABLE) from None
    if any("Excessive depth" in entry.message for entry in parser.error_log):
        raise BadInput("HTML nested more deeply than the limit of 2,048 levels.")
    return page


def embedded_prose(element: Element) -> str:
    """The text of an element that may hold plain text, child elements, or HTML as a string."""
    return prose(element) if len(element) else readable(element.text or "").strip()


def readable(text: str, most_tags: int | None = None) -> str:
    """What a reader would see of a string that may hold HTML or character references. Plain text is unchanged."""
    if "&" in text and not is_html(text):
        text = unescaped(text)
    if not is_html(text):
        return text
    if most_tags and text.count("<") > most_tags:
        raise BadInput(f"its HTML has over {most_tags:,} tags. Raise limits.html_tags.")
    page = parse_html(SHORTCODE.sub("", text))
    # WordPress stores inline tags only, and leaves paragraphs to line ends.
    return "" if page is None else prose(page, keep_lines=not LINE_TAG.search(text))


def is_html(text: str) -> bool:
    return "<" in text and HTML_TAG.search(text) is not None


def unescaped(text: str) -> str:
    """Only whole references are undone, so that `?a=1&copy=2` stays as it is."""

    def character(reference: re.Match[str]) -> str:
        name = reference[1]
        return html.unescape(f"&{name}") if name.startswith("#") else html5.get(name, reference[0])

    return REFERENCE.sub(character, text)

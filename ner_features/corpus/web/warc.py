"""WARC crawls, and the WET text extracts made from them."""

import re
from collections.abc import Iterator
from typing import Any

from ner_features.corpus.decoding import declared_encoding, encoding_of, known_encoding
from ner_features.corpus.documents import Document
from ner_features.corpus.records import (
    WHOLE_FILE,
    BadInput,
    Item,
    Record,
    Refusal,
    SetAside,
    Skipped,
    guarded,
    too_long,
)
from ner_features.corpus.settings import InputSettings
from ner_features.corpus.streams import HEAD_BYTES
from ner_features.corpus.web.pages import page_article

# Servers say ISO-8859-1 when nobody has told them anything, so that label is not believed.
HEADER_CHARSET = re.compile(r"charset=[\"']?(?!iso-8859-1\b)([\w-]+)", re.IGNORECASE)


def read_warc(document: Document) -> Iterator[Item]:
    from warcio.archiveiterator import ArchiveIterator

    others = 0
    for number, capture in enumerate(ArchiveIterator(document.stream), 1):
        if capture.rec_type not in ("response", "resource", "conversion"):
            continue
        if item := guarded(f"record {number}", article_of, capture, f"record {number}", document):
            yield item
        else:
            others += 1
    if others:
        yield Skipped(WHOLE_FILE, f"{others} of its captures are not pages with text")


def article_of(capture: Any, position: str, document: Document) -> Item | None:
    from warcio.bufferedreaders import BufferedReader

    settings, http = document.settings, capture.http_headers
    url = capture.rec_headers.get_header("WARC-Target-URI") or ""
    kind = (http.get_header("Content-Type") if http else capture.content_type) or "text/html"
    is_extract = capture.rec_type == "conversion" and kind.startswith("text/plain")
    code = http.get_statuscode() if http else "200"
    if code.startswith("3") or not (is_extract or "html" in kind.lower()):
        return None
    if code != "200":
        return SetAside(position, f"a capture of {url} with the status {code}")
    if cause := capture.rec_headers.get_header("WARC-Truncated"):
        return SetAside(position, f"a capture of {url} that the crawler cut short ({cause})")
    coding = ((http and http.get_header("Content-Encoding")) or "identity").lower()
    if coding not in ("identity", "none", *BufferedReader.get_supported_decompressors()):
        return Refusal(position, f"{url} is stored in the content encoding {coding}, which cannot be read.")
    body = content(capture, document)
    if body is None:
        return too_long(position, settings.limits.article_chars)
    if capture.raw_stream.read(1) == b"" and getattr(capture.raw_stream, "limit", 0):
        raise BadInput("the last record is cut off.", position, unfinished=True)
    text = decoded(body, kind, settings)
    item: Record | Refusal | None
    if is_extract:
        # An extract begins with its page's title.
        title, _, rest = text.strip().partition("\n")
        item = (
            {"url": url, "title": title if rest else None, "text": rest or title, "position": position}
            if title
            else None
        )
    else:
        item = page_article(text, url, position, settings)
    return item | {"captured": capture.rec_headers.get_header("WARC-Date")} if isinstance(item, dict) else item


def content(capture: Any, document: Document) -> bytes | None:
    """The body without its transfer and content encodings; None if it is past the limit."""
    stream, body = capture.content_stream(), bytearray()
    while part := stream.read(1 << 20):
        document.budget.spend(len(part))
        body += part
        if len(body) > document.settings.limits.record_bytes:
            return None
    return bytes(body)


def decoded(body: bytes, content_type: str, settings: InputSettings) -> str:
    head, label = body[:HEAD_BYTES], HEADER_CHARSET.search(content_type)
    # Crawlers cut long pages short, often inside a character.
    return body.decode(
        settings.encoding or encoding_of(head, (label and known_encoding(label[1])) or declared_encoding(head)),
        "replace",
    )

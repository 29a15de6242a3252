"""WARC crawls, and the WET text extracts made from them."""

import io
from collections.abc import Iterator
from typing import Any

import pyarrow as pa

from ner_features.corpus.decoding import encoding_of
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
from ner_features.corpus.streams import HEAD_BYTES
from ner_features.corpus.web.pages import page_article

# Content encodings that warcio undoes, and Arrow's names for those that it leaves.
UNDONE = ("identity", "none", "gzip", "x-gzip", "deflate")
CODECS = {"br": "brotli", "zstd": "zstd"}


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
    if coding not in (*UNDONE, *CODECS):
        return Refusal(position, f"{url} is stored in the content encoding {coding}, which cannot be read.")
    body = content(capture.content_stream(), document)
    if body is not None and capture.raw_stream.read(1) == b"" and getattr(capture.raw_stream, "limit", 0):
        raise BadInput("the last record is cut off.", position, unfinished=True)
    # Some crawlers store a page decoded, and keep its header.
    if body and coding in CODECS and not body.lstrip().startswith(b"<"):
        try:
            body = content(pa.CompressedInputStream(io.BytesIO(body), CODECS[coding]), document)
        except OSError as error:
            return Refusal(position, f"the {coding} data of {url} is damaged: {error}")
    if body is None:
        return too_long(position, settings.limits.article_chars)
    # Crawlers cut long pages short, often inside a character.
    text = body.decode(settings.encoding or encoding_of(body[:HEAD_BYTES]), "replace")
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


def content(stream: Any, document: Document) -> bytes | None:
    """All that `stream` holds; None if it is past the limit."""
    body = bytearray()
    while part := stream.read(1 << 20):
        document.budget.spend(len(part))
        body += part
        if len(body) > document.settings.limits.record_bytes:
            return None
    return bytes(body)

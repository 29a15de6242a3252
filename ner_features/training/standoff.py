"""Labels that are kept without their text, which is found again in articles that others publish.

A record has the article's `url`, the `hash` and the `length` of the labelled passage, and its `spans`. Spaces are not
hashed or counted, in the length or in the offsets, since copies of an article often differ in those alone.
"""

import hashlib
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa

from ner_features.errors import UserError
from ner_features.training.annotations import AnnotatedText
from ner_features.training.span_files import json_records, span_documents

SUFFIX = ".standoff.jsonl"
_VISIBLE = re.compile(r"\S")


class Matched(NamedTuple):
    """The labelled passages that were found, and the address of each that was not."""

    documents: list[AnnotatedText]
    missing: list[str]


def is_standoff(path: Path) -> bool:
    """It may be compressed."""
    return SUFFIX in path.name


def without_text(document: AnnotatedText, article: str) -> dict[str, Any]:
    """The record of a labelled passage of this article."""

    def visible_before(offset: int) -> int:
        return len(_squeezed(document.text[:offset]))

    passage = _squeezed(document.text)
    return {
        "url": document.url,
        "hash": _hash(passage),
        "start": _squeezed(article).index(passage),
        "length": len(passage),
        "spans": [[visible_before(start), visible_before(end), kind] for start, end, kind in document.spans],
    }


def read_standoff(path: Path, articles: Mapping[str, Sequence[str]]) -> Matched:
    """`articles` has the texts of each address; there may be several copies."""
    try:
        lines = pa.input_stream(path).read().decode("utf-8-sig").split("\n")
    except (OSError, UnicodeError) as error:
        raise UserError(f"{path}: cannot be read as UTF-8 text: {error}") from error
    found, missing = [], []
    for position, record in json_records(lines, str(path)):
        try:
            if not all(0 <= start < end <= record["length"] for start, end, _ in record["spans"]):
                raise ValueError("a span is outside the passage")
            if restored := _with_text(record, articles.get(record["url"], ())):
                found.append((position, restored))
            else:
                missing.append(record["url"])
        except (KeyError, TypeError, ValueError, IndexError) as error:
            raise UserError(
                f"{path}, {position}: expected a url, a hash, a start, a length, and spans within that length."
            ) from error
    return Matched(span_documents(found, str(path)), missing)


def _with_text(record: dict[str, Any], copies: Iterable[str]) -> dict[str, Any] | None:
    """As a record of a span file. The passage is looked for at its `start` first, and then everywhere."""
    length = record["length"]
    for article in copies:
        squeezed = _squeezed(article)
        places = (record["start"], *range(len(squeezed) - length + 1))
        start = next((place for place in places if _hash(squeezed[place : place + length]) == record["hash"]), None)
        if start is not None:
            offsets = [match.start() for match in _VISIBLE.finditer(article)][start : start + length]
            first = offsets[0]
            spans = [
                [offsets[begin] - first, offsets[end - 1] + 1 - first, kind] for begin, end, kind in record["spans"]
            ]
            return {"url": record["url"], "text": article[first : offsets[-1] + 1], "spans": spans}
    return None


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _hash(passage: str) -> str:
    return hashlib.sha256(passage.encode()).hexdigest()[:16]

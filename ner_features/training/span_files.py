"""Texts with character spans, as Prodigy, doccano and Label Studio export them."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any

from ner_features.errors import UserError
from ner_features.training.annotations import AnnotatedText, Span

SPAN_LISTS = ("spans", "entities", "label", "labels", "ner")


def read_spans(lines: Sequence[str], path: str) -> list[AnnotatedText]:
    return span_documents(json_records(lines, path), path)


def span_documents(records: Iterable[tuple[str, Any]], path: str) -> list[AnnotatedText]:
    """From records, each with its position in the file."""
    documents = []
    for position, record in records:
        try:
            if record.get("answer", "accept") == "accept" and (document := _document(record)):
                documents.append(document)
        except ValueError as error:
            raise UserError(f"{path}, {position}: {error}") from error
        except (AttributeError, KeyError, TypeError, IndexError) as error:
            raise UserError(
                f"{path}, {position}: expected a `text`, and spans with a start, an end and a label."
            ) from error
    return documents


def json_records(lines: Sequence[str], path: str) -> Iterator[tuple[str, Any]]:
    whole = "\n".join(lines)
    array = whole.lstrip().startswith("[")
    for number, line in enumerate([whole] if array else lines, 1):
        try:
            parsed = json.loads(line) if line.strip() else None
        except json.JSONDecodeError as error:
            raise UserError(f"{path}, line {number + error.lineno - 1}: not valid JSON: {error.msg}.") from error
        if array:
            yield from ((f"item {place}", record) for place, record in enumerate(parsed or (), 1))
        elif line.strip():
            yield f"line {number}", parsed


def _document(record: dict[str, Any]) -> AnnotatedText | None:
    """None for a Label Studio task that nobody has labelled."""
    if isinstance(record.get("data"), dict):
        finished = [each for each in record.get("annotations") or () if not each.get("was_cancelled")]
        if not finished:
            return None
        text, url = record["data"]["text"], record["data"].get("url")
        marks = [result["value"] for result in finished[-1]["result"] if "start" in result.get("value", ())]
    else:
        text, url = record["text"] if "text" in record else record["data"], record.get("url")
        marks = next((record[name] for name in SPAN_LISTS if record.get(name)), [])
    text.encode()
    spans = sorted({_span(mark, text) for mark in marks})
    for before, after in pairwise(spans):
        if after.start < before.end:
            raise ValueError(f"the spans {before.start}-{before.end} and {after.start}-{after.end} overlap. Keep one.")
    return AnnotatedText(text, spans, url=url if isinstance(url, str) else None)


def _span(mark: Any, text: str) -> Span:
    if isinstance(mark, list):
        mark = dict(zip(("start", "end", "label"), mark, strict=False))
    start, end = (mark[name] if name in mark else mark[f"{name}_offset"] for name in ("start", "end"))
    label = mark["label"] if "label" in mark else mark["labels"][0]
    if not (
        isinstance(start, int) and isinstance(end, int) and 0 <= start < end <= len(text) and text[start:end].strip()
    ):
        raise ValueError(f"the span {start!r}-{end!r} is empty or outside the text, which has {len(text)} characters.")
    if not label.strip():
        raise ValueError(f"the span {start}-{end} has no label.")
    covered = text[start:end]
    if mark.get("text") not in (None, covered, covered.strip()):
        raise ValueError(f"the span {start}-{end} covers {covered!r}, not {mark['text']!r}. Offsets count code points.")
    return Span(end - len(covered.lstrip()), start + len(covered.rstrip()), label.strip())

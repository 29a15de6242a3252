"""JSON Lines, JSON arrays, and the envelopes that APIs put around them."""

import json
import re
from collections.abc import Iterator
from typing import IO, Any

import orjson

from ner_features.corpus.decoding import UNDECODABLE
from ner_features.corpus.documents import Document
from ner_features.corpus.records import BadInput, Item, Refusal, too_long, unexpected
from ner_features.corpus.settings import Limits
from ner_features.corpus.tables.columns import Columns
from ner_features.corpus.tables.nesting import LIST_NAMES, listed_records, nested_record
from ner_features.corpus.values import printable

LINES_SUFFIXES = (".jsonl", ".ndjson", ".jsonlines", ".jl", ".ldjson")
SPANS_LINES = re.compile(r"\[\s*[{\]]|\{\s*\n")
BETWEEN_VALUES = re.compile(r"[\s,\ufeff]*")
# Takes what orjson refuses and exports still hold: NaN, raw control characters, halves of surrogate pairs.
LENIENT = json.JSONDecoder(strict=False, parse_constant=lambda _: None)
CHUNK_CHARS = 1 << 20
CUT_OFF = "the last record is cut off. If the file is still being written, it is read again when it has grown."
TOO_DEEP = "JSON nested more deeply than the limit of about 1,000 levels."


def read_json(document: Document, columns: Columns) -> Iterator[Item]:
    for position, value in lines(document) if is_lines(document) else values(document):
        if type(value) is dict and dict not in map(type, value.values()) and LIST_NAMES.isdisjoint(value):
            record = {field: value[column] for field, column in columns.match(tuple(value)).items()}
            if not columns.lacking(record) and type(record.get("text")) is not list:
                record["position"] = position
                yield record
                continue
        try:
            yield from unpack(value, position, columns)
        except Exception as error:
            yield unexpected(position, error)


def is_lines(document: Document) -> bool:
    if SPANS_LINES.match(document.opening.replace("\r", "\n")):
        return False
    first_line, line_end, _ = document.opening.partition("\n")
    return document.suffix in LINES_SUFFIXES or not line_end or first_line.rstrip().endswith("}")


def unpack(value: Any, position: str, columns: Columns, depth: int = 0) -> Iterator[Item]:
    """The record that `value` is, or the records that it lists."""
    if isinstance(value, Refusal):
        yield value
    elif isinstance(value, dict):
        record = nested_record(value, position, columns)
        listed = None if depth else listed_records(value, record, columns)
        yield from unpack(listed, position, columns) if listed else [record]
    elif isinstance(value, list) and value and isinstance(value[0], dict) and not depth:
        for number, member in enumerate(value, 1):
            yield from unpack(member, f"{position}, item {number}", columns, 1)
    else:
        yield Refusal(position, f"a JSON object is expected, not {type(value).__name__}.")


def lines(document: Document) -> Iterator[tuple[str, Any]]:
    """The values of the lines that begin in the document's share. Past the first share, a position is a byte."""
    limits = document.settings.limits
    longest = limits.record_bytes
    stream: IO[Any] = document.stream
    start, stop, encoding = document.start, document.stop, document.encoding
    if (b"\n" not in document.head and b"\r" in document.head) or encoding.lower().startswith(("utf-16", "utf-32")):
        if start:
            return
        stream, stop = document.text(), None
    is_utf8 = encoding.lower().startswith("utf-8")
    offset = number = 0
    if start:
        stream.seek(start - 1)
        offset = start - 1 + pass_line(stream)
    while (stop is None or offset < stop) and (line := stream.readline(longest)):
        number += 1
        position = f"byte {offset}" if start else f"line {number}"
        offset += len(line)
        if len(line) == longest:
            offset += 0 if is_whole(line) else pass_line(stream)
            yield position, too_long(position, limits.article_chars)
            continue
        if len(line) > limits.json_values and (crowded := too_many_values(line, position, limits)):
            yield position, crowded
            continue
        try:
            value = orjson.loads(line if is_utf8 or isinstance(line, str) else line.decode(encoding))
        except ValueError:
            yield from doubtful_line(line, position, encoding)
        else:
            if type(value) is dict and float in map(type, value.values()) and has_rounded_integer(value):
                yield from doubtful_line(line, position, encoding)
            else:
                yield position, value


def too_many_values(text: Any, position: str, limits: Limits) -> Refusal | None:
    """Parsed, small values take thirty times their bytes. Commas give their number closely enough."""
    if text.count("," if isinstance(text, str) else b",") <= limits.json_values:
        return None
    return Refusal(position, f"a record of over {limits.json_values:,} values. Raise limits.json_values.")


def has_rounded_integer(value: dict[str, Any]) -> bool:
    """orjson reads an integer of over 64 bits as a float, which would make two long ids one."""
    return any(type(member) is float and abs(member) >= 2**63 for member in value.values())


def is_whole(line: str | bytes) -> bool:
    return line[-1:] in ("\n", b"\n")


def pass_line(stream: IO[Any]) -> int:
    """Move past the next line end, and say how far that was."""
    length = 0
    while part := stream.readline(CHUNK_CHARS):
        length += len(part)
        if is_whole(part):
            break
    return length


def doubtful_line(line: str | bytes, position: str, encoding: str) -> Iterator[tuple[str, Any]]:
    """A line that is not strict JSON. It may be blank, or hold two records where files were joined."""
    try:
        text = (line if isinstance(line, str) else line.decode(encoding)).rstrip("\x1a")
        text.encode()
        place = 0
        while (place := next_value(text, place)) < len(text):
            value, place = LENIENT.raw_decode(text, place)
            yield position, mended(value)
    except RecursionError:
        yield position, Refusal(position, TOO_DEEP)
    except ValueError as error:
        reason = UNDECODABLE if isinstance(error, UnicodeError) else f"not valid JSON: {described(error)}."
        is_last = not is_whole(line) and line.rstrip()[-1:] not in ("}", b"}")
        yield position, Refusal(position, CUT_OFF, unfinished=True) if is_last else Refusal(position, reason)


def described(error: ValueError) -> str:
    return (
        f"{error.msg.removesuffix(' at')} at character {error.pos + 1}"
        if isinstance(error, json.JSONDecodeError)
        else str(error)
    )


def next_value(text: str, place: int) -> int:
    gap = BETWEEN_VALUES.match(text, place)
    return gap.end() if gap else place


def mended(value: Any) -> Any:
    """`value` without the halves of surrogate pairs that cutting a text short leaves."""
    if isinstance(value, str):
        return printable(value)
    if isinstance(value, list):
        return [mended(member) for member in value]
    return {key: mended(member) for key, member in value.items()} if isinstance(value, dict) else value


def values(document: Document) -> Iterator[tuple[str, Any]]:
    """The items of an array, or objects one after another, with one in memory at a time."""
    if document.start:
        return
    limits = document.settings.limits
    stream, text, place, number, in_array, ended = document.text(), "", 0, 0, False, False
    while True:
        place = next_value(text, place)
        position = f"item {number + 1}"
        if text[place : place + 1] == ("]" if in_array else "["):
            place, in_array = place + 1, not in_array
            continue
        try:
            value, end = LENIENT.raw_decode(text, place)
        except RecursionError:
            raise BadInput(TOO_DEEP, position) from None
        except json.JSONDecodeError as error:
            ran_out = error.msg.startswith("Unterminated") or error.pos >= len(text) - len("\\ud83d\\ude00")
            if ended and place == len(text) and not in_array:
                return
            if ended or not ran_out:
                reason = f"not valid JSON ({error.msg}), so the rest of the file is not read."
                raise BadInput(CUT_OFF if ran_out else reason, position, unfinished=ran_out) from None
            if len(text) - place > limits.record_bytes:
                raise BadInput(too_long(position, limits.article_chars).reason, position) from None
            if crowded := too_many_values(text[place:], position, limits):
                raise BadInput(crowded.reason, position) from None
            # Doubling keeps the repeated attempts on one long value linear.
            more = stream.read(max(CHUNK_CHARS, min(len(text) - place, 16 * CHUNK_CHARS)))
            text, place, ended = text[place:] + more, 0, not more
        else:
            number += 1
            has_escaped_surrogate = text.find("\\ud", place, end) >= 0 or text.find("\\uD", place, end) >= 0
            try:
                yield position, mended(value) if has_escaped_surrogate else value
            except RecursionError:
                yield position, Refusal(position, TOO_DEEP)
            place = end

"""JSON Lines, JSON arrays, and the envelopes that APIs put around them."""

import io
import json
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import IO, Any, TextIO

import orjson

from ner_features.corpus.decoding import UNDECODABLE
from ner_features.corpus.documents import Document
from ner_features.corpus.records import BadInput, Refusal, too_long, unexpected
from ner_features.corpus.settings import Limits
from ner_features.corpus.tables.columns import Columns, TableItem, TableRow
from ner_features.corpus.tables.nesting import listed_records, nested_cells
from ner_features.corpus.values import printable

LINES_SUFFIXES = (".jsonl", ".ndjson", ".jsonlines", ".jl", ".ldjson")
SPANS_LINES = re.compile(r"\[\s*[{\]]|\{\s*\n")
BETWEEN_VALUES = re.compile(r"[\s,\ufeff\x1a]*")
# Takes what orjson refuses and exports still hold: NaN, raw control characters, halves of surrogate pairs.
LENIENT = json.JSONDecoder(strict=False, parse_constant=lambda _: None)
CONTAINERS = frozenset([dict, list])
WIDE_ENCODINGS = ("utf-16", "utf-32")
CHUNK_CHARS = 1 << 20
CUT_OFF = "the last record is cut off. If the file is still being written, it is read again when it has grown."
TOO_DEEP = "JSON nested more deeply than the limit of about 1,000 levels."


def read_json(document: Document, columns: Columns) -> Iterator[TableItem]:
    for position, value in lines(document) if is_lines(document) else items(document):
        if type(value) is dict and CONTAINERS.isdisjoint(map(type, value.values())):
            yield TableRow(position, value)
            continue
        try:
            yield from unpack(value, position, columns)
        except Exception as error:
            yield unexpected(position, error)


def is_lines(document: Document) -> bool:
    """Whether each value ends at a byte for a line feed, which is not so in UTF-16."""
    if SPANS_LINES.match(document.opening.replace("\r", "\n")) or document.encoding.lower().startswith(WIDE_ENCODINGS):
        return False
    first_line, line_end, _ = document.opening.partition("\n")
    if not line_end:
        return "\r" not in first_line
    return document.suffix in LINES_SUFFIXES or first_line.rstrip().endswith("}")


def unpack(value: Any, position: str, columns: Columns, depth: int = 0) -> Iterator[TableItem]:
    """The row that `value` is, or the rows that it lists."""
    if isinstance(value, Refusal):
        yield value
    elif isinstance(value, dict):
        cells = nested_cells(value, columns)
        listed = None if depth else listed_records(value, cells, columns)
        yield from unpack(listed, position, columns) if listed else [TableRow(position, cells)]
    elif isinstance(value, list) and value and isinstance(value[0], dict) and not depth:
        for number, member in enumerate(value, 1):
            yield from unpack(member, f"{position}, item {number}", columns, 1)
    else:
        yield Refusal(position, f"a JSON object is expected, not {type(value).__name__}.")


def lines(document: Document) -> Iterator[tuple[str, Any]]:
    """The values of the lines that begin in the document's share. Past the first share, a position is a byte."""
    limits = document.settings.limits
    longest = limits.record_bytes
    stream, start, stop, encoding = document.stream, document.start, document.stop, document.encoding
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
            offset += 0 if line.endswith(b"\n") else pass_line(stream)
            yield position, too_long(position, limits.article_chars)
        elif len(line) > limits.json_values and line.count(b",") > limits.json_values:
            yield position, too_many_values(position, limits)
        elif (value := strict_value(line, None if is_utf8 else encoding)) is not None:
            yield position, value
        else:
            yield from ((position, value) for value in lenient_values(line, position, document))


def strict_value(line: bytes, encoding: str | None) -> Any:
    """What orjson, the faster parser, makes of a line; None where it cannot be relied on."""
    try:
        value = orjson.loads(line.decode(encoding) if encoding else line)
    except ValueError:
        return None
    # It reads an integer of over 64 bits as a float, which would make two long ids one.
    has_floats = type(value) is dict and float in map(type, value.values())
    return None if has_floats and any(type(one) is float and abs(one) >= 2**63 for one in value.values()) else value


def lenient_values(line: bytes, position: str, document: Document) -> Iterator[Any]:
    """A line may be blank, or hold two records where files were joined."""
    try:
        text = line.decode(document.encoding)
        yield from (value for _, value in scanned(io.StringIO(text), document.settings.limits))
    except (BadInput, UnicodeError) as error:
        if not line.endswith((b"\n", b"}")):
            yield Refusal(position, CUT_OFF, unfinished=True)
        else:
            yield Refusal(position, UNDECODABLE if isinstance(error, UnicodeError) else error.refusal.reason)


def too_many_values(position: str, limits: Limits) -> Refusal:
    """Parsed, small values take thirty times their bytes. Commas give their number closely enough."""
    return Refusal(position, f"a record of over {limits.json_values:,} values. Raise limits.json_values.")


def pass_line(stream: IO[bytes]) -> int:
    """Move past the next line end, and say how far that was."""
    length = 0
    while part := stream.readline(CHUNK_CHARS):
        length += len(part)
        if part.endswith(b"\n"):
            break
    return length


def mended(value: Any) -> Any:
    """`value` without the halves of surrogate pairs that cutting a text short leaves."""
    if isinstance(value, str):
        return printable(value)
    if isinstance(value, list):
        return [mended(member) for member in value]
    return {key: mended(member) for key, member in value.items()} if isinstance(value, dict) else value


def items(document: Document) -> Iterator[tuple[str, Any]]:
    """The values of a file that cannot be split, which all fall to its first share."""
    if document.start:
        return
    try:
        yield from scanned(document.text(), document.settings.limits)
    except BadInput as error:
        fault = error.refusal
        yield (
            fault.position,
            replace(fault, reason=CUT_OFF if fault.unfinished else f"{fault.reason} The rest is not read."),
        )


def scanned(stream: TextIO, limits: Limits) -> Iterator[tuple[str, Any]]:
    """The items of an array, or objects one after another, with one in memory at a time."""
    text, place, number, in_array, ended = "", 0, 1, False, False
    while True:
        place = gap.end() if (gap := BETWEEN_VALUES.match(text, place)) else place
        position = f"item {number}"
        if text[place : place + 1] == ("]" if in_array else "["):
            place, in_array = place + 1, not in_array
            continue
        try:
            value, end = LENIENT.raw_decode(text, place)
            has_escaped_surrogate = text.find("\\ud", place, end) >= 0 or text.find("\\uD", place, end) >= 0
            value = mended(value) if has_escaped_surrogate else value
        except RecursionError:
            raise BadInput(TOO_DEEP, position) from None
        except json.JSONDecodeError as error:
            ran_out = error.msg.startswith("Unterminated") or error.pos >= len(text) - len("\\ud83d\\ude00")
            if ended and place == len(text) and not in_array:
                return
            if ended or not ran_out:
                reason = f"not valid JSON: {error.msg.removesuffix(' at')} at character {error.pos - place + 1}."
                raise BadInput(reason, position, unfinished=ran_out) from None
            if len(text) - place > limits.record_bytes:
                raise BadInput(too_long(position, limits.article_chars).reason, position) from None
            if text.count(",", place) > limits.json_values:
                raise BadInput(too_many_values(position, limits).reason, position) from None
            # Doubling keeps the repeated attempts on one long value linear.
            more = stream.read(max(CHUNK_CHARS, min(len(text) - place, 16 * CHUNK_CHARS)))
            text, place, ended = text[place:] + more, 0, not more
        else:
            yield position, value
            place, number = end, number + 1

"""A field's value, from whatever type a file stores it as."""

import re
from decimal import Decimal
from typing import Any

# Where exports keep a value that they wrap in an object: WordPress, NewsAPI, MongoDB, JSON-LD.
WRAPPED_UNDER = ("rendered", "name", "title", "text", "value", "$oid", "$date", "$numberLong", "@value", "id")
SURROGATE = re.compile("[\ud800-\udfff]")
# How databases, R, pandas, spreadsheets and people write that a cell has no value.
NO_VALUE = frozenset([
    "NULL", "null", "\\N", "None", "nan", "NaN", "NA", "N/A", "n/a", "<NA>", "-", "undefined", "#N/A", "#REF!",
    "#VALUE!", "#NAME?", "#DIV/0!",
])  # fmt: skip
WHOLE_NUMBER = re.compile(r"(\d{1,18})(\.0+)?")


def unwrapped(value: Any) -> Any:
    """The value inside a wrapping object, the first of a list, or the text in a binary column."""
    while True:
        if isinstance(value, list):
            value = value[0] if value else None
        elif isinstance(value, dict) and (key := next((key for key in WRAPPED_UNDER if key in value), None)):
            value = value[key]
        elif isinstance(value, bytes):
            text = value.decode(errors="replace")
            return value.hex() if "\ufffd" in text else text
        else:
            return value


def as_label(value: Any) -> str | None:
    """A short value such as an id or a source. 17, 17.0 and " 17" are one label."""
    if type(value) is not str:
        value = unwrapped(value)
        if value is None or value != value:
            return None
        if isinstance(value, float | Decimal) and value % 1 == 0:
            value = int(value)
    label = str(value).strip()
    return label[:-2] if label.endswith(".0") and label[:-2].isdecimal() else label or None


def as_mark(value: Any) -> str | None:
    """A label that tells articles apart, which "NULL" does not."""
    label = as_label(value)
    return None if label in NO_VALUE else label


def as_prose(value: Any) -> str | None:
    """A title or text, unchanged. A list of strings is its paragraphs. None for what is not text."""
    if type(value) is str:
        return value
    if isinstance(value, list) and all(isinstance(part, str | bytes) for part in value):
        return "\n".join(as_prose(part) or "" for part in value)
    if isinstance(value, dict):
        value = unwrapped(value)
    if isinstance(value, bytes):
        return value.decode(errors="surrogateescape")
    return value if isinstance(value, str) else None


def printable(text: str) -> str:
    """`text` with U+FFFD for each lone surrogate, which UTF-8 cannot hold. Offsets stay the same."""
    return SURROGATE.sub("\ufffd", text)


def as_count(value: Any, bits: int) -> int | None:
    """A whole number that fits a signed integer of so many bits."""
    found = WHOLE_NUMBER.fullmatch((as_label(value) or "").removeprefix("v"))
    return int(found[1]) if found and int(found[1]) < 1 << (bits - 1) else None

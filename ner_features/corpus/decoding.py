"""Bytes into text."""

import io
from pathlib import Path
from typing import TextIO

import chardet

from ner_features.corpus.records import Unreachable
from ner_features.corpus.streams import HEAD_BYTES, open_buffered
from ner_features.errors import UserError

# Left to choose among all encodings, chardet takes Greek capitals for Russian or Thai.
USUAL_ENCODINGS = (
    "utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1253", "iso8859-7", "mac-greek", "cp737", "cp1252",
    "cp1254", "cp1251",
)  # fmt: skip
UNDECODABLE = "holds bytes that are not valid in the file's encoding. Save it as UTF-8, or set `encoding`."


def encoding_of(head: bytes) -> str:
    """The codec for a file that begins with `head`. XML and HTML may declare any encoding, and chardet obeys them."""
    if is_mostly_utf8(head):
        return "utf-8-sig"
    choices = None if head.lstrip().startswith(b"<") else USUAL_ENCODINGS
    found = chardet.detect(head, max_bytes=HEAD_BYTES, include_encodings=choices, compat_names=False)
    return found["encoding"] or "utf-8-sig"


def is_mostly_utf8(head: bytes) -> bool:
    """chardet rules UTF-8 out for one damaged byte, which would cost every sound record around it."""
    text = head.decode(errors="replace")
    continuation_bytes = len(head) - len(text)
    return text.count("\ufffd") <= continuation_bytes and "\0" not in text[:4]


def open_text(path: str | Path) -> TextIO:
    """A local or remote file as text, whatever its encoding and line ends."""
    try:
        stream = open_buffered(str(path))
        return io.TextIOWrapper(stream, encoding_of(stream.peek()))
    except Unreachable as error:
        raise UserError(f"{path}: {error}") from error

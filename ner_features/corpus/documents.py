"""One file's content, as every reader gets it."""

import io
import json
import posixpath
import re
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import IO, Any

import xxhash

from ner_features.corpus.date_order import Votes
from ner_features.corpus.decoding import encoding_of
from ner_features.corpus.folders import date_in_folders, without_options
from ner_features.corpus.records import BadInput, too_long
from ner_features.corpus.settings import InputSettings
from ner_features.corpus.streams import Budget, decompressed, open_buffered, storage_errors
from ner_features.corpus.values import printable

COMPRESSION_SUFFIX = re.compile(r"(\.(gz|gzip|bz2|zst|zstd|xz))+$", re.IGNORECASE)
OPENING_BYTES = 32 * 1024


def file_name(location: str) -> str:
    """The last part of a location, without `.gz` and the like."""
    return COMPRESSION_SUFFIX.sub("", posixpath.basename(without_options(location)))


def suffix_of(location: str) -> str:
    return posixpath.splitext(file_name(location))[1].lower()


def part_id(location: str, part: str, *marks: object) -> str:
    """An id for a part of a digitised issue. `marks` tell files of one name apart, wherever they are moved."""
    digest = xxhash.xxh64_hexdigest(json.dumps(marks).encode())
    return f"{printable(file_name(location))}@{digest}#{part}"


@dataclass
class Preview:
    """What looking ahead in a file has found: the survey of its dates, and a table's first rows."""

    votes: Votes | None = None
    first_items: list[Any] | None = None


@dataclass
class Document:
    """A file or a member of an archive, decompressed.

    `open_other` opens another location in the same storage or archive. `start` and `stop` bound the share to read:
    bytes of JSON Lines, or of Parquet's row groups.
    """

    location: str
    stream: io.BufferedReader
    settings: InputSettings
    budget: Budget
    open_other: Callable[[str], io.BufferedReader] = open_buffered
    start: int = 0
    stop: int | None = None
    # For METS: the pages that it refers to and that exist, and those of them that were there on an earlier night.
    pages: tuple[str, ...] = ()
    earlier_pages: tuple[str, ...] = ()
    # The length of the inbox's own part of `location`.
    inbox_chars: int = 0
    # Whether the day comes first, for the outlets whose earlier files have shown it.
    day_orders: Mapping[str, bool] = field(default_factory=dict)
    preview: Preview = field(default_factory=Preview)

    def __post_init__(self) -> None:
        self.stream = decompressed(self.stream, self.budget, self.settings.limits.archive_depth)
        self.head = self.stream.peek()
        self.name = file_name(self.location)
        self.suffix = suffix_of(self.location)

    @cached_property
    def encoding(self) -> str:
        return self.settings.encoding or encoding_of(self.head)

    @cached_property
    def opening(self) -> str:
        """The first characters that are not white space."""
        return self.head[:OPENING_BYTES].decode(self.encoding, "replace").lstrip("\ufeff \t\r\n")

    @cached_property
    def folder_date(self) -> str | None:
        return date_in_folders(self.location, self.inbox_chars)

    @contextmanager
    def reopened(self) -> Iterator["Document"]:
        """The whole file once more, to look ahead in."""
        with self.open_other(self.location) as stream:
            yield replace(self, stream=stream, budget=copy(self.budget), start=0, stop=None)

    def text(self) -> io.TextIOWrapper:
        """The content as text. Undecodable bytes become lone surrogates, so that only their record is refused."""
        # Kept, because a wrapper that is let go closes the stream.
        self._text = io.TextIOWrapper(self.stream, self.encoding, "surrogateescape")
        return self._text

    def whole_text(self, most: int) -> str:
        text, parts, length = self.text(), [], 0
        while part := text.read(1 << 18):
            parts.append(part)
            length += len(part)
            if length > most:
                raise BadInput(too_long("", self.settings.limits.article_chars).reason)
        return "".join(parts)

    @contextmanager
    def seekable(self) -> Iterator[IO[bytes]]:
        """The content with random access, through a temporary file if it comes out of a decompressor."""
        if self.stream.seekable():
            yield self.stream
            return
        with tempfile.SpooledTemporaryFile(32 << 20) as copy:
            cut_off = None
            try:
                with storage_errors():
                    while chunk := self.stream.read1():
                        copy.write(chunk)
            except BadInput as error:
                if not error.refusal.unfinished:
                    raise
                cut_off = error
            copy.seek(0)
            yield copy
            if cut_off:
                raise cut_off

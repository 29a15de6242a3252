"""CSV and TSV, as spreadsheets and scripts save them."""

import csv
import io
from collections.abc import Iterator
from contextlib import suppress
from typing import TextIO

from ner_features.corpus.documents import Document
from ner_features.corpus.records import BadInput, Refusal, too_long
from ner_features.corpus.settings import Limits
from ner_features.corpus.tables.columns import Columns, TableItem, TableRow, distinct, named_cells

DELIMITERS = ",;\t|"
MISQUOTED = 'a quote is not closed, or one inside a cell is not doubled ("").'


class Lines:
    """Feeds the csv module, and keeps the lines of the row in progress."""

    def __init__(self, stream: TextIO, limits: Limits) -> None:
        self.stream = stream
        self.limits = limits
        self.row: list[str] = []
        self.row_chars = 0
        self.first_number = 1

    def __iter__(self) -> Iterator[str]:
        # Twice the limit leaves room for doubled quotes; the article itself is measured later.
        most = 2 * self.limits.article_chars + 100_000
        while line := self.stream.readline(most + 1):
            self.row.append(line)
            self.row_chars += len(line)
            if self.row_chars > most:
                reason = too_long("", self.limits.article_chars).reason
                raise BadInput(f"{reason} The rest of the file is not read.", f"line {self.first_number}")
            yield line

    def begin_row(self) -> str:
        self.first_number += len(self.row)
        self.row, self.row_chars = [], 0
        return f"line {self.first_number}"


def read_delimited(document: Document, columns: Columns) -> Iterator[TableItem]:
    csv.field_size_limit(2**31 - 1)
    top = io.StringIO(document.head.decode(document.encoding, "replace"), newline=None)
    place, header = columns.find_header(cells_of(line, delimiter_of(line, columns)) for line in top)
    lines = Lines(document.text(), document.settings.limits)
    header_line = next(line for number, line in enumerate(lines) if number == place)
    delimiter = delimiter_of(header_line, columns)
    names, found = distinct(header), columns.match(tuple(header))
    required = [found[field] for field in columns.required if field in found]
    last_required = max(map(header.index, required), default=0)
    for position, cells in rows(lines, delimiter, len(header)):
        if isinstance(cells, Refusal):
            yield cells
        elif not any(cell and not cell.isspace() for cell in cells) or cells == header:
            continue
        elif len(cells) <= last_required and not lines.row[-1].endswith("\n"):
            yield Refusal(position, "the last row is cut off.", unfinished=True)
        elif len(cells) <= last_required or any(cell.strip() for cell in cells[len(header) :]):
            reason = f"{len(cells)} cells, where the header has {len(header)}."
            yield Refusal(position, f"{reason} Put quotes around a cell that holds {delimiter!r} or a line break.")
        else:
            yield TableRow(position, named_cells(names, cells))


def cells_of(line: str, delimiter: str) -> list[str]:
    with suppress(csv.Error):
        reader = csv.reader(io.StringIO(line), delimiter=delimiter, skipinitialspace=True)
        return [cell.strip() for cell in next(reader, [])]
    return []


def delimiter_of(line: str, columns: Columns) -> str:
    """The one that makes `line` name the most fields. A single column has none, so its commas are text."""
    splits = {delimiter: tuple(cells_of(line, delimiter)) for delimiter in DELIMITERS if delimiter in line}
    return max(splits, key=lambda mark: (len(columns.match(splits[mark])), len(splits[mark])), default="\t")


def rows(lines: Lines, delimiter: str, width: int) -> Iterator[tuple[str, list[str] | Refusal]]:
    is_spaced = delimiter != "\t" and f"{delimiter} " in lines.row[-1]
    reader = csv.reader(lines, delimiter=delimiter, strict=True, skipinitialspace=is_spaced)
    while True:
        position = lines.begin_row()
        cells: list[str] | Refusal
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            cells = misquoted(lines, position, at_end="end of data" in str(error))
        if delimiter == "\t":
            is_doubtful = isinstance(cells, Refusal) or (len(lines.row) > 1 and width > 1)
        else:
            is_doubtful = isinstance(cells, Refusal) and not cells.unfinished
        if is_doubtful and (plain := plain_rows(lines.row, delimiter, width)):
            # In plain TSV a quotation mark is only text. Elsewhere its row is broken.
            yield position, plain[0] if delimiter == "\t" else Refusal(position, MISQUOTED)
            yield from ((f"line {number}", row) for number, row in enumerate(plain[1:], lines.first_number + 1))
        else:
            yield position, cells


def plain_rows(lines: list[str], delimiter: str, width: int) -> list[list[str]] | None:
    """The lines that a stray quotation mark has joined, as a row each. None unless most of them look like one."""
    split = [line.rstrip("\n").split("\t") if delimiter == "\t" else cells_of(line, delimiter) for line in lines]
    # A line that begins with a tab is more likely an indented paragraph.
    are_whole = [len(cells) == width and bool(cells[0]) for cells in split if any(cells)]
    return split if 2 * sum(are_whole) > len(are_whole) else None


def misquoted(lines: Lines, position: str, at_end: bool) -> Refusal:
    last = lines.first_number + len(lines.row) - 1
    if at_end:
        reason = f"a quote is still open where the file ends, on line {last}."
        return Refusal(position, reason, unfinished=len(lines.row) == 1 or not lines.row[-1].endswith("\n"))
    return Refusal(position, f"{MISQUOTED} Reading goes on after line {last}.")

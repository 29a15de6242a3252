"""From a table's rows to articles: which column becomes which field."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

from ner_features.corpus.dates import date_reader
from ner_features.corpus.documents import Document
from ner_features.corpus.folders import partition_columns, takes_folder_date
from ner_features.corpus.layouts import ColumnLayout, short_name, short_names
from ner_features.corpus.records import Item, Record
from ner_features.corpus.settings import InputSettings
from ner_features.corpus.tables.columns import Cells, TableItem, TableRow, article_columns
from ner_features.corpus.tables.sample import are_publication_times, first_items, is_blank, prose_chars

# A column of prose this long may be the text, so the user is told if it goes unused.
LONG_CHARS = 150
MOST_HEADERS = 256
# The kinds of column in input.yaml that `text_columns` and `date_columns` choose among.
CHOSEN_BY_VALUE = ("text", "summary", "published", "created", "annotation")


@dataclass(frozen=True)
class RowFormat:
    """How the rows under one header become records.

    `other_texts` are the columns to try where a row's text is blank. `constants` go into every record.
    """

    fields: dict[str, str]
    other_texts: Sequence[str]
    constants: dict[str, Any]

    def record(self, position: str, cells: Cells) -> Record:
        record = {"position": position, **self.constants}
        for field, column in self.fields.items():
            record[field] = cells[column]
        for column in self.other_texts:
            if is_blank(record["text"]) and not is_blank(cells[column]):
                record["text"] = cells[column]
        return record


def table_articles(items: Iterator[TableItem], document: Document) -> Iterator[Item]:
    # The shares of a split file are all read by the same sample, so that they are read alike.
    file_start = document.preview.first_items
    if file_start is None:
        file_start = first_items(items)
        items = chain(file_start, items)
    partitions = partition_columns(document.location)
    sample = [partitions | item.cells for item in file_start if isinstance(item, TableRow)]
    formats: dict[tuple[str, ...], RowFormat] = {}
    for item in items:
        if not isinstance(item, TableRow):
            yield item
            continue
        cells = partitions | item.cells if partitions else item.cells
        header = tuple(cells)
        if not (known := formats.get(header)):
            if len(formats) == MOST_HEADERS:
                formats.clear()
            known = formats[header] = row_format(cells, sample, document)
        yield known.record(item.position, cells)


def row_format(cells: Cells, sample: list[Cells], document: Document) -> RowFormat:
    """The format of the rows that have the columns of `cells`."""
    columns, header = article_columns(document.settings), tuple(cells)
    candidates = columns.candidates(header)
    rows = sample if set().union(*sample).issuperset(header) else [*sample, cells]
    fields = {field: names[0] for field, names in candidates.items() if field not in CHOSEN_BY_VALUE}
    taken = {*fields.values(), *candidates.get("published", [])}
    lengths = {name: prose_chars(rows, name) for name in header if name not in taken}
    long_columns = {name: length for name, length in lengths.items() if length >= LONG_CHARS}
    texts = text_columns(candidates, rows, long_columns)
    fields |= date_columns(candidates, rows, document.settings)
    constants: dict[str, Any] = {}
    if texts:
        fields["text"] = texts[0]
    elif "title" in fields and not any("text" in columns.match(tuple(row)) for row in sample):
        constants["text"] = ""  # A table of headlines.
    else:
        constants["missing"] = columns.complaint(header)
    constants["layout"] = described(header, fields, long_columns, document)
    return RowFormat(fields, texts[1:], constants)


def described(
    header: tuple[str, ...], fields: dict[str, str], long_columns: Iterable[str], document: Document
) -> ColumnLayout:
    if document.folder_date and takes_folder_date(fields):
        fields = fields | {"published": "(the folder's name)"}
    names, used = set(header), set(fields.values())
    # The members of nested objects vary too much to tell layouts apart.
    members = {name for name in header if "." in name and name.partition(".")[0] in names}
    return ColumnLayout(
        columns=short_names(name for name in header if name in used or name not in members),
        fields=tuple((field, short_name(name)) for field, name in sorted(fields.items())),
        unused=short_names(name for name in long_columns if used.isdisjoint((name, name.rpartition(".")[0]))),
    )


def text_columns(candidates: dict[str, list[str]], rows: list[Cells], long_columns: dict[str, float]) -> list[str]:
    """Best first. Where no name says "text", a table with a summary or a title has it in its longest prose."""
    if named := candidates.get("text"):
        return sorted(named, key=lambda name: all(is_blank(row.get(name)) for row in rows))
    summaries = candidates.get("summary", [])
    if long_columns and (summaries or "title" in candidates):
        return list(dict.fromkeys([max(long_columns, key=long_columns.__getitem__), *summaries]))
    return summaries


def date_columns(candidates: dict[str, list[str]], rows: list[Cells], settings: InputSettings) -> dict[str, str]:
    """The column of the publication date. `published` may instead be a flag beside it."""
    fields: dict[str, str] = {}
    for name in candidates.get("published", []):
        is_flag = {type(row.get(name)) for row in rows} - {type(None)} == {bool}
        fields.setdefault("is_published" if is_flag else "published", name)
    if "published" in fields or "annotation" in candidates:
        return fields
    url_column = candidates.get("url", [None])[0]
    for name in candidates.get("created", []):
        if are_publication_times(rows, name, url_column, date_reader(settings)):
            return fields | {"published": name}
    return fields

"""Tables in any usual format, with their columns found by name."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from ner_features.corpus.decoding import UNDECODABLE
from ner_features.corpus.documents import Document
from ner_features.corpus.records import WHOLE_FILE, Refusal, Unreachable, refusing_errors
from ner_features.corpus.settings import InputSettings
from ner_features.corpus.streams import Budget, buffered, open_stored
from ner_features.corpus.tables.columns import Columns, TableItem, article_columns
from ner_features.corpus.tables.delimited import DELIMITERS, read_delimited
from ner_features.corpus.tables.json_values import LINES_SUFFIXES, read_json
from ner_features.corpus.tables.parquet import read_parquet
from ner_features.corpus.values import SURROGATE, as_label, as_prose
from ner_features.errors import UserError

JSON_OPENING = re.compile(r'(\[\s*)?\{\s*"')
TableReader = Callable[[Document, Columns], Iterator[TableItem]]


def table_reader(document: Document) -> TableReader | None:
    """The reader for `document`, if its content or its suffix says that it is a table."""
    if document.suffix == ".parquet" or document.head.startswith(b"PAR1\x15"):
        return read_parquet
    if document.suffix in (".json", *LINES_SUFFIXES) or JSON_OPENING.match(document.opening):
        return read_json
    if document.suffix in (".csv", ".tsv", ".tab"):
        return read_delimited
    # Spreadsheets and databases save tables as .txt too, and Spark's parts may have no suffix.
    if document.suffix.strip(".0123456789") in ("", "txt", "text") or "\t" in document.opening[:1000]:
        line, columns = document.opening[:1000].partition("\n")[0], article_columns(document.settings)
        for delimiter in DELIMITERS:
            names = line.split(delimiter)
            # Prose is passed over cheaply: a header has few spaces.
            found = columns.match(tuple(names)) if line.count(" ") < 3 * len(names) and len(names) > 1 else {}
            if columns.are_content(found) and len(found) > 1:
                return read_delimited
    return None


def read_rows(
    path: str | Path, columns: Mapping[str, Sequence[str]], required: Sequence[str]
) -> Iterator[tuple[str, dict[str, str | None]]]:
    """Each row's position and its values, for a table in which any bad row is an error.

    `columns` gives the other names that each column may have. An empty or absent value is None. A list becomes
    lines under `text`, and is joined by `|` elsewhere.
    """
    names = Columns({name: [name, *others] for name, others in columns.items()}, required, "Name one column {field}.")
    try:
        for item in refusing_errors(table_items(str(path), names)):
            if isinstance(item, Refusal):
                raise problem(path, item.position, item.reason)
            found = names.match(tuple(item.cells))
            if names.lacking(found):
                raise problem(path, item.position, names.complaint(list(item.cells)))
            row = {name: as_cell(name, item.cells[found[name]]) if name in found else None for name in columns}
            if any(value and SURROGATE.search(value) for value in row.values()):
                raise problem(path, item.position, UNDECODABLE.replace(", or set `encoding`", ""))
            yield item.position, row
    except Unreachable as error:
        raise UserError(f"{path}: {error}.") from error


def table_items(uri: str, columns: Columns) -> Iterator[TableItem]:
    settings = InputSettings()
    with open_stored(uri) as stored:
        document = Document(uri, buffered(stored), settings, Budget(stored.size, settings.limits))
        if document.head.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            yield Refusal(WHOLE_FILE, "a workbook or an archive, not a table. Save it as CSV.")
        else:
            yield from (table_reader(document) or read_delimited)(document, columns)


def problem(path: str | Path, position: str, reason: str) -> UserError:
    return UserError(f"{path}: {reason}" if position == WHOLE_FILE else f"{path}, {position}: {reason}")


def as_cell(name: str, value: Any) -> str | None:
    if name == "text":
        text = as_prose(value) or as_label(value)
        return text if text and not text.isspace() else None
    if isinstance(value, list):
        return "|".join(filter(None, map(as_label, value))) or None
    return as_label(value)

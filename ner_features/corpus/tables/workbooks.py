"""Excel and OpenDocument workbooks."""

from collections.abc import Iterator
from itertools import chain, islice
from typing import IO, Any

from ner_features.corpus.archives import ZIP_MAGIC, open_zip
from ner_features.corpus.documents import Document
from ner_features.corpus.records import BadInput, Item, Refusal, Skipped
from ner_features.corpus.tables.articles import table_articles
from ner_features.corpus.tables.columns import HEADER_LINES, Columns, TableRow, article_columns, distinct, named_cells
from ner_features.corpus.tables.sample import is_blank

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


def read_workbook(document: Document) -> Iterator[Item]:
    """Each sheet is a table. Those that hold no articles are skipped, unless none holds any."""
    from python_calamine import CalamineError, SheetVisibleEnum

    columns = article_columns(document.settings)
    complaints: dict[str, str] = {}
    has_articles = False
    with document.seekable() as stream, open_workbook(stream, document) as workbook:
        for sheet in workbook.sheets_metadata:
            place = f"sheet {sheet.name}"
            if sheet.visible != SheetVisibleEnum.Visible:
                yield Skipped(place, "a hidden sheet")
                continue
            try:
                cells = workbook.get_sheet_by_name(sheet.name, load_merged_cells=False)
                if cells.height:
                    yield from table_articles(table_rows(cells.iter_rows(), place, columns), document)
                    has_articles = True
            except CalamineError as error:
                yield Refusal(place, f"cannot be read: {error}.")
            except BadInput as error:
                complaints[place] = error.refusal.reason
    for place, reason in complaints.items():
        yield Skipped(place, reason) if has_articles else Refusal(place, reason)


def open_workbook(stream: IO[bytes], document: Document) -> Any:
    from python_calamine import CalamineError, CalamineWorkbook

    # A sheet is read into memory whole.
    most = document.settings.limits.workbook_bytes
    size = stream.seek(0, 2)
    if document.head.startswith(ZIP_MAGIC):
        size = sum(entry.file_size for entry in open_zip(stream, document.budget).infolist())
    if size > most:
        raise BadInput(f"a workbook of over {most:,} bytes unpacked. Save it as CSV, or raise limits.workbook_bytes.")
    stream.seek(0)
    try:
        return CalamineWorkbook.from_filelike(stream)
    except CalamineError as error:
        raise BadInput(f"not a workbook that can be opened: {error}. Save it as .xlsx with no password.") from error


def table_rows(rows: Iterator[list[Any]], sheet: str, columns: Columns) -> Iterator[TableRow]:
    top = list(islice(rows, HEADER_LINES))
    place, header = columns.find_header([str(cell).strip() for cell in row] for row in top)
    names = distinct(header)
    for number, cells in enumerate(chain(top[place + 1 :], rows), place + 2):
        if not all(map(is_blank, cells)) and cells[: len(header)] != header:
            yield TableRow(f"{sheet}, row {number}", named_cells(names, cells))

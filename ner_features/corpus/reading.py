"""Reads a piece of work with the reader that its content calls for."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache

from ner_features.corpus.archives import Archive, is_archive, open_archive
from ner_features.corpus.batches import Batch, batches
from ner_features.corpus.date_order import Votes, survey, with_day_order
from ner_features.corpus.documents import OPENING_BYTES, Document, Preview, file_name
from ner_features.corpus.folders import DELTA_LOG, DELTA_TABLE, takes_folder_date, without_delta_tables
from ner_features.corpus.inputs import InputFile, Piece, may_hold_input
from ner_features.corpus.records import WHOLE_FILE, BadInput, Item, Refusal, Skipped, refusing_errors
from ner_features.corpus.settings import InputSettings
from ner_features.corpus.streams import GLANCE_BYTES, Budget, buffered, open_stored
from ner_features.corpus.tables import TableReader, table_reader
from ner_features.corpus.tables.articles import table_articles
from ner_features.corpus.tables.columns import article_columns
from ner_features.corpus.tables.sample import first_items
from ner_features.corpus.tables.workbooks import WORKBOOK_SUFFIXES, read_workbook
from ner_features.corpus.texts import MARKDOWN_SUFFIXES, read_markdown, read_plain_text
from ner_features.corpus.values import printable
from ner_features.corpus.web.pages import read_html
from ner_features.corpus.web.warc import read_warc
from ner_features.corpus.xml import READERS, read_xml
from ner_features.corpus.xml.claims import Claims
from ner_features.corpus.xml.parsing import root_name

NOT_CORPORA = {
    "a hidden or temporary file": r"(\.|~\$).*|_SUCCESS|_(common_)?metadata|Thumbs\.db|desktop\.ini"
    r"|.*(~|\.(tmp|temp|part|partial|filepart|crdownload|swp|bak|crc|_COPYING_))",
    "notes on the files": r"(READ_?ME|LICEN[CS]E)([-_.][\w.]{1,10})?|(SOURCES?|COPYING|COPYRIGHT|NOTICE|CHANGELOG"
    r"|CHANGES|AUTHORS|CITATION|MANIFEST|Makefile|robots|requirements|checksums?|(MD5|SHA\d+)SUMS?|bagit|bag-info"
    r"|CONTRIBUTING|CODE_OF_CONDUCT|(tag)?manifest-\w+)(\.(txt|md|rst))?",
    "an office document. Save it as CSV or plain text": r".*\.(docx?|pptx?|od[tp]|rtf|pdf|epub)",
    "a program's file": r".*\.(js|css|jar|whl|svg|xs[dl]|xslt|dtd|rng|log|ipynb)",
}
NAME_PATTERNS = {reason: re.compile(pattern, re.IGNORECASE) for reason, pattern in NOT_CORPORA.items()}
HTML_SUFFIXES = (".html", ".htm", ".xhtml", ".shtml")
XML_SUFFIXES = (".xml", ".rss", ".atom", ".nitf", ".tei", ".alto", ".mets")
PAGE_TAG = re.compile(r"<(!doctype html|html|body)[\s>]", re.IGNORECASE)
Reader = Callable[[Document], Iterator[Item]]


def read(piece: Piece, settings: InputSettings, day_orders: Mapping[str, bool] | None = None) -> Iterator[Batch]:
    """The piece's records, a few megabytes at a time. Bad input never raises: it becomes refusals.

    `day_orders` gathers the `Batch.day_orders` of earlier files.
    """
    return batches(refusing_errors(piece_items(piece, settings, day_orders or {})), piece.file.uri, settings)


def piece_items(piece: Piece, settings: InputSettings, day_orders: Mapping[str, bool]) -> Iterator[Item]:
    uri = piece.file.uri
    if unread := unread_by_name(uri):
        yield from [] if piece.start else [unread]
        return
    with open_stored(uri) as stored:
        document = Document(uri, buffered(stored), settings, Budget(stored.size, settings.limits))
        document.pages, document.earlier_pages = piece.pages, piece.earlier_pages
        document.inbox_chars, document.day_orders = piece.file.inbox_chars, day_orders
        # The name promised a table that can be split. If the content is something else, the first piece reads it all.
        if document.stream.seekable() and table_reader(document) and not is_archive(document):
            document.start, document.stop = piece.start, piece.stop
            if piece.stop:
                document.preview = shared_preview(piece.file, settings.model_dump_json())
        elif piece.start:
            return
        yield from document_items(document, depth=0)


@lru_cache(maxsize=4)
def shared_preview(file: InputFile, settings: str) -> Preview:
    """One for all the pieces of a file, so that a worker looks ahead in it once."""
    return Preview()


def unread_by_name(location: str) -> Skipped | Refusal | None:
    if DELTA_LOG in location:
        return Refusal(WHOLE_FILE, DELTA_TABLE)
    name = file_name(location)
    return next((Skipped(WHOLE_FILE, why) for why, pattern in NAME_PATTERNS.items() if pattern.fullmatch(name)), None)


def document_items(document: Document, depth: int) -> Iterator[Item]:
    is_empty = True
    for item in items_by_format(document, depth):
        is_empty = False
        if document.folder_date and isinstance(item, dict) and takes_folder_date(item):
            item["published"] = document.folder_date
        yield item
    if is_empty and document.stop is None:
        yield Skipped(WHOLE_FILE, "holds no articles")


def items_by_format(document: Document, depth: int) -> Iterator[Item]:
    if not document.opening and len(document.head) <= OPENING_BYTES:
        return iter([Skipped(WHOLE_FILE, "an empty file")])
    # Sites also offer tab-separated text under the name of a workbook.
    if document.suffix in WORKBOOK_SUFFIXES and not table_reader(document):
        return in_own_day_order(document, read_workbook)
    if is_archive(document):
        return archive_items(document, depth + 1)
    if document.head.startswith(b"WARC/"):
        return read_warc(document)
    if document.suffix in MARKDOWN_SUFFIXES:
        return in_own_day_order(document, read_markdown)
    is_markup = document.opening.startswith("<")
    root = root_name(document.opening) if is_markup else None
    is_xml = document.suffix in XML_SUFFIXES or document.opening.startswith("<?xml") or root in READERS or root == "s"
    is_page = (root or "").lower() == "html" or PAGE_TAG.match(document.opening)
    if root and is_xml and not is_page:
        return in_own_day_order(document, lambda one: read_xml(one, root))
    if is_page or document.suffix in HTML_SUFFIXES or (is_markup and PAGE_TAG.search(document.opening)):
        return read_html(document)
    if reader := table_reader(document):
        return in_own_day_order(document, lambda one: read_table(one, reader))
    if is_xml:
        raise BadInput("not XML: it does not begin with an element.")
    return read_plain_text(document)


def read_table(document: Document, reader: TableReader) -> Iterator[Item]:
    columns, preview = article_columns(document.settings), document.preview
    if document.stop and preview.first_items is None:
        with document.reopened() as whole:
            preview.first_items = first_items(refusing_errors(reader(whole, columns)))
    items = refusing_errors(reader(document, columns))
    return table_articles(items, document)


def in_own_day_order(document: Document, reader: Reader) -> Iterator[Item]:
    def take_survey() -> Votes:
        if document.preview.votes is None:
            with document.reopened() as whole:
                document.preview.votes = survey(refusing_errors(reader(whole)))
        return document.preview.votes

    return with_day_order(reader(document), take_survey, document.day_orders, document.settings)


def archive_items(document: Document, depth: int) -> Iterator[Item]:
    most = document.settings.limits.archive_depth
    if depth > most:
        raise BadInput(f"archives nested more than {most} deep. Unpack them, or raise limits.archive_depth.")
    with open_archive(document) as archive:
        prefix = f"{document.location}/"
        locations = without_delta_tables([prefix + name for name in archive.members])
        claims = Claims(locations, lambda location: archive.open(location.removeprefix(prefix), GLANCE_BYTES))
        pages = claims.pages_by_mets(locations)
        claimed = {page for own in pages.values() for page in own}
        for location in locations:
            if location not in claimed:
                name = location.removeprefix(prefix)
                items = member_items(document, archive, name, pages.get(location, ()), depth)
                yield from (inside(name, item) for item in refusing_errors(items))
            if document.budget.left < 0:
                return
        if archive.failure:
            raise archive.failure


def member_items(holder: Document, archive: Archive, name: str, pages: tuple[str, ...], depth: int) -> Iterator[Item]:
    prefix = f"{holder.location}/"
    if not all(folder in (".", "..") or may_hold_input(folder) for folder in name.split("/")[:-1]):
        yield Skipped(WHOLE_FILE, "in a hidden or working folder")
        return
    if unread := unread_by_name(prefix + name):
        yield unread
        return
    with archive.open(name) as stream:
        member = Document(prefix + name, stream, holder.settings, holder.budget, pages=pages)
        member.inbox_chars, member.day_orders = holder.inbox_chars, holder.day_orders
        member.open_other = lambda location: archive.open(location.removeprefix(prefix))
        yield from document_items(member, depth)


def inside(member: str, item: Item) -> Item:
    """`item` with the member's name put before its position."""
    if isinstance(item, Skipped):
        return replace(item, position=member if item.position == WHOLE_FILE else f"{member}/{item.position}")
    position = item["position"] if isinstance(item, dict) else item.position
    position = printable(member) if position == WHOLE_FILE else f"{printable(member)}, {position}"
    return item | {"position": position} if isinstance(item, dict) else replace(item, position=position)

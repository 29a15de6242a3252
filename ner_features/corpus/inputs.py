"""Lists input files, and divides them into pieces of work."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from urllib.parse import quote, urlsplit

from pyarrow import fs

from ner_features.corpus.folders import without_delta_tables, without_options
from ner_features.corpus.local_files import escaped, walk
from ner_features.corpus.streams import GLANCE_BYTES, open_buffered
from ner_features.corpus.tables.json_values import LINES_SUFFIXES
from ner_features.corpus.xml.claims import Claims
from ner_features.errors import StorageFailed, UserError
from ner_features.storage import resolve

SPLITTABLE = (*LINES_SUFFIXES, ".json", ".parquet")
# Besides those that begin with a dot: folders that hold a program's own files, or ones that it has not committed.
WORKING_FOLDERS = ("_temporary", "_spark_metadata", "lost+found")


@dataclass(frozen=True, order=True)
class InputFile:
    uri: str
    size: int
    mtime_ns: int
    # How much of `uri` names the folder that was given as input, or the given file's own folder.
    inbox_chars: int = field(default=0, compare=False)


@dataclass(frozen=True)
class Piece:
    """A file, or the share of it between two bytes, that one call of `read` takes. `size` is its bytes of work."""

    file: InputFile
    size: int
    start: int = 0
    stop: int | None = None
    pages: tuple[str, ...] = ()
    earlier_pages: tuple[str, ...] = ()


def list_inputs(locations: Sequence[str]) -> list[InputFile]:
    """Every file at or under the locations, once, sorted."""
    files = {file.uri: file for location in locations for file in files_at(str(location))}
    return sorted(files[uri] for uri in without_delta_tables(files))


def files_at(location: str) -> list[InputFile]:
    filesystem, path = resolve(location)
    try:
        top = filesystem.get_file_info(path)
        if top.type == fs.FileType.NotFound:
            raise UserError(f"{location}: no such file or folder.")
        if not top.is_file and isinstance(filesystem, fs.LocalFileSystem):
            return [InputFile(*file, len(escaped(path).rstrip("/"))) for file in walk(path, may_hold_input)]
        entries = [top] if top.is_file else filesystem.get_file_info(fs.FileSelector(path, recursive=True))
    except OSError as error:
        raise StorageFailed(f"{location}: cannot be listed: {error}") from error
    inbox = without_options(uri_of(path.rpartition("/")[0] if top.is_file else path.rstrip("/"), location))
    return [
        InputFile(uri_of(entry.path, location), entry.size, entry.mtime_ns or 0, len(inbox))
        for entry in entries
        if entry.is_file and all(map(may_hold_input, entry.path[len(path) :].split("/")[:-1]))
    ]


def may_hold_input(folder_name: str) -> bool:
    return not folder_name.startswith(".") and folder_name not in WORKING_FOLDERS


def uri_of(path: str, location: str) -> str:
    """The address of a path in the filesystem of `location`."""
    if "://" not in location or location.startswith("file://"):
        return path
    parts = urlsplit(location)
    # On S3 the path begins with the bucket, and on HDFS with a slash.
    address = f"{parts.netloc}{quote(path, '/=')}" if path.startswith("/") else quote(path, "/=")
    return f"{parts.scheme}://{address}" + (f"?{parts.query}" if parts.query else "")


def plan(changed: Sequence[InputFile], listed: Sequence[InputFile], piece_bytes: int) -> list[Piece]:
    """The pieces that read `changed`, of about `piece_bytes` each where the format can be split.

    A METS file is one piece with its ALTO pages, and is read again when any of them changes.
    """
    changed_uris = {file.uri for file in changed}
    files = {file.uri: file for file in (*listed, *changed)}
    issues = Claims(files, partial(open_buffered, head_bytes=GLANCE_BYTES)).pages_by_mets(changed_uris)
    pieces = []
    for uri, pages in issues.items():
        earlier = tuple(page for page in pages if page not in changed_uris and uri in changed_uris)
        size = sum(files[part].size for part in (uri, *pages))
        pieces.append(Piece(files[uri], size, pages=pages, earlier_pages=earlier))
    taken = set(issues).union(*issues.values())
    pieces += [piece for file in changed if file.uri not in taken for piece in split(file, piece_bytes)]
    return sorted(pieces, key=lambda piece: (piece.file.uri, piece.start))


def split(file: InputFile, piece_bytes: int) -> list[Piece]:
    if file.size <= piece_bytes or not file.uri.partition("?")[0].lower().endswith(SPLITTABLE):
        return [Piece(file, file.size)]
    count = -(-file.size // piece_bytes)
    bounds = [file.size * number // count for number in range(count + 1)]
    return [Piece(file, stop - start, start, stop) for start, stop in pairwise(bounds)]

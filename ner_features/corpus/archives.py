"""Zip and tar archives. Members are only ever read: nothing is unpacked under their names."""

import io
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import IO, Any

from ner_features.corpus.documents import Document
from ner_features.corpus.records import BadInput
from ner_features.corpus.streams import HEAD_BYTES, Budget, Expanded, buffered

ZIP_MAGIC = (b"PK\x03\x04", b"PK\x05\x06")


@dataclass
class Archive:
    """Each member's name, in the archive's order, with a way to open it. `failure` is what cut the listing short."""

    members: dict[str, Callable[[], Any]]
    budget: Budget
    failure: BadInput | None = None

    def open(self, name: str, head_bytes: int = HEAD_BYTES) -> io.BufferedReader:
        try:
            return buffered(Expanded(self.members[name](), self.budget), head_bytes)
        except (RuntimeError, zipfile.BadZipFile) as error:
            raise BadInput("encrypted." if "encrypted" in str(error) else f"cannot be unpacked: {error}") from error


def is_archive(document: Document) -> bool:
    return (
        document.head.startswith(ZIP_MAGIC)
        or document.head[257:262] == b"ustar"
        or document.suffix in (".zip", ".tar", ".tgz")
    )


@contextmanager
def open_archive(document: Document) -> Iterator[Archive]:
    with document.seekable() as stream:
        is_zip = document.head.startswith(ZIP_MAGIC) or document.suffix == ".zip"
        yield zip_archive(stream, document.budget) if is_zip else tar_archive(stream, document.budget)


def open_zip(stream: IO[bytes], budget: Budget) -> zipfile.ZipFile:
    try:
        archive = zipfile.ZipFile(stream)
    except zipfile.BadZipFile as error:
        raise BadInput(
            "the zip archive has no directory: it is damaged, or still being written.", unfinished=True
        ) from error
    budget.foresee(sum(entry.file_size for entry in archive.infolist()))
    return archive


def zip_archive(stream: IO[bytes], budget: Budget) -> Archive:
    archive = open_zip(stream, budget)
    entries = [entry for entry in archive.infolist() if not entry.is_dir()]
    # As in unpacking, the last member of a name is the one that counts.
    return Archive({entry.filename: partial(archive.open, entry) for entry in entries}, budget)


def tar_archive(stream: IO[bytes], budget: Budget) -> Archive:
    found = Archive({}, budget)
    try:
        archive = tarfile.open(fileobj=stream, mode="r:")  # noqa: SIM115 (the stream's owner closes it)
        for entry in archive:
            if entry.isfile():
                found.members[entry.name.removeprefix("./")] = partial(archive.extractfile, entry)
    except tarfile.TarError as error:
        found.failure = BadInput(
            f"the tar archive is damaged or cut off: {error}.", unfinished="end of data" in str(error)
        )
    return found

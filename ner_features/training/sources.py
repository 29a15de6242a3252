"""Finding a recipe's files: in local folders, or by download."""

import hashlib
import shutil
import sys
import tarfile
import tempfile
import urllib.request
import zipfile
from collections.abc import Sequence
from pathlib import Path

from ner_features.errors import UserError
from ner_features.resources import user_cache
from ner_features.training.annotations import AnnotatedText, renamed
from ner_features.training.gold import read_gold
from ner_features.training.recipe import RecipeFile


def read_source(source: RecipeFile, folders: Sequence[Path]) -> list[AnnotatedText]:
    return [renamed(document, source.rename) for document in read_gold(locate(source, folders))]


def locate(source: RecipeFile, folders: Sequence[Path]) -> Path:
    """The first of `folders` that has the file, then the installed packages, then the download."""
    packages = map(Path, sys.path) if source.sha256 else ()
    for path in (folder / source.path for folder in (*folders, *packages)):
        if path.is_file():
            if source.sha256 not in (None, found := checksum(path)):
                raise UserError(f"{path}: its sha256 is {found}, but the recipe expects {source.sha256}.")
            return path
    if source.url is None:
        raise UserError(f"{source.path}: no such file in {', '.join(map(str, folders))}.")
    for path in sorted(_download(source).rglob("*")):
        if path.is_file() and checksum(path) == source.sha256:
            return path
    raise UserError(f"{source.url}: has no file with sha256 {source.sha256}.")


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _download(source: RecipeFile) -> Path:
    """A cached folder with the file, or with the archive's content."""
    url = str(source.url)
    folder = user_cache() / "data" / hashlib.sha256(url.encode()).hexdigest()[:16]
    if folder.is_dir():
        return folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        file = Path(scratch, "content", "download")
        file.parent.mkdir()
        try:
            with urllib.request.urlopen(url, timeout=60) as response, file.open("wb") as copy:
                shutil.copyfileobj(response, copy)
        except (OSError, ValueError) as error:
            raise UserError(f"{url}: {error}. Or give --data a folder that has {source.path}.") from error
        if zipfile.is_zipfile(file):
            shutil.unpack_archive(file, file.parent, "zip")
        elif tarfile.is_tarfile(file):
            _unpack_tar(file)
        elif checksum(file) != source.sha256:
            raise UserError(f"{url}: its sha256 is {checksum(file)}, but the recipe expects {source.sha256}.")
        file.parent.rename(folder)
    return folder


def _unpack_tar(archive: Path) -> None:
    """Only plain files, and only into the archive's folder. tarfile's own filter needs Python 3.11.4."""
    folder = archive.parent.resolve()
    with tarfile.open(archive) as tar:
        for member in tar:
            path = (folder / member.name).resolve()
            if member.isfile() and path.is_relative_to(folder) and (content := tar.extractfile(member)):
                path.parent.mkdir(parents=True, exist_ok=True)
                with path.open("wb") as copy:
                    shutil.copyfileobj(content, copy)

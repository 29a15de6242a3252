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
from urllib.parse import urlsplit

from ner_features.errors import UserError
from ner_features.resources import user_cache
from ner_features.training.recipe import RecipeFile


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
    for path in sorted(download(source.url, source.sha256, source.path).rglob("*")):
        if path.is_file() and checksum(path) == source.sha256:
            return path
    raise UserError(f"{source.url}: has no file with sha256 {source.sha256}.")


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def download(url: str, sha256: str | None, local_path: str) -> Path:
    """A cached folder with the file, under its own name, or with the archive's content."""
    folder = user_cache() / "data" / hashlib.sha256(url.encode()).hexdigest()[:16]
    if folder.is_dir():
        return folder
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        file = Path(scratch, "content", Path(urlsplit(url).path).name or "download")
        file.parent.mkdir()
        try:
            with urllib.request.urlopen(url, timeout=60) as response, file.open("wb") as copy:
                shutil.copyfileobj(response, copy)
        except (OSError, ValueError) as error:
            raise UserError(f"{url}: {error}. Or give --data a folder that has {local_path}.") from error
        if zipfile.is_zipfile(file):
            shutil.unpack_archive(file, file.parent, "zip")
        elif tarfile.is_tarfile(file):
            _unpack_tar(file)
        elif sha256 not in (None, checksum(file)):
            raise UserError(f"{url}: its sha256 is {checksum(file)}, but the recipe expects {sha256}.")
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

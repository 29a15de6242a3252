"""A bundle's files in a folder, local or remote."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from pyarrow import fs

from ner_features.bundle.manifest import MANIFEST, BundleKind, is_of_kind
from ner_features.errors import UserError
from ner_features.resources import shipped
from ner_features.storage import resolve

UNFINISHED = ".unfinished"


def bundled_models(kind: BundleKind) -> dict[str, Path]:
    """The folders of those that ship with the product, by language."""
    return {path.parent.name: path.parent for path in shipped(kind.shipped_in).glob(f"*/{MANIFEST}")}


def read_folder(kind: BundleKind, location: str | Path, advice: str = "") -> dict[str, bytes]:
    """Those of a bundle's files that are there, unchecked. `advice` ends the message for a folder with none."""
    files = _read(location, (MANIFEST, *kind.files))
    if not files:
        raise UserError(
            f"{location}: no such {kind.noun} (no {MANIFEST}). Give a folder that `{kind.command}` wrote{advice}."
        )
    return files


def check_destination(kind: BundleKind, location: str | Path, extra_files: Iterable[str] = ()) -> None:
    """Refuse a place where a model would replace anything but another of its kind. Call it before training, too."""
    filesystem, folder = resolve(location)
    try:
        if filesystem.get_file_info(folder).is_file:
            raise UserError(f"{location}: is not a {kind.noun} but a file. Give -o a new or empty folder.")
        entries = filesystem.get_file_info(fs.FileSelector(folder, allow_not_found=True))
    except OSError as error:
        raise UserError(f"{location}: cannot save the model: {error}") from error
    held = sorted(entry.base_name for entry in entries if not entry.base_name.endswith(UNFINISHED))
    if not held or is_of_kind(kind, _read(location, [MANIFEST])):
        return
    if replaced := [name for name in held if name in (MANIFEST, *kind.files, *extra_files)]:
        raise UserError(
            f"{location}: is not a {kind.noun}, and has a {replaced[0]} that would be lost."
            " Give -o a new or empty folder."
        )
    if not kind.shares_folder:
        raise UserError(f"{location}: already exists and is not a {kind.noun}. Give -o a new or empty folder.")


def write_folder(kind: BundleKind, location: str | Path, files: Mapping[str, bytes]) -> None:
    """Other files in the folder stay, and so does an earlier model until all of the new one is written out."""
    check_destination(kind, location, files)
    filesystem, folder = resolve(location)
    try:
        filesystem.create_dir(folder)
        for name, content in files.items():
            with filesystem.open_output_stream(f"{folder}/{name}{UNFINISHED}") as stream:
                stream.write(content)
        # With the manifest first, a folder that is left half done is known as ours, and can be written again.
        for name in sorted(files, key=lambda name: name != MANIFEST):
            filesystem.move(f"{folder}/{name}{UNFINISHED}", f"{folder}/{name}")
    except OSError as error:
        raise UserError(f"{location}: cannot save the model: {error}") from error


def _read(location: str | Path, names: Iterable[str]) -> dict[str, bytes]:
    filesystem, folder = resolve(location)
    files = {}
    for name in names:
        try:
            if filesystem.get_file_info(f"{folder}/{name}").is_file:
                with filesystem.open_input_file(f"{folder}/{name}") as file:
                    files[name] = file.read()
        except OSError as error:
            raise UserError(f"{location}: cannot read {name}: {error}") from error
    return files

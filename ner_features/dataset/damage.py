"""Noticing that a data set's files are not those that its manifest lists. It costs one listing of each folder."""

import io
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq

from ner_features.dataset.folder import Folder
from ner_features.dataset.manifest import FORMAT_VERSION, Manifest
from ner_features.dataset.staging import new_name, published
from ner_features.dataset.tables import INDEX_FOLDER, MODELS_FOLDER, SCHEMAS, STATE
from ner_features.errors import Damaged

DAMAGED_FOLDER = f"{STATE}/damaged"
FORMAT_1_PART_TABLES = ("articles", "mentions", INDEX_FOLDER)


def files_present(folder: Folder) -> dict[str, int]:
    """The size of each file that has a name such as we give."""
    return {
        f"{subfolder}/{entry.base_name}": entry.size
        for subfolder in (*SCHEMAS, MODELS_FOLDER)
        for entry in folder.entries(subfolder)
        if entry.base_name.endswith(".zip" if subfolder == MODELS_FOLDER else ".parquet")
        and (subfolder == MODELS_FOLDER or entry.base_name.startswith("part-"))
    }


def find_damage(folder: Folder, manifest: Manifest) -> dict[str, str]:
    """What is wrong, by file."""
    present = files_present(folder)
    listed = manifest.files
    if manifest.format_version < FORMAT_VERSION:  # it lists its parts alone, and no sizes
        listed = {published(part.name, table): 0 for part in manifest.parts for table in FORMAT_1_PART_TABLES} | present
    problems = {name: "is missing" for name in listed if name not in present}
    for name, size in present.items():
        if name not in listed:
            problems[name] = "is not one of the data set's files"
        elif size != listed[name]:
            problems[name] = f"has {size:,} bytes, and should have {listed[name]:,}"
    return problems


def require_whole(folder: Folder, manifest: Manifest) -> None:
    if problems := find_damage(folder, manifest):
        name = min(problems, key=lambda name: not name.startswith(MODELS_FOLDER))
        others = f" (and {len(problems) - 1} more files are wrong)" if len(problems) > 1 else ""
        raise Damaged(folder.location, name, problems[name] + others)


def is_readable(folder: Folder, name: str) -> bool:
    """Reads all of a Parquet or zip file. A failure of the storage is raised, since the file may be sound."""
    content = io.BytesIO(folder.read_bytes(name))
    try:
        if name.endswith(".zip"):
            return zipfile.ZipFile(content).testzip() is None
        for _ in pq.ParquetFile(content).iter_batches(1000, use_threads=False):
            pass
    except (pa.ArrowInvalid, OSError, zipfile.BadZipFile):
        return False
    return True


def put_away(folder: Folder, names: list[str]) -> None:
    """Move files out of the tables. They are kept, as a specialist may still get something out of them."""
    for name in names:
        if folder.exists(name):
            folder.make(DAMAGED_FOLDER)
            folder.move(name, f"{DAMAGED_FOLDER}/{name.replace('/', '-')}.{new_name()}")

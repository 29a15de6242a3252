"""The folder that `features` writes and `score` reads.

It is an untagged data set with a table of tokens in place of the mentions. It is built aside and then moved in, and
is whole only while it has its manifest.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ner_features.config import Settings
from ner_features.dataset import journal, locks
from ner_features.dataset.folder import Folder
from ner_features.dataset.manifest import FORMAT_VERSION, Part, Setup, parse_manifest
from ner_features.dataset.tables import (
    EMBARGO_FOLDER,
    FEATURES_MARK,
    HISTORY_FOLDER,
    INDEX_FOLDER,
    LEDGER_FOLDER,
    MODELS_FOLDER,
    OUTLINES_FOLDER,
    PAGE_TEXT_FOLDER,
    STATE,
)
from ner_features.dataset.writing import require_ours
from ner_features.errors import UserError

MANIFEST = "manifest.json"
DRAFT = f"{STATE}/draft"
KEPT = ("tokens", "articles", "rejects", "skipped", "changes")
KEPT_STATE = (
    INDEX_FOLDER,
    OUTLINES_FOLDER,
    HISTORY_FOLDER,
    LEDGER_FOLDER,
    EMBARGO_FOLDER,
    PAGE_TEXT_FOLDER,
    MODELS_FOLDER,
)


class FeatureManifest(Settings):
    format_version: int = FORMAT_VERSION
    setup: Setup
    settings: dict[str, Any]
    parts: tuple[Part, ...]
    batches: tuple[tuple[str, int], ...]  # for each value of the `batch` column, a part and a row group of it
    tokens: int


def open_features(location: str | os.PathLike[str]) -> tuple[Folder, FeatureManifest]:
    folder = Folder(location)
    if not folder.exists(FEATURES_MARK):
        problem = "not a feature table" if folder.exists("") else "no such folder"
        raise UserError(f"{location}: {problem}. Give the folder that `features -o` wrote.")
    if not folder.exists(MANIFEST):
        raise UserError(f"{location}: `features` did not finish. Run it again.")
    manifest = parse_manifest(folder.read_bytes(MANIFEST), f"{folder.location}/{MANIFEST}", FeatureManifest)
    if manifest.format_version < FORMAT_VERSION:
        raise UserError(f"{location}: an earlier release wrote this feature table. Run `features` again.")
    return folder, manifest


@contextmanager
def drafting(folder: Folder) -> Iterator[Folder]:
    """An empty folder in which to build the next content of `folder`."""
    require_ours(folder, "feature table")
    if journal.latest(folder)[0] is not None:
        raise UserError(f"{folder.location}: this is a data set. Give the feature table a folder of its own.")
    folder.make(STATE)
    with locks.lock(folder) as check_lock:
        check_lock()
        folder.write_bytes(FEATURES_MARK, b"")
        folder.delete_tree(DRAFT)
        try:
            yield folder.inside(DRAFT)
        finally:
            folder.delete_tree(DRAFT)


def install(folder: Folder, manifest: FeatureManifest) -> None:
    """Put the draft in the place of the last feature table."""
    folder.write_bytes(f"{DRAFT}/{MANIFEST}", manifest.model_dump_json(indent=2).encode())
    folder.delete(MANIFEST)
    for name in (*KEPT, *KEPT_STATE):
        folder.delete_tree(name)
        folder.make(name)
        for entry in folder.entries(f"{DRAFT}/{name}"):
            folder.move(f"{DRAFT}/{name}/{entry.base_name}", f"{name}/{entry.base_name}")
    folder.move(f"{DRAFT}/{MANIFEST}", MANIFEST)

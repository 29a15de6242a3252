"""Changing many files as one step.

New files are built in a staging folder. The change is decided when its manifest is moved in as `<generation>.open`:
the journal. Then old files are removed and new ones moved in, in that order, so that no row is ever in two files.
Each step can be repeated, and whoever finds a journal finishes it and renames it `<generation>.json`.

A writer can be suspended at any step, lose its lease, and wake up after others have published. It can do them no
harm: it names only files of its own generation or older, and the next writer begins by deleting its draft.
"""

import re
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from ner_features.dataset.folder import Folder
from ner_features.dataset.manifest import Manifest, parse_manifest
from ner_features.dataset.staging import DRAFT, STAGING
from ner_features.dataset.tables import STATE

MANIFESTS = f"{STATE}/manifests"
FORMAT_1_JOURNAL = f"{STATE}/journal.json"
REMOTE_THREADS = 16

Step = TypeVar("Step")


def latest(folder: Folder) -> tuple[Manifest | None, bool]:
    """The state that was last decided, and whether its journal is still open."""
    for _ in range(3):  # a writer may rename the file under us
        names = [FORMAT_1_JOURNAL] if folder.exists(FORMAT_1_JOURNAL) else _manifest_names(folder)
        if not names:
            break
        try:
            content = folder.read_bytes(names[-1])
        except FileNotFoundError:
            continue
        is_open = names[-1] == FORMAT_1_JOURNAL or names[-1].endswith(".open")
        return parse_manifest(content, f"{folder.location}/{names[-1]}", Manifest), is_open
    return None, False


def fence(folder: Folder, check_lock: Callable[[], None]) -> None:
    """Keep every earlier writer from deciding anything more."""
    if runs := folder.entries(STAGING):
        check_lock()
    for run in runs:
        folder.delete(f"{STAGING}/{run.base_name}/{DRAFT}")


def commit(folder: Folder, manifest: Manifest, staging: str, check_lock: Callable[[], None]) -> None:
    draft = f"{staging}/{DRAFT}"
    folder.make(MANIFESTS)
    folder.write_bytes(draft, manifest.model_dump_json().encode())
    for staged in [*(staged for staged, _ in manifest.add), draft, staging, STAGING, STATE]:
        folder.sync(staged)
    check_lock()
    folder.move(draft, _name(manifest, "open"))
    folder.sync(MANIFESTS)
    finish(folder, manifest, check_lock)


def finish(folder: Folder, manifest: Manifest, check_lock: Callable[[], None]) -> None:
    def move_in(step: tuple[str, str]) -> None:
        staged, name = step
        try:
            if not folder.exists(name):
                folder.move(staged, name)
        except OSError:
            if folder.exists(staged):  # if not, the check for damage names the file
                raise

    changed = sorted({_parent(name) for name in (*manifest.remove, *(name for _, name in manifest.add))})
    for subfolder in [*changed, MANIFESTS]:
        folder.make(subfolder)
    check_lock()
    _each(folder, folder.delete, manifest.remove)
    _each(folder, move_in, manifest.add)
    for subfolder in changed:
        folder.sync(subfolder)

    check_lock()
    journal = FORMAT_1_JOURNAL if folder.exists(FORMAT_1_JOURNAL) else _name(manifest, "open")
    folder.move(journal, _name(manifest, "json"))
    folder.sync(MANIFESTS)
    for name in _manifest_names(folder):
        if _generation(name) < manifest.generation:
            folder.delete(name)


def _each(folder: Folder, step: Callable[[Step], None], items: Sequence[Step]) -> None:
    """Readers miss rows until the last step is done, so the round trips to a remote store overlap."""
    if folder.is_local:
        for item in items:
            step(item)
    else:
        with ThreadPoolExecutor(REMOTE_THREADS) as pool:
            list(pool.map(step, items))


def _manifest_names(folder: Folder) -> list[str]:
    """Oldest first. S3 moves by copying, so a kill can leave a journal beside its closed copy, which comes last."""
    names = [entry.base_name for entry in folder.entries(MANIFESTS)]
    ours = (f"{MANIFESTS}/{name}" for name in names if re.fullmatch(r"\d+\.(open|json)", name))
    return sorted(ours, key=lambda name: (_generation(name), name.endswith(".json")))


def _name(manifest: Manifest, suffix: str) -> str:
    return f"{MANIFESTS}/{manifest.generation:012}.{suffix}"


def _generation(name: str) -> int:
    return int(name.rpartition("/")[2].partition(".")[0])


def _parent(name: str) -> str:
    return name.rpartition("/")[0]

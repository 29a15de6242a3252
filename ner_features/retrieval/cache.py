"""The folder that holds a data set's index. It is the user's own, so the data set may be read-only or remote."""

import fcntl
import os
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import orjson
from xxhash import xxh3_128_hexdigest

from ner_features.errors import StorageFailed
from ner_features.resources import user_cache

UNUSED_SECONDS = 90 * 24 * 3600


class IndexFolder:
    """The index's files, and beside them a lock and a seal: what made the files, and how they were left."""

    def __init__(self, location: str, version: str) -> None:
        self.path = _root() / xxh3_128_hexdigest(os.fsencode(location))
        self.version = version
        self._seal = self.path / "seal.json"

    @contextmanager
    def locked(self, on_wait: Callable[[], None]) -> Iterator[None]:
        """The lock ends with its process, however that ends."""
        lock = self.path.with_suffix(".lock")
        with self._writing():
            file = lock.open("a")
        with file:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                on_wait()
                fcntl.flock(file, fcntl.LOCK_EX)
            lock.touch()
            yield

    def is_sound(self) -> bool:
        """Whether this version made the index, and no file has been written to since. tantivy notices a missing one."""
        try:
            seal = orjson.loads(self._seal.read_bytes())
            changed = [name for name, state in self._segment_files().items() if seal["files"].get(name, state) != state]
            return seal["version"] == self.version and not changed
        except (OSError, ValueError, KeyError, TypeError):
            return False

    def seal(self) -> None:
        """Call this only when no writer is at work."""
        draft = self._seal.with_suffix(".draft")
        with self._writing():
            draft.write_bytes(orjson.dumps({"version": self.version, "files": self._segment_files()}))
            draft.replace(self._seal)

    def clear(self) -> None:
        with self._writing():
            with suppress(FileNotFoundError):
                shutil.rmtree(self.path)
            self.path.mkdir()
        self.seal()

    def unwritable(self, error: Exception) -> StorageFailed:
        return StorageFailed(f"{self.path}: cannot write the search index: {error}")

    def remove_unused_neighbours(self) -> None:
        """A deleted data set would leave its index for ever."""
        for lock in self.path.parent.glob("*.lock"):
            if time.time() - lock.stat().st_mtime > UNUSED_SECONDS:
                shutil.rmtree(lock.with_suffix(""), ignore_errors=True)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise self.unwritable(error) from error

    def _segment_files(self) -> dict[str, list[int]]:
        """The size and time of each file that tantivy writes only once: all but its JSON files and locks."""
        files = (file for file in self.path.iterdir() if file.suffix not in (".json", ".lock", ".draft"))
        return {file.name: [(status := file.stat()).st_size, status.st_mtime_ns] for file in files}


def _root() -> Path:
    """A folder that only this user can read, since the articles' words can be told from an index."""
    roots = [user_cache() / "search", Path(tempfile.gettempdir()) / f"ner-features-search-{os.getuid()}"]
    for root in roots:
        with suppress(OSError):
            root.mkdir(mode=0o700, parents=True, exist_ok=True)
            if root.lstat().st_uid == os.getuid() and os.access(root, os.W_OK):
                return root
    raise StorageFailed(f"{roots[0]}: cannot keep the search index here. Set XDG_CACHE_HOME to a folder of your own")

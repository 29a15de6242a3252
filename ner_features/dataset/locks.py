"""One writer at a time. Neither kind of lock outlives its holder."""

import fcntl
import os
import socket
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from ner_features.dataset.folder import Folder
from ner_features.dataset.tables import STATE
from ner_features.errors import UserError

LOCK = f"{STATE}/lock"
LEASES = f"{STATE}/leases"
LEASE_SECONDS = 60.0
HOLDING = b"\nholding"  # ends the lease of a writer that saw no other

Check = Callable[[], None]


class Busy(UserError):
    exit_code = 4


def lock(folder: Folder) -> AbstractContextManager[Check]:
    """Become the only writer. Call the function given before writing: it raises if that is no longer so."""
    return _flock(folder) if folder.is_local else Lease(folder, LEASE_SECONDS).held()


def _holder() -> str:
    return f"process {os.getpid()} on {socket.gethostname()}, since {datetime.now(UTC):%Y-%m-%d %H:%M:%S} UTC"


def _busy(folder: Folder, holder: str) -> Busy:
    who = f" ({holder})" if holder else ""
    return Busy(f"{folder.location}: another run is writing to this data set{who}. Try again when it has ended.")


@contextmanager
def _flock(folder: Folder) -> Iterator[Check]:
    """The holder signs the file only when about to write, so that a night with nothing new changes no file."""

    def is_signed() -> bool:
        return file.seek(0, os.SEEK_END) > 0

    def sign() -> None:
        with suppress(OSError):  # a full disk must not keep us from clearing away staged files
            if not is_signed():
                file.write(_holder().encode())

    def erase() -> None:
        if is_signed():
            file.truncate(0)

    with Path(folder.path(LOCK)).open("a+b", buffering=0) as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            file.seek(0)
            raise _busy(folder, file.read().decode(errors="replace")) from None
        erase()
        try:
            yield sign
        finally:
            erase()


class Lease:
    """A lock for stores that list what was just written, as S3 and HDFS do.

    Each writer puts down a file of its own and then looks for others, so of two writers at least one sees the other.
    If both are still looking, the one with the lesser name goes on.
    A live writer keeps renewing its file. Ages are read from the store's clock alone.
    """

    def __init__(self, folder: Folder, seconds: float) -> None:
        self.folder = folder
        self.seconds = seconds
        self.name = f"{LEASES}/{uuid.uuid4().hex}"
        self.holder = _holder().encode()
        self.renewed = time.time()
        self.released = threading.Event()

    @contextmanager
    def held(self) -> Iterator[Check]:
        self.folder.make(LEASES)
        self._renew()
        keeper = threading.Thread(target=self._keep, daemon=True)
        keeper.start()
        try:
            self._outlast_others()
            self.holder += HOLDING
            yield self.check
        finally:
            self.released.set()
            keeper.join()
            with suppress(OSError):
                self.folder.delete(self.name)

    def check(self) -> None:
        if self._lapsed():
            raise Busy(
                f"{self.folder.location}: this run could not renew its lock in time, and published nothing more. "
                "Run it again."
            )

    def _lapsed(self) -> bool:
        return time.time() - self.renewed > self.seconds / 2

    def _renew(self) -> None:
        began = time.time()
        self.folder.write_bytes(self.name, self.holder)
        if not self._lapsed():
            self.renewed = began

    def _keep(self) -> None:
        while not self.released.wait(self.seconds / 20) and not self._lapsed():
            with suppress(OSError):
                self._renew()

    def _outlast_others(self) -> None:
        """Watch each other lease until it expires or is given up. One that is renewed, and outranks us, refuses us."""
        first_seen: dict[str, int] = {}
        while True:
            self.check()
            written = {f"{LEASES}/{entry.base_name}": entry.mtime_ns for entry in self.folder.entries(LEASES)}
            now = written.pop(self.name, 0)
            if not written:
                return
            for name, moment in written.items():
                if now - moment > self.seconds * 1e9:
                    self.folder.delete(name)
                elif first_seen.setdefault(name, moment) != moment:
                    with suppress(FileNotFoundError):
                        other = self.folder.read_bytes(name)
                        if other.endswith(HOLDING) or name < self.name:
                            raise _busy(self.folder, other.removesuffix(HOLDING).decode(errors="replace"))
            time.sleep(self.seconds / 60)

"""Which input files a run must read, in what order, and in which tasks."""

import math
import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple, TypeVar
from urllib.parse import unquote

import pyarrow as pa
from xxhash import xxh3_64_hexdigest

from ner_features import corpus
from ner_features.corpus import InputFile, Piece
from ner_features.dataset.commit import Commit
from ner_features.dataset.folder import Folder
from ner_features.dataset.manifest import FORMAT_VERSION
from ner_features.dataset.queue import QueuedBatch
from ner_features.dataset.tables import LEDGER, LEDGER_FOLDER, STATE
from ner_features.errors import UserError
from ner_features.pipelines.night import Night

Location = str | os.PathLike[str]
Item = TypeVar("Item", Piece, QueuedBatch)

ONE_DELIVERY_NS = 2 * 10**9
OPENING_BYTES = 8192  # opening a file costs about as much as tagging this many bytes
PIECES_IN_A_TASK = 16
SMALLEST_TASK_SHARE = 64  # a task with less than 1/64 of the usual input is not worth a worker's start
UNREAD = -1  # in the ledger, the time of a file to read again, and the size of one that was never read


@dataclass
class Round:
    """Files that are published together."""

    files: list[InputFile]
    pieces: list[Piece]


class LedgerRow(NamedTuple):
    size: int = UNREAD
    mtime_ns: int = UNREAD
    retry_unless: str | None = None


class Inbox:
    """The listed files, beside the data set's ledger of those that it has read."""

    def __init__(self, night: Night, listed: list[InputFile]) -> None:
        self.night = night
        self.listed = listed
        night.run.files_listed = len(listed)
        # What could not be taken is tried again with other settings, and after an upgrade.
        reading = night.settings.for_language(night.models.setup.language)
        self.settings_id = xxh3_64_hexdigest(f"{FORMAT_VERSION} {reading.model_dump_json()}".encode())
        uris, *columns = (column.to_pylist() for column in night.writer.folder.read_all(LEDGER_FOLDER).columns)
        self.ledger = dict(zip(uris, map(LedgerRow, *columns), strict=True))

    def changed(self) -> list[InputFile]:
        """New and changed files; and, once the settings change, files that could not be taken whole."""

        def is_read(file: InputFile) -> bool:
            row = self.ledger.get(file.uri, LedgerRow())
            return (row.size, row.mtime_ns) == (file.size, file.mtime_ns) and row.retry_unless in (
                None,
                self.settings_id,
            )

        return [file for file in self.listed if not is_read(file)]

    def rounds(self, changed: list[InputFile]) -> Iterator[Round]:
        if not changed:
            return
        self.night.runner.start()
        settings = self.night.settings
        pieces = corpus.plan(changed, self.listed, max(settings.part_bytes // PIECES_IN_A_TASK, 1))
        by_file = {file: list(group) for file, group in groupby(sorted(pieces, key=_place), lambda piece: piece.file)}
        current, size = Round([], []), 0
        for file in in_order_of_delivery(list(by_file)):
            if size >= settings.round_megabytes * 2**20:
                yield current
                current, size = Round([], []), 0
            current.files.append(file)
            current.pieces += by_file[file]
            size += sum(map(_weight, by_file[file]))
        current.files += [file for file in changed if file not in by_file]
        yield current

    def read_before(self, uris: list[str]) -> list[str]:
        return [uri for uri in uris if self.ledger.get(uri, LedgerRow()).size != UNREAD]

    def record(self, commit: Commit, files: list[InputFile], incomplete: set[str], unreadable: set[str]) -> None:
        def row(file: InputFile) -> LedgerRow:
            if file.uri in unreadable:
                return LedgerRow(size=self.ledger.get(file.uri, LedgerRow()).size)
            return LedgerRow(file.size, file.mtime_ns, self.settings_id if file.uri in incomplete else None)

        rows = pa.Table.from_pylist([{"inbox_file": file.uri, **row(file)._asdict()} for file in files], LEDGER)
        known = pa.table({"inbox_file": [file.uri for file in files if file.uri in self.ledger]})
        commit.append(LEDGER_FOLDER, rows, replacing=known)


def checked_inputs(inputs: Sequence[Location], output: Location) -> list[str]:
    if "" in [*inputs, output]:  # or the working folder would be taken
        raise UserError("An INPUT or the DATASET is empty. Is a shell variable unset?")
    for location in [*inputs, output]:
        if "??" in str(location) and not Folder(location).exists(""):
            raise UserError(f"{location}: Java has garbled this path. Set LC_ALL=C.UTF-8 for spark-submit.")
    dataset = Folder(output)
    if not inputs and not dataset.exists(STATE):
        raise UserError(
            f"{output}: not a ner-features data set. To make one, give an INPUT: a file or a folder of articles."
        )
    for location in inputs:
        if f"{Folder(location).location}/".startswith(f"{dataset.location}/"):
            raise UserError(f"{location}: the input is inside the output {output}. Give -o a folder of its own.")
    return list(map(str, inputs))


def list_inbox(locations: Sequence[str], output: Location) -> list[InputFile]:
    """The files to consider. A data set that lies inside the inbox is not input."""
    files = corpus.list_inputs(locations)
    marker = f"/{STATE}/"
    datasets = {file.uri.partition(marker)[0] for file in files if marker in file.uri}
    roots = tuple(unquote(f"{root}/") for root in [*datasets, Folder(output).location.partition("?")[0]])
    return [file for file in files if not unquote(file.uri).startswith(roots)]


def in_order_of_delivery(files: list[InputFile]) -> list[InputFile]:
    """By time of writing. Files copied in one go have no telling times, so they go by name, 9 before 10."""
    deliveries: list[list[InputFile]] = []
    for file in sorted(files, key=lambda file: file.mtime_ns):
        if not deliveries or file.mtime_ns - deliveries[-1][-1].mtime_ns > ONE_DELIVERY_NS:
            deliveries.append([])
        deliveries[-1].append(file)
    return [file for delivery in deliveries for file in sorted(delivery, key=_natural)]


def pack(items: Sequence[Item], cores: int, task_bytes: int) -> list[list[Item]]:
    """Runs of consecutive items, of even size and in a number that keeps all cores busy to the end."""
    total = sum(map(_weight, items))
    waves = math.ceil(total / (task_bytes * cores))
    count = max(1, min(waves * cores, total * SMALLEST_TASK_SHARE // task_bytes))
    tasks: list[list[Item]] = [[] for _ in range(count)]
    before = 0
    for item in items:
        tasks[(before + _weight(item) // 2) * count // total].append(item)
        before += _weight(item)
    return [task for task in tasks if task]


def _weight(item: Piece | QueuedBatch) -> int:
    return item.size + OPENING_BYTES


def _place(piece: Piece) -> tuple[str, int]:
    return piece.file.uri, piece.start


def _natural(file: InputFile) -> tuple[str, str]:
    return re.sub("[0-9]+", lambda digits: digits[0].zfill(20), file.uri), file.uri

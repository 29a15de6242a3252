"""`tag --watch`: the nightly job again and again, through outages of the storage."""

import threading
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ner_features.corpus import InputFile
from ner_features.dataset import damage
from ner_features.dataset.locks import Busy
from ner_features.dataset.writing import writing
from ner_features.errors import StorageFailed, UserError
from ner_features.pipelines.archive_facts import apply_rulings
from ner_features.pipelines.inbox import Inbox, Location, checked_inputs, list_inbox
from ner_features.pipelines.models import Choice
from ner_features.pipelines.night import Night
from ner_features.pipelines.run import Run, storage_errors
from ner_features.pipelines.runner import Runner
from ner_features.pipelines.settings import TagSettings
from ner_features.pipelines.tag import begin_night, release_embargoed, take_round

FIRST_WAIT_SECONDS, LONGEST_OUTAGE_WAIT, LONGEST_FILE_WAIT = 5.0, 60.0, 600.0


@dataclass(frozen=True)
class Outage:
    cause: str
    seconds: float  # until the next try


def watch(
    inputs: Sequence[Location],
    output: Location,
    runner: Runner,
    stop: threading.Event,
    choice: Choice = Choice(),  # noqa: B008 (frozen)
    settings: TagSettings | None = None,
) -> Iterator[Run | Outage]:
    """Run until `stop` is set; a run in progress ends with the round that it is in.

    What fails before the data set is first locked is probably a wrong argument, and is raised.
    """
    with storage_errors(output):
        locations = checked_inputs(inputs, output)
        list_inbox(locations, output)
    retries, has_begun, wait = Retries(), False, FIRST_WAIT_SECONDS
    while not stop.is_set():
        try:
            with storage_errors(output), writing(output) as writer:
                has_begun = True
                night = begin_night(writer, runner, choice, settings)
                choice, settings = Choice(entities=choice.entities), None  # the data set now remembers the rest
                _take_new_files(night, locations, retries, stop)
                apply_rulings(night, choice.entities)
                choice, wait = Choice(), FIRST_WAIT_SECONDS
                yield night.run
                yield from _later_runs(night, locations, retries, stop)
        except (StorageFailed, Busy) as error:
            if not has_begun:
                raise
            yield Outage(getattr(error, "cause", str(error)), wait)
            stop.wait(wait)
            wait = min(2 * wait, LONGEST_OUTAGE_WAIT)


class Retries:
    """When to open again the files that could not be opened: soon at first, then ever more seldom."""

    def __init__(self) -> None:
        self.waits: dict[InputFile, float] = {}
        self.times: dict[InputFile, float] = {}

    def is_due(self, file: InputFile) -> bool:
        return self.times.get(file, 0) <= time.monotonic()

    def put_off(self, file: InputFile) -> None:
        self.waits[file] = min(2 * self.waits.get(file, FIRST_WAIT_SECONDS), LONGEST_FILE_WAIT)
        self.times[file] = time.monotonic() + self.waits[file]


def _later_runs(night: Night, locations: list[str], retries: Retries, stop: threading.Event) -> Iterator[Run]:
    """Those that change something."""
    while not stop.wait(night.settings.watch_seconds):
        night = replace(night, run=Run(night.run.location, night.settings))
        _take_new_files(night, locations, retries, stop)
        if night.run.changed:
            yield night.run


def _take_new_files(night: Night, locations: list[str], retries: Retries, stop: threading.Event) -> None:
    writer = night.writer
    try:
        listed = list_inbox(locations, writer.folder.location)
    except UserError as error:  # it was there at the start, so its share or bucket may come back
        raise StorageFailed(getattr(error, "cause", str(error))) from error
    if writer.manifest:
        damage.require_whole(writer.folder, writer.manifest)
    inbox = Inbox(night, listed)
    for files in inbox.rounds(list(filter(retries.is_due, inbox.changed()))):
        for file in take_round(night, inbox, files):
            retries.put_off(file)
        if stop.is_set():
            break
    else:
        release_embargoed(night)
    night.end()

"""The nightly job: new and changed files in, entity tables out."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from ner_features.corpus import InputFile
from ner_features.dataset import damage, embargoes, lessons
from ner_features.dataset.commit import Commit
from ner_features.dataset.index import known_revisions
from ner_features.dataset.intake import Staged
from ner_features.dataset.manifest import FORMAT_VERSION
from ner_features.dataset.model_store import store_models
from ner_features.dataset.writing import Writer, writing
from ner_features.pipelines import models, publish, rebuild
from ner_features.pipelines.annotating import Job
from ner_features.pipelines.archive_facts import apply_rulings
from ner_features.pipelines.inbox import Inbox, Location, Round, checked_inputs, list_inbox, pack
from ner_features.pipelines.models import Choice
from ner_features.pipelines.night import Night, page_text_hashes
from ner_features.pipelines.page_text import NO_PASSAGES, foresee
from ner_features.pipelines.reading_tasks import Read, read_pieces, read_released
from ner_features.pipelines.run import Outcome, Run, storage_errors
from ner_features.pipelines.runner import Runner
from ner_features.pipelines.settings import TagSettings, settings_of
from ner_features.pipelines.tasks import tag_queued


def tag(
    inputs: Sequence[Location],
    output: Location,
    runner: Runner,
    choice: Choice = Choice(),  # noqa: B008 (frozen)
    settings: TagSettings | None = None,
) -> Run:
    """Bring the data set at `output` up to date with the files at `inputs`."""
    with storage_errors(output):
        listed = list_inbox(checked_inputs(inputs, output), output)
        with writing(output) as writer:
            if listed and writer.manifest is None:
                runner.start()  # a first night surely has work, so Spark starts while the model loads
            night = begin_night(writer, runner, choice, settings)
            inbox = Inbox(night, listed)
            for files in inbox.rounds(inbox.changed()):
                take_round(night, inbox, files)
            release_embargoed(night)
            apply_rulings(night, choice.entities)
            night.end()
            return night.run


def begin_night(writer: Writer, runner: Runner, choice: Choice, given: TagSettings | None) -> Night:
    """Leave the data set whole, in today's format, and with the models and settings that this run is to use."""
    before = writer.manifest
    if before and not choice.repair:
        damage.require_whole(writer.folder, before)
    remembered = models.remembered(writer.folder, before, choice)
    settings = given or settings_of(before)
    chosen = models.choose(choice, remembered, settings.tag_page_text)
    run = Run(writer.folder.location, settings, recovered=writer.recovered)
    mixed = models.is_mixed(choice, chosen, remembered, before, run.location)
    night = Night(writer, runner, settings, chosen, run, mixed)

    if before and (choice.repair or choice.retag):
        rebuild.rebuild(night, choice.repair)
    elif before and remembered and before.format_version < FORMAT_VERSION:
        rebuild.rebuild(replace(night, models=remembered, mixed=False) if night.mixed else night, repair=False)
    remember_setup(night)
    return night


def remember_setup(night: Night) -> None:
    """Create the data set, or record new models and settings in it."""
    before = night.writer.manifest
    if before is None or before.setup != night.models.setup or settings_of(before) != night.settings:
        with night.change() as commit:
            store_models(commit, night.models.files())
            if before is not None:
                night.record(commit, Outcome())


def take_round(night: Night, inbox: Inbox, files: Round) -> list[InputFile]:
    """Tag some files, and publish what they add, correct and withdraw. Returns those that could not be opened."""
    uris = [file.uri for file in files.files]
    with night.change() as commit:
        job, read = night.job(commit), []
        if files.pieces:
            known = known_revisions(commit.folder, commit.before.parts, uris, [file.size for file in files.files])
            job = replace(job, known=known, day_orders=commit.before.day_orders)
            tasks = pack(files.pieces, night.runner.cores, night.settings.part_bytes)
            read = night.runner.map("Reading", read_pieces, job, tasks)
        results, foreseen = _tag_what_was_read(night, commit, job, read)
        read_now = pa.table({"inbox_file": uris})
        outcome = publish.take_in(night, commit, results, read_now, inbox.read_before(uris), foreseen=foreseen)

        unreadable = {uri for result in results for uri in result.unreadable}
        inbox.record(commit, files.files, outcome.incomplete, unreadable)
        outcome.counts.update(files_read=len(uris), files_unreadable=len(unreadable))
        night.record(commit, outcome)
        night.run.new_layouts += lessons.remember(commit, (result.lessons for result in results))
    return [file for file in files.files if file.uri in unreadable]


def release_embargoed(night: Night) -> None:
    """After the new files, since one of them may withdraw an item or extend its embargo."""
    if due := embargoes.due(night.writer.folder):
        with night.change() as commit:
            job = night.job(commit)
            read = night.runner.map("Ending embargoes", read_released, job, [due["key"].to_pylist()])
            results, foreseen = _tag_what_was_read(night, commit, job, read)
            listed, keys = pa.table({"inbox_file": due["input_file"], "position": due["position"]}), due.select(["key"])
            night.record(commit, publish.take_in(night, commit, results, listed, released=keys, foreseen=foreseen))


def _tag_what_was_read(night: Night, commit: Commit, job: Job, read: list[Read]) -> tuple[list[Staged], pa.Table]:
    """All that the reading and the tagging staged, and the new headers and footers that were left out."""
    if not (queued := [batch for one in read for batch in one.queued]):
        return [one.staged for one in read], NO_PASSAGES
    foreseen = foresee(night, commit, [part for one in read for part in one.outlined])
    hashes = page_text_hashes(foreseen)
    job = replace(job, page_text=np.union1d(job.page_text, hashes))
    tasks = [(batches, hashes) for batches in pack(queued, night.runner.cores, night.settings.part_bytes)]
    return [*(one.staged for one in read), *night.runner.map("Tagging", tag_queued, job, tasks)], foreseen

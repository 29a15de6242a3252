"""What a worker does first: read, hash and outline the records, and queue them. No article is tagged yet."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ner_features import corpus
from ner_features.corpus import InputFile, Piece
from ner_features.dataset import embargoes
from ner_features.dataset.fingerprints import arriving_in, identify
from ner_features.dataset.index import among
from ner_features.dataset.intake import Intake, Staged
from ner_features.dataset.manifest import Part
from ner_features.dataset.parts import PartWriter
from ner_features.dataset.queue import QueuedBatch, QueueWriter, Records
from ner_features.dataset.tables import ARTICLES, DELIVERED, OUTLINES, OUTLINES_FOLDER, conform
from ner_features.pipelines.annotating import Job
from ner_features.pipelines.failures import each_that_works
from ner_features.schemas import Status

BATCH_BYTES = 3 << 20
BATCH_TABLES = 1000
OUTLINES_IN_A_FILE = 100_000


class Read(NamedTuple):
    staged: Staged
    queued: list[QueuedBatch]
    outlined: list[Part]  # these have only their outlines, from which the run foresees headers and footers


def read_pieces(job: Job, pieces: list[Piece]) -> Read:
    intake = Intake(job.staging, job.part_bytes)
    return _queue(job, intake, _batches(job, pieces, intake))


def read_released(job: Job, keys: list[str]) -> Read:
    return _queue(job, Intake(job.staging, job.part_bytes), iter([embargoes.released(job.staging.folder, keys)]))


def may_be_new(arrivals: pa.Table, stored: np.ndarray) -> np.ndarray:
    """Whether each record is published, with a revision that is not among the stored ones."""
    is_published = pc.equal(arrivals["status"], Status.PUBLISHED).to_numpy()
    return np.asarray(is_published & ~among(arrivals["revision"].to_numpy(), stored))


def _queue(job: Job, intake: Intake, batches: Iterator[pa.Table]) -> Read:
    """The batches are of DELIVERED records."""
    queue, outlines, outlined = QueueWriter(job.staging), PartWriter(job.staging), []
    for delivered in batches:
        for records, embargoed in each_that_works(job, intake, lambda some: _prepare(job, some), delivered, delivered):
            queue.write(records)
            intake.hold(embargoed)
            edges = records.outlines.filter(records.outlines["edges"].is_valid()).drop_columns("sketch")
            outlines.write(OUTLINES_FOLDER, conform(OUTLINES, edges))
        if outlines.months.total() >= OUTLINES_IN_A_FILE:
            outlined.append(outlines.close())
            outlines = PartWriter(job.staging)
    return Read(intake.close(), queue.close(), [*outlined, outlines.close()])


def _prepare(job: Job, delivered: pa.Table) -> tuple[Records, pa.Table]:
    """Also gives those that must wait for their embargo to end."""
    articles, arrivals = identify(delivered)
    arrivals, embargoed = arriving_in(job.staging.run_id, arrivals), embargoes.waiting(delivered, articles)
    wanted = may_be_new(arrivals, job.known)
    if wanted.all():
        return Records(arrivals, *job.outline(articles, arrivals)), embargoed
    tables = ARTICLES.empty_table(), OUTLINES.empty_table()
    if wanted.any():
        tables = job.outline(articles.filter(wanted), arrivals.filter(wanted))
    places = pa.array(np.cumsum(wanted) - 1, mask=~wanted)
    return Records(arrivals, *(table.take(places) for table in tables)), embargoed


def _batches(job: Job, pieces: list[Piece], intake: Intake) -> Iterator[pa.Table]:
    """DELIVERED records in batches worth tagging, however small the files."""
    waiting: list[tuple[pa.Table, InputFile]] = []
    size = 0
    for piece in pieces:
        for batch in corpus.read(piece, job.settings, job.day_orders):
            intake.staged.lessons.note(piece.file.uri, batch)
            _note_problems(piece, batch, intake)
            if batch.records:
                waiting.append((batch.records, piece.file))
                size += batch.records.get_total_buffer_size()
            if size >= BATCH_BYTES or len(waiting) >= BATCH_TABLES:
                yield _delivered(waiting)
                waiting, size = [], 0
    if waiting:
        yield _delivered(waiting)


def _delivered(batches: list[tuple[pa.Table, InputFile]]) -> pa.Table:
    tables, files = zip(*batches, strict=True)
    counts = list(map(len, tables))
    sizes, times = (
        np.repeat([file.size for file in files], counts),
        np.repeat([file.mtime_ns for file in files], counts),
    )
    records = pa.concat_tables(tables).combine_chunks()
    return conform(DELIVERED, records, file_size=pa.array(sizes), file_time=pa.array(times))


def _note_problems(piece: Piece, batch: corpus.Batch, intake: Intake) -> None:
    uri = piece.file.uri
    intake.staged.counts.update(unreadable_dates=batch.unreadable_dates, cut_off=batch.unfinished)
    intake.reject(uri, batch.refusals)
    intake.skip(uri, batch.skipped)
    if batch.retry:
        intake.staged.unreadable.update([uri, *piece.pages])

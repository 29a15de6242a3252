"""What a worker does: read, hash, tag and write in one pass. Plain functions, which Spark only maps over."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ner_features import corpus
from ner_features.corpus import InputFile, Piece
from ner_features.corpus.records import unexpected
from ner_features.dataset import embargoes
from ner_features.dataset.fingerprints import arriving_in, identify
from ner_features.dataset.index import among
from ner_features.dataset.intake import Intake, Staged
from ner_features.dataset.manifest import Part
from ner_features.dataset.stored_fingerprints import with_fingerprints
from ner_features.dataset.tables import ARRIVALS, DELIVERED, OUTLINES_FOLDER, conform
from ner_features.pipelines.annotating import Job
from ner_features.schemas import Status

BATCH_BYTES = 3 << 20
BATCH_TABLES = 1000
HARMLESS_RECORD = conform(DELIVERED, pa.table({"text": ["Test 1."], "status": [Status.PUBLISHED.value]}))


class Redone(NamedTuple):
    staged: Staged
    revisions: set[int]  # of the articles that it holds anew


def tag_pieces(job: Job, pieces: list[Piece]) -> Staged:
    intake = Intake(job.staging, job.part_bytes)
    for records in _batches(job, pieces, intake):
        _take(job, intake, records)
    return intake.close()


def tag_released(job: Job, keys: list[str]) -> Staged:
    intake = Intake(job.staging, job.part_bytes)
    _take(job, intake, embargoes.released(job.staging.folder, keys))
    return intake.close()


def retag_part(job: Job, part: Part) -> Staged:
    intake = Intake(job.staging, job.part_bytes)
    for articles, fingerprints in with_fingerprints(job.staging.folder, part.name):
        intake.store(job.annotate(articles, fingerprints))
    return intake.close()


def redo_part(job: Job, task: tuple[str, np.ndarray]) -> Redone:
    """Tag again those of a part's articles from which these headers and footers leave out more."""
    from ner_features.archive.edges import may_have

    part, passages = task
    folder, intake = job.staging.folder, Intake(job.staging, job.part_bytes)
    outlines = folder.read_table(job.staging.find(part, OUTLINES_FOLDER), ["revision", "edges"])
    revisions = np.sort(outlines["revision"].to_numpy()[may_have(outlines, passages)])
    for articles, fingerprints in with_fingerprints(folder, part, job.staging.find) if len(revisions) else ():
        if (wanted := among(fingerprints["revision"].to_numpy(), revisions)).any():
            articles, fingerprints = articles.filter(wanted), fingerprints.filter(wanted)
            before, after = (
                articles["untagged"].to_pylist(),
                job.outline(articles, fingerprints)[1].untagged.to_pylist(),
            )
            if any(differs := [one != other for one, other in zip(before, after, strict=True)]):
                intake.store(job.annotate(articles.filter(differs), fingerprints.filter(differs)))
    return Redone(intake.close(), intake.revisions)


def _take(job: Job, intake: Intake, records: pa.Table) -> None:
    """Tag those of the DELIVERED records that are new, and put them all forward."""
    try:
        articles, arrivals = identify(records)
        arrivals = arriving_in(job.staging.run_id, arrivals)
        is_new = _is_new(arrivals, job.known, intake.revisions)
        new = (articles, arrivals) if is_new.all() else (articles.filter(is_new), arrivals.filter(is_new))
        rows = job.annotate(*new) if is_new.any() else None
    except Exception as error:
        _take_around_failure(job, intake, records, error)
        return
    if rows:
        part = intake.store(rows)
        arrivals = conform(ARRIVALS, arrivals, part=pc.if_else(is_new, part, None))
    intake.announce(arrivals)
    intake.hold(embargoes.waiting(records, articles))


def _take_around_failure(job: Job, intake: Intake, records: pa.Table, error: Exception) -> None:
    """Halve the records to find the one that fails, and reject it. If a harmless one fails too, so does the run."""
    refusal = unexpected(records["position"][0].as_py(), error)
    job.forget_models()  # the failure may have left the tagger's caches half filled
    job.annotate(*identify(HARMLESS_RECORD))
    if len(records) == 1:
        file = records["input_file"][0].as_py()
        intake.reject(
            file, pa.table({"input_file": [file], "position": [refusal.position], "reason": [refusal.reason]})
        )
    else:
        _take(job, intake, records.slice(0, len(records) // 2))
        _take(job, intake, records.slice(len(records) // 2))


def _is_new(arrivals: pa.Table, stored: np.ndarray, staged: set[int]) -> np.ndarray:
    """Whether each record is published, and the first with a revision that is neither stored nor staged."""
    revisions = arrivals["revision"].to_numpy()
    wanted = pc.equal(arrivals["status"], Status.PUBLISHED).to_numpy() & ~among(revisions, stored)
    wanted &= np.array([revision not in staged for revision in revisions.tolist()], bool)
    rows = np.flatnonzero(wanted)
    is_new = np.zeros(len(revisions), bool)
    is_new[rows[np.unique(revisions[rows], return_index=True)[1]]] = True
    return is_new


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

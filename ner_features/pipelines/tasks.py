"""What a worker does with the tagger: tag articles and write their parts. Spark only maps over these functions."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ner_features.dataset.index import among
from ner_features.dataset.intake import Intake, Staged
from ner_features.dataset.manifest import Part
from ner_features.dataset.queue import QueuedBatch, Records, read_queue
from ner_features.dataset.stored_fingerprints import with_fingerprints
from ner_features.dataset.tables import ARRIVALS, OUTLINES_FOLDER, conform
from ner_features.pipelines.annotating import Job, PartRows
from ner_features.pipelines.failures import each_that_works
from ner_features.pipelines.reading_tasks import may_be_new


class Redone(NamedTuple):
    staged: Staged
    revisions: set[int]  # of the articles that it holds anew


class Annotated(NamedTuple):
    arrivals: pa.Table
    is_new: np.ndarray
    rows: PartRows | None  # of the new ones


def tag_queued(job: Job, task: tuple[list[QueuedBatch], np.ndarray]) -> Staged:
    """Tag the new records of these batches, and put them all forward. The hashes are of the foreseen page text."""
    (batches, foreseen), intake = task, Intake(job.staging, job.part_bytes)

    def annotate(records: Records) -> Annotated:
        is_new = _is_new(records.arrivals, job.known, intake.revisions)
        new = records if is_new.all() else records.filter(is_new)
        return Annotated(records.arrivals, is_new, _annotate(job, new, foreseen) if is_new.any() else None)

    for records in read_queue(job.staging, batches):
        for arrivals, is_new, rows in each_that_works(job, intake, annotate, records, records.arrivals):
            part = pa.scalar(intake.store(rows) if rows else None, pa.string())
            intake.announce(conform(ARRIVALS, arrivals, part=pc.if_else(is_new, part, None)))
    return intake.close()


def retag_part(job: Job, part: Part) -> Staged:
    intake = Intake(job.staging, job.part_bytes)
    for articles, fingerprints in with_fingerprints(job.staging.folder, part.name):
        intake.store(job.annotate(articles, fingerprints))
    return intake.close()


def redo_part(job: Job, task: tuple[str, np.ndarray]) -> Redone:
    """Tag again those of a part's articles whose page text changes with these headers and footers."""
    from ner_features.archive.edges import may_have

    part, passages = task
    folder, intake = job.staging.folder, Intake(job.staging, job.part_bytes)
    outlines = folder.read_table(job.staging.find(part, OUTLINES_FOLDER), ["revision", "edges"])
    revisions = np.sort(outlines["revision"].to_numpy()[may_have(outlines, passages)])
    for articles, fingerprints in with_fingerprints(folder, part, job.staging.find) if len(revisions) else ():
        if (wanted := among(fingerprints["revision"].to_numpy(), revisions)).any():
            articles, fingerprints = articles.filter(wanted), fingerprints.filter(wanted)
            before, after = (one["untagged"].to_pylist() for one in (articles, job.outline(articles, fingerprints)[0]))
            if any(differs := [one != other for one, other in zip(before, after, strict=True)]):
                intake.store(job.annotate(articles.filter(differs), fingerprints.filter(differs)))
    return Redone(intake.close(), intake.revisions)


def _annotate(job: Job, records: Records, foreseen: np.ndarray) -> PartRows:
    from ner_features.archive.edges import may_have

    fingerprints, articles, outlines = records
    if (stale := may_have(outlines, foreseen)).any():
        again = job.outline(articles.filter(stale), fingerprints.filter(stale))
        places = np.where(stale, len(stale) + np.cumsum(stale) - 1, np.arange(len(stale)))
        untagged = pa.chunked_array([*articles["untagged"].chunks, *again[0]["untagged"].chunks]).take(places)
        articles = conform(articles.schema, articles, untagged=untagged)
        outlines = pa.concat_tables([outlines, again[1]]).take(places)
    return job.complete(articles, fingerprints, outlines, job.tag(articles))


def _is_new(arrivals: pa.Table, stored: np.ndarray, staged: set[int]) -> np.ndarray:
    """Whether each record is published, and the first with a revision that is neither stored nor staged."""
    revisions = arrivals["revision"].to_numpy()
    is_staged = np.array([revision in staged for revision in revisions.tolist()], bool)
    rows = np.flatnonzero(may_be_new(arrivals, stored) & ~is_staged)
    is_new = np.zeros(len(revisions), bool)
    is_new[rows[np.unique(revisions[rows], return_index=True)[1]]] = True
    return is_new

"""What a worker does: read, hash, tag and write in one pass. Plain functions, which Spark only maps over."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ner_features import corpus
from ner_features.corpus import InputFile, InputSettings, Piece
from ner_features.corpus.records import unexpected
from ner_features.dataset import embargoes
from ner_features.dataset.fingerprints import identify
from ner_features.dataset.index import among
from ner_features.dataset.intake import Intake, Staged, mentions_of
from ner_features.dataset.manifest import Part, Setup
from ner_features.dataset.staging import Staging
from ner_features.dataset.stored_fingerprints import with_fingerprints
from ner_features.dataset.tables import ARRIVALS, ARTICLES, DELIVERED, conform
from ner_features.pipelines.models import unpack_tagger, unpack_topics
from ner_features.schemas import Status

if TYPE_CHECKING:
    from ner_features.tagger import Tagged, Tagger
    from ner_features.topics import TopicModel

BATCH_BYTES = 3 << 20
BATCH_TABLES = 1000
HARMLESS_ARTICLE = conform(ARTICLES, pa.table({"article_id": ["1"], "text": ["Test 1."]}))

_unpacked: dict[Setup, tuple["Tagger", "TopicModel | None"]] = {}


class Annotated(NamedTuple):
    articles: pa.Table  # ARTICLES with every column filled in
    mentions: pa.Table


@dataclass(frozen=True)
class Job:
    """What all tasks of a stage have in common."""

    staging: Staging
    setup: Setup
    models: Any  # shared: its value is the models' files
    part_bytes: int
    settings: InputSettings
    finds_mentions: bool = True
    known: np.ndarray = field(default_factory=lambda: np.zeros(0, np.uint64))  # stored revisions, sorted

    def tagger(self) -> "Tagger":
        return self._models()[0]

    def annotate(self, articles: pa.Table) -> Annotated:
        if not self.finds_mentions:
            return self.complete(articles, self.tagger().count_words(articles))
        return self.complete(articles, self.tagger().tag_articles(articles, self.setup.any_language))

    def complete(self, articles: pa.Table, tagged: "Tagged") -> Annotated:
        """Add to the articles what the tagger found, and their topics."""
        columns = {
            "word_count": pa.array(tagged.word_count),
            "in_language": pa.array(tagged.in_language),
            "model_id": pa.repeat(self.setup.model_id, len(articles)),
        }
        if (topics := self._models()[1]) is not None:
            columns["topic"], columns["topic_confidence"] = topics.label_articles(articles)
        articles = conform(ARTICLES, articles.drop_columns(["topic", "topic_confidence"]), **columns)
        return Annotated(articles, mentions_of(articles, tagged.mentions))

    def _models(self) -> tuple["Tagger", "TopicModel | None"]:
        """Unpacked once in each worker."""
        if self.setup not in _unpacked:
            _unpacked.clear()
            files = self.models.value
            _unpacked[self.setup] = unpack_tagger(self.setup, files), unpack_topics(self.setup, files)
        return _unpacked[self.setup]


def tag_pieces(job: Job, pieces: list[Piece]) -> Staged:
    intake = Intake(job.staging, job.part_bytes)
    for records in _batches(pieces, job.settings, intake):
        _take(job, intake, records)
    return intake.close()


def tag_released(job: Job, keys: list[str]) -> Staged:
    intake = Intake(job.staging, job.part_bytes)
    _take(job, intake, embargoes.released(job.staging.folder, keys))
    return intake.close()


def retag_part(job: Job, part: Part) -> Staged:
    intake = Intake(job.staging, job.part_bytes)
    for articles, fingerprints in with_fingerprints(job.staging.folder, part.name):
        intake.store(*job.annotate(articles), fingerprints)
    return intake.close()


def _take(job: Job, intake: Intake, records: pa.Table) -> None:
    """Tag those of the DELIVERED records that are new, and put them all forward."""
    try:
        articles, arrivals = identify(records)
        is_new = _is_new(arrivals, job.known, intake.revisions)
        annotated = job.annotate(articles if is_new.all() else articles.filter(is_new)) if is_new.any() else None
    except Exception as error:
        _take_around_failure(job, intake, records, error)
        return
    if annotated:
        part = intake.store(*annotated, arrivals.filter(is_new))
        arrivals = conform(ARRIVALS, arrivals, part=pc.if_else(is_new, part, None))
    intake.announce(arrivals)
    intake.hold(embargoes.waiting(records, articles))


def _take_around_failure(job: Job, intake: Intake, records: pa.Table, error: Exception) -> None:
    """Halve the records to find the one that fails, and reject it. If a harmless one fails too, so does the run."""
    refusal = unexpected(records["position"][0].as_py(), error)
    _unpacked.clear()  # the failure may have left the tagger's caches half filled
    job.annotate(HARMLESS_ARTICLE)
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


def _batches(pieces: list[Piece], settings: InputSettings, intake: Intake) -> Iterator[pa.Table]:
    """DELIVERED records in batches worth tagging, however small the files."""
    waiting: list[tuple[pa.Table, InputFile]] = []
    size = 0
    for piece in pieces:
        for batch in corpus.read(piece, settings):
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

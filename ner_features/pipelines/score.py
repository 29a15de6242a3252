"""The `score` job: a feature table in, the entity tables of `tag` out."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ner_features.dataset import damage
from ner_features.dataset.commit import Commit
from ner_features.dataset.feature_table import FeatureManifest, open_features
from ner_features.dataset.fingerprints import arriving_in
from ner_features.dataset.folder import Folder
from ner_features.dataset.intake import Intake, Staged
from ner_features.dataset.manifest import Setup, require_upgraded
from ner_features.dataset.model_store import store_models, stored_model
from ner_features.dataset.stored_fingerprints import with_fingerprints
from ner_features.dataset.tables import (
    ARRIVALS,
    EMBARGO_FOLDER,
    HISTORY_FOLDER,
    INDEX_FOLDER,
    LEDGER_FOLDER,
    PAGE_TEXT_FOLDER,
    conform,
)
from ner_features.dataset.writing import Writer, writing
from ner_features.errors import UserError
from ner_features.pipelines import publish
from ner_features.pipelines.annotating import Job
from ner_features.pipelines.inbox import Location
from ner_features.pipelines.models import Models, OtherSetup
from ner_features.pipelines.night import Night, page_text_hashes
from ner_features.pipelines.run import Run, storage_errors
from ner_features.pipelines.settings import TagSettings, settings_of
from ner_features.schemas import Status
from ner_features.spark import files, tokens
from ner_features.spark.runner import SparkRunner
from ner_features.tagger.token_table import tag_with_votes


@dataclass(frozen=True)
class Voted:
    """A part of the feature table's articles and, for each of its row groups, the staged files with their votes."""

    folder: Folder
    part: str
    votes: list[list[str]]


def score(location: Location, output: Location, runner: SparkRunner) -> Run:
    """Publish the articles of a feature table, with the mentions that its rows give, to the data set at `output`."""
    with storage_errors(location):
        folder, manifest = open_features(location)
        token_files, schema = _token_files(folder, manifest)
    with storage_errors(output), writing(output) as writer:
        if writer.manifest:
            require_upgraded(writer.manifest, writer.folder.location)
            damage.require_whole(writer.folder, writer.manifest)
        runner.start()
        is_new = not (writer.manifest and (writer.manifest.parts or writer.folder.parquet_files(LEDGER_FOLDER)))
        settings = TagSettings.model_validate(manifest.settings) if is_new else settings_of(writer.manifest)
        run = Run(writer.folder.location, settings, recovered=writer.recovered)
        mixed = bool(writer.manifest and writer.manifest.mixed)
        night = Night(writer, runner, settings, _models(folder, manifest.setup, writer, is_new), run, mixed)

        with night.change() as commit:
            store_models(commit, night.models.files())
            job = night.job(commit)
            job = replace(job, page_text=np.union1d(job.page_text, page_text_hashes(folder.read_all(PAGE_TEXT_FOLDER))))
            with runner.stage("Scoring", len(token_files)):
                candidates = files.from_tasks(runner.spark, token_files, partial(_candidates, folder), schema)
                written = files.stage_files(tokens.add_votes(candidates, job.tagger), commit.staging, "votes")
            results = runner.map("Decoding", _decode, job, _with_votes(folder, manifest, written))
            rest = _carry_over(folder, commit, is_new)
            read_now = folder.read_all(LEDGER_FOLDER, ["inbox_file"])
            outcome = publish.take_in(night, commit, [rest, *results], read_now)
            outcome.counts["files_read"] = len(read_now)
            night.record(commit, outcome)
        night.end()
    return run


def _token_files(folder: Folder, manifest: FeatureManifest) -> tuple[list[str], pa.Schema]:
    """The table's files, and the schema of the columns that the forest needs."""
    names, rows, schemas = [], 0, []
    for name in (f"tokens/{entry.base_name}" for entry in folder.entries("tokens") if entry.extension == "parquet"):
        with folder.parquet(name) as file:
            if missing := {"candidate", *tokens.CANDIDATE_COLUMNS} - set(file.schema_arrow.names):
                raise UserError(
                    f"{folder.location}/{name}: no column {', '.join(sorted(missing))}. Run `features` again."
                )
            names += [name] * bool(file.metadata.num_rows)
            rows += file.metadata.num_rows
            schemas.append(pa.schema(map(file.schema_arrow.field, tokens.CANDIDATE_COLUMNS)))
    if rows != manifest.tokens or not schemas:
        raise UserError(
            f"{folder.location}/tokens: {rows:,} rows of {manifest.tokens:,} are here. Run `features` again."
        )
    return names, schemas[0]


def _models(folder: Folder, setup: Setup, writer: Writer, is_new: bool) -> Models:
    """Those of the feature table. A data set that exists keeps its own topic model, or goes on without one."""
    if writer.manifest is None:
        return Models(setup, {}, partial(stored_model, folder))
    setup = setup.model_copy(update={"topics_id": writer.manifest.setup.topics_id})
    if not is_new and setup != writer.manifest.setup:
        raise OtherSetup(
            f"{writer.folder.location}: its articles were tagged with another model, gazetteer or --any-language "
            "than this feature table. Give a new data set, or first bring this one in line with `tag --retag`."
        )
    return Models(setup, {}, lambda name: stored_model(writer.folder if name.startswith("topics") else folder, name))


def _candidates(folder: Folder, name: str) -> Iterator[pa.Table]:
    for rows in folder.row_groups(name, ["candidate", *tokens.CANDIDATE_COLUMNS]):
        yield rows.filter(rows["candidate"])


def _with_votes(folder: Folder, manifest: FeatureManifest, written: list[files.Written]) -> list[Voted]:
    of_batch = defaultdict(list)
    for file in written:
        for batch in file.batches:
            of_batch[batch].append(file.name)
    parts = {part.name: Voted(folder, part.name, []) for part in manifest.parts}
    for batch, (part, _) in enumerate(manifest.batches):
        parts[part].votes.append(of_batch[batch])
    return list(parts.values())


def _decode(job: Job, task: Voted) -> Staged:
    intake = Intake(job.staging, job.part_bytes)
    for (articles, fingerprints), names in zip(with_fingerprints(task.folder, task.part), task.votes, strict=True):
        fingerprints = arriving_in(job.staging.run_id, fingerprints)
        tagged = tag_with_votes(job.tagger(), articles, _votes(job, names, articles), job.setup.any_language)
        untagged = articles["untagged"]
        articles, outlines = job.outline(articles, fingerprints)
        if articles["untagged"].equals(untagged):
            rows = job.complete(articles, fingerprints, outlines, tagged)
        else:  # the data set knows a footer that the feature table did not
            rows = job.annotate(articles, fingerprints)
        part = intake.store(rows)
        intake.announce(conform(ARRIVALS, fingerprints, part=pa.repeat(part, len(articles))))
    return intake.close()


def _votes(job: Job, names: list[str], articles: pa.Table) -> pa.Table:
    """These articles' rows of the staged files, with each article's `row` and the `votes` as one list."""
    staged = [job.staging.folder.read_table(job.staging.file(name, "votes")) for name in names]
    voted = pa.concat_tables([tokens.VOTED.empty_table(), *staged])
    voted = voted.append_column("row", pc.index_in(voted["revision"], articles["revision"].combine_chunks()))
    voted = voted.filter(voted["row"].is_valid())
    shares = np.column_stack([voted[name].to_numpy() for name in tokens.VOTES])
    return voted.append_column("votes", pa.FixedSizeListArray.from_arrays(shares.ravel(), len(tokens.VOTES)))


def _carry_over(folder: Folder, commit: Commit, is_new: bool) -> Staged:
    """The records that did not become articles. A new data set also learns what was read, for `tag` to go on."""
    intake = Intake(commit.staging, 0)
    for table, note in (("rejects", intake.reject), ("skipped", intake.skip)):
        rows = folder.read_all(table).sort_by("inbox_file")
        first = 0
        for file in pc.value_counts(rows["inbox_file"]).to_pylist():
            note(file["values"], rows.slice(first, file["counts"]))
            first += file["counts"]
    intake.hold(folder.read_all(EMBARGO_FOLDER))
    if is_new:
        commit.write(HISTORY_FOLDER, [arriving_in(commit.staging.run_id, folder.read_all(HISTORY_FOLDER))])
        for table in (LEDGER_FOLDER, "changes"):
            commit.write(table, [folder.read_all(table)])
    else:
        intake.announce(_withdrawals(folder))
    return intake.close()


def _withdrawals(folder: Folder) -> pa.Table:
    """As ARRIVALS, the withdrawals that still hold. One that met its article's text goes by that, which says more."""
    history = folder.read_all(HISTORY_FOLDER)
    standing = folder.read_all(INDEX_FOLDER, ["article"])["article"].combine_chunks()
    history = history.filter(pc.invert(pc.is_in(history["article"], standing)))
    withdrawals = history.filter(pc.equal(history["status"], Status.WITHDRAWN))
    texts = history.filter(pc.equal(history["status"], Status.PUBLISHED))
    texts = texts.filter(pc.is_in(texts["article"], withdrawals["article"].combine_chunks()))
    alone = withdrawals.filter(pc.invert(pc.is_in(withdrawals["article"], texts["article"].combine_chunks())))
    rows = pa.concat_tables([texts, alone])
    return conform(ARRIVALS, rows, status=pa.repeat(Status.WITHDRAWN.value, len(rows)))

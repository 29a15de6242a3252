"""The `score` job: a feature table in, the entity tables of `tag` out."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ner_features.dataset import publishing
from ner_features.dataset.commit import Commit
from ner_features.dataset.feature_table import FeatureManifest, open_features
from ner_features.dataset.folder import Folder
from ner_features.dataset.intake import Intake, Staged
from ner_features.dataset.manifest import Setup
from ner_features.dataset.staging import published
from ner_features.dataset.tables import ARRIVALS, HISTORY_FOLDER, INDEX_FOLDER, LEDGER_FOLDER, conform
from ner_features.dataset.writing import Writer, stored_model, writing
from ner_features.errors import UserError
from ner_features.pipelines.models import Models, OtherSetup
from ner_features.pipelines.run import Run, storage_errors
from ner_features.pipelines.settings import TagSettings
from ner_features.pipelines.tag import Location
from ner_features.pipelines.tasks import Job
from ner_features.spark import files, tokens
from ner_features.spark.runner import SparkRunner
from ner_features.tagger import Tagged, Tagger
from ner_features.tagger.token_table import tag_with_votes


@dataclass(frozen=True)
class Voted:
    """A part of the feature table's articles and, for each of its row groups, the staged files with their votes."""

    folder: Folder
    part: str
    votes: list[list[str]]


def score(location: Location, output: Location, runner: SparkRunner) -> Run:
    """Publish the articles of a feature table, with the mentions that its rows give, to the data set at `output`."""
    with storage_errors(str(location)):
        folder, manifest = open_features(location)
        token_files, schema = _token_files(folder, manifest)
    with storage_errors(str(output)), writing(output) as writer:
        runner.start()
        recovered = writer.recover()
        is_new = not (writer.manifest and (writer.manifest.parts or writer.folder.parquet_files(LEDGER_FOLDER)))
        stored_settings = manifest.settings if is_new or not writer.manifest else writer.manifest.settings
        settings = TagSettings.model_validate(stored_settings)
        models = _models(folder, manifest.setup, writer, is_new)
        run = Run(writer.folder.location, settings, recovered=recovered)

        with writer.change(run.run_id, models.setup, settings=stored_settings) as commit:
            writer.store_models(commit, models.files())
            job = Job(commit.staging, models.setup, runner.share(models.files()), settings.part_bytes, settings.input)
            with runner.stage("Scoring", len(token_files)):
                candidates = files.from_tasks(runner.spark, token_files, partial(_candidates, folder), schema)
                written = files.stage_files(tokens.add_votes(candidates, job.tagger), commit.staging, "votes")
            results = runner.map("Decoding", _decode, job, _with_votes(folder, manifest, written))
            rest = _carry_over(folder, commit, is_new)
            outcome = publishing.take_in(commit, runner, [rest, *results], settings.rules, set(), rest.incomplete)
            run.record(commit, outcome, models.setup)
        run.collect_examples()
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
    """Those of the feature table, and the data set's topic model if it has one."""
    if writer.manifest is not None and not is_new:
        setup = setup.model_copy(update={"topics_id": writer.manifest.setup.topics_id})
        if setup != writer.manifest.setup:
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
    index = task.folder.read_table(published(task.part, INDEX_FOLDER))  # in the order of the articles
    for articles, names in zip(task.folder.row_groups(published(task.part, "articles")), task.votes, strict=True):
        votes = [job.staging.folder.read_table(job.staging.file(name, "votes")) for name in names]
        fingerprints, index = index.slice(0, len(articles)), index.slice(len(articles))
        part = intake.store(*replace(job, find=partial(_from_votes, votes)).annotate(articles), fingerprints)
        origin = articles["input_file"]
        intake.announce(conform(ARRIVALS, fingerprints, part=pa.repeat(part, len(articles)), inbox_file=origin))
    return intake.close()


def _from_votes(votes: list[pa.Table], tagger: Tagger, articles: pa.Table, any_language: bool) -> Tagged:
    voted = pa.concat_tables([tokens.VOTED.empty_table(), *votes])
    voted = voted.append_column("row", pc.index_in(voted["revision"], articles["revision"].combine_chunks()))
    voted = voted.filter(voted["row"].is_valid())
    shares = np.column_stack([voted[name].to_numpy() for name in tokens.VOTES])
    lists = pa.FixedSizeListArray.from_arrays(shares.ravel(), len(tokens.VOTES))
    return tag_with_votes(tagger, articles, voted.append_column("votes", lists), any_language)


def _carry_over(folder: Folder, commit: Commit, is_new: bool) -> Staged:
    """The records that did not become articles. A new data set also learns what was read, for `tag` to go on."""

    def rows(table: str) -> Iterator[pa.Table]:
        return (group for name in folder.parquet_files(table) for group in folder.row_groups(name) if group)

    intake = Intake(commit.staging, 0)
    for table, note in (("rejects", intake.reject), ("skipped", intake.skip)):
        for group in rows(table):
            note(group["inbox_file"], group)
    for group in rows(LEDGER_FOLDER):
        intake.staged.incomplete.update(group["inbox_file"].to_pylist())
        intake.staged.counts["files_read"] += len(group)
    if is_new:
        for table in (LEDGER_FOLDER, HISTORY_FOLDER):
            commit.write(table, rows(table))
    else:
        for group in rows(HISTORY_FOLDER):
            withdrawals = group.filter(group["withdrawn"])
            intake.announce(conform(ARRIVALS, withdrawals, inbox_file=pa.repeat(folder.location, len(withdrawals))))
    return intake.close()

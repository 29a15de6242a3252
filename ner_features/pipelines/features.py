"""The `features` job: articles in, a table with a row per token out."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import pyarrow as pa
from pyspark.sql.pandas.types import to_arrow_schema

from ner_features.dataset import feature_table
from ner_features.dataset.feature_table import FeatureManifest
from ner_features.dataset.folder import Folder
from ner_features.dataset.staging import published
from ner_features.dataset.writing import writing
from ner_features.pipelines.annotating import Job
from ner_features.pipelines.inbox import Inbox, Location, checked_inputs, list_inbox
from ner_features.pipelines.models import Choice, unpack_tagger
from ner_features.pipelines.night import Night
from ner_features.pipelines.run import Run, storage_errors
from ner_features.pipelines.settings import TagSettings
from ner_features.pipelines.tag import begin_night, take_round
from ner_features.spark import files, tokens
from ner_features.spark.runner import SparkRunner
from ner_features.tagger.token_table import gazetteer_table


class RowGroup(NamedTuple):
    """Articles that are analysed together. Its place in the list of them all is the table's `batch`."""

    part: str
    number: int


def features(
    inputs: Sequence[Location], output: Location, runner: SparkRunner, choice: Choice, settings: TagSettings | None
) -> Run:
    """Write the feature table of the files at `inputs`, in the place of any earlier one at `output`."""
    folder = Folder(output)
    listed = list_inbox(checked_inputs(inputs, output), output)
    with storage_errors(output), feature_table.drafting(folder) as draft, writing(draft.location) as writer:
        runner.start()
        night = begin_night(writer, runner, choice, settings)
        night.finds_mentions = False
        inbox = Inbox(night, listed)
        for some in inbox.rounds(listed):
            take_round(night, inbox, some)
        night.run.collect_examples(draft)
        manifest = _write_tokens(night, runner)
        feature_table.install(folder, manifest)
    night.run.outcome.counts["tokens"] = manifest.tokens
    night.run.location, night.run.changed = folder.location, True
    return night.run


def _write_tokens(night: Night, runner: SparkRunner) -> FeatureManifest:
    with night.change() as commit:
        job, parts = night.job(commit), commit.before.parts
        groups = [RowGroup(part.name, one) for part in parts for one in range(_row_groups(commit.folder, part.name))]
        with runner.stage("Building features", len(groups)):
            analysed = files.from_tasks(runner.spark, list(enumerate(groups)), partial(_analyse, job), tokens.ANALYSED)
            gazetteer = runner.spark.createDataFrame(gazetteer_table(unpack_tagger(job.setup, night.models.files())))
            table = tokens.build_features(analysed, gazetteer, partitions=max(2 * len(groups), 1))
            written = files.stage_files(table, commit.staging, "tokens")
        commit.folder.write_tables(commit.staging.file("empty", "tokens"), to_arrow_schema(table.schema), [])
        for name in ["empty", *(file.name for file in written)]:
            commit.add(name, ["tokens"])
    count = sum(file.rows for file in written)
    settings = commit.before.settings
    return FeatureManifest(setup=job.setup, settings=settings, parts=parts, batches=tuple(groups), tokens=count)


def _row_groups(folder: Folder, part: str) -> int:
    with folder.parquet(published(part, "articles")) as file:
        return int(file.num_row_groups)


def _analyse(job: Job, task: tuple[int, RowGroup]) -> Iterator[pa.Table]:
    batch, group = task
    with job.staging.folder.parquet(published(group.part, "articles")) as file:
        articles = file.read_row_group(group.number, use_threads=False)
    return tokens.analyse(job.tagger(), articles, batch, job.setup.any_language)

"""The `features` job: articles in, a table with a row per token out."""

from collections.abc import Iterator, Sequence
from functools import partial

import pyarrow as pa
from pyspark.sql.pandas.types import to_arrow_schema

from ner_features.dataset import feature_table
from ner_features.dataset.folder import Folder
from ner_features.dataset.staging import published
from ner_features.dataset.writing import writing
from ner_features.pipelines.inbox import list_inbox
from ner_features.pipelines.models import Choice, unpack_tagger
from ner_features.pipelines.run import Run, storage_errors
from ner_features.pipelines.settings import TagSettings
from ner_features.pipelines.tag import Location, Nightly, checked_inputs
from ner_features.pipelines.tasks import Job
from ner_features.spark import files, tokens
from ner_features.spark.runner import SparkRunner
from ner_features.tagger import Tagged, Tagger
from ner_features.tagger.token_table import gazetteer_table

Batch = tuple[int, tuple[str, int]]  # its number, its part, and its row group there


def features(
    inputs: Sequence[Location], output: Location, runner: SparkRunner, choice: Choice, settings: TagSettings | None
) -> Run:
    """Write the feature table of the files at `inputs`, in the place of any earlier one at `output`."""
    folder = Folder(output)
    listed = list_inbox(checked_inputs(inputs, output), folder.location)
    with storage_errors(str(output)), feature_table.drafting(folder) as draft, writing(draft.location) as writer:
        runner.start()
        # The articles are taken in as `tag` takes them, with the same ids, corrections and rejects.
        nightly = Nightly(writer, runner, choice, settings, find=_words_only)
        run = nightly.run(listed)

        with nightly.change(run) as commit:
            job, taken = nightly.job(commit), commit.before
            batches = [(part.name, group) for part in taken.parts for group in range(_row_groups(draft, part.name))]
            with runner.stage("Building features", len(batches)):
                analysed = files.from_tasks(
                    runner.spark, list(enumerate(batches)), partial(_analyse, job), tokens.ANALYSED
                )
                gazetteer = runner.spark.createDataFrame(
                    gazetteer_table(unpack_tagger(job.setup, nightly.models.files()))
                )
                table = tokens.build_features(analysed, gazetteer, partitions=max(2 * len(batches), 1))
                written = files.stage_files(table, commit.staging, "tokens")
            draft.write_tables(commit.staging.file("empty", "tokens"), to_arrow_schema(table.schema), [])
            for name in ["empty", *(file.name for file in written)]:
                commit.add(name, ["tokens"])

        count = run.outcome.counts["tokens"] = sum(file.rows for file in written)
        fields = taken.model_dump(include={"setup", "settings", "parts"})
        feature_table.install(folder, feature_table.FeatureManifest(**fields, batches=tuple(batches), tokens=count))
    run.location, run.changed = folder.location, True
    return run


def _words_only(tagger: Tagger, articles: pa.Table, any_language: bool) -> Tagged:
    return tagger.count_words(articles)


def _row_groups(folder: Folder, part: str) -> int:
    with folder.parquet(published(part, "articles")) as file:
        return int(file.num_row_groups)


def _analyse(job: Job, batch: Batch) -> Iterator[pa.Table]:
    number, (part, group) = batch
    with job.staging.folder.parquet(published(part, "articles")) as file:
        articles = file.read_row_group(group, use_threads=False)
    return tokens.analyse(job.tagger(), articles, number, job.setup.any_language)

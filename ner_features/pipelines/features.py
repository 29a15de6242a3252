"""The `features` job: articles in, a table with a row per token out."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import pyarrow as pa

from ner_features.dataset import feature_table
from ner_features.dataset.feature_table import FeatureManifest
from ner_features.dataset.folder import Folder
from ner_features.dataset.staging import published
from ner_features.dataset.writing import writing
from ner_features.model.forest_input import NEIGHBOURS
from ner_features.pipelines.annotating import Job
from ner_features.pipelines.inbox import Inbox, Location, checked_inputs, list_inbox
from ner_features.pipelines.models import Choice
from ner_features.pipelines.night import Night
from ner_features.pipelines.run import Run, storage_errors
from ner_features.pipelines.settings import TagSettings
from ner_features.pipelines.tag import begin_night, take_round
from ner_features.spark import files, tokens
from ner_features.spark.runner import SparkRunner
from ner_features.spark.token_files import TokenWriter
from ner_features.tagger.token_table import TOKENS, token_table

ARTICLE_KEYS = dict.fromkeys(("article_id", "revision"), pa.dictionary(pa.int32(), pa.string()))
BATCHES_IN_A_READING_TASK = 16


class RowGroup(NamedTuple):
    """Articles that are analysed together. Its place in the list of them all is the table's `batch`."""

    part: str
    number: int


class Analysed(NamedTuple):
    """The staged files of a batch."""

    own: files.Written  # the columns that each token has by itself
    lists: files.Written  # what Spark needs of them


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
        with files.loading_sql(runner):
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
        analysed = runner.map("Analysing", _analyse, job, list(enumerate(groups)))
        ((entries, entry_schema),) = runner.map("Listing names", _stage_gazetteer, job, [None])
        count = sum(one.own.rows for one in analysed)
        writer = TokenWriter(job.staging, [one.own.name for one in analysed], NEIGHBOURS, _schema(entry_schema))
        partitions = max(runner.cores, len(groups))
        with runner.stage("Building features", partitions):
            read = partial(files.read_staged, runner.spark, job.staging)
            lists = read(
                [one.lists for one in analysed],
                tokens.TOKEN_LISTS,
                max(runner.cores, partitions // BATCHES_IN_A_READING_TASK),
            )
            context = tokens.build_context(lists, read([entries], entry_schema), partitions)
            written = files.write_with(context, writer.write_partition)
        empty, _ = writer.write_file(iter([]))  # plain readers fail on a folder with no file
        for name in [empty, *(file.name for file in written)]:
            commit.add(name, ["tokens"])
    settings = commit.before.settings
    return FeatureManifest(setup=job.setup, settings=settings, parts=parts, batches=tuple(groups), tokens=count)


def _row_groups(folder: Folder, part: str) -> int:
    with folder.parquet(published(part, "articles")) as file:
        return int(file.num_row_groups)


def _analyse(job: Job, task: tuple[int, RowGroup]) -> Analysed:
    batch, group = task
    with job.staging.folder.parquet(published(group.part, "articles")) as file:
        articles = file.read_row_group(group.number, use_threads=False)
    table = token_table(job.tagger(), articles, job.setup.any_language)
    own = table.drop_columns("row")
    for name in ARTICLE_KEYS:
        values = articles[name].combine_chunks()
        coded = [pa.DictionaryArray.from_arrays(rows, values) for rows in table["row"].chunks]
        own = own.append_column(name, pa.chunked_array(coded, ARTICLE_KEYS[name]))
    return Analysed(*(files.stage_rows(job.staging, rows) for rows in (own, tokens.token_lists(table, batch))))


def _stage_gazetteer(job: Job, _: None) -> tuple[files.Written, pa.Schema]:
    """In a worker, which has the tagger at hand."""
    entries = job.tagger().gazetteers.table
    return files.stage_rows(job.staging, entries), entries.schema


def _schema(gazetteer: pa.Schema) -> pa.Schema:
    """That of the tokens table, as it is written."""
    types = ARTICLE_KEYS | {"batch": pa.int32()} | {field.name: field.type for field in TOKENS if field.name != "row"}
    types |= {name: types[column] for name, (column, _) in NEIGHBOURS.items()}
    return pa.schema(types | {field.name: field.type for field in gazetteer})

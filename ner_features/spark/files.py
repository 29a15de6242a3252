"""Rows on their way into and out of a DataFrame. pyarrow stages them, so that they reach the same stores as `tag`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import chain
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_schema

from ner_features.dataset.staging import Staging, new_name
from ner_features.spark.runner import SparkRunner


class Written(NamedTuple):
    name: str
    rows: int
    batches: list[int]  # the values of its `batch` column


@contextmanager
def loading_sql(runner: SparkRunner) -> Iterator[None]:
    """Spark SQL takes seconds of one core to load. An empty query has it do that while the block runs."""
    with ThreadPoolExecutor(1) as loader:
        # A failure is left for the real query to report.
        loader.submit(lambda: runner.spark.range(0).where(F.col("id") > 0).collect())
        yield


def stage_rows(staging: Staging, rows: pa.Table) -> Written:
    """Write a new file in Arrow's own format, which takes next to no time to write and to read."""
    name, folder = new_name(), staging.folder
    options = pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)
    with (
        folder.output(staging.file(name, "rows")) as sink,
        pa.ipc.new_stream(sink, rows.schema, options=options) as writer,
    ):
        writer.write_table(rows)
    batches = pc.unique(rows["batch"]).to_pylist() if "batch" in rows.schema.names else []
    return Written(name, len(rows), batches)


def staged_rows(staging: Staging, name: str) -> Iterator[pa.RecordBatch]:
    folder = staging.folder
    with folder.filesystem.open_input_stream(folder.path(staging.file(name, "rows")), compression=None) as source:
        yield from pa.ipc.open_stream(source, options=pa.ipc.IpcReadOptions(use_threads=False))


def read_staged(
    spark: SparkSession, staging: Staging, files: Sequence[Written], schema: pa.Schema, partitions: int = 1
) -> DataFrame:
    """The rows of these files. Each is read whole by one partition."""
    names = [file.name for file in files]

    def read(numbers: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for number in chain.from_iterable(batch["id"].to_pylist() for batch in numbers):
            yield from staged_rows(staging, names[number])

    return spark.range(len(names), numPartitions=partitions).mapInArrow(read, from_arrow_schema(schema))


def write_with(df: DataFrame, write: Callable[[Iterator[pa.RecordBatch]], Iterable[Written]]) -> list[Written]:
    """Give each partition to `write`, as an Arrow UDF. Only the files of the attempts that succeeded are named."""

    def written(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for file in write(batches):
            yield pa.RecordBatch.from_pylist([file._asdict()])

    return [Written(*row) for row in df.mapInArrow(written, "name string, rows long, batches array<long>").collect()]

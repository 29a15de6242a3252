"""The job's tasks on Spark, and its tables as Spark reads them."""

import os
import signal
from functools import partial

import pytest

from ner_features.dataset import TABLES
from ner_features.errors import RunFailed
from ner_features.pipelines.in_process import InProcess
from ner_features.pipelines.run import storage_errors
from ner_features.spark.runner import SparkRunner
from tests.pipelines.archive import Archive, content
from tests.spark.processes import news


def test_a_worker_killed_in_each_stage_changes_nothing(spark, tmp_path):
    def die_once(work, shared, numbered):
        from pyspark import TaskContext

        result = work(shared, numbered)
        if (TaskContext.get().partitionId(), TaskContext.get().attemptNumber()) == (0, 0):
            with (tmp_path / "deaths").open("a") as deaths:
                deaths.write("x")
            os.kill(os.getpid(), signal.SIGKILL)
        return result

    class Killing(SparkRunner):
        def map(self, label, work, shared, tasks):
            return super().map(label, partial(die_once, work), shared, tasks)

    archive, clean = Archive(tmp_path), Archive(tmp_path, tmp_path / "clean")
    archive.deliver("a.jsonl", *map(news, range(40)), news(3, title="διορθωμένο"))
    assert archive.run(Killing("test", context=spark.sparkContext)) == clean.run(InProcess())
    assert (tmp_path / "deaths").read_text() == "x" * 9
    assert content(archive.output) == content(clean.output)


def test_a_full_disk_in_a_task_is_one_line(spark):
    def write(_, task):
        raise OSError(28, "No space left on device")

    with pytest.raises(RunFailed, match=r"^out: No space left on device\. Nothing is lost.*$"), storage_errors("out"):
        SparkRunner("test", context=spark.sparkContext).map("Writing", write, None, [1])


def test_spark_reads_every_table_and_a_stale_reader_fails_loudly(spark, tmp_path):
    archive = Archive(tmp_path)
    archive.run()
    for table, schema in TABLES.items():
        empty = spark.read.parquet(str(archive.output / table))
        assert (empty.columns, empty.collect()) == (schema.names, [])

    archive.deliver("a.jsonl", news(1), news(2, date=None), "broken", news(3))
    archive.run()
    opened = {table: spark.read.parquet(str(archive.output / table)) for table in TABLES}
    for table, frame in opened.items():
        assert len(frame.collect()) == len(archive.rows(table))

    archive.deliver("b.jsonl", news(1, title="διορθωμένο"))
    archive.run()
    with pytest.raises(Exception, match="FILE_NOT_EXIST"):
        opened["articles"].collect()

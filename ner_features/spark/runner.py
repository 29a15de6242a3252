"""Running a job's tasks on Spark. Only names and counts pass through the JVM."""

import gc
import re
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING, Any, cast

import pyarrow as pa

from ner_features.errors import Damaged, RunFailed, UserError
from ner_features.spark.jvm import archive_classes
from ner_features.spark.session import LOG_LEVEL, start_context

if TYPE_CHECKING:
    from pyspark import SparkContext
    from pyspark.sql import SparkSession

Progress = Callable[[str, int, int], None]  # a stage's label, its tasks done, and all of its tasks
POLL_SECONDS = 0.5
RARE_COLLECTIONS = 100_000  # new objects between two; Python's own 700 slow down importing


class TaskStorageError(Exception):
    """Carries a task's OSError through Spark's report, for the driver to raise again."""


class SparkRunner:
    """Starts Spark when it is first needed, so a night with nothing new costs no SparkContext."""

    def __init__(
        self,
        name: str,
        master: str | None = None,
        progress: Progress | None = None,
        context: "SparkContext | None" = None,
    ) -> None:
        self.name = name
        self.master = master
        self.progress = progress or (lambda *_: None)
        self._borrowed = context
        self._own: Future[SparkContext] | None = None
        self._stopped: Future[None] | None = None

    def __enter__(self) -> "SparkRunner":
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        self.stop()
        if self._own is not None and self._stopped is not None:
            with suppress(Exception):  # it may never have started, or its JVM may be gone
                self._stopped.result()
                if failure is None:
                    archive_classes(self._own.result())

    def stop(self) -> None:
        """Begin to stop Spark, which takes a while: there will be no more work."""
        if (own := self._own) is not None and self._stopped is None:
            self._stopped = _in_thread(lambda: _stop(own.result()))

    def start(self) -> None:
        # In a thread, where Spark also leaves our signal handlers alone.
        if self._own is None and self._borrowed is None:
            self._own = _in_thread(partial(start_context, self.name, self.master))

    @property
    def context(self) -> "SparkContext":
        self.start()
        if self._own is None:
            return cast("SparkContext", self._borrowed)
        wait([self._own])
        with _failures():
            return self._own.result()

    @property
    def spark(self) -> "SparkSession":
        from pyspark.sql import SparkSession

        return SparkSession(self.context)

    @property
    def cores(self) -> int:
        return self.context.defaultParallelism

    def share(self, value: Any) -> Any:
        context = self.context
        with _failures():
            return context.broadcast(value)

    def map(self, label: str, work: Callable[[Any, Any], Any], shared: Any, tasks: Sequence[Any]) -> list[Any]:
        if not tasks:
            return []
        context = self.context
        with self.stage(label, len(tasks)):
            return context.parallelize(tasks, len(tasks)).map(partial(_attempt, work, shared)).collect()

    @contextmanager
    def stage(self, label: str, total: int) -> Iterator[None]:
        """Show the progress of the Spark jobs in the block, which have `total` tasks, and explain their failure."""
        total = max(total, 1)
        self.context.setJobDescription(label)
        tracker = self.context.statusTracker()
        ended = threading.Event()

        def poll() -> None:
            with suppress(Exception):  # the job itself reports a lost JVM
                while not ended.wait(POLL_SECONDS):
                    stages = filter(None, map(tracker.getStageInfo, tracker.getActiveStageIds()))
                    self.progress(label, min(sum(stage.numCompletedTasks for stage in stages), total - 1), total)

        self.progress(label, 0, total)
        poller = threading.Thread(target=poll, daemon=True)
        poller.start()
        try:
            with _failures():
                yield
        finally:
            ended.set()
            poller.join()
        self.progress(label, total, total)


def _stop(context: "SparkContext") -> None:
    """Without waiting for pyspark's server of accumulators, which takes a second to notice."""
    server, context._accumulatorServer = context._accumulatorServer, None  # type: ignore[assignment]
    context.stop()
    threading.Thread(target=server.shutdown, daemon=True).start()


def _in_thread(work: Callable[[], Any]) -> Future[Any]:
    thread = ThreadPoolExecutor(1)
    result = thread.submit(work)
    thread.shutdown(wait=False)
    return result


def _attempt(work: Callable[[Any, Any], Any], shared: Any, task: Any) -> Any:
    gc.set_threshold(RARE_COLLECTIONS)
    try:
        return work(shared, task)
    except OSError as error:
        raise TaskStorageError(str(error)) from error
    finally:
        # Spark collects after every task. Going through the libraries and the model each time took a tenth of a job.
        gc.collect()
        gc.freeze()
        pa.system_memory_pool().release_unused()  # or the heap's gaps add up over the tasks


@contextmanager
def _failures() -> Iterator[None]:
    """Spark's failures as one message, without the Java stack."""
    from py4j.protocol import Py4JError
    from pyspark.errors import PySparkException

    try:
        yield
    except (Py4JError, PySparkException, ConnectionError) as error:
        try:
            report = str(getattr(error, "java_exception", error))
        except (Py4JError, ConnectionError):
            report = "its JVM has ended"
        if storage := re.search(r"^[\w.]+\.TaskStorageError: (.*)", report, re.MULTILINE):
            raise OSError(storage[1]) from error
        if refusal := re.search(r"^[\w.]+\.(UserError|Damaged): (.*)", report, re.MULTILINE):
            problem = UserError(refusal[2])
            problem.exit_code = Damaged.exit_code if refusal[1] == "Damaged" else UserError.exit_code
            raise problem from error
        report = re.split(r"\n\s+at |\nDriver stacktrace|\s+SQLSTATE", report)[0].strip()
        raise RunFailed(f"Spark failed ({LOG_LEVEL}=warn shows its log): {report}") from error

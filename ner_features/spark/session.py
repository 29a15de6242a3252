"""Starting Spark quietly, and only what a job needs of it."""

import os
import re
import shutil
import signal
import sys
import tempfile
import threading
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ner_features.errors import UserError
from ner_features.spark import jvm

if TYPE_CHECKING:
    from pyspark import SparkContext

LOG_LEVEL = "NER_FEATURES_SPARK_LOG"
INSTALL_JAVA = "Install Java 17 or later (for example `apt install default-jre-headless`), or set JAVA_HOME."
TASK_ATTEMPTS = 3
JVM_OVERHEAD_MB, WORKER_MB = 384, 1400
# Arrow's own allocator keeps what it has freed from NumPy. glibc's leaves gaps where large arrays were.
SMALL_HEAP = {
    "ARROW_DEFAULT_MEMORY_POOL": "system",
    "MALLOC_MMAP_THRESHOLD_": str(4 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(32 << 20),
}
ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS"], "1")
SQL_SETTINGS = {
    "spark.sql.adaptive.enabled": "false",  # the plans are fixed
    "spark.sql.artifact.isolation.enabled": "false",  # it makes the generated code slow to load
    "spark.sql.execution.arrow.maxBytesPerBatch": str(2**31 - 1),  # with any other, a batch is measured at every row
    "spark.python.sql.dataFrameDebugging.enabled": "false",
    # Spark keeps a pool of Python workers for each environment. With this, UDFs get those that the tasks have warmed.
    "spark.sql.execution.pyspark.udf.simplifiedTraceback.enabled": "false",
}


def under_spark_submit() -> bool:
    return "PYSPARK_GATEWAY_PORT" in os.environ


def use_installed_pyspark() -> None:
    """Spark puts a zipped copy of pyspark first on the path, which Python must compile anew at every start."""
    for archive in map(Path, list(sys.path)):
        zipped = archive.parts[-4:] == ("pyspark", "python", "lib", "pyspark.zip")
        if zipped and "pyspark" not in sys.modules and str(archive.parents[3]) in sys.path:
            sys.path[:] = [entry for entry in sys.path if Path(entry) != archive]


def start_context(name: str, master: str | None = None) -> "SparkContext":
    use_installed_pyspark()
    from pyspark import SparkConf, SparkContext

    if not under_spark_submit():
        SparkContext._ensure_initialized(gateway=SparkContext._gateway or _launch_java(name))
    SparkContext._ensure_initialized()
    conf = SparkConf()
    if conf.get("spark.app.name", "").endswith((".py", "pyspark-shell")):
        conf.setAppName(f"ner-features {name}")
    defaults = {f"spark.executorEnv.{variable}": value for variable, value in (ONE_THREAD | SMALL_HEAP).items()}
    defaults |= SQL_SETTINGS if name in jvm.SQL_JOBS else {}
    if "log4j2.configurationFile" not in os.environ.get("SPARK_SUBMIT_OPTS", ""):
        defaults["spark.log.level"] = os.environ.get(LOG_LEVEL, "off").upper()

    master = master or conf.get("spark.master", "local[*]")
    if master.startswith("local"):
        os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
        defaults |= {"spark.ui.enabled": "false", "spark.driver.host": "127.0.0.1"}
        defaults["spark.python.daemon.module"] = "ner_features.spark.daemon"
        if cores := re.fullmatch(r"local(?:\[(\d+|\*)\])?", master):  # by itself, local mode never retries a task
            master = f"local[{cores[1] or 1},{TASK_ATTEMPTS}]"
    elif not conf.contains("spark.executor.memoryOverheadFactor"):
        defaults["spark.executor.memoryOverhead"] = memory_overhead(conf)
    for key, value in defaults.items():
        conf.setIfMissing(key, value)
    conf.set("spark.ui.showConsoleProgress", "false")
    return SparkContext(master, conf=conf)


def memory_overhead(conf: Any) -> str:
    """What YARN or Kubernetes must allow an executor beside its heap: a Python worker for each task that it runs."""
    tasks = int(conf.get("spark.executor.cores", "1")) / float(conf.get("spark.task.cpus", "1"))
    return f"{JVM_OVERHEAD_MB + WORKER_MB * max(1, int(tasks))}m"


def _launch_java(job: str) -> Any:
    from pyspark.errors import PySparkRuntimeError
    from pyspark.java_gateway import launch_gateway

    home = os.environ.get("JAVA_HOME")
    if not shutil.which(str(Path(home, "bin", "java")) if home else "java"):
        raise UserError(
            f"Spark needs Java, and none was found{f' in JAVA_HOME ({home})' if home else ''}. {INSTALL_JAVA}"
        )
    log_settings = Path(__file__).with_name("log4j2.properties").as_uri()
    flags = jvm.java_options(job) if job in jvm.OPTIONS else ""
    options = f"{flags} -Dlog4j2.configurationFile={log_settings} {os.environ.get('SPARK_SUBMIT_OPTS', '')}"
    os.environ["SPARK_SUBMIT_OPTS"] = options
    os.environ.setdefault("PYSPARK_DRIVER_PYTHON", sys.executable)

    with tempfile.TemporaryFile() as noise:
        try:
            # In a session of its own, so that a signal to our process group lets us finish in good order.
            streams = {} if LOG_LEVEL in os.environ else {"stderr": noise}
            return launch_gateway(popen_kwargs={"start_new_session": True, **streams})
        except PySparkRuntimeError as error:
            noise.seek(0)
            said = " ".join(noise.read().decode(errors="replace").split())[-300:]
            raise UserError(f"Java could not start Spark ({said}). {INSTALL_JAVA}") from error


def stop_on_signals() -> threading.Event:
    """An event that SIGTERM and SIGINT set, whether they are sent to Python or to spark-submit's JVM."""
    stop = threading.Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        # Not in the handler itself: the main thread may be holding the event's lock.
        signal.signal(number, lambda *_: threading.Thread(target=stop.set).start())
    if under_spark_submit():
        _forward_jvm_signals(stop)
        threading.Thread(target=_stop_when_orphaned, args=(stop, os.getppid()), daemon=True).start()
    return stop


def _forward_jvm_signals(stop: threading.Event) -> None:
    use_installed_pyspark()
    from pyspark import SparkContext
    from pyspark.java_gateway import ensure_callback_server_started

    class Handler:
        def handle(self, _signal: Any) -> None:
            stop.set()

        class Java:
            implements = ("sun.misc.SignalHandler",)

    SparkContext._ensure_initialized()
    gateway: Any = SparkContext._gateway
    ensure_callback_server_started(gateway)
    for name in ("TERM", "INT"):
        gateway.jvm.sun.misc.Signal.handle(gateway.jvm.sun.misc.Signal(name), Handler())


def _stop_when_orphaned(stop: threading.Event, parent: int) -> None:
    while not stop.wait(0.2):
        if os.getppid() != parent:
            stop.set()

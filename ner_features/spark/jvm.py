"""Java's options for a job in local mode: python -m ner_features.spark.jvm JOB

Spark's classes take seconds to load from their jars. The first job lists those that it loads, and then leaves them in
the user's cache as an archive that later JVMs only map into memory (class data sharing).
"""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
import uuid
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ner_features.resources import private_folder, user_cache

_COMMON = [
    "-XX:MetaspaceSize=256m",  # no full collections while the classes load
    "-Dspark.sql.extensions.test.loadFromCp=false",  # pyspark's only one is Spark ML's, which takes a second to load
]
_QUICK_START = ["-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"]  # for a JVM through which few rows pass
OPTIONS = {
    "tag": [*_COMMON, *_QUICK_START],
    "score": [*_COMMON, *_QUICK_START],
    "features": [
        *_COMMON,
        *("-XX:+UseParallelGC", "-Xmn128m", "-Dspark.buffer.pageSize=2m"),  # the same memory is used again and again
        # The optimising compiler gets only the code that runs for every token. On the planner it is a loss.
        *("-XX:Tier4InvocationThreshold=300000", "-XX:Tier4MinInvocationThreshold=50000"),
        *("-XX:Tier4CompileThreshold=500000", "-XX:Tier4BackEdgeThreshold=1000000"),
        "-Darrow.enable_unsafe_memory_access=true",  # no check of each value's place in its buffer
    ],
}
SQL_JOBS = ("features", "score")  # these share an archive, which is three times as large
_CLASS_LIST = "ner_features.class_list"  # a property of the JVM that is listing its classes
DUMP_SECONDS = 300


def java_options(job: str) -> str:
    """Quoted as SPARK_SUBMIT_OPTS needs them."""
    options, archive = list(OPTIONS[job]), _archive_file(job)
    if archive and not archive.exists():
        class_list = archive.with_suffix(f".{uuid.uuid4().hex}.classes")
        options += [f"-XX:DumpLoadedClassList={class_list}", f"-D{_CLASS_LIST}={class_list}"]
    elif archive and archive.stat().st_size:
        options += [f"-XX:SharedArchiveFile={archive}", "-Xlog:cds=off"]  # Java passes over one that does not fit
    return " ".join('"' + option.replace("\\", "\\\\").replace('"', '\\"') + '"' for option in options)


def archive_classes(context: Any) -> None:
    """After a job, make the archive if its JVM has listed its classes."""
    system = context._jvm.java.lang.System
    if not (listed := system.getProperty(_CLASS_LIST)) or not Path(listed).exists():
        return
    print("Archiving Java's classes, so that later jobs start sooner. This is done once.", file=sys.stderr)
    folder, name = Path(listed).parent, Path(listed).name.partition(".")[0]
    java = [str(Path(system.getProperty("java.home"), "bin", "java")), "-cp", system.getProperty("java.class.path")]
    with suppress(OSError, subprocess.TimeoutExpired), tempfile.TemporaryDirectory(dir=folder) as scratch:
        class_list, archive = Path(scratch, "classes"), Path(scratch, "archive")
        class_list.write_bytes(Path(listed).read_bytes().rpartition(b"\n")[0] + b"\n")  # it is still being written
        dump = ["-Xshare:dump", f"-XX:SharedClassListFile={class_list}", f"-XX:SharedArchiveFile={archive}"]
        if subprocess.run([*java, *dump], capture_output=True, timeout=DUMP_SECONDS, cwd=scratch).returncode:
            archive = Path(scratch, "empty")  # so that no later job tries again
            archive.touch()
        archive.replace(folder / f"{name}.jsa")
        for used in folder.glob(f"{name}.*.classes"):
            used.unlink()


def _archive_file(job: str) -> Path | None:
    """Named after this Java and these jars, which are all that it fits."""
    java_home, pyspark = os.environ.get("JAVA_HOME"), find_spec("pyspark")
    java = shutil.which(str(Path(java_home, "bin", "java")) if java_home else "java")
    folder = private_folder("classes", [user_cache()])
    if not (java and pyspark and pyspark.origin and folder) or os.pathsep in str(folder):
        return None
    jars = Path(os.environ.get("SPARK_HOME") or Path(pyspark.origin).parent, "jars")
    versions = [(str(path.resolve()), path.stat().st_mtime_ns) for path in (Path(java), jars) if path.exists()]
    digest = hashlib.sha256(repr((versions, os.environ.get("SPARK_CONF_DIR"), job in SQL_JOBS)).encode())
    return folder / f"{digest.hexdigest()[:16]}.jsa"


if __name__ == "__main__":
    print(java_options(sys.argv[1]))

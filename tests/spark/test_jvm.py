"""The archive of classes that jobs start from."""

import shlex
import shutil
import subprocess
from pathlib import Path
from types import SimpleNamespace

import pytest

from ner_features.spark.jvm import OPTIONS, SQL_JOBS, archive_classes, java_options


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "a cache"))
    return tmp_path / "a cache/ner-features/classes"


def run_job(job):
    """Start Java with the job's options, and end as a job does. Gives the options."""
    options = shlex.split(java_options(job))
    subprocess.run(["java", *options, "-Xshare:on", "-version"], check=True, capture_output=True)
    properties = dict(option[2:].split("=", 1) for option in options if option.startswith("-D"))
    properties |= {"java.home": str(Path(shutil.which("java")).resolve().parents[1]), "java.class.path": ""}
    system = SimpleNamespace(getProperty=properties.get)
    archive_classes(SimpleNamespace(_jvm=SimpleNamespace(java=SimpleNamespace(lang=SimpleNamespace(System=system)))))
    return options


def test_the_first_job_leaves_an_archive_that_later_ones_start_from(cache):
    run_job("features")
    (archive,) = cache.iterdir()
    for job in SQL_JOBS:
        assert f"-XX:SharedArchiveFile={archive}" in run_job(job)
    assert list(cache.iterdir()) == [archive]


def test_an_archive_that_java_cannot_make_is_not_tried_again(cache, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("JAVA_TOOL_OPTIONS", "-XX:SharedArchiveConfigFile=missing")  # read only when archiving
        run_job("score")
    assert run_job("score") == OPTIONS["score"]

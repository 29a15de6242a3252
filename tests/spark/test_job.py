"""The tag job as an operator starts it."""

import json
import os
import shutil
import signal
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from ner_features.cli import main
from ner_features.dataset.writing import writing
from ner_features.spark.session import WORKER_MB, memory_overhead
from tests.pipelines.archive import Archive, check, content
from tests.spark.processes import COMMAND, ROOT, SCRIPT, finished, kill, news, running, wait_until


def test_the_script_prints_a_summary_and_no_spark_log(tmp_path):
    archive = Archive(tmp_path / "with a space", tmp_path / "with a space/πίνακες")
    archive.deliver("a.jsonl", *map(news, range(7)), "broken", news(7))
    job = finished(
        SCRIPT, "--master", "local[2]", "tag", "inbox", "-o", "πίνακες", cwd=archive.inbox.parent, LC_ALL="C"
    )

    assert job.returncode == 3, job.stdout
    assert "9 read = 8 taken + 0 unchanged or superseded + 1 rejected" in job.stdout
    for expected in ("Tagging", "Τσίπρας", "a.jsonl: line 8: ", f"Tables are in {archive.output}", "max_reject_share"):
        assert expected in job.stdout
    assert not any(word in job.stdout for word in ("WARN", "INFO", "Spark", "Traceback"))
    check(archive.output)

    facts = json.loads(CliRunner().invoke(main, ["status", str(archive.output), "--json"]).stdout)
    assert (facts["articles"], facts["runs"][0]["rejected"], facts["rejects"][0]["position"]) == (8, 1, "line 8")
    assert (
        "8 from 1 source, 2024-03-01 to 2024-03-08" in CliRunner().invoke(main, ["status", str(archive.output)]).stdout
    )


@pytest.mark.parametrize("command", [[SCRIPT], COMMAND])
def test_missing_java_gets_one_line(tmp_path, command):
    archive = Archive(tmp_path)
    archive.deliver("a.jsonl", news(1))
    job = finished(*command, "tag", archive.inbox, "-o", archive.output, JAVA_HOME=str(tmp_path))
    (line,) = job.stdout.splitlines()
    assert job.returncode == 2
    assert "Java 17" in line


def test_a_second_writer_gets_its_own_exit_code(tmp_path):
    archive = Archive(tmp_path)
    with writing(archive.output):
        result = CliRunner().invoke(main, ["tag", str(archive.inbox), "-o", str(archive.output)])
    assert (result.exit_code, "another run is writing" in result.stderr) == (4, True)


def test_plain_spark_submit_watches_until_sigterm(tmp_path):
    archive, log = Archive(tmp_path), tmp_path / "log"
    (tmp_path / "quick.yaml").write_text("watch_seconds: 0.1")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    arguments = [archive.inbox, "-o", archive.output, "--watch", "--config", tmp_path / "quick.yaml"]
    with running(shutil.which("spark-submit", path=path), ROOT / "jobs/tag.py", *arguments, log=log, PATH=path) as job:
        for number in (1, 2):
            archive.deliver(f"{number}.jsonl", news(number))
            wait_until(lambda runs=number: log.read_text().count("Tables are in") == runs, log)
        job.send_signal(signal.SIGTERM)
        assert job.wait(60) == 0
    assert "Stopped watching" in log.read_text()
    assert archive.texts().keys() == {"1", "2"}


def test_a_job_killed_outright_needs_no_repair(tmp_path):
    archive, clean, log = Archive(tmp_path), Archive(tmp_path, tmp_path / "clean"), tmp_path / "log"
    archive.deliver("a.jsonl", *(news(number, 20) for number in range(300)))
    with running(*COMMAND, "tag", archive.inbox, "-o", archive.output, log=log) as job:
        wait_until(lambda: list(archive.output.glob("_ner_features/staging/*/*.index")) or job.poll() is not None, log)
        kill(job)
    assert job.returncode == -signal.SIGKILL, log.read_text()
    archive.run()
    clean.run()
    assert content(archive.output) == content(clean.output)


@pytest.mark.parametrize(
    ("file", "content", "options", "is_cluster"),
    [
        ("spark-defaults.conf", "# spark.master local\nspark.master   yarn \r\nspark.archives=mine.zip", [], True),
        ("spark-env.sh", "export MASTER=spark://127.0.0.1:7077", [], True),
        ("spark-defaults.conf", "spark.master yarn", ["--master", "local[1]"], False),
        ("spark-defaults.conf", "spark.master yarn", ["--properties-file", os.devnull], False),
        ("spark-defaults.conf", "", [], False),
    ],
)
def test_the_script_leaves_the_master_to_the_clusters_own_settings(tmp_path, file, content, options, is_cluster):
    """A stand-in for Spark prints its arguments, and one for Python packs nothing."""
    python = f'[[ $2 == *.environment ]] && echo packed.tar || exec "{sys.executable}" "$@"'
    for name, script in {"spark-submit": 'echo "$@"', "python": python, "ner-features": ""}.items():
        (tmp_path / "bin").mkdir(exist_ok=True)
        (tmp_path / "bin" / name).write_text(f"#!/usr/bin/env bash\n{script}\n")
        (tmp_path / "bin" / name).chmod(0o755)
    (tmp_path / "conf").mkdir()
    (tmp_path / "conf" / file).write_text(content)
    job = finished(
        SCRIPT, *options, "tag", "in", "-o", "out", SPARK_HOME=str(tmp_path), NER_FEATURES_VENV=str(tmp_path)
    )
    assert ("--master" in job.stdout) == ("--master" in options), job.stdout
    assert ("packed.tar#environment" in job.stdout) == is_cluster
    assert ("mine.zip," in job.stdout) == ("mine.zip" in content)


def test_an_executor_is_allowed_a_python_worker_for_each_task():
    assert memory_overhead({}) == f"{384 + WORKER_MB}m"
    assert memory_overhead({"spark.executor.cores": "8", "spark.task.cpus": "2"}) == f"{384 + 4 * WORKER_MB}m"

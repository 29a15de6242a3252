"""How the nightly job scales: python benchmarks/nightly.py data/greek-news/articles.jsonl

Runs whole `spark-submit.sh` jobs over copies of a JSON Lines corpus, and prints Markdown tables: `scale` has the
nightly runs, and `plans` the other ways to tag. large_corpus.py makes the copies. It needs Linux, where it
reads memory and CPU time from /proc, and 5 GB of disk.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from large_corpus import daily_lines, write

from ner_features.dataset import Dataset

SCRIPT = Path(__file__).parents[1] / "spark-submit.sh"


@dataclass
class Measured:
    seconds: float = 0
    tasks: int = 0
    peak_megabytes: dict[str, float] = field(default_factory=lambda: {"worker": 0, "driver": 0})
    cpu_seconds: dict[int, float] = field(default_factory=dict)

    def sample(self, pid: int) -> None:
        """Note this process and all that descend from it."""
        process = Path("/proc", str(pid))
        with suppress(OSError, TypeError):  # it has just ended
            ticks = process.joinpath("stat").read_text().rpartition(")")[2].split()[11:13]
            self.cpu_seconds[pid] = sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")
            command = process.joinpath("cmdline").read_text().split("\0")
            if "python" in Path(command[0]).name:
                role = "driver" if "/jobs/" in command[1] else "worker"
                peak = int(re.search(r"VmHWM:\s+(\d+)", process.joinpath("status").read_text())[1]) / 1024
                self.peak_megabytes[role] = max(self.peak_megabytes[role], peak)
            for thread in process.glob("task/*/children"):
                for child in thread.read_text().split():
                    self.sample(int(child))


def submit(*arguments: str | Path) -> Measured:
    measured = Measured()
    environment = {"NER_FEATURES_VENV": sys.prefix, **os.environ}
    with tempfile.TemporaryFile("w+") as log:
        began = time.monotonic()
        job = subprocess.Popen([SCRIPT, *arguments], stdout=log, stderr=log, env=environment)
        while job.poll() is None:
            measured.sample(job.pid)
            with suppress(subprocess.TimeoutExpired):
                job.wait(0.5)
        measured.seconds = time.monotonic() - began
        log.seek(0)
        printed = log.read()
    if job.returncode:
        sys.exit(printed)
    measured.tasks = int(found[1]) if (found := re.search(r"Tagging: 0 of (\d+)", printed)) else 0
    return measured


def report(name: str, measured: Measured, output: Path) -> None:
    cells = [
        name,
        f"{measured.seconds:.1f}",
        f"{sum(measured.cpu_seconds.values()) / measured.seconds:.1f}",
        measured.tasks,
        len(Dataset.open(output).manifest.parts),
        *(f"{measured.peak_megabytes[role]:.0f}" for role in ("worker", "driver")),
    ]
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def scale(root: Path, options: argparse.Namespace) -> None:
    print("| run | seconds | cores busy | tasks | article files | worker MB | driver MB |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    nights = []
    for size in (options.archive // 10, options.archive):
        inbox, output, lines = root / f"inbox-{size}", root / f"out-{size}", daily_lines(options.corpus)
        tag = partial(submit, "tag", inbox, "-o", output)
        megabytes = write(inbox / "archive.jsonl", lines, size).stat().st_size / 1e6
        report(f"{size:,} articles in one file of {megabytes:,.0f} MB", tag(), output)
        runs = []
        for night in range(options.repeats):
            write(inbox / f"night-{night}.jsonl", lines, options.night)
            runs.append(tag())
        middle = sorted(runs, key=lambda run: run.seconds)[len(runs) // 2]
        nights.append(middle.seconds)
        report(f"{options.night:,} more", middle, output)
        report("nothing new", tag(), output)
    stored = sum(file.stat().st_size for file in output.rglob("*.parquet"))
    words = sum(part.words for part in Dataset.open(output).manifest.parts)

    lines, output = daily_lines(options.corpus), root / "out-files"
    for number in range(options.files):
        write(root / "files" / f"{number}.json", lines, 1)
    report(f"{options.files:,} one-article files", submit("tag", root / "files", "-o", output), output)
    print(f"\nA night on the large archive takes {nights[1] / nights[0]:.2f}x what it takes on the small one.")
    print(f"The large one has {words:,} words, in {stored / words:.1f} bytes of Parquet a word.\n")


def plans(root: Path, options: argparse.Namespace) -> None:
    inbox = write(root / "plans" / "articles.jsonl", daily_lines(options.corpus), options.articles).parent
    seconds = {
        "`tag`": submit("tag", inbox, "-o", root / "tagged").seconds,
        "`tag --retag`": submit("tag", "-o", root / "tagged", "--retag").seconds,
        "`features`": submit("features", inbox, "-o", root / "features").seconds,
        "`score`": submit("score", root / "features", "-o", root / "scored").seconds,
    }
    seconds["`features` then `score`"] = seconds["`features`"] + seconds["`score`"]
    seconds |= dataframe_calls(inbox, root)
    if options.topics:
        seconds["`tag --topics`"] = submit("tag", inbox, "-o", root / "topics", "--topics", options.topics).seconds
    words = sum(part.words for part in Dataset.open(root / "tagged").manifest.parts)
    print(f"| {options.articles:,} articles, {words:,} words | seconds | words/s |\n|---|--:|--:|")
    for name, taken in seconds.items():
        print(f"| {name} | {taken:.1f} | {words / taken:,.0f} |")


def dataframe_calls(inbox: Path, root: Path) -> dict[str, float]:
    """JSON Lines in, Parquet out, in a session that is already running."""
    import ner_features.spark
    from ner_features.spark.runner import SparkRunner

    with SparkRunner("benchmark") as runner:
        spark, schema = runner.spark, "id string, title string, text string, date string"
        began = time.monotonic()
        ner_features.spark.tag(spark.read.json(str(inbox), schema)).write.parquet(str(root / "batch"))
        between = time.monotonic()
        stream = ner_features.spark.tag(spark.readStream.json(str(inbox), schema)).writeStream.trigger(
            availableNow=True
        )
        stream.start(str(root / "stream"), "parquet", checkpointLocation=str(root / "checkpoint")).awaitTermination()
        return {
            "`spark.tag(df)`, session already started": between - began,
            "the same on a stream, workers already warm": time.monotonic() - between,
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--only", choices=["scale", "plans"], help="print just this table")
    parser.add_argument("--archive", type=int, default=400_000, help="scale: articles in the large archive")
    parser.add_argument("--night", type=int, default=1000, help="scale: articles added to each archive")
    parser.add_argument("--repeats", type=int, default=3, help="scale: nights, of which the median is shown")
    parser.add_argument("--files", type=int, default=20_000, help="scale: one-article files")
    parser.add_argument("--articles", type=int, default=20_000, help="plans: articles")
    parser.add_argument("--topics", type=Path, help="plans: a topic model, to time `tag --topics` too")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        warm_up = write(root / "warm-up.jsonl", daily_lines(options.corpus), 100)
        submit("tag", warm_up, "-o", root / "warm-up")  # compiles
        if options.only != "scale":
            submit("features", warm_up, "-o", root / "warm-up-features")
            submit("score", root / "warm-up-features", "-o", root / "warm-up-scored")
        for table in (scale, plans):
            if options.only in (None, table.__name__):
                table(root, options)


if __name__ == "__main__":
    main()

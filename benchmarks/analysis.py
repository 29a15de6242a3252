"""How fast the analysts' commands are: python benchmarks/analysis.py data/greek-news/articles.jsonl

Tags the corpus with no JVM, and a large archive that large_corpus.py makes from it. Prints a Markdown table of whole
commands, after a first use that compiles. It needs Linux or macOS, and 4 GB of disk.
"""

import argparse
import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from large_corpus import daily_lines, write

SENTENCE = "Ο Νίκος Παπαδάκης ταξίδεψε χθες από την Αθήνα στη Γαλλία."
GAZETTEER = "name,type\nΚυριάκος Μητσοτάκης,PERSON\nΑλέξης Τσίπρας,PERSON\nΔΕΗ,ORG\nΠΑΟΚ,ORG\nΚρήτη,GPE\n"
LAST_NIGHT = 500  # articles
QUESTIONS = [
    "top {}",
    "top {} --during 2020-04 --type people",
    "top {} --new --listed",
    "top {} --listed",
    "top {} --with Τσιόδρας",
    "top {} --once",
    "top {} --by topic",
    "find {} Μητσοτάκη --csv",
    "find {} Mitsotakis --csv",
    "find {} Μητσοτάκη",
    "find {} ΗΠΑ --by month",
]


def build(corpus: Path, small: Path, large: Path, articles_wanted: int) -> None:
    lines = corpus.read_bytes().splitlines(keepends=True)
    tag_in_two_nights(iter(lines), len(lines), small)
    tag_in_two_nights(daily_lines(corpus), articles_wanted, large)


def tag_in_two_nights(lines: Iterator[bytes], articles: int, dataset: Path) -> None:
    from ner_features.pipelines.in_process import InProcess
    from ner_features.pipelines.models import Choice
    from ner_features.pipelines.tag import tag

    dataset.parent.mkdir(parents=True, exist_ok=True)
    (names := dataset.with_suffix(".csv")).write_text(GAZETTEER, encoding="utf-8")
    for night, size in enumerate([articles - LAST_NIGHT, LAST_NIGHT]):
        inbox = write(dataset.with_suffix(f".{night}.jsonl"), lines, size)
        tag([inbox], dataset, InProcess(), Choice(gazetteer=str(names)))


def measure(*arguments: str) -> tuple[float, float, float]:
    """Seconds, CPU seconds and peak megabytes of one command."""
    started = time.perf_counter()
    command = [sys.executable, "-m", "ner_features", *arguments]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    messages = process.stderr.read()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{' '.join(arguments)}: {messages}")
    megabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6
    return time.perf_counter() - started, usage.ru_utime + usage.ru_stime, megabytes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--articles", type=int, default=400_000)
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="make the data sets here, or use those it has")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.keep or Path(scratch)
        small, large, page = folder / "corpus", folder / f"{options.articles}-articles", folder / "report.html"
        if not large.exists():
            # A child's peak memory counts its parent's, so this process must stay small.
            builder = multiprocessing.Process(target=build, args=(options.corpus, small, large, options.articles))
            builder.start()
            builder.join()
            if builder.exitcode:
                sys.exit("The data sets could not be made.")

        def row(dataset: str, label: str, *arguments: str) -> None:
            seconds, cpu_seconds, megabytes = measure(*arguments)
            size = f"{page.stat().st_size / 1e6:.1f}" if arguments[0] == "report" else ""
            print(
                f"| {dataset} | `{label}` | {seconds:.1f} | {cpu_seconds:.1f} | {megabytes:,.0f} | {size} |", flush=True
            )

        measure("show", SENTENCE)
        print("| data set | command | seconds | CPU seconds | peak MB | page MB |\n|---|---|--:|--:|--:|--:|")
        row("", "show TEXT", "show", SENTENCE)
        for dataset in (small, large):
            row(dataset.name, "report", "report", str(dataset), "-o", str(page))
            for question in QUESTIONS:
                row(dataset.name, question.replace(" {}", ""), *(word.format(dataset) for word in question.split()))


if __name__ == "__main__":
    main()

"""Accuracy and speed of `topics train` with no settings, as a Markdown table; or the cost of the bundled model.

python benchmarks/topics.py data
python benchmarks/topics.py data --bundled
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from unittest.mock import patch

import pyarrow as pa

from ner_features.topics import TopicModel
from ner_features.topics.evaluation import evaluate
from ner_features.topics.examples import read_examples

SETS = ["turkish-news", "bbc-news", "crime-news", "trec-vietnamese", "trec-english", "vimq"]
# A worker has the tagger running by the time that it needs topics.
LOADING = """
import gc, time, ner_features
ner_features.load("el").tag(["Καλημέρα"])
gc.collect()
started = time.process_time()
from ner_features.topics import TopicModel
TopicModel.load("el").probabilities(["Καλημέρα"])
print(time.process_time() - started)
"""


def train_command(data: Path, model: str) -> float:
    """Seconds for the whole command, start-up included."""
    started = time.perf_counter()
    command = [sys.executable, "-m", "ner_features", "topics", "train", str(data), "-o", model]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - started


def labelling_microseconds(model: TopicModel, texts: list[str]) -> float:
    articles = pa.table({"text": texts})
    seconds = []
    for _ in range(5):
        started = time.perf_counter()
        model.label_articles(articles)
        seconds.append(time.perf_counter() - started)
    return 1e6 * statistics.median(seconds) / len(texts)


def bundled_cost(corpus: Path) -> None:
    """One job in this process, on text that it has not met. Without Spark's own work, the share is an upper bound."""
    from ner_features.pipelines.in_process import InProcess
    from ner_features.pipelines.tag import tag

    label_articles, calls = TopicModel.label_articles, []

    def timed(model: TopicModel, articles: pa.Table) -> tuple[pa.Array, pa.Array]:
        started = time.process_time()
        found = label_articles(model, articles)
        calls.append((len(articles), time.process_time() - started))
        return found

    TopicModel.load("el").probabilities(["Καλημέρα"])  # its kernels count as loading
    with tempfile.TemporaryDirectory() as folder, patch.object(TopicModel, "label_articles", timed):
        started = time.process_time()
        tag([str(corpus)], f"{folder}/out", InProcess())
        job = time.process_time() - started
    articles, labelling = map(sum, zip(*calls, strict=True))
    loading = min(float(subprocess.check_output([sys.executable, "-c", LOADING])) for _ in range(3))
    print("| Articles | Labelling (µs an article) | Share of the job's CPU time | Loading (ms) |\n|---|---|---|---|")
    print(f"| {articles:,} | {1e6 * labelling / articles:.0f} | {labelling / job:.1%} | {1e3 * loading:.0f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds a folder per set, with train.jsonl and test.jsonl")
    parser.add_argument("sets", nargs="*", default=SETS)
    parser.add_argument("--bundled", action="store_true", help="time the bundled model in a job on greek-news")
    arguments = parser.parse_args()
    if arguments.bundled:
        bundled_cost(arguments.data / "greek-news" / "articles.jsonl")
        return
    print("| Set | Cross-validation | Test | Training (s) | Labelling (µs a text) |\n|---|---|---|---|---|")
    accuracies = []
    for name in arguments.sets:
        with tempfile.TemporaryDirectory() as folder:
            seconds = train_command(arguments.data / name / "train.jsonl", folder)
            model = TopicModel.load(folder)
        test = read_examples(str(arguments.data / name / "test.jsonl"), known_labels=model.labels)
        accuracies.append(100 * evaluate(model, test).confusion.accuracy)
        print(
            f"| {name} | {100 * model.training['accuracy']:.1f} | {accuracies[-1]:.1f} | {seconds:.0f} "
            f"| {labelling_microseconds(model, test.texts):.0f} |",
            flush=True,
        )
    print(f"| mean | | {statistics.mean(accuracies):.1f} | | |")


if __name__ == "__main__":
    main()

"""`tag` beside spaCy on the same cores: python benchmarks/speed.py data

Times whole Spark jobs, start-up included, and prints the median of each. `data` has the three collections of Greek
news. It needs the `benchmark` extra, spaCy's el_core_news_md, and 8 GB of disk.
"""

import argparse
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from large_corpus import articles, records_of, write_corpus

HERE = Path(__file__).resolve().parent
CORPORA = ("greek-news/articles.jsonl", "greek-news-2026/articles.jsonl", "greek-news-2000/articles.jsonl.gz")
TITLES = {
    "fresh": "the three collections, once",
    "2000": "greek-news-2000 alone",
    "bulk": "reshuffled copies of all three",
    "night": "a night of 1,000 articles",
}
NIGHT = 1000


def seconds_of(peer: str | None, inbox: Path, scratch: Path, cores: int) -> float:
    """From spark-submit to its exit. With no peer, the job is ours."""
    output, master = scratch / "output", ["--master", f"local[{cores}]"]
    shutil.rmtree(output, ignore_errors=True)
    if peer:
        command = [Path(sys.prefix, "bin", "spark-submit"), *master, HERE / "peers.py", peer, inbox, output]
    else:
        command = [HERE.parent / "spark-submit.sh", *master, "tag", inbox, "-o", output]
    settings = {"NER_FEATURES_VENV": sys.prefix, "PYSPARK_PYTHON": sys.executable}
    settings |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    settings["PATH"] = f"{Path(sys.prefix, 'bin')}{os.pathsep}{os.environ['PATH']}"
    started = time.perf_counter()
    result = subprocess.run(command, env=os.environ | settings, capture_output=True, text=True)
    if result.returncode:
        sys.exit(f"{peer or 'tag'} failed:\n{(result.stdout + result.stderr)[-3000:]}")
    seconds = time.perf_counter() - started
    print(f"{peer or 'tag'}, {inbox.name}: {seconds:.1f} s", file=sys.stderr)
    return seconds


def write_input(name: str, corpora: list[Path], folder: Path, bulk_words: float) -> int:
    if name == "bulk":
        return write_corpus(articles(*corpora), folder, bulk_words)
    if name == "night":
        return write_corpus(random.Random(0).sample(records_of(corpora[0]), NIGHT), folder)
    return write_corpus(records_of(*corpora) if name == "fresh" else records_of(corpora[-1]), folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", choices=list(TITLES), default=list(TITLES), help="these rows")
    parser.add_argument("--peer", choices=["spacy", "nothing"], default="spacy", help="`nothing` only copies the rows")
    parser.add_argument("--cores", type=int, default=2)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--peer-runs", type=int, default=3)
    parser.add_argument("--words", type=float, nargs=2, default=[130, 2], help="in bulk, millions for us and the peer")
    options = parser.parse_args()
    corpora = [options.data / name for name in CORPORA]

    print(f"| input | words | seconds | words/s | {options.peer}, words/s | times as fast |\n|---|--:|--:|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        write_corpus(records_of(corpora[0]), scratch / "warm-up", 10_000)
        seconds_of(None, scratch / "warm-up", scratch, options.cores)  # compiling is paid once
        for name in options.only:
            ours, peers = scratch / name, scratch / f"{name}-peer"
            our_words = write_input(name, corpora, ours, options.words[0] * 1e6)
            peers_words = write_input(name, corpora, peers, options.words[1] * 1e6)
            our_seconds = median(seconds_of(None, ours, scratch, options.cores) for _ in range(options.runs))
            peers_seconds = median(
                seconds_of(options.peer, peers, scratch, options.cores) for _ in range(options.peer_runs)
            )
            our_speed, peers_speed = our_words / our_seconds, peers_words / peers_seconds
            cells = f"{our_words:,}", f"{our_seconds:.1f}", f"{our_speed:,.0f}", f"{peers_speed:,.0f}"
            print(f"| {TITLES[name]} | {' | '.join(cells)} | {our_speed / peers_speed:.1f} |", flush=True)


if __name__ == "__main__":
    main()

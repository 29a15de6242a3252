"""How fast `search` and `ask` are: python benchmarks/search.py DATASET

Indexes the data set afresh, in a temporary cache, and prints a Markdown table of whole commands, each the median of
three. `benchmarks/analysis.py --keep FOLDER` makes a data set of 400,000 articles.
"""

import argparse
import os
import shlex
import tempfile
from pathlib import Path

from analysis import measure

COMMANDS = [
    "search εμβόλιο",
    "search κορωνοϊός Ελλάδα μέτρα -Κίνα",
    "search «υπουργός Υγείας»",
    "search κορωνοϊός --during 2020-04",
    "search κορωνοϊός --once",
    "search μάσκες --with Τσιόδρας",
    "ask Ποιος είναι ο υπουργός Υγείας;",
    "ask Πόσο είναι το πρόστιμο για άσκοπη μετακίνηση; --during 2020",
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset")
    dataset = parser.parse_args().dataset

    def row(label: str, command: str, times: int) -> None:
        name, *arguments = shlex.split(command)
        seconds, cpu_seconds, megabytes = sorted(measure(name, dataset, *arguments) for _ in range(times))[times // 2]
        print(f"| {label} | {seconds:.2f} | {cpu_seconds:.2f} | {megabytes:,.0f} |", flush=True)

    with tempfile.TemporaryDirectory() as cache:
        os.environ["XDG_CACHE_HOME"] = cache
        print("| command | seconds | CPU seconds | peak MB |\n|---|--:|--:|--:|")
        row("the first search, which indexes", COMMANDS[0], 1)
        for command in COMMANDS:
            row(f"`{command}`", command, 3)
        print(f"\nThe index takes {sum(file.stat().st_size for file in Path(cache).rglob('*')) / 1e6:,.0f} MB.")


if __name__ == "__main__":
    main()

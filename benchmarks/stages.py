"""Where a job's time goes, and which executors work: python benchmarks/stages.py INPUT [spark-submit options]

Tags INPUT into a new data set, and prints a Markdown table from Spark's event log.
"""

import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import orjson
from nightly import submit


def main() -> None:
    inbox, *options = sys.argv[1:] or sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        logs = Path(folder, "logs")
        logs.mkdir()
        settings = {"enabled": "true", "dir": logs, "compress": "false", "rolling.enabled": "false"}
        options += [f"--conf=spark.eventLog.{name}={value}" for name, value in settings.items()]
        whole = submit(*options, "tag", inbox, "-o", Path(folder, "out")).seconds
        events = [orjson.loads(line) for log in logs.glob("[!.]*") for line in log.read_bytes().splitlines()]

    labels, seconds, tasks = {}, Counter(), defaultdict(Counter)
    for event in events:
        if event["Event"] == "SparkListenerJobStart":
            labels |= dict.fromkeys(event["Stage IDs"], event["Properties"]["spark.job.description"])
        elif event["Event"] == "SparkListenerStageCompleted":
            stage = event["Stage Info"]
            seconds[labels[stage["Stage ID"]]] += (stage["Completion Time"] - stage["Submission Time"]) / 1000
        elif event["Event"] == "SparkListenerTaskEnd":
            tasks[labels[event["Stage ID"]]][event["Task Info"]["Executor ID"]] += 1
    print("| stage | seconds | tasks on each executor |\n|---|--:|--:|")
    for label, taken in seconds.items():
        print(f"| {label} | {taken:.1f} | {' + '.join(str(count) for _, count in sorted(tasks[label].items()))} |")
    print(f"| starting, and the driver's steps | {whole - seconds.total():.1f} | |")


if __name__ == "__main__":
    main()

"""Which runs `--new` means."""

import os
import re
from contextlib import suppress
from datetime import UTC, date, datetime
from typing import NamedTuple

from ner_features.analysis.connection import Row
from ner_features.dataset import Dataset
from ner_features.dataset.reading import ATTEMPTS, keeps_changing
from ner_features.dataset.runs import first_attempt
from ner_features.errors import UserError

LATEST = "latest"
RUNS_SHOWN = 5


class News(NamedTuple):
    since: str  # the lowest `first_run_id` that is new
    note: str  # which runs those are, so that nobody takes an old run's articles for last night's


def news_of(location: str | os.PathLike[str], typed: str = LATEST) -> News:
    """`typed` is LATEST, a run's id, or a day in UTC."""
    dataset, runs = _runs(location)
    added = {run["run_id"]: run["added"] for run in runs}
    since = _first_run(dataset, list(added), typed.strip())
    chosen = [run for run in runs if run["run_id"] >= since]
    if count := sum(run["added"] for run in chosen):
        stored = f"{count:,} article{'' if count == 1 else 's'}"
        note = f"New: the {stored} first stored by run {chosen[0]['run_id']}{' or later' if chosen[1:] else ''}"
        return News(since, f"{note}. No run has changed the data set since {_when(chosen[-1]['finished'])}.")
    note = "Nothing new: the latest run stored no new article." if chosen else f"Nothing new since {typed}."
    if last := max((run_id for run_id in added if added[run_id]), default=None):
        note += f" For the last that did, give --new {last}"
    return News(since, note)


def _runs(location: str | os.PathLike[str]) -> tuple[Dataset, list[Row]]:
    for _ in range(ATTEMPTS):
        dataset = Dataset.open(location)
        dataset.require_finished()
        with suppress(FileNotFoundError):  # a run replaced a file while we were reading
            runs = dataset.read("runs", ["run_id", "finished", "added"])
            return dataset, sorted(runs.to_pylist(), key=lambda run: run["run_id"])
    raise keeps_changing(location)


def _first_run(dataset: Dataset, run_ids: list[str], typed: str) -> str:
    if typed == LATEST:
        return first_attempt(dataset.folder, run_ids) if run_ids else f"{datetime.now(UTC):%Y%m%d}"
    if typed in run_ids:
        return typed
    if re.fullmatch(r"\d{4}-\d\d-\d\d", typed):
        with suppress(ValueError):
            return f"{date.fromisoformat(typed):%Y%m%d}"  # as the ids of that day's runs begin
    latest = ", ".join(reversed(run_ids[-RUNS_SHOWN:])) or "none"
    raise UserError(
        f"the data set has no run {typed[:60]!r}. Its latest are {latest}. A day such as 2025-04-23 also serves."
    )


def _when(moment: datetime) -> str:
    hours = int((datetime.now(UTC) - moment).total_seconds() // 3600)
    age = f"{hours // 24} days ago" if hours >= 48 else f"{hours} hours ago" if hours > 1 else "just now"
    return f"{moment:%Y-%m-%d %H:%M} UTC ({age})"

"""Which runs `--new` means."""

import os
import re
import time
from contextlib import suppress
from datetime import UTC, date, datetime
from typing import NamedTuple

from ner_features.analysis.filters import Filters
from ner_features.analysis.selection import Selection, ask
from ner_features.dataset.folder import Folder
from ner_features.dataset.runs import first_attempt
from ner_features.errors import UserError

LATEST = "latest"
RUNS_SHOWN = 5


class News(NamedTuple):
    since: str  # the lowest `first_run_id` that is new
    note: str  # which runs those are and how old, so that nobody takes an old run's articles for last night's


def news_of(location: str | os.PathLike[str], typed: str = LATEST) -> News:
    """`typed` is LATEST, a run's id, or a day in UTC."""
    return ask(location, Filters(), lambda selection: _news(selection, typed.strip()))


def _news(selection: Selection, typed: str) -> News:
    runs = selection.rows("SELECT run_id, added, epoch(finished) AS finished FROM runs ORDER BY run_id")
    since = _first_run(selection.dataset.folder, [run["run_id"] for run in runs], typed)
    chosen = [run for run in runs if run["run_id"] >= since]
    if any(run["added"] for run in chosen):
        which = f"run {chosen[0]['run_id']}" + (" or later" if len(chosen) > 1 else "")
        ended = _when(chosen[-1]["finished"])
        return News(since, f"New: articles first stored by {which}. The data set last changed {ended}.")
    note = "Nothing new: the latest run stored no new article." if typed == LATEST else f"Nothing new since {typed}."
    if adding := [run["run_id"] for run in runs if run["added"]]:
        note += f" For the last run that stored any, give --new {adding[-1]}"
    return News(since, note)


def _first_run(folder: Folder, run_ids: list[str], typed: str) -> str:
    if typed == LATEST:
        return first_attempt(folder, run_ids) if run_ids else f"{datetime.now(UTC):%Y%m%d}"
    if typed in run_ids:
        return typed
    if re.fullmatch(r"\d{4}-\d\d-\d\d", typed):
        with suppress(ValueError):
            return date.fromisoformat(typed).isoformat().replace("-", "")  # as the ids of that day's runs begin
    latest = ", ".join(reversed(run_ids[-RUNS_SHOWN:])) or "none"
    raise UserError(f"the data set has no run {typed[:60]!r}. Give a day, or one of its runs. The latest: {latest}.")


def _when(seconds: float) -> str:
    hours = int((time.time() - seconds) // 3600)
    age = f"{hours // 24} days" if hours >= 48 else f"{hours} hours" if hours > 1 else "under two hours"
    return f"{age} ago, at {datetime.fromtimestamp(seconds, UTC):%Y-%m-%d %H:%M} UTC"

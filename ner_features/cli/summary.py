"""What the Spark jobs and `status` print."""

import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

import click
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

from ner_features.dataset import TABLES, Dataset
from ner_features.dataset.manifest import FORMAT_VERSION
from ner_features.errors import UserError

if TYPE_CHECKING:
    from ner_features.pipelines.run import Run
    from ner_features.spark import runner

LINE_SECONDS = 10
MOST_LAYOUTS, LEADERS = 20, 5
MOST_RANKED = 1_000_000  # articles; ranking the names of more is too much work for a driver
HEADINGS = {"PERSON": "People", "ORG": "Organisations", "GPE": "Countries, cities", "LOC": "Other places"}
LOST = "each is taken again when its input is read"
UNFINISHED = "A run has not finished publishing, so some rows may be absent. If none is running, run `tag` again."


@contextmanager
def progress() -> Iterator["runner.Progress"]:
    """A bar in a terminal; in a log, a line as each stage begins and every few seconds after."""
    console = Console(stderr=True)
    bar = Progress(
        "{task.description}", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), console=console, transient=True
    )
    last_line = ("", 0, 0.0)

    def draw(label: str, done: int, total: int) -> None:
        if not bar.task_ids:
            bar.add_task(label, total=total)
            bar.start()
        bar.update(bar.task_ids[0], completed=done)
        if done == total:
            bar.stop()
            bar.remove_task(bar.task_ids[0])

    def write(label: str, done: int, total: int) -> None:
        nonlocal last_line
        shown, shown_done, moment = last_line
        if label != shown or (done != shown_done and time.monotonic() - moment > LINE_SECONDS):
            print(f"{label}: {done} of {_some(total, 'task')} done", file=sys.stderr, flush=True)
            last_line = label, done, time.monotonic()

    try:
        yield draw if console.is_terminal else write
    finally:
        if bar.task_ids:
            bar.stop()


def print_run(run: "Run", tables: Iterable[str] = TABLES, alarm: bool = True) -> None:
    counts = run.outcome.counts
    if run.recovered:
        click.echo("Finished publishing a run that had been interrupted.")
    if not run.changed:
        why = "Nothing new" if run.files_listed else "No input files"
        click.echo(f"{why}: {run.location} is up to date.")
        return

    def some(**nouns: str) -> str:
        return ", ".join(f"{counts[name]:,} {noun}" for name, noun in nouns.items() if counts[name])

    seconds = (datetime.now(UTC) - run.started).total_seconds()
    click.echo(f"\nRun {run.run_id} took {seconds:.1f} s.")
    unit = "token" if "tokens" in tables else "mention"
    reading = {
        "Files": f"{counts['files_read']:,} new or changed" + _more(some(files_skipped="skipped")),
        "Records": f"{counts['records_read']:,} read = {counts['taken']:,} taken + "
        f"{counts['unchanged']:,} unchanged or superseded + {counts['rejected']:,} rejected"
        + _more(some(set_aside="more set aside")),
    }
    tagging = {
        "Articles": some(added="new", corrected="corrected", withdrawn="withdrawn", retagged="tagged again"),
        "Page text": some(with_page_text="with stretches left untagged", redone="redone for a newly learned passage"),
        "Entities": "joined and parted as your file says" if counts["relinked"] else "",
        "Upgraded": f"to format version {FORMAT_VERSION}" if counts["upgraded"] else "",
        "Lost": f"{_some(counts['lost'], 'article')} in damaged files; {LOST}" if counts["lost"] else "",
        "Found": f"{_some(counts[f'{unit}s'], unit)} in {_some(counts['words'], 'word')}",
        "To note": some(
            other_language="not in the model's language",
            unreadable_dates="with a date that could not be read",
            id_collisions="kept under a longer id, as another article has theirs",
        ),
    }
    _rows(reading | tagging if counts["files_read"] or counts["records_read"] else tagging)
    if unit == "mention" and 0 < counts["added"] + counts["retagged"] <= MOST_RANKED:
        _print_leaders(run)
    _layouts("Columns met for the first time", run.new_layouts)
    _problems("Rejected", run.examples["rejects"], counts["rejected"], "rejects")
    _problems("Set aside", run.examples["set_aside"], counts["set_aside"], "skipped")
    _problems("Skipped", run.examples["skipped"], counts["files_skipped"], "skipped")
    click.echo(f"\nTables are in {run.location}: {', '.join(tables)}.")
    if alarm and run.needs_attention:
        _print_alarm(run)


def _print_leaders(run: "Run") -> None:
    """What `top --new` gives for this run, or plain `top` if the run tagged every article."""
    from ner_features.analysis.queries import leaders
    from ner_features.analysis.selection import Filters, ask

    counts = run.outcome.counts
    try:
        stored = sum(part.articles for part in Dataset.open(run.location).manifest.parts)
        is_all = counts["retagged"] > 0 or counts["added"] == stored
        filters = Filters(new=None if is_all else run.run_id)
        top = ask(run.location, filters, lambda selection: leaders(selection, list(HEADINGS), LEADERS))
    except UserError as error:  # the run has published, and the next may be at work already
        click.echo(f"\nThe leading names could not be counted: {error}")
        return
    if top:
        click.echo(f"\nIn most of {'these' if is_all else 'the new'} articles:")
        _rows(
            {
                heading: ", ".join(f"{row['name']} {row['articles']:,}" for row in top if row["type"] == kind)
                for kind, heading in HEADINGS.items()
            }
        )


def _print_alarm(run: "Run") -> None:
    counts = run.outcome.counts
    if counts["files_unreadable"]:
        click.echo(
            f"error: {_some(counts['files_unreadable'], 'file')} could not be read; the next run tries again.", err=True
        )
    else:
        click.echo(
            f"error: {run.reject_share:.0%} of the records were rejected, and max_reject_share is "
            f"{run.settings.max_reject_share:g}. The rest are published; the rejects table gives each reason.",
            err=True,
        )


def print_status(facts: dict[str, Any]) -> None:
    click.echo(f"{facts['location']} (format version {facts['format_version']})")
    dates = f", {facts['first_day']} to {facts['last_day']}" if facts["first_day"] else ""
    _rows(
        {
            "Articles": f"{facts['articles']:,} from {_some(facts['sources'], 'source')}{dates}",
            "Found": f"{_some(facts['mentions'], 'mention')} in {_some(facts['words'], 'word')}",
            "Page text": f"left out of {_some(facts['with_page_text'], 'article')}" if facts["with_page_text"] else "",
            "Other language": _some(facts["other_language"], "article") if facts["other_language"] else "",
            "Input files": f"{facts['input_files']:,}",
            "Model": f"{facts['model_id']} ({facts['language']})",
            "Gazetteer": facts["gazetteer_id"] or "",
            "Topic model": facts["topics_id"] or "",
            "Mixed": "some articles were tagged with earlier models; --retag redoes them" if facts["mixed"] else "",
            "Unfinished": UNFINISHED if facts["unfinished"] else "",
        }
    )
    if facts["runs"]:
        columns = ["records_read", "taken", "unchanged", "rejected", "mentions"]
        headings = "".join(f"{name:>14}" for name in columns)
        click.echo(f"\n{'Run started (UTC)':<21}{'seconds':>9}{headings}  run_id")
        for run in facts["runs"]:
            seconds = (run["finished"] - run["started"]).total_seconds()
            cells = "".join(f"{run[name]:>14,}" for name in columns)
            click.echo(f"  {run['started']:%Y-%m-%d %H:%M:%S}{seconds:>9.1f}{cells}  {run['run_id']}")
    if facts["changes"]:
        click.echo("\nLatest changes:")
        _lines(f"{row['article_id']}: {row['change']} by {row['new_file']} ({row['rule']})" for row in facts["changes"])
    _layouts("How columns were read", facts["layouts"])
    _problems("Rejected", facts["rejects"], facts["rejected"], "rejects")
    _problems("Set aside", facts["set_aside"], facts["records_set_aside"], "skipped")
    _problems("Skipped", facts["skipped"], facts["files_skipped"], "skipped")


def _layouts(heading: str, lines: list[str]) -> None:
    if lines:
        click.echo(f"\n{heading}:")
        _lines(lines[:MOST_LAYOUTS])


def _problems(heading: str, rows: list[dict[str, Any]], total: int, table: str) -> None:
    if not total:
        return
    click.echo(f"\n{heading}:")
    _lines(": ".join(filter(None, [row["input_file"], row.get("position"), row["reason"]])) for row in rows)
    if total > len(rows):
        click.echo(f"  and {total - len(rows):,} more in the {table} table")


def _rows(rows: dict[str, str]) -> None:
    width = max((len(label) for label, value in rows.items() if value), default=0)
    _lines(f"{label:<{width}}  {value}" for label, value in rows.items() if value)


def _lines(lines: Iterable[str]) -> None:
    """Names and reasons come from users' files, and must not drive the terminal."""
    for line in lines:
        click.echo("  " + "".join(letter if letter.isprintable() else " " for letter in line))


def _some(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _more(text: str) -> str:
    return f", {text}" if text else ""

"""Making a data set anew from its stored articles: to tag them again, to upgrade its format, or to repair it."""

from collections.abc import Iterator

import pyarrow as pa

from ner_features.dataset import damage
from ner_features.dataset.commit import Commit
from ner_features.dataset.manifest import FORMAT_VERSION, Manifest, Part
from ner_features.dataset.model_store import store_models
from ner_features.dataset.runs import mark_ended
from ner_features.dataset.staging import published
from ner_features.dataset.stored_fingerprints import without_text
from ner_features.dataset.tables import (
    FINGERPRINTS,
    HISTORY_FOLDER,
    INDEX_FOLDER,
    LEDGER,
    LEDGER_FOLDER,
    RUNS,
    SKIPPED,
    STATE,
    TABLES,
    conform,
)
from ner_features.pipelines import publish
from ner_features.pipelines.inbox import UNREAD
from ner_features.pipelines.night import Night
from ner_features.pipelines.tasks import retag_part
from ner_features.schemas import Status

NEW_COUNTS = ("set_aside", "with_page_text", "redone")  # the columns of `runs` that format 1 lacks


def rebuild(night: Night, repair: bool) -> None:
    """One commit does it all, so a killed run leaves the data set as it was."""
    files = night.models.files()  # fails before anything is touched, if a model is damaged
    with night.change() as commit:
        is_upgrade = commit.before.format_version < FORMAT_VERSION
        if repair:
            _put_damage_away(night, commit.before)
        commit.files = damage.files_present(commit.folder)
        commit.add_empty_files()
        store_models(commit, files)

        parts = [part for part in commit.before.parts if published(part.name, "articles") in commit.files]
        lost = [part for part in commit.before.parts if part not in parts]
        label = "Upgrading" if is_upgrade else "Tagging again"
        results = night.runner.map(label, retag_part, night.job(commit), parts) if parts else []
        outcome = publish.replace_all(night, commit, results)
        outcome.counts.update(lost=sum(part.articles for part in lost), upgraded=is_upgrade)

        if is_upgrade or repair:
            _replace(commit, HISTORY_FOLDER, _history(commit, lost))
        if is_upgrade:
            mark_ended(commit.folder)  # or the old release's runs would pass for killed ones
            _upgrade_logs(commit)
        if repair:
            _forget_what_was_read(commit)
        night.record(commit, outcome)


def _put_damage_away(night: Night, manifest: Manifest) -> None:
    folder = night.writer.folder
    wrong = damage.find_damage(folder, manifest)
    others = [name for name in damage.files_present(folder) if name not in wrong]
    readable = night.runner.map("Checking", damage.is_readable, folder, others)
    night.writer.check_lock()
    damage.put_away(folder, [*wrong, *(name for name, is_sound in zip(others, readable, strict=True) if not is_sound)])


def _history(commit: Commit, lost: list[Part]) -> Iterator[pa.Table]:
    """The history in today's format. Lost articles join it, so that they come back under their ids."""
    input_files = [file for rows in _rows(commit, LEDGER_FOLDER) for file in rows["inbox_file"].to_pylist()]
    for rows in _rows(commit, HISTORY_FOLDER):
        yield without_text(rows, input_files)
    for name in (published(part.name, INDEX_FOLDER) for part in lost):
        for rows in commit.folder.row_groups(name) if name in commit.files else ():
            status = pa.repeat(Status.LOST.value, len(rows))
            yield conform(FINGERPRINTS, without_text(rows, input_files), status=status)


def _upgrade_logs(commit: Commit) -> None:
    """Plain readers need a new column in every file of its table."""
    commit.fields["format_version"] = FORMAT_VERSION
    _replace(commit, "skipped", (conform(SKIPPED, rows) for rows in _rows(commit, "skipped")))
    runs = (conform(RUNS, rows, **dict.fromkeys(NEW_COUNTS, pa.repeat(0, len(rows)))) for rows in _rows(commit, "runs"))
    _replace(commit, "runs", runs)
    for table in ("entity_days", "source_days", f"{STATE}/tallies"):
        commit.removed += [name for name in commit.folder.parquet_files(table) if "empty" not in name]
    commit.remove("empty", [table for table in TABLES if published("empty", table) in commit.files])


def _forget_what_was_read(commit: Commit) -> None:
    ledger = _rows(commit, LEDGER_FOLDER)
    _replace(commit, LEDGER_FOLDER, (conform(LEDGER, rows, mtime_ns=pa.repeat(UNREAD, len(rows))) for rows in ledger))


def _rows(commit: Commit, table: str) -> Iterator[pa.Table]:
    return (rows for name in commit.files_of(table) for rows in commit.folder.row_groups(name))


def _replace(commit: Commit, table: str, rows: Iterator[pa.Table]) -> None:
    old = commit.files_of(table)
    commit.write(table, rows)
    commit.removed += old
    commit.files = {name: size for name, size in commit.files.items() if name not in old}

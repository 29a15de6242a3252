"""From what the tasks staged to the steps of a commit."""

from collections import Counter
from collections.abc import Iterable

import pyarrow as pa

from ner_features.dataset.commit import Commit
from ner_features.dataset.fingerprints import Fingerprint, fingerprint_table
from ner_features.dataset.intake import Staged
from ner_features.dataset.manifest import Part
from ner_features.dataset.resolving import resolve
from ner_features.dataset.settling import Decision
from ner_features.dataset.tables import CHANGES, EMBARGO_FOLDER, FINGERPRINTS, HISTORY_FOLDER, SCHEMAS, concat
from ner_features.pipelines.archive_facts import update_archive
from ner_features.pipelines.merging import merge_parts
from ner_features.pipelines.night import Night
from ner_features.pipelines.page_text import NO_PASSAGES, Foreseen
from ner_features.pipelines.run import Outcome

PART_COUNTS = {"articles", "mentions", "words", "other_language", "with_page_text"}


def take_in(
    night: Night,
    commit: Commit,
    results: list[Staged],
    read_now: pa.Table,
    reread: Iterable[str] = (),
    released: pa.Table | None = None,
    foreseen: pa.Table = NO_PASSAGES,
) -> Outcome:
    """Merge staged articles into the data set.

    `read_now` has columns of `rejects` and `skipped`, and names the old rows that this reading replaces there.
    `reread` are the input files that were read before, and `released` the `key` of the embargoes that have ended.
    `foreseen` is the PAGE_TEXT that the articles were tagged without, beside what was learned.
    """
    arrivals = _staged_files(results, "arrivals")
    decision = resolve(commit.folder, commit.before.parts, arrivals, set(reread), night.settings.unique_ids)
    fresh = [part for result in results for part in result.parts]
    merged = merge_parts(night, commit, [*commit.before.parts, *fresh], decision.edits)
    months = merged.dropped_months | {month for part in fresh for month, _ in part.months}
    outcome = update_archive(night, commit, merged.parts, months, Foreseen(foreseen, {part.name for part in fresh}))
    _write_logs(commit, results, decision, read_now)
    _keep_embargoed(commit, _staged_files(results, EMBARGO_FOLDER), released)

    counts = outcome.counts
    for result in results:
        counts.update(result.counts)
    counts.update(_counts_of(fresh))
    counts.subtract({name: merged.unstaged[name] for name in PART_COUNTS})
    counts.update(decision.counts, rejected=len(decision.refused), set_aside=len(decision.set_aside))
    counts["records_read"] -= len(decision.set_aside)
    counts["taken"] = counts["added"] + counts["corrected"] + counts["withdrawn"]
    counts["unchanged"] = counts["records_read"] - counts["taken"] - counts["rejected"]
    outcome.incomplete = {record.input_file for record, _ in [*decision.refused, *decision.set_aside]}
    outcome.incomplete.update(*(result.incomplete for result in results))
    return outcome


def replace_all(night: Night, commit: Commit, results: list[Staged]) -> Outcome:
    """Put staged parts in the place of all the stored ones, whose articles they hold."""
    parts = [part for result in results for part in result.parts]
    outcome = update_archive(night, commit, parts, set(), Foreseen(), afresh=True)
    outcome.counts.update(_counts_of(parts), retagged=sum(part.articles for part in parts))
    return outcome


def _write_logs(commit: Commit, results: list[Staged], decision: Decision, read_now: pa.Table) -> None:
    run = {"run_id": commit.staging.run_id}

    def listed(record: Fingerprint, reason: str) -> dict[str, str | None]:
        files = dict.fromkeys(("input_file", "inbox_file"), record.input_file)
        return {**files, "position": record.position, "reason": reason, **run}

    for table, records in (("rejects", decision.refused), ("skipped", decision.set_aside)):
        rows = pa.Table.from_pylist([listed(*one) for one in records], SCHEMAS[table])
        commit.append(table, rows, _staged_files(results, table), read_now)
    commit.append("changes", pa.Table.from_pylist([change._asdict() | run for change in decision.changes], CHANGES))
    commit.append(HISTORY_FOLDER, fingerprint_table(decision.history).select(FINGERPRINTS.names))


def _keep_embargoed(commit: Commit, staged: list[str], released: pa.Table | None) -> None:
    """A record that is read again replaces its waiting self."""
    keys = [commit.folder.read_table(name, ["key"]) for name in staged] + ([released] if released else [])
    commit.append(EMBARGO_FOLDER, None, staged, concat(pa.schema({"key": pa.string()}), keys))


def _staged_files(results: list[Staged], table: str) -> list[str]:
    return [name for result in results for name in result.files[table]]


def _counts_of(parts: list[Part]) -> Counter[str]:
    return Counter({name: sum(getattr(part, name) for part in parts) for name in PART_COUNTS})

"""From what the tasks staged to the steps of a commit."""

from collections import Counter
from collections.abc import Iterable, Sequence

import pyarrow as pa

from ner_features.dataset import days
from ner_features.dataset.commit import MOST_SMALL_FILES, Commit
from ner_features.dataset.fingerprints import Fingerprint, fingerprint_table
from ner_features.dataset.intake import Staged
from ner_features.dataset.manifest import DayRange, Part
from ner_features.dataset.parts import PART_TABLES, Edit, EditedPart, Rewritten, plan_rewrites, rewrite
from ner_features.dataset.resolving import resolve
from ner_features.dataset.settling import Decision
from ner_features.dataset.tables import CHANGES, EMBARGO_FOLDER, FINGERPRINTS, HISTORY_FOLDER, SCHEMAS, concat
from ner_features.pipelines.night import Night
from ner_features.pipelines.run import Outcome


def take_in(
    night: Night,
    commit: Commit,
    results: list[Staged],
    read_now: pa.Table,
    reread: Iterable[str] = (),
    released: pa.Table | None = None,
) -> Outcome:
    """Merge staged articles into the data set.

    `read_now` has columns of `rejects` and `skipped`, and names the old rows that this reading replaces there.
    `reread` are the input files that were read before, and `released` the `key` of the embargoes that have ended.
    """
    arrivals = _staged_files(results, "arrivals")
    decision = resolve(commit.folder, commit.before.parts, arrivals, set(reread), night.settings.unique_ids)
    rewritten = _merge_parts(night, commit, results, decision)
    gains = _count_days(night, commit, [*results, *rewritten], commit.before.day_ranges)
    _write_logs(commit, results, decision, read_now)
    _keep_embargoed(commit, _staged_files(results, EMBARGO_FOLDER), released)

    counts = _counts_of(results)
    counts.update(decision.counts, rejected=len(decision.refused), set_aside=len(decision.set_aside))
    counts["records_read"] -= len(decision.set_aside)
    for result in rewritten:
        counts.subtract(result.unstaged)
    counts["taken"] = counts["added"] + counts["corrected"] + counts["withdrawn"]
    counts["unchanged"] = counts["records_read"] - counts["taken"] - counts["rejected"]
    incomplete = {record.input_file for record, _ in [*decision.refused, *decision.set_aside]}
    return Outcome(counts, gains, incomplete.union(*(result.incomplete for result in results)))


def replace_all(night: Night, commit: Commit, results: list[Staged]) -> Outcome:
    """Put staged parts in the place of all the stored ones, whose articles they hold."""
    _set_parts(commit, [part for result in results for part in result.parts])
    gains = _count_days(night, commit, results, ())
    counts = _counts_of(results)
    counts["retagged"] = counts["articles"]
    return Outcome(counts, gains)


def _merge_parts(night: Night, commit: Commit, results: list[Staged], decision: Decision) -> list[Rewritten]:
    """Rewrite the parts that lose or rename an article, and join the small ones."""
    stored = [EditedPart(part, False, decision.edits.get(part.name, Edit())) for part in commit.before.parts]
    fresh = [EditedPart(part, True, decision.edits.get(part.name, Edit())) for one in results for part in one.parts]
    groups = plan_rewrites(stored + fresh, night.settings.part_bytes, MOST_SMALL_FILES)
    rewritten = night.runner.map("Merging", rewrite, commit.staging, groups)
    replaced = {one.part.name for group in groups for one in group}
    untouched = [one.part for one in stored + fresh if one.part.name not in replaced]
    _set_parts(commit, untouched + [result.part for result in rewritten if result.part])
    return rewritten


def _count_days(
    night: Night, commit: Commit, results: Sequence[Staged | Rewritten], base: tuple[DayRange, ...]
) -> list[pa.Table]:
    tallies = [file for result in results for file in result.tallies]
    updates = days.plan_updates(base, tallies, night.runner.cores) if tallies else []
    updated = night.runner.map("Counting by day", days.apply_update, commit.staging, updates)
    replaced = {update.stored for update in updates}
    ranges = [kept for kept in base if kept not in replaced] + [new for staged, _ in updated for new in staged]
    commit.fields["day_ranges"] = tuple(sorted(ranges, key=lambda one: one.first_day))
    _swap(commit, commit.before.day_ranges, ranges, days.RANGE_TABLES)
    return [gains for _, gains in updated]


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


def _counts_of(results: list[Staged]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for result in results:
        counts.update(result.counts)
        for part in result.parts:
            counts.update(part.model_dump(exclude={"name", "size"}))
    return counts


def _set_parts(commit: Commit, parts: list[Part]) -> None:
    commit.fields["parts"] = tuple(parts)
    _swap(commit, commit.before.parts, parts, PART_TABLES)


def _swap(
    commit: Commit, before: Sequence[Part | DayRange], after: Sequence[Part | DayRange], tables: dict[str, pa.Schema]
) -> None:
    old, new = {one.name for one in before}, {one.name for one in after}
    for name in sorted(old - new):
        commit.remove(name, reversed(tables))
    for name in sorted(new - old):
        commit.add(name, tables)

"""From what the tasks staged to the steps of a commit."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeVar

import pyarrow as pa

from ner_features.dataset import days
from ner_features.dataset.commit import MOST_SMALL_FILES, Commit
from ner_features.dataset.intake import Staged
from ner_features.dataset.manifest import DayRange, Part
from ner_features.dataset.parts import PART_TABLES, Edit, Source, plan_rewrites, rewrite
from ner_features.dataset.resolving import resolve
from ner_features.dataset.tables import FINGERPRINTS, HISTORY_FOLDER, REJECTS, SKIPPED
from ner_features.errors import UserError

Shared = TypeVar("Shared")
Task = TypeVar("Task")
Result = TypeVar("Result")


class RunFailed(UserError):
    exit_code = 1

    def __init__(self, cause: str) -> None:
        super().__init__(f"{cause.rstrip('.')}. Nothing is lost: once that is put right, run the same command again.")


class Runner(Protocol):
    """Whatever runs tasks: Spark, or a loop. A task may be run twice; one of its results is given."""

    @property
    def cores(self) -> int: ...

    def start(self) -> None:
        """Get ready, without waiting: there will be work."""

    def map(
        self, label: str, work: Callable[[Shared, Task], Result], shared: Shared, tasks: Sequence[Task]
    ) -> list[Result]: ...

    def share(self, value: Any) -> Any:
        """Send something large to each worker once. The result has it as `.value`."""


@dataclass
class Outcome:
    counts: Counter[str] = field(default_factory=Counter)
    gains: list[pa.Table] = field(default_factory=list)  # mentions gained by the most frequent entities
    incomplete: set[str] = field(default_factory=set)  # input files of which something was refused or skipped

    def add(self, other: "Outcome") -> None:
        self.counts.update(other.counts)
        self.gains += other.gains


@dataclass(frozen=True)
class Rules:
    part_bytes: int
    unique_ids: bool


def take_in(
    commit: Commit, runner: Runner, results: list[Staged], rules: Rules, reread: set[int], read_now: set[str]
) -> Outcome:
    """Merge staged articles into the data set.

    `reread` has the hashes of the input files that were read before, `read_now` all whose old rejects go.
    """
    files = {table: [name for result in results for name in result.files[table]] for table in Staged().files}
    decision = resolve(commit.folder, commit.before.parts, files["arrivals"], reread, rules.unique_ids)

    stored = [Source(part, False, decision.edits.get(part.name, Edit())) for part in commit.before.parts]
    fresh = [Source(part, True, decision.edits.get(part.name, Edit())) for result in results for part in result.parts]
    groups = plan_rewrites(stored + fresh, rules.part_bytes, MOST_SMALL_FILES)
    rewritten = runner.map("Merging", rewrite, commit.staging, groups)
    replaced = {source.part.name for group in groups for source in group}
    parts = [source.part for source in stored + fresh if source.part.name not in replaced]
    _set_parts(commit, parts + [result.part for result in rewritten if result.part])

    changes = [change for result in results for change in result.changes]
    changes += [change for result in rewritten for change in result.changes]
    gains = _count_days(commit, runner, changes, commit.before.day_ranges)

    history = {name: [getattr(record, name) for record in decision.history] for name in FINGERPRINTS.names}
    commit.append(HISTORY_FOLDER, pa.table(history, FINGERPRINTS))
    refused = [
        dict(
            zip(REJECTS.names, (one.inbox_file, one.position, why, commit.staging.run_id, one.inbox_file), strict=True)
        )
        for one, why in decision.refused
    ]
    commit.append("rejects", pa.Table.from_pylist(refused, REJECTS), files["rejects"], ("inbox_file", read_now))
    commit.append("skipped", SKIPPED.empty_table(), files["skipped"], ("inbox_file", read_now))

    counts = _counts_of(results)
    counts.update(decision.counts, rejected=len(refused))
    for result in rewritten:
        counts.subtract(result.unstaged)
    counts["taken"] = counts["added"] + counts["corrected"] + counts["withdrawn"]
    counts["unchanged"] = counts["records_read"] - counts["taken"] - counts["rejected"]
    incomplete = {str(one.inbox_file) for one, _ in decision.refused}.union(*(result.incomplete for result in results))
    return Outcome(counts, gains, incomplete)


def replace_all(commit: Commit, runner: Runner, results: list[Staged]) -> Outcome:
    """Put staged parts in the place of all the stored ones, whose articles they hold."""
    _set_parts(commit, [part for result in results for part in result.parts])
    gains = _count_days(commit, runner, [change for result in results for change in result.changes], ())
    counts = _counts_of(results)
    counts["retagged"] = counts["articles"]
    return Outcome(counts, gains)


def _counts_of(results: list[Staged]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for result in results:
        counts.update(result.counts)
        for part in result.parts:
            counts.update(part.model_dump(exclude={"name", "size"}))
    return counts


def _count_days(
    commit: Commit, runner: Runner, changes: list[days.Change], base: tuple[DayRange, ...]
) -> list[pa.Table]:
    updates = days.plan_updates(base, changes, runner.cores) if changes else []
    results = runner.map("Counting by day", days.apply_update, commit.staging, updates)
    replaced = {update.stored for update in updates}
    ranges = [kept for kept in base if kept not in replaced] + [new for staged, _ in results for new in staged]
    commit.fields["day_ranges"] = tuple(sorted(ranges, key=lambda one: one.first_day))
    _swap(commit, commit.before.day_ranges, ranges, days.RANGE_TABLES)
    return [gains for _, gains in results]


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

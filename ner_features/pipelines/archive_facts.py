"""Bringing the facts of the archive up to date, in the commit that changes its articles."""

import math
from collections import Counter
from dataclasses import replace

from xxhash import xxh3_64_hexdigest

from ner_features.archive import rulings
from ner_features.dataset.commit import Commit
from ner_features.dataset.manifest import Part, Period, Ruling
from ner_features.dataset.periods import plan_periods
from ner_features.dataset.staging import published
from ner_features.dataset.tables import NAMES_FOLDER, PERIOD_TABLES
from ner_features.pipelines.archive_tasks import (
    ArchiveJob,
    finish_period,
    link_blocks,
    list_entities,
    survey_period,
)
from ner_features.pipelines.merging import set_parts
from ner_features.pipelines.models import NONE
from ner_features.pipelines.night import Night
from ner_features.pipelines.page_text import Foreseen, learn
from ner_features.pipelines.run import Outcome
from ner_features.resources import language_data

BLOCKS_IN_A_TASK = 50_000  # each counted once for every period
NAMES_IN_A_BLOCK = 3  # in one period, on the high side
NAMES_TO_LINK, NAMES_TO_LIST = 250_000, 700_000  # in a task


def update_archive(
    night: Night, commit: Commit, parts: list[Part], months: set[int], foreseen: Foreseen, afresh: bool = False
) -> Outcome:
    """Give the commit these parts, and all that follows from the change to the articles of these months.

    `afresh` trusts none of the stored facts.
    """
    language, decided = night.models.setup.language, commit.fields.get("rulings", commit.before.rulings)
    linking_id = xxh3_64_hexdigest(repr((language_data(language, "linking"), decided)).encode())
    stored = commit.before.periods if linking_id == commit.before.linking_id and not afresh else ()
    job = ArchiveJob(commit.staging, language, tuple(parts), stored, decided)

    parts, redone_months, counts = learn(night, commit, job, _changed_periods(job, months), foreseen)
    if not night.finds_mentions:  # a feature table has no stories or entities
        set_parts(commit, parts)
        return Outcome(counts)
    job, months = replace(job, parts=tuple(parts)), months | redone_months
    # A month's stories may go on in the next.
    changed = _changed_periods(job, months | {month + 1 for month in months})
    surveys = {one.months: one for one in night.runner.map("Finding stories", survey_period, job, changed)}
    job = replace(job, surveys=surveys)

    periods = plan_periods(parts)
    job, relinked = _link(night, job, periods)
    stale = [one for one in periods if one in surveys or any(month in one for month in relinked)]
    finished = night.runner.map("Counting by day", finish_period, job, stale)
    kept = [period for period in stored if period.months in periods and period.months not in stale]

    set_parts(commit, parts)
    _set_periods(night, commit, job, kept + finished)
    commit.fields["linking_id"] = linking_id
    return Outcome(counts)


def apply_rulings(night: Night, path: str | None) -> None:
    """Join and part entities as the user's file says. With "none", forget an earlier file."""
    manifest = night.writer.manifest
    if path is None or manifest is None:
        return
    decided: tuple[Ruling, ...] = ()
    if path != NONE and (lines := rulings.read_rulings(path)):
        typed = sorted({name for line in lines for name in (line.name, line.same_as) if name})
        files = [published(period.name, NAMES_FOLDER) for period in manifest.periods]
        named = [rulings.named_in(night.writer.folder.read_table(file), typed) for file in files]
        decided = rulings.resolve(lines, named)
    if decided != manifest.rulings:
        with night.change() as commit:
            commit.fields["rulings"] = decided
            update_archive(night, commit, list(manifest.parts), set(), Foreseen())
            night.record(commit, Outcome(Counter(relinked=1)))


def _changed_periods(job: ArchiveJob, months: set[int]) -> list[range]:
    unsettled = job.unsettled()
    return [one for one in plan_periods(job.parts) if one in unsettled or any(month in one for month in months)]


def _link(night: Night, job: ArchiveJob, periods: list[range]) -> tuple[ArchiveJob, set[int]]:
    """The job with its new links, and the months that have one."""
    blocks = sum(survey.blocks for survey in job.surveys.values())
    names = min(NAMES_IN_A_BLOCK * blocks * len(periods), blocks + sum(period.names for period in job.stored))
    for_speed = min(night.runner.cores, math.ceil(blocks * len(periods) / BLOCKS_IN_A_TASK))
    shares = max(for_speed, math.ceil(names / NAMES_TO_LINK)) if blocks else 0
    tasks = [(periods, share, shares) for share in range(shares)]
    linked = night.runner.map("Linking names", link_blocks, job, tasks)
    months = {month for one in linked for month in one.months}
    return replace(job, link_files=tuple(one.file for one in linked)), months


def _set_periods(night: Night, commit: Commit, job: ArchiveJob, periods: list[Period]) -> None:
    """With them goes the list of entities, which is made anew."""
    if set(periods) == set(commit.before.periods):
        return
    commit.swap(commit.before.periods, periods, PERIOD_TABLES)
    commit.fields["periods"] = tuple(sorted(periods, key=lambda period: period.first_month))

    shares = math.ceil(sum(period.names for period in periods) / NAMES_TO_LIST)
    tasks = [([period.name for period in periods], share, shares) for share in range(shares)]
    commit.removed += commit.files_of("entities")
    for name in night.runner.map("Listing entities", list_entities, job, tasks):
        commit.add(name, ["entities"])

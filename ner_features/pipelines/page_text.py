"""Learning headers and footers, so that few articles are tagged twice.

A run foresees the new ones from all that it has read, and tags without them. It learns them only once it knows which
articles stand. Then it redoes the stored articles that have one, and the new ones if it foresaw wrongly.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ner_features.dataset.commit import Commit
from ner_features.dataset.manifest import Part
from ner_features.dataset.parts import Edit
from ner_features.dataset.periods import plan_periods
from ner_features.dataset.tables import PAGE_TEXT, PAGE_TEXT_FOLDER, concat
from ner_features.pipelines.archive_tasks import ArchiveJob, find_page_text
from ner_features.pipelines.merging import merge_parts
from ner_features.pipelines.night import Night, page_text_hashes
from ner_features.pipelines.tasks import redo_part

NO_PASSAGES = pa.Table.from_batches([], PAGE_TEXT)


class Foreseen(NamedTuple):
    """Passages that are not learned yet, and the new parts that were tagged as if they were."""

    passages: pa.Table = NO_PASSAGES
    parts: Collection[str] = ()


class Learned(NamedTuple):
    parts: list[Part]
    months: set[int]  # those of the articles that were redone
    counts: Counter[str]


def foresee(night: Night, commit: Commit, outlined: list[Part]) -> pa.Table:
    """The PAGE_TEXT that would be new if all the records of these parts were added."""
    parts = (*commit.before.parts, *outlined)
    months = {month for part in outlined for month, _ in part.months}
    periods = [one for one in plan_periods(parts) if any(month in one for month in months)]
    return _new_passages(night, ArchiveJob(commit.staging, night.models.setup.language, parts), periods)


def learn(night: Night, commit: Commit, archive: ArchiveJob, periods: Sequence[range], foreseen: Foreseen) -> Learned:
    """Remember what is new in these periods, and bring the articles in line with it, as if they had been corrected."""
    new, parts = _new_passages(night, archive, periods), list(archive.parts)
    commit.append(PAGE_TEXT_FOLDER, new)
    either = page_text_hashes(concat(PAGE_TEXT, [new, foreseen.passages]))
    mistaken = page_text_hashes(concat(PAGE_TEXT, [_without(new, foreseen.passages), _without(foreseen.passages, new)]))
    tasks = [(part.name, mistaken if part.name in foreseen.parts else either) for part in parts]
    if not (tasks := [(name, hashes) for name, hashes in tasks if len(hashes)]):
        return Learned(parts, set(), Counter())

    job = night.job(commit)
    job = replace(job, page_text=np.union1d(job.page_text, page_text_hashes(new)))
    redone = night.runner.map("Leaving out page text", redo_part, job, tasks)
    edits = {name: Edit(drop=one.revisions) for (name, _), one in zip(tasks, redone, strict=True)}
    fresh = [part for one in redone for part in one.staged.parts]
    merged = merge_parts(night, commit, parts + fresh, edits)
    counts: Counter[str] = Counter(redone=sum(part.articles for part in fresh))
    for name in ("mentions", "words", "with_page_text"):
        counts[name] = sum(getattr(part, name) for part in fresh) - merged.unstaged[name]
    return Learned(merged.parts, merged.dropped_months, counts)


def _new_passages(night: Night, archive: ArchiveJob, periods: Sequence[range]) -> pa.Table:
    if night.models.setup.tag_page_text:
        return NO_PASSAGES
    found = concat(PAGE_TEXT, night.runner.map("Finding page text", find_page_text, archive, periods))
    return found.filter(~np.isin(found["passage"].to_numpy(), night.learned_page_text()))


def _without(passages: pa.Table, others: pa.Table) -> pa.Table:
    """Those that are not among the others, with the same anchor."""
    known = set(zip(others["passage"].to_pylist(), others["anchor"].to_pylist(), strict=True))
    pairs = zip(passages["passage"].to_pylist(), passages["anchor"].to_pylist(), strict=True)
    return passages.filter(pa.array([pair not in known for pair in pairs], pa.bool_()))

"""Rewriting the parts that lose or rename an article, and joining the small ones."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from ner_features.dataset.commit import MOST_SMALL_FILES, Commit
from ner_features.dataset.manifest import Part
from ner_features.dataset.parts import Edit, EditedPart, plan_rewrites, rewrite
from ner_features.dataset.tables import PART_TABLES
from ner_features.pipelines.night import Night


class Merged(NamedTuple):
    parts: list[Part]
    dropped_months: set[int]
    unstaged: Counter[str]  # counts of rows that were staged in this commit and are now left out


def merge_parts(night: Night, commit: Commit, parts: list[Part], edits: Mapping[str, Edit]) -> Merged:
    stored = {part.name for part in commit.before.parts}
    edited = [EditedPart(part, part.name not in stored, edits.get(part.name, Edit())) for part in parts]
    groups = plan_rewrites(edited, night.settings.part_bytes, MOST_SMALL_FILES)
    rewritten = night.runner.map("Merging", rewrite, commit.staging, groups)
    replaced = {one.part.name for group in groups for one in group}
    return Merged(
        [part for part in parts if part.name not in replaced] + [one.part for one in rewritten if one.part],
        {month for one in rewritten for month in one.dropped_months},
        sum((one.unstaged for one in rewritten), Counter()),
    )


def set_parts(commit: Commit, parts: list[Part]) -> None:
    commit.fields["parts"] = tuple(parts)
    commit.swap(commit.before.parts, parts, PART_TABLES)

"""Choosing the training and test rows."""

from collections import Counter
from typing import NamedTuple

import numpy as np
import pandas as pd

from ner_features.errors import UserError
from ner_features.study.rows import Rows
from ner_features.study.settings import StudySettings

MOST_CLASSES = 50
MOST_TRAINING_ROWS = 10_000  # the SVM's time grows with their square
FEWEST_GROUPS = 2  # of a class in training: with one, cross-validation could never learn it


class RowSplit(NamedTuple):
    """The rows to train and to test on, and the classes that both have."""

    train: Rows
    test: Rows
    classes: list[str]


def split_rows(rows: Rows, settings: StudySettings, origin: str, has_test_file: bool, notes: list[str]) -> RowSplit:
    """Whole groups go to one side. Test rows are ones that the production model never saw, if enough are."""
    if (count := rows.facts["label"].nunique()) > MOST_CLASSES:
        raise UserError(f"{origin}: has {count:,} classes, and a study takes {MOST_CLASSES}. Choose `classes`.")
    rows = rows.take(np.random.default_rng(settings.seed).permutation(len(rows)))
    facts = rows.facts
    sizes = facts["label"].value_counts()
    if has_test_file:
        on_test_side = facts["group"].isin(facts["group"][facts["in_test_file"]])
        testable = facts["in_test_file"]
        if shared := (on_test_side & ~testable).sum():
            notes.append(f"{shared:,} rows were not trained on, as the test file has rows of their group.")
        wanted = facts["label"][testable].value_counts().clip(upper=settings.test_rows)
    else:
        share = settings.test_rows / (settings.test_rows + settings.train_rows)
        wanted = (sizes * share).clip(upper=settings.test_rows)
        testable = pd.Series(True, facts.index)
    if _enough(facts["label"][testable & ~facts["seen"]], wanted):
        testable = testable & ~facts["seen"]
    if not has_test_file:
        on_test_side = facts["group"].isin(_test_groups(facts, testable, share))
    train, test = facts[~on_test_side], facts[on_test_side & testable]
    train, test = train.groupby("label").head(settings.train_rows), test.groupby("label").head(settings.test_rows)

    usable = set(test["label"]) & set(train.groupby("label")["group"].nunique().loc[lambda n: n >= FEWEST_GROUPS].index)
    classes = [name for name in dict.fromkeys([*settings.classes, *sorted(usable)]) if name in usable]
    if len(classes) < 2:
        trained, tested = Counter(train["label"]), Counter(test["label"])
        found = ", ".join(f"{name} {trained[name]} and {tested[name]}" for name in sorted(sizes.index)) or "none"
        raise UserError(
            f"{origin}: too few rows to train and to test on (found: {found}). Two classes must each have"
            f" {FEWEST_GROUPS} different sentences to train on, and another to test on."
        )
    if rare := sorted(set(sizes.index) - usable):
        notes.append(f"Left out for having too few rows: {', '.join(rare)}.")
    train, test = (part.index[part["label"].isin(classes)] for part in (train, test))
    split = RowSplit(rows.take(train), rows.take(test), classes)
    if len(split.train) > MOST_TRAINING_ROWS:
        raise UserError(f"{origin}: a study takes {MOST_TRAINING_ROWS:,} training rows at most. Lower `train_rows`.")
    if len(split.train) + len(split.test) < len(classes) * (settings.train_rows + settings.test_rows):
        notes.append(f"Some classes have fewer than {settings.train_rows} training or {settings.test_rows} test rows.")
    return split


def unseen_if_enough(rows: Rows, settings: StudySettings) -> Rows:
    """Without the rows that the production model was trained on, unless that leaves too few to train on."""
    pool = rows.facts[~rows.facts["in_test_file"]]
    wanted = pool["label"].value_counts().clip(upper=settings.train_rows + settings.test_rows)
    if not _enough(pool["label"][~pool["seen"]], wanted):
        return rows
    return rows.take((rows.facts["in_test_file"] | ~rows.facts["seen"]).to_numpy())


def _enough(labels: pd.Series, wanted: pd.Series) -> bool:
    """Whether these rows give at least half of what is wanted, and something of every class that has a few."""
    have = labels.value_counts().reindex(wanted.index, fill_value=0)
    return bool(2 * np.minimum(have, wanted).sum() >= wanted.sum() and (have[wanted >= 5] > 0).all())


def _test_groups(facts: pd.DataFrame, testable: pd.Series, share: float) -> set[int]:
    """Each group goes to the side that is shorter of its rarest class. The rarest classes are dealt first."""
    ranked = facts.assign(testable=testable, size=facts.groupby("label")["label"].transform("size"))
    members: dict[int, list[str]] = {}
    ranked = ranked.sort_values(["testable", "size"], kind="stable")
    for group, label in zip(ranked["group"].tolist(), ranked["label"].tolist(), strict=True):
        members.setdefault(group, []).append(label)
    barred, chosen = set(facts["group"][~testable]), set()
    train, test = Counter[str](), Counter[str]()
    for group, labels in members.items():
        if group not in barred and test[labels[0]] * (1 - share) < train[labels[0]] * share:
            chosen.add(group)
        (test if group in chosen else train).update(labels)
    return chosen

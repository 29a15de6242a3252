"""`study`: from labelled rows to every figure of the report. It needs no Spark."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path

from threadpoolctl import threadpool_limits

from ner_features.errors import UserError
from ner_features.storage import resolve
from ner_features.study.coding import integer_codes, one_hot, standardised
from ner_features.study.forest import diagnose_forest, enough_trees, try_forest
from ner_features.study.gold_rows import LEARNED_FROM_LABELS, gold_rows
from ner_features.study.network import try_network
from ner_features.study.relief import relief_weights
from ner_features.study.settings import StudySettings
from ner_features.study.split import RowSplit, split_rows, unseen_if_enough
from ner_features.study.svm import try_svm
from ner_features.study.table_rows import is_table, table_rows
from ner_features.study.trial import Findings, Trial, measures
from ner_features.tagger import Tagger, load

LEARNERS = {
    "forest": (try_forest, integer_codes),
    "svm": (try_svm, standardised),
    "network": (try_network, standardised),
    "forest_one_hot": (try_forest, one_hot),
    "svm_one_hot": (try_svm, one_hot),
    "network_one_hot": (try_network, one_hot),
}


def study(
    gold: str, test: str | None, model: str, settings: StudySettings, announce: Callable[[str], None]
) -> Findings:
    paths, notes = [gold, test] if test else [gold], list[str]()
    from_table = is_table(gold, settings.table.label)
    if test and is_table(test, settings.table.label) != from_table:
        raise UserError(f"{gold} and {test} must both be annotated text, or both be tables.")
    if test and resolve(test)[1] == resolve(gold)[1]:
        raise UserError(f"{test}: is also the training file. Leave --test out to have it split.")
    announce("features")
    tagger = load(model)
    rows = table_rows(paths, settings) if from_table else gold_rows(paths, tagger, settings, notes)
    learned = [name for name in rows.features if name in LEARNED_FROM_LABELS]
    if learned and from_table:
        notes.append(f"If the model that made {', '.join(learned)} was trained on these rows, the scores are too high.")
    split = split_rows(unseen_if_enough(rows, settings) if learned else rows, settings, gold, bool(test), notes)
    if learned and (split.train.facts["seen"].any() or split.test.facts["seen"].any()):
        split = _without(learned, split, gold, notes)

    announce("ReliefF")
    weights = relief_weights(split.train, settings.relief.neighbours)
    # However few the features are, the stronger half stays.
    dropped = list(weights)[len(weights) - min(settings.relief.drop, (len(weights) - 1) // 2) :]
    chosen = _keep(split, [name for name in split.train.features if name not in dropped])

    results = {}
    # The matrices are too small to share out among threads.
    with threadpool_limits(1):
        for name, (learner, coding) in LEARNERS.items():
            announce(name)
            results[name] = learner(Trial.of(chosen, settings, coding))
        announce("forest diagnostics")
        results["forest"] |= diagnose_forest(Trial.of(chosen, settings, integer_codes))
        if dropped:
            results["forest_all_features"] = try_forest(Trial.of(split, settings, integer_codes))
    left_out = "A table has no text for it to tag." if from_table else _why_not_production(split)
    if not left_out:
        results |= {
            name: measures(split, split.test.facts[name].to_numpy()) for name in ("production", "production_as_tagged")
        }
    return {
        "accuracy": {name: result["accuracy"] for name, result in results.items()},
        "notes": notes,
        "production_left_out": left_out,
        "model_id": tagger.model_id,
        "settings": settings.model_dump(),
        "data": _describe(split, paths),
        "relief": {"weights": weights, "dropped": dropped},
        **results,
        "production_forest": _production_forest(tagger),
    }


def _keep(split: RowSplit, features: list[str]) -> RowSplit:
    return RowSplit(split.train.keep(features), split.test.keep(features), split.classes)


def _without(leaking: list[str], split: RowSplit, origin: str, notes: list[str]) -> RowSplit:
    """On a sentence that the model was trained on, what it learned from labels gives the label away."""
    reason = f"The model was trained on these sentences, so {', '.join(leaking)} would give their labels away"
    if len(leaking) == len(split.train.features.columns):
        raise UserError(f"{origin}: {reason}. Use a file that it has not seen.")
    notes.append(f"{reason}, and are left out. Use a file that it has not seen to study them.")
    return _keep(split, [name for name in split.train.features if name not in leaking])


def _why_not_production(split: RowSplit) -> str | None:
    facts = split.test.facts
    if facts["seen"].any():
        return (
            f"It was trained on {facts['seen'].sum():,} of the {len(facts):,} test rows, as too few others are left."
            " Give --test a file that it has not seen."
        )
    if unknown := sorted(set(facts["label"][~facts["model_has_class"]])):
        return f"It has no type for {', '.join(unknown)}. Map its types to yours under `classes`."
    return None


def _production_forest(tagger: Tagger) -> Findings | None:
    """`train` measured it, on rows that only training has."""
    forest = tagger.model.about.get("forest")
    return forest and forest | {"enough_trees": enough_trees(forest["out_of_bag_errors"])}


def _describe(split: RowSplit, paths: list[str]) -> Findings:
    train, test = Counter(split.train.labels.tolist()), Counter(split.test.labels.tolist())
    return {
        "files": [Path(path).name for path in paths],
        "classes": split.classes,
        "train_rows": {name: train[name] for name in split.classes},
        "test_rows": {name: test[name] for name in split.classes},
        "train_labels": split.train.labels.tolist(),
        "train_words": [text[start:end] for text, start, end in split.train.facts[["text", "start", "end"]].to_numpy()],
    }

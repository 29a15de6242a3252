"""A model's card: what it was trained on, whom to credit, and how it scores."""

from typing import Any

from ner_features.model.model import Model

CARD = "README.md"


def model_card(model: Model) -> str:
    about = model.about
    lines = [
        f"# Entity tagger for `{model.language.rules.code}`",
        "",
        f"Written by `ner-features train`, with seed {about['seed']}. Types: {', '.join(model.types)}.",
        "",
        f"Licence: {about['licence'] or 'that of its data, below'}.",
        "",
        "## Data",
        "",
        *_table(["use", "file", "credit", "licence"], [_data_row(each) for each in about["data"]]),
    ]
    if count := about["self_labelled_sentences"]:
        lines += [
            "",
            f"It also learned from {count:,} sentences of the unlabelled text, which its folds' models labelled.",
        ]
    for name, scores in about["scores"].items():
        rows = [
            [kind, *(f"{100 * figures[key]:.2f}" for key in ("precision", "recall", "f1")), figures["support"]]
            for kind, figures in {"all": scores, **scores["types"]}.items()
        ]
        header = ["type", "precision", "recall", "F1", "mentions"]
        lines += [
            "",
            f"## Exact-span scores on {name}",
            "",
            f"{_described(scores['file'])}.",
            "",
            *_table(header, rows),
        ]
    ablation = about["ablation"]
    rows = [[name, *(f"{100 * score:.2f}" for score in scores.values())] for name, scores in ablation.items()]
    lines += [
        "",
        "## What the forest adds",
        "",
        "F1 on all the labelled types. Each fold of the training data is tagged by briefer models of the others.",
        "",
        *_table(["labels decided by", *ablation["whole forest"]], rows),
    ]
    return "\n".join(lines) + "\n"


def _data_row(source: dict[str, Any]) -> list[str]:
    return [source["use"], _described(source), source["credit"], source["licence"]]


def _described(source: dict[str, Any]) -> str:
    notes = ["model-labelled"] if source.get("model_labelled") else []
    if source.get("types"):
        notes.append(f"only {len(source['types'])} types are labelled")
    if source.get("unmatched"):
        notes.append(f"{len(source['unmatched']):,} passages were not found")
    return f"{source['path']} ({'; '.join(notes)})" if notes else source["path"]


def _table(header: list[str], rows: list[list[Any]]) -> list[str]:
    cells = [header, ["---"] * len(header), *([str(cell).replace("|", "\\|") for cell in row] for row in rows)]
    return [f"| {' | '.join(row)} |" for row in cells]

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
        *_table(
            ["use", "file", "credit", "licence"],
            [[each[key] for key in ("use", "path", "credit", "licence")] for each in about["data"]],
        ),
    ]
    for name, scores in about["scores"].items():
        rows = [
            [kind, *(f"{100 * figures[key]:.2f}" for key in ("precision", "recall", "f1")), figures["support"]]
            for kind, figures in {"all": scores, **scores["types"]}.items()
        ]
        lines += [
            "",
            f"## Exact-span scores on {name}",
            "",
            *_table(["type", "precision", "recall", "F1", "mentions"], rows),
        ]
    if "ablation" in about:
        rows = [[name, *(f"{100 * score:.2f}" for score in scores)] for name, scores in about["ablation"].items()]
        lines += [
            "",
            "## What the forest adds",
            "",
            f"F1 on {next(iter(about['scores']))}, as it is and with lone sentences that share a rare",
        ]
        lines += [
            "capitalised word gathered into stand-in articles.",
            "",
            *_table(["labels decided by", "as it is", "gathered"], rows),
        ]
    return "\n".join(lines) + "\n"


def _table(header: list[str], rows: list[list[Any]]) -> list[str]:
    cells = [header, ["---"] * len(header), *([str(cell).replace("|", "\\|") for cell in row] for row in rows)]
    return [f"| {' | '.join(row)} |" for row in cells]

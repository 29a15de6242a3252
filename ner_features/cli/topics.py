"""`topics train`, `evaluate`, `predict` and `compare`."""

import codecs
import json
import sys
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ner_features.errors import UserError

if TYPE_CHECKING:
    from ner_features.topics.examples import Examples

PREDICT_BATCH = 1000

text_column = click.option("--text-column", metavar="NAME", help="The column of texts, if it has an unusual name.")
label_column = click.option("--label-column", metavar="NAME", help="The column of labels, if not `label` or the like.")
model_folder = click.option(
    "--model", "-m", required=True, metavar="MODEL", help="`el`, or a folder made by `topics train`."
)


@click.group()
def topics() -> None:
    """Classify articles and questions.

    DATA is a CSV or JSON Lines file with `text` and `label`, or a folder with a folder of texts per class.
    """


@topics.command()
@click.argument("data")
@click.option("--output", "-o", required=True, metavar="MODEL", help="The folder to save the model in.")
@click.option("--config", metavar="FILE", help="A YAML recipe, or a preset: russian, turkish, vietnamese.")
@text_column
@label_column
def train(data: str, output: str, config: str | None, text_column: str | None, label_column: str | None) -> None:
    """Train a model on the labelled texts in DATA."""
    from ner_features import bundle
    from ner_features.topics import training
    from ner_features.topics.experiment import load_experiment

    recipe = load_experiment(config).recipe if config else None
    bundle.check_destination(bundle.TOPICS, output)
    model = training.train(_read(data, text_column, label_column), recipe)
    model.save(output)
    summary, language = model.training, model.recipe.preparation.language
    click.echo(f"Trained on {summary['texts']:,} texts of {len(model.labels)} classes (language: {language}).")
    if "accuracy" in summary:
        members = ", ".join(f"{name} {accuracy:.1%}" for name, accuracy in summary["members"].items())
        blend = f", blending {members}" if len(summary["members"]) > 1 else ""
        click.echo(f"Cross-validated accuracy: {summary['accuracy']:.1%}{blend}.")
    else:
        click.echo("There are too few texts to cross-validate.")
    click.echo(f"Saved {output}.")


@topics.command()
@click.argument("data")
@model_folder
@click.option("--json", "as_json", is_flag=True, help="Print every measure as JSON.")
@click.option("--beta", type=click.FloatRange(0, 1000), default=1.0, help="F-beta's weight on recall.  [default: 1]")
@click.option(
    "--alpha", type=click.FloatRange(0, 1), default=0.5, help="F-alpha's weight on precision.  [default: 0.5]"
)
@text_column
@label_column
def evaluate(
    data: str, model: str, as_json: bool, beta: float, alpha: float, text_column: str | None, label_column: str | None
) -> None:
    """Score a model on the labelled texts in DATA."""
    from ner_features.topics import TopicModel, evaluation

    loaded = TopicModel.load(model)
    examples = _read(data, text_column, label_column, loaded.labels)
    if unknown := sorted({*examples.labels} - {*loaded.labels}):
        _warn(f"{data}: texts count as wrong if the model lacks their label: {', '.join(unknown[:10])}")
    measures = evaluation.evaluate(loaded, examples).to_dict(beta, alpha)
    click.echo(json.dumps(measures, ensure_ascii=False) if as_json else _described(measures))


@topics.command()
@click.argument("files", nargs=-1)
@model_folder
@click.option("--top", type=click.IntRange(1), default=3, show_default=True, help="How many labels to give.")
@click.option("--lines", is_flag=True, help="Each line of a text file is a text, as on standard input.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON Lines.")
@text_column
def predict(files: tuple[str, ...], model: str, top: int, lines: bool, as_json: bool, text_column: str | None) -> None:
    """Give the likeliest labels and key terms of each text.

    A text is a row of a table, a text file, or a line of standard input.
    """
    from ner_features.topics import TopicModel
    from ner_features.topics.prediction import predictions

    loaded = TopicModel.load(model)
    texts = _texts(files or ("-",), text_column, lines)
    preparation, labelled = loaded.recipe.preparation, 0
    fault = f"empty or in another language than {preparation.language}" if preparation.min_script_share else "empty"
    no_label = "(no label)" if preparation.min_script_share else "(empty text)"
    while batch := list(islice(texts, 1 if not files and sys.stdin.isatty() else PREDICT_BATCH)):
        for found in predictions(loaded, batch, top):
            labelled += found["label"] is not None
            ranked = ", ".join(f"{entry['label']} {entry['probability']:.2f}" for entry in found["top"])
            plain = f"{found['input']}\t{ranked or no_label}\t{', '.join(found['key_terms'])}"
            click.echo(json.dumps(found, ensure_ascii=False) if as_json else plain)
            if found["label"] is None:
                _warn(f"{found['input']}: the text is {fault}, so it has no label")
    if not labelled:
        raise UserError(f"{', '.join(files) or 'standard input'}: {fault}: there is no text to classify.")


@topics.command()
@click.argument("data")
@click.option("--output", "-o", required=True, metavar="FILE.html", help="The report. FILE.json goes beside it.")
@click.option("--test", metavar="DATA", help="The texts to score on.  [default: a quarter of DATA]")
@click.option(
    "--config",
    default="classifiers",
    metavar="FILE",
    help="A YAML grid, or a preset: classifiers (the default), russian, turkish, vietnamese.",
)
@text_column
@label_column
def compare(
    data: str, output: str, test: str | None, config: str, text_column: str | None, label_column: str | None
) -> None:
    """Train a grid of classifiers on DATA, and report their accuracy, time and curves."""
    from ner_features.reports.comparison import FORMAT, summary_table, write_comparison
    from ner_features.reports.page import check_destination
    from ner_features.topics.experiment import load_experiment, run, split

    experiment = load_experiment(config)
    check_destination(Path(output), FORMAT)
    examples = _read(data, text_column, label_column)
    held_out = _read(test, text_column, label_column, sorted({*examples.labels})) if test else None
    examples, held_out = split(experiment, examples, held_out)
    results = []
    for result in run(experiment, examples, held_out):
        click.echo(f"{result.name}: {result.evaluation.confusion.accuracy:.1%}", err=True)
        results.append(result)
    write_comparison(Path(output), experiment.title, examples, held_out, results)
    click.echo(_markdown(*summary_table(results)))
    click.echo(f"Wrote {output}.", err=True)


def _warn(message: str) -> None:
    click.echo(f"warning: {message}.", err=True)


def _read(path: str, text_column: str | None, label_column: str | None, labels: Sequence[str] = ()) -> "Examples":
    from ner_features.topics.examples import read_examples

    examples = read_examples(path, text_column, label_column, labels)
    for note in examples.notes:
        _warn(f"{path}: {note}")
    return examples


def _texts(files: Sequence[str], text_column: str | None, lines: bool) -> Iterator[tuple[str, str]]:
    from ner_features.topics.examples import numbered_lines, unlabelled_texts

    for file in files:
        if file != "-":
            yield from unlabelled_texts(file, text_column, lines)
            continue
        try:
            yield from numbered_lines("standard input", codecs.iterdecode(sys.stdin.buffer, "utf-8-sig"))
        except UnicodeError as error:
            raise UserError("standard input: not UTF-8. Give the text as a file, with --lines.") from error


def _described(measures: dict[str, Any]) -> str:
    columns = {"Precision": "precision", "Recall (TPR)": "recall", "FPR": "false_positive_rate"}
    columns |= {"TNR": "specificity", "FNR": "false_negative_rate", "F1": "f1"}
    columns |= {f"F(β={measures['beta']:g})": "f_beta"} if measures["beta"] != 1 else {}
    columns |= {f"F(α={measures['alpha']:g})": "f_alpha"} if measures["alpha"] != 0.5 else {}
    columns |= {"AUC": "auc"}
    rows = [
        [label, found["support"], *("–" if found[key] is None else f"{found[key]:.3f}" for key in columns.values())]
        for label, found in measures["classes"].items()
    ]
    errors = "".join(f", top-{r} error {error:.1%}" for r, error in measures["top_r_error"].items() if r in (2, 3, 5))
    headline = f"Accuracy {measures['accuracy']:.1%} on {measures['texts']:,} texts"
    parts = [
        f"{headline}, macro F1 {measures['macro']['f1']:.3f}{errors}.",
        _markdown(["Class", "Texts", *columns], rows),
    ]
    if len(labels := measures["labels"]) <= 12:
        counts = [[label, *row] for label, row in zip(labels, measures["confusion"], strict=True)]
        parts.append(_markdown(["True \\ predicted", *labels], counts))
    return "\n\n".join(parts)


def _markdown(header: Sequence[str], rows: Sequence[Sequence[Any]]) -> str:
    cells = [[str(cell).replace("|", "\\|") for cell in row] for row in [header, *rows]]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    return "\n".join("| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in cells)

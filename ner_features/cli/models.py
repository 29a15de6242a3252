"""`train`, `evaluate` and `suggest`."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

import click

_DATA = click.option(
    "--data",
    multiple=True,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder to look in for the recipe's files, before downloading them. May be repeated.",
)


@contextmanager
def _progress() -> Iterator[Callable[[str], Callable[[float], None]]]:
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True)) as bars:

        def start(name: str) -> Callable[[float], None]:
            task = bars.add_task(name, total=1 - 1e-9)
            return lambda share: bars.advance(task, share)

        yield start


def _warn(message: str) -> None:
    click.echo(f"warning: {message}", err=True)


@click.command()
@click.argument("recipe", type=click.Path(path_type=Path))
@click.option("-o", "--output", required=True, type=click.Path(path_type=Path), help="The model's folder.")
@_DATA
def train(recipe: Path, output: Path, data: tuple[Path, ...]) -> None:
    """Train a tagger from the annotated files that RECIPE names."""
    from ner_features.pipelines import train as pipeline

    with _progress() as progress:
        model = pipeline.train(recipe, output, data, progress, _warn)
    for name, scores in model.about["scores"].items():
        click.echo(f"F1 on {name}: {100 * scores['f1']:.2f}")
    click.echo(f"Wrote a model of {len(model.types)} types, with its card, to {output}. Use it with --model {output}.")


def _pairs(context: click.Context, parameter: click.Parameter, values: tuple[str, ...]) -> dict[str, str]:
    if any(not all(value.partition("=")) for value in values):
        raise click.BadParameter("write it as OLD=NEW")
    return dict(value.split("=", 1) for value in values)


@click.command()
@click.argument("gold")
@click.option("--model", default="el", show_default=True, help="A bundled language or a model's folder.")
@click.option("--gazetteer", help="A table of your own names.")
@click.option("--raw", is_flag=True, help="Ignore the file's tokens: tag the text as it would be typed.")
@click.option("--capitals", is_flag=True, help="Tag the text in capitals without accents.")
@click.option("--rename", multiple=True, metavar="OLD=NEW", callback=_pairs, help="Rename a type on both sides.")
@click.option("--types", default="", metavar="A,B", help="Score only these types, after renaming.")
@click.option("--errors", default=10, show_default=True, type=click.IntRange(0), help="Commonest errors to show.")
@click.option("--folds", type=click.IntRange(2), help="Cross-validate: train on the rest of GOLD for each fold.")
@click.option("--recipe", type=click.Path(path_type=Path), help="Settings and further data for --folds.")
@_DATA
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def evaluate(gold: str, as_json: bool, types: str, **options: Any) -> None:
    """Score a tagger on GOLD: IOB2, CoNLL, CoNLL-U or span JSON Lines."""
    from ner_features.cli.scores import print_scores
    from ner_features.pipelines import evaluate as pipeline

    names = [name.strip() for name in types.split(",") if name.strip()]
    with _progress() if options["folds"] else nullcontext() as progress:
        scores = pipeline.evaluate(gold, pipeline.Options(types=names, **options), progress, _warn)
    if as_json:
        click.echo(json.dumps(scores, ensure_ascii=False, indent=1))
    else:
        print_scores(scores)


@click.command()
@click.argument("inputs", nargs=-1, required=True, metavar="INPUT...")
@click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(path_type=Path),
    help="A .jsonl for doccano, or a .json for Label Studio.",
)
@click.option("-n", "count", default=500, show_default=True, type=click.IntRange(1), help="Sentences to choose.")
@click.option("--model", default="el", show_default=True, help="A bundled language or a model's folder.")
@click.option("--gazetteer", help="A table of your own names, for the proposals.")
@click.option("--config", type=click.Path(path_type=Path), help="The settings that `tag` reads INPUT with.")
def suggest(
    inputs: tuple[str, ...], output: Path, count: int, model: str, gazetteer: str | None, config: Path | None
) -> None:
    """Write the sentences of INPUT that are most worth labelling, with the tagger's proposals."""
    from ner_features.config import load_settings
    from ner_features.pipelines import suggest as pipeline
    from ner_features.pipelines.settings import TagSettings
    from ner_features.tagger import load

    settings = load_settings(config, TagSettings) if config else TagSettings.model_validate({})
    tagger = load(model, gazetteer)
    done = pipeline.suggest(inputs, output, tagger, count, settings.for_language(tagger.language))
    if done.refused:
        _warn(f"{done.refused:,} records or files could not be read. `tag` lists them.")
    click.echo(f"Wrote {done.sentences:,} sentences of {done.articles:,} articles to {output}.")
    click.echo("Correct their labels, and add the exported file to `entities` in a recipe.")

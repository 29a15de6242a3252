"""`tag` in two halves, with a table of tokens between them: `features` and `score`."""

import click

from ner_features.cli.nightly import TOO_MANY_REJECTS, any_language_option, master_option
from ner_features.spark.session import use_installed_pyspark


@click.command()
@click.argument("inputs", nargs=-1, required=True, metavar="INPUT...")
@click.option(
    "-o", "--output", required=True, metavar="DIR", help="A new folder, or an earlier feature table to replace."
)
@click.option("--model", metavar="MODEL", help="A language code or a model folder.  [default: el]")
@click.option("--gazetteer", metavar="FILE", help="Your own list of names.")
@click.option("--config", metavar="FILE", help="Settings, as in conf/tag.yaml.")
@any_language_option
@master_option
def features(
    inputs: tuple[str, ...],
    output: str,
    model: str | None,
    gazetteer: str | None,
    config: str | None,
    any_language: bool | None,
    master: str | None,
) -> None:
    """Write a table with a row per token, its context and its gazetteer match."""
    use_installed_pyspark()
    from ner_features.cli import summary
    from ner_features.config import load_settings
    from ner_features.pipelines import features as pipeline
    from ner_features.pipelines.models import Choice
    from ner_features.pipelines.settings import TagSettings
    from ner_features.spark.runner import SparkRunner

    settings = load_settings(config, TagSettings) if config else None
    with summary.progress() as progress, SparkRunner("features", master, progress) as runner:
        run = pipeline.features(inputs, output, runner, Choice(model, gazetteer, any_language=any_language), settings)
        summary.print_run(run, ["tokens", "articles", "rejects", "skipped"])
    if run.needs_attention:
        raise click.exceptions.Exit(TOO_MANY_REJECTS)


@click.command()
@click.argument("folder", metavar="DIR")
@click.option("-o", "--output", required=True, metavar="DATASET", help="The data set: a folder, s3:// or hdfs://.")
@master_option
def score(folder: str, output: str, master: str | None) -> None:
    """Apply the forest to a feature table, giving the mentions that `tag` gives."""
    use_installed_pyspark()
    from ner_features.cli import summary
    from ner_features.pipelines import score as pipeline
    from ner_features.spark.runner import SparkRunner

    with summary.progress() as progress, SparkRunner("score", master, progress) as runner:
        summary.print_run(pipeline.score(folder, output, runner), alarm=False)

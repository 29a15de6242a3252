"""The commands of the nightly run: `tag` and `status`."""

import gc

import click

TOO_MANY_REJECTS = 3

any_language_option = click.option(
    "--any-language/--no-any-language", default=None, help="Also tag text that is not in the model's language."
)
master_option = click.option(
    "--master", metavar="URL", help="Spark's master, such as local[4].  [default: all local cores]"
)


@click.command()
@click.argument("inputs", nargs=-1, metavar="INPUT...")
@click.option("-o", "--output", required=True, metavar="DATASET", help="The data set: a folder, s3:// or hdfs://.")
@click.option("--model", metavar="MODEL", help="A language code or a model folder.  [default: as before, else el]")
@click.option("--gazetteer", metavar="FILE", help="Your own list of names, or `none`.  [default: as before]")
@click.option(
    "--topics",
    metavar="MODEL",
    help="A language code, a topic model's folder, or `none`.  [default: as before, else el with a Greek model]",
)
@click.option("--entities", metavar="FILE", help="Names to join or keep apart, or `none`.  [default: as before]")
@click.option("--config", metavar="FILE", help="Settings, as in conf/tag.yaml.  [default: as before]")
@any_language_option
@click.option("--retag", is_flag=True, help="Tag the stored articles again. Needs no INPUT.")
@click.option("--allow-mixed", is_flag=True, help="Use other models from now on, and leave the stored articles be.")
@click.option("--repair", is_flag=True, help="Rebuild a damaged data set from what is left, and read all INPUT again.")
@click.option("--watch", is_flag=True, help="Keep taking files as they arrive, until SIGTERM or Ctrl-C.")
@master_option
def tag(
    inputs: tuple[str, ...],
    output: str,
    model: str | None,
    gazetteer: str | None,
    topics: str | None,
    entities: str | None,
    config: str | None,
    any_language: bool | None,
    retag: bool,
    allow_mixed: bool,
    repair: bool,
    watch: bool,
    master: str | None,
) -> None:
    """Tag new and changed articles into a data set.

    Each INPUT is a file or a folder of articles. Run it again, as often as you like, to take in what has arrived.
    With no INPUT, it only upgrades a data set of an earlier release, or does what an option asks.
    """
    if watch and not inputs:
        raise click.UsageError("Give at least one INPUT: a file or a folder of articles.")
    if retag and allow_mixed:
        raise click.UsageError("--retag and --allow-mixed are opposites. Give one of them.")
    gc.set_threshold(100_000)  # importing makes many objects, and none is garbage
    from ner_features.spark import session

    stop = session.stop_on_signals() if watch else None

    from ner_features.cli import summary
    from ner_features.config import load_settings
    from ner_features.errors import RunFailed
    from ner_features.pipelines import tag as pipeline
    from ner_features.pipelines.models import Choice
    from ner_features.pipelines.settings import TagSettings
    from ner_features.pipelines.watch import Outage
    from ner_features.pipelines.watch import watch as keep_tagging
    from ner_features.spark.runner import SparkRunner

    settings = load_settings(config, TagSettings) if config else None
    choice = Choice(model, gazetteer, topics, any_language, retag, allow_mixed, repair, entities)
    with summary.progress() as progress, SparkRunner("tag", master, progress) as runner:
        if stop is None:
            run = pipeline.tag(inputs, output, runner, choice, settings)
            runner.stop()
            summary.print_run(run)
            if run.needs_attention:
                raise click.exceptions.Exit(TOO_MANY_REJECTS)
            return
        try:
            for event in keep_tagging(inputs, output, runner, stop, choice, settings):
                if isinstance(event, Outage):
                    click.echo(f"{event.cause.rstrip('.')}. Trying again in {event.seconds:.0f} s.", err=True)
                else:
                    summary.print_run(event)
        except RunFailed:
            if not stop.wait(1):  # the signal may have reached Spark's processes too
                raise
    click.echo("Stopped watching.")


@click.command()
@click.argument("dataset")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@click.option("-n", "--rows", default=10, show_default=True, type=click.IntRange(0), help="Rows in each list.")
def status(dataset: str, as_json: bool, rows: int) -> None:
    """Show what a data set holds, its latest runs and changes, and what was not taken."""
    import orjson

    from ner_features.cli import summary
    from ner_features.dataset.status import status_of

    facts = status_of(dataset, rows)
    if as_json:
        click.echo(orjson.dumps(facts, option=orjson.OPT_INDENT_2).decode())
    else:
        summary.print_status(facts)

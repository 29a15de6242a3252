"""The analysts' commands: `top`, `find` and `report`."""

import gc
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from ner_features.cli.filters import Command, filter_options
from ner_features.errors import UserError

if TYPE_CHECKING:
    from ner_features.analysis.connection import Row
    from ner_features.analysis.selection import Filters, Selection

GROUPINGS = click.Choice(["day", "week", "month", "year", "source", "topic", "section"])
EVERY_ROW = 2**31 - 1
SENTENCES_SHOWN = 3

TOP = ["name", "type", "articles", "share", "mentions", "entity_key", "entity_id"]
FOUND = ["name", "type", "articles", "mentions", "first", "last", "entity_key", "entity_id"]
SPREAD = ["articles", "share", "mentions", "all_articles"]
SENTENCES = ["published", "source", "text", "title", "url", "article_id", "field", "start_char", "end_char"]


class NothingFound(UserError):
    exit_code = 1


def format_options(command: Command) -> Command:
    command = click.option("--json", "form", flag_value="json", help="Print JSON.")(command)
    return click.option("--csv", "form", flag_value="csv", help="Print CSV.")(command)


type_option = click.option(
    "--type", "types", multiple=True, metavar="TYPE", help="people, organisations, places, or a type such as EVENT."
)
rows_option = click.option(
    "-n", "--rows", default=20, show_default=True, type=click.IntRange(0, EVERY_ROW), help="How many rows; 0 for all."
)


@click.command()
@click.argument("dataset")
@type_option
@click.option("--by", type=GROUPINGS, help="A list for each of these.")
@click.option("--with", "companion", metavar="NAME", help="The names that appear in articles with this one.")
@rows_option
@format_options
@filter_options
def top(
    dataset: str, types: Sequence[str], by: str | None, companion: str | None, rows: int, form: str, filters: "Filters"
) -> None:
    """List the names that most articles mention."""
    from ner_features.analysis import queries, search
    from ner_features.analysis.selection import ask

    def question(selection: "Selection") -> list["Row"]:
        entity = None if companion is None else best_match(search.find_companion(selection, companion), companion)
        return queries.top(selection, types, rows or EVERY_ROW, by, entity)

    print_rows([by, *TOP] if by else TOP, ask(dataset, filters, question), form)


@click.command()
@click.argument("dataset")
@click.argument("name", nargs=-1, required=True)
@type_option
@click.option("--by", type=GROUPINGS, help="Count the best match's articles in each of these.")
@click.option("--sentences", is_flag=True, help="List the best match's sentences, the latest first.")
@click.option("--key", "is_key", is_flag=True, help="NAME is an entity_key or entity_id, to be matched exactly.")
@rows_option
@format_options
@filter_options
def find(
    dataset: str,
    name: Sequence[str],
    types: Sequence[str],
    by: str | None,
    sentences: bool,
    is_key: bool,
    rows: int,
    form: str | None,
    filters: "Filters",
) -> None:
    """Look up a name, in any case form, with or without accents.

    NAME may be part of a name, or an alias. The exit code is 1 if nothing fits.
    """
    from ner_features.analysis import queries, search
    from ner_features.analysis.selection import ask
    from ner_features.analysis.sentences import latest_examples, sentences_of
    from ner_features.cli import terminal

    if by and sentences:
        raise click.UsageError("Give --by or --sentences, not both.")
    typed, most = " ".join(name), rows or EVERY_ROW

    def question(selection: "Selection") -> tuple[list["Row"], list[Any]]:
        found = search.find(selection, typed, types, most, is_key)
        if by:
            return queries.spread(selection, best_match(found, typed), by), []
        if sentences:
            return [], sentences_of(selection, best_match(found, typed), most)
        examples = latest_examples(selection, found[0], SENTENCES_SHOWN) if found and not form else []
        joins = queries.joins_of(selection, found)
        return [
            {name: row[name] for name in FOUND} | {"joined": joins.get(row["entity_id"])} for row in found
        ], examples

    table, examples = ask(dataset, filters, question)
    if sentences and form:
        about = [{**sentence.mention, "text": sentence.text} for sentence in examples]
        print_rows(SENTENCES, [{column: row[column] for column in SENTENCES} for row in about], form)
        return
    if table or form:
        print_rows([by, *SPREAD] if by else [*FOUND, "joined"] if form else FOUND, table, form)
    if not (by or form):
        terminal.print_joins(table)
    terminal.print_sentences(examples)
    if not table and not examples:
        raise _nothing_fits(typed)


@click.command()
@click.argument("dataset")
@click.option("-o", "--output", default="report.html", show_default=True, metavar="FILE", help="The page to write.")
@click.option("--title", metavar="TEXT", help="The page's heading.")
@filter_options
def report(dataset: str, output: str, title: str | None, filters: "Filters") -> None:
    """Write a report: one page that works offline."""
    from ner_features.reports.coverage import write_report

    gc.set_threshold(200_000)  # the page is made of many small lists, and collecting often takes a third of the time
    articles = write_report(dataset, output, filters, title)
    click.echo(f"Wrote {output}: {articles:,} article{'' if articles == 1 else 's'}.")


def print_rows(columns: Sequence[str], rows: Sequence["Row"], form: str | None) -> None:
    from ner_features.analysis import export
    from ner_features.cli import terminal

    if form:
        click.echo((export.as_json(rows) if form == "json" else export.as_csv(columns, rows)).encode(), nl=False)
    elif rows:
        terminal.print_table([column for column in columns if column != "entity_id"], rows)
    else:
        click.echo("No names in the chosen articles.")


def best_match(found: list["Row"], typed: str) -> "Row":
    """The best match, which is named on standard error."""
    if not found:
        raise _nothing_fits(typed)
    click.echo(f"Best match: {found[0]['name']!r} (key {found[0]['entity_key']!r})", err=True)
    return found[0]


def _nothing_fits(typed: str) -> NothingFound:
    return NothingFound(f"no entity in the chosen articles fits {typed!r}. Try a part of the name.")

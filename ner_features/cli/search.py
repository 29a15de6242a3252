"""The `search` command."""

import re
from typing import TYPE_CHECKING

import click

from ner_features.cli.analysis import EVERY_ROW, NothingFound, best_match, format_options, print_rows, rows_option
from ner_features.cli.filters import filter_options

if TYPE_CHECKING:
    from ner_features.analysis.connection import Row
    from ner_features.analysis.selection import Filters, Selection

EXCLUSION = re.compile(r"-(?!-|h$|n\d*$).", re.DOTALL)  # begins with a minus, and is no option


class TakesExclusions(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Click would take -word for options. With a space before it, it is an argument."""
        options = (option for option in self.params if isinstance(option, click.Option) and not option.is_flag)
        take_values = {name for option in options for name in option.opts}
        spaced = [
            f" {argument}" if EXCLUSION.match(argument) and before not in take_values else argument
            for before, argument in zip(["", *args], args, strict=False)
        ]
        return super().parse_args(ctx, spaced)


@click.command(cls=TakesExclusions)
@click.argument("dataset")
@click.argument("words", nargs=-1, required=True)
@click.option("--with", "companion", metavar="NAME", help="Only articles that name this entity, as `find` finds it.")
@rows_option
@format_options
@filter_options
def search(
    dataset: str, words: tuple[str, ...], companion: str | None, rows: int, form: str | None, filters: "Filters"
) -> None:
    """List the articles that have all these words, in any case form, best first.

    Put a phrase in quotes that reach the command: '"κράτος δικαίου"' or «κράτος δικαίου». A minus before a word or
    phrase leaves out the articles that have it. The exit code is 1 if nothing is found.
    """
    from ner_features.analysis.search import find_companion
    from ner_features.analysis.selection import ask
    from ner_features.cli.hits import IndexingProgress, print_hits
    from ner_features.retrieval import search as retrieval
    from ner_features.retrieval.hits import with_copies

    typed = " ".join(word.strip() for word in words)

    def question(selection: "Selection") -> list["Row"]:
        entity = None if companion is None else best_match(find_companion(selection, companion), companion)
        return retrieval.search(selection, typed, rows or EVERY_ROW, IndexingProgress(), entity, filters.once)

    hits = ask(dataset, with_copies(filters), question)
    if form:
        print_rows(retrieval.COLUMNS, [hit | {"snippet": str(hit["snippet"])} for hit in hits], form)
    else:
        print_hits(hits)
    if not hits:
        raise NothingFound(f"none of the chosen articles fits {typed!r}. Try fewer words.")

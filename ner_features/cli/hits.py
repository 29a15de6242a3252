"""What `search` and `ask` show in a terminal."""

import time
from collections.abc import Sequence

import click

from ner_features.analysis.connection import Row
from ner_features.analysis.export import printable
from ner_features.retrieval.index import Progress
from ner_features.retrieval.snippets import MARK

SECONDS_A_LINE = 5


class IndexingProgress(Progress):
    """Plain lines on standard error, which also suit a log."""

    def __init__(self) -> None:
        self.shown = 0.0

    def waiting(self) -> None:
        click.echo("Waiting for another search, which is indexing this data set...", err=True)

    def indexed(self, done: int, total: int) -> None:
        if done == 1:
            click.echo(f"Indexing {total:,} article{'' if total == 1 else 's'}...", err=True)
            self.shown = time.monotonic()
        elif time.monotonic() - self.shown > SECONDS_A_LINE:
            click.echo(f"Indexed {done:,} of {total:,} ({done / total:.0%})", err=True)
            self.shown = time.monotonic()


def print_hits(hits: Sequence[Row]) -> None:
    for hit in hits:
        pieces = (
            click.style(f"{MARK}{printable(piece)}{MARK}", "yellow", bold=True) if is_match else printable(piece)
            for piece, is_match in hit["snippet"].pieces
        )
        _print_entry(hit["title"], hit, "".join(pieces))


def print_answers(answers: Sequence[Row]) -> None:
    for answer in answers:
        heading = f"{answer['answer']}  ({answer['type']}, {answer['score']:.2f})"
        _print_entry(heading, answer, _one_line(answer["sentence"]))


def _print_entry(heading: str | None, article: Row, text: str) -> None:
    about = (article["published"], article["source"], article["url"] or article["article_id"])
    lines = [
        *([click.style(_one_line(heading), bold=True)] if heading else []),
        click.style("  ".join(_one_line(str(part)) for part in about if part), dim=True),
        text,
    ]
    click.echo("\n".join(lines) + "\n")


def _one_line(text: str) -> str:
    return " ".join(printable(text).split())

"""Tables and marked text in the terminal. Users' text goes in as rich `Text`, which has no markup."""

from collections.abc import Iterable, Sequence
from datetime import date

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from ner_features.analysis.connection import Row
from ner_features.analysis.export import printable
from ner_features.analysis.sentences import Mark, Sentence
from ner_features.entity_types import group_of

COLOURS = {"people": "blue", "organisations": "yellow", "places": "green", "dates": "magenta", "others": "cyan"}
UNWRAPPED = 100_000  # the width of a file or pipe


def console() -> Console:
    screen = Console()
    return screen if screen.is_terminal else Console(width=UNWRAPPED)


def print_table(columns: Sequence[str], rows: Sequence[Row]) -> None:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for column in columns:
        is_number = any(isinstance(row[column], int | float) for row in rows)
        is_short = is_number or any(isinstance(row[column], date) for row in rows)
        table.add_column(column, justify="right" if is_number else "left", overflow="fold", no_wrap=is_short)
    for row in rows:
        table.add_row(*(Text(_cell(column, row[column])) for column in columns))
    console().print(table)


def marked(pieces: Iterable[tuple[str, Mark | None]]) -> Text:
    """Each mention as [text TYPE], so that it shows without colour too."""
    text = Text()
    for piece, mark in pieces:
        if mark is None:
            text.append(printable(piece))
        else:
            colour = COLOURS.get(group_of(mark.type), "default")
            text.append("[", "dim").append(printable(piece), f"bold {colour}").append(
                f" {printable(mark.type)}]", "dim"
            )
    return text


def print_joins(entities: Sequence[Row]) -> None:
    screen = console()
    for entity in entities:
        if entity["joined"]:
            screen.print(Text(f"\n{_cell('', entity['name'])} also counts: {_cell('', entity['joined'])}"))


def print_sentences(sentences: Iterable[Sentence]) -> None:
    screen = console()
    for sentence in sentences:
        about = sentence.mention
        heading = (about["published"], about["source"], about["url"] or about["article_id"])
        screen.print(Text("\n" + "  ".join(_cell("", part) for part in heading if part), "dim"), soft_wrap=True)
        screen.print(marked(sentence.pieces()), soft_wrap=True)


def _cell(column: str, value: object) -> str:
    if isinstance(value, float):
        return f"{value:.1%}" if column == "share" else f"{value:.2f}"
    if isinstance(value, int):
        return f"{value:,}"
    return "–" if value is None else " ".join(printable(str(value)).split())

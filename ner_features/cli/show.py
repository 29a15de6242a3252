"""The `show` command."""

import sys
from datetime import datetime

import click

from ner_features.cli.analysis import format_options, print_rows
from ner_features.errors import UserError

COLUMNS = ["surface", "type", "name", "entity_key", "date_value", "gazetteer_id", "confidence"]
OFFSETS = ["sentence", "start_char", "end_char"]


@click.command()
@click.argument("text", nargs=-1)
@click.option("--model", default="el", show_default=True, metavar="MODEL", help="A language code or a model folder.")
@click.option("--gazetteer", metavar="FILE", help="Your own list of names.")
@click.option(
    "--published", type=click.DateTime(["%Y-%m-%d"]), metavar="DATE", help="The text's date, for words like χθες."
)
@click.option("--any-language", is_flag=True, help="Also tag text that is not in the model's language.")
@click.option("--table", "form", flag_value="table", help="Also list the mentions.")
@format_options
def show(
    text: tuple[str, ...],
    model: str,
    gazetteer: str | None,
    published: datetime | None,
    any_language: bool,
    form: str | None,
) -> None:
    """Print TEXT, or standard input, with its entities marked."""
    content = _standard_input() if text in ((), ("-",)) else " ".join(text)
    if not content.strip():
        raise UserError("there is no text to tag. Give it as an argument, or on standard input.")

    from ner_features.analysis.sentences import Mark, marked_pieces
    from ner_features.cli import terminal
    from ner_features.tagger import load
    from ner_features.tagger.articles import article_table

    tagger = load(model, gazetteer)
    tagged = tagger.tag_articles(tagger.with_page_text(article_table(content, published)), any_language)
    mentions = tagged.mentions.select(COLUMNS + OFFSETS).to_pylist()
    for mention in mentions:
        mention["confidence"] = round(mention["confidence"], 4)
    if form in ("csv", "json"):
        print_rows(COLUMNS + OFFSETS, mentions, form)
    else:
        marks = [Mark(row["start_char"], row["end_char"], row["type"]) for row in mentions]
        terminal.console().print(terminal.marked(marked_pieces(content.rstrip(), marks)), soft_wrap=True)
        if form and mentions:
            click.echo()
            print_rows([column for column in COLUMNS if any(row[column] for row in mentions)], mentions, None)
    if not (tagged.in_language[0] or any_language):
        click.echo(
            f"Not tagged: the text is not in the model's language ({tagger.language}). See --any-language.", err=True
        )


def _standard_input() -> str:
    from ner_features.corpus.decoding import encoding_of

    if sys.stdin.isatty():
        click.echo("Type the text, then Ctrl-D.", err=True)
    content = sys.stdin.buffer.read()
    try:
        return content.decode(encoding_of(content))
    except UnicodeError as error:
        raise UserError(f"standard input is not text: {error}") from error

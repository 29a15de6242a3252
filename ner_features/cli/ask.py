"""The `ask` command."""

from typing import TYPE_CHECKING

import click

from ner_features.cli.analysis import NothingFound, print_rows
from ner_features.cli.filters import filter_options

if TYPE_CHECKING:
    from ner_features.analysis.connection import Row
    from ner_features.analysis.selection import Filters, Selection


@click.command()
@click.argument("dataset")
@click.argument("question", nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@filter_options
def ask(dataset: str, question: tuple[str, ...], as_json: bool, filters: "Filters") -> None:
    """Answer a question with a name, date or amount, and show the sentence that says so.

    The exit code is 1 if there is no good answer.
    """
    from ner_features.analysis import selection as selections
    from ner_features.answering.answers import COLUMNS, answer
    from ner_features.answering.questions import classify
    from ner_features.cli.hits import IndexingProgress, print_answers
    from ner_features.retrieval.hits import with_copies
    from ner_features.retrieval.index import open_index

    def answers_in(selection: "Selection") -> list["Row"] | None:
        asked = classify(" ".join(question), selection.language)
        if not asked.types:
            return None
        return answer(selection, open_index(selection.dataset, IndexingProgress()), asked, filters.once)

    answers = selections.ask(dataset, with_copies(filters), answers_in)
    if as_json:
        print_rows(COLUMNS, [{column: row[column] for column in COLUMNS} for row in answers or []], "json")
    else:
        print_answers(answers or [])
    if answers is None:
        raise NothingFound("no answer: `ask` knows who, which, where, when and how much. For the rest, try `search`.")
    if not answers:
        raise NothingFound("the chosen articles give no good answer. Try other words, or `search`.")

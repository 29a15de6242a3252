"""The options that choose articles and names, which the analysts' commands share."""

import re
from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from ner_features.errors import UserError

Command = Callable[..., None]
RUN_ID = re.compile(r"\d{8}T\d")  # how one begins


def bind_new(arguments: list[str]) -> list[str]:
    """Click would take any word after --new for its value. It gets only a run's id, or what follows `--new=`."""
    end = arguments.index("--") if "--" in arguments else len(arguments)
    following = [*arguments[1:], ""]
    return [
        "--new=latest" if place < end and argument == "--new" and not RUN_ID.match(following[place]) else argument
        for place, argument in enumerate(arguments)
    ]


def filter_options(command: Command) -> Command:
    """For a command with a `dataset` argument. It gets the options as `filters`."""

    @click.option("--during", metavar="DATE", help="Only this year, month or day: 2020, 2020-04, 2020-04-15.")
    @click.option("--since", "--from", metavar="DATE", help="From the start of this year, month or day.")
    @click.option("--until", "--to", metavar="DATE", help="To the end of this year, month or day.")
    @click.option("--source", multiple=True, metavar="NAME", help="Only this outlet. May be repeated.")
    @click.option("--topic", multiple=True, metavar="NAME", help="Only this topic. May be repeated.")
    @click.option("--section", multiple=True, metavar="NAME", help="Only this section. May be repeated.")
    @click.option("--once", is_flag=True, help="Count the copies and near-copies of a story once.")
    @click.option("--listed", is_flag=True, help="Only the names of the data set's gazetteer.")
    @click.option(
        "--new",
        is_flag=False,
        flag_value="latest",
        metavar="[RUN]",
        help="Only articles first stored by the latest run, or from RUN on, or, with --new=DAY, from that day on.",
    )
    @wraps(command)
    def filtered(during: str | None, since: str | None, until: str | None, new: str | None, **options: Any) -> None:
        from ner_features.analysis.filters import Filters, period
        from ner_features.analysis.news import news_of

        first = max((period(text)[0] for text in (during, since) if text is not None), default=None)
        last = min((period(text)[1] for text in (during, until) if text is not None), default=None)
        if first and last and first > last:
            raise UserError(f"the dates begin on {first}, after they end on {last}.")
        if new is not None:
            new, note = news_of(options["dataset"], new)
            click.echo(note, err=True)
        lists = {f"{name}s": options.pop(name) for name in ("source", "topic", "section")}
        filters = Filters(first, last, once=options.pop("once"), listed=options.pop("listed"), new=new, **lists)
        command(filters=filters, **options)

    return filtered

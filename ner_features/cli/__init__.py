"""The `ner-features` command. Command modules import their heavy libraries only when they run."""

from importlib import import_module
from typing import Any

import click

from ner_features.cli.filters import bind_new
from ner_features.errors import UserError

# Each command is the function of that name in the module given.
COMMANDS = {
    "tag": "nightly",
    "status": "nightly",
    "features": "feature_table",
    "score": "feature_table",
    "show": "show",
    "top": "analysis",
    "find": "analysis",
    "search": "search",
    "ask": "ask",
    "report": "analysis",
    "train": "models",
    "evaluate": "models",
    "suggest": "models",
    "study": "study",
    "topics": "topics",
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        module = COMMANDS.get(cmd_name)
        return getattr(import_module(f"{__name__}.{module}"), cmd_name) if module else None

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        return super().resolve_command(ctx, bind_new(args))

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except UserError as error:
            click.echo(f"error: {error}", err=True)
            ctx.exit(error.exit_code)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="ner-features")
def main() -> None:
    """Find who, where and when in news articles."""

"""The entry point. A subcommand's module is imported only when it runs, to keep start-up short."""

from importlib import import_module
from typing import Any

import click

from controller.errors import InputError

SUMMARIES = {
    "check": "Judge a trace.",
    "count-stack": "Count a stack through the shoe, and name each wrong card.",
    "decode": "Print the raw bytes that a device sent as JSON Lines.",
    "doctor": "Find devices, test a table's, and say what to fix.",
    "enrol": "Register chips, or learn the barcodes of a deck.",
    "init": "Write a table's config from the devices that are plugged in.",
    "journal": "Verify, export or replay a table's journal.",
    "pit": "Serve the pit screen for a floor of tables.",
    "report": "Report on journals, for a shift or any dates.",
    "rules": "List the rule sets, or print one in plain words.",
    "run": "Watch a live table and serve its pit screen.",
    "staff": "Manage who may sign in to the pit screen.",
}


class Refusal(click.ClickException):
    exit_code = 2


class LazyGroup(click.Group):
    """Its commands only stand in for the real ones, in the help and in suggestions after a slip."""

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name, command, rest = super().resolve_command(ctx, args)
        if name:
            module = name.replace("-", "_")
            command = getattr(import_module(f"controller.cli.{module}"), module)
        return name, command, rest

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise Refusal(str(error)) from error


@click.group(
    cls=LazyGroup,
    commands=[click.Command(name, short_help=summary) for name, summary in SUMMARIES.items()],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="pitwatch")
def main() -> None:
    """Check a blackjack table's dealing against the rule book."""

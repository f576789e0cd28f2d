"""The entry point. A subcommand's module is imported only when it runs, to keep start-up short."""

from importlib import import_module
from typing import Any

import click

from controller.errors import InputError

COMMANDS = [
    "check",
    "count-stack",
    "decode",
    "doctor",
    "enrol",
    "init",
    "journal",
    "pit",
    "report",
    "rules",
    "run",
    "staff",
]


class Refusal(click.ClickException):
    exit_code = 2


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        name = cmd_name.replace("-", "_")
        command: click.Command = getattr(import_module(f"controller.cli.{name}"), name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise Refusal(str(error)) from error


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="pitwatch")
def main() -> None:
    """Check a blackjack table's dealing against the rule book."""

"""Options that several commands share."""

from pathlib import Path

import click

config_option = click.option(
    "--config", "config_path", required=True, type=click.Path(path_type=Path), metavar="FILE", help="The table's TOML."
)
log_format_option = click.option(
    "--log-format", type=click.Choice(["json", "console"]), help="[default: console on a terminal, or json]"
)

"""`pitwatch pit`."""

import asyncio
from pathlib import Path

import click

from controller.cli.options import log_format_option
from controller.logs import configure_logs


@click.command()
@click.option(
    "--config", "config_path", required=True, type=click.Path(path_type=Path), metavar="FILE", help="The pit's TOML."
)
@log_format_option
def pit(config_path: Path, log_format: str | None) -> None:
    """Serve the pit screen for a floor of tables, and keep a copy of their journals."""
    from controller.floor.pit import run_pit  # slow to import, and `--help` needs none of it

    configure_logs(log_format)
    asyncio.run(run_pit(config_path))

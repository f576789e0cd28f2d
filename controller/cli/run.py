"""`pitwatch run`."""

import asyncio
from pathlib import Path

import click

from controller.cli.options import config_option, log_format_option
from controller.logs import configure_logs


@click.command()
@config_option
@click.option("--capture", type=click.Path(path_type=Path), metavar="DIR", help="Keep each device's raw bytes here.")
@click.option("--trace", type=click.Path(path_type=Path), metavar="FILE", help="Write all that is judged as a trace.")
@log_format_option
def run(config_path: Path, capture: Path | None, trace: Path | None, log_format: str | None) -> None:
    """Watch a live table and serve its pit screen."""
    from controller.table.live import run_table  # slow to import, and `--help` needs none of it

    configure_logs(log_format)
    asyncio.run(run_table(config_path, capture, trace))

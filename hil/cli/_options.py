"""The options that several commands share."""

from math import isnan
from pathlib import Path
from typing import Any

import click


class NumberRange(click.FloatRange):
    """`FloatRange` lets `nan` through."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if isnan(number := super().convert(value, param, ctx)):
            self.fail(f"{value} is not a number.", param, ctx)
        return number


keep_option = click.option(
    "--keep", type=click.Path(file_okay=False, path_type=Path), help="Keep each table's files in this folder."
)
noise_option = click.option(
    "--noise", type=NumberRange(0, 50), default=1.0, help="Multiplies the sensors' error rates."
)
command_option = click.option("--command", default="", help="The check to run in place of `pitwatch check`.")

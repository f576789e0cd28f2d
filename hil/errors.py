"""The errors that the rig prints without a traceback."""

import click


class RigError(click.ClickException):
    """Something that the user can put right."""

    exit_code = 2


class ProductError(RigError):
    """`pitwatch` did not start, failed, or ended when it should have run on. It fails only the scenario in hand."""

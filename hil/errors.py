"""The rig's one error for a user's mistake."""

import click


class RigError(click.ClickException):
    """Something that the user can put right. It is printed without a traceback."""

    exit_code = 2

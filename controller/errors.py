"""The one error that a user's mistake raises."""


class InputError(Exception):
    """Input that cannot be used. Its message names the place and the cause, and the command exits with 2."""

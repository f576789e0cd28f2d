"""What each role may do, beyond watching. A right is `review` (history and reports) or the type of an action."""

from typing import get_args

from controller.trace.lines import Action

ACTIONS = {str(action.__struct_config__.tag): action for action in get_args(Action)}

RIGHTS = {
    "display": [],
    "supervisor": ["review", *ACTIONS],
    "surveillance": ["review", "acknowledge", "flag_chip"],
    "technician": ["flag_chip"],
}

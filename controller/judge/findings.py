"""What the judge reports. Each type is also a line of `pitwatch check --json`."""

from msgspec import Struct


class _Finding(Struct, tag_field="kind", omit_defaults=True, kw_only=True):
    t: float
    round_start: float | None


class Violation(_Finding, tag="violation", kw_only=True):
    """A breach that the evidence proves."""

    code: str
    box: int | None = None
    amount: int | None = None  # cents that the player got beyond what was due; negative when the player is owed
    section: str  # as the rule set cites it; empty for a house control
    rules: str  # the title of the rule set
    title: str  # a few words, to be read from across the pit
    message: str  # what happened, what was due, and who is owed how much
    remedy: str  # the house's own, never law


class Corrected(_Finding, tag="corrected", kw_only=True):
    """The violation with this round, code and box was put right on the felt."""

    code: str
    box: int | None = None
    message: str


class Unverified(_Finding, tag="unverified", kw_only=True):
    """Something that the sensors could not settle. It is nobody's fault."""

    reason: str
    box: int | None = None
    message: str


class Warned(_Finding, tag="warning", kw_only=True):
    """Something for a supervisor to look at that breaks no rule we can cite, such as unshuffled decks."""

    code: str
    title: str
    message: str
    remedy: str


class RoundResult(_Finding, tag="round", kw_only=True):
    net: dict[int, int]  # what each box was due to win or lose, where the evidence settles it
    verified: list[int]  # the boxes whose settlement was seen to be right


Finding = Violation | Corrected | Unverified | Warned | RoundResult

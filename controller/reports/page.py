"""A report as one printable page, which runs no script and loads nothing."""

from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from controller.reports import words
from controller.reports.sections import for_reading
from controller.reports.summary import Grain, Summary
from controller.text import plain

_TICKS: dict[Grain, str] = {"hour": "%H:%M", "day": "%d %b", "month": "%b %Y"}
_templates = Environment(
    loader=PackageLoader("controller.reports"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


class Lean(NamedTuple):
    """How many of a dealer's money errors went each way."""

    dealer: str
    house: int
    players: int
    lead: bool


def as_page(summary: Summary, lists: bool = False) -> str:
    return _templates.get_template("report.html").render(
        summary=summary,
        words=words,
        plain=plain,
        sections=for_reading(summary, lists),
        ticks=[interval.start.strftime(_TICKS[summary.grain]) for interval in summary.activity],
        leans=_leans(summary),
    )


def _leans(summary: Summary) -> list[Lean]:
    led = {lead.dealer for lead in summary.leads}
    leans = []
    for name, account in summary.dealers.items():
        made = account.standing, account.corrected
        house, players = sum(each.underpayments for each in made), sum(each.overpayments for each in made)
        if house or players:
            leans.append(Lean(plain(name), house, players, name in led))
    return leans

"""The HTTP API for the past."""

from typing import TypeVar

import msgspec
from aiohttp import web

from controller.errors import InputError
from controller.pit.access.door import member_with
from controller.pit.api import FLOOR, TABLE, desk_named
from controller.pit.replies import reply
from controller.pit.review.questions import Errand, History, Replay, Report
from controller.pit.review.wicket import Wicket

Q = TypeVar("Q", Replay, History, Report)

_REPORT_POLICY = "default-src 'none'; style-src 'unsafe-inline'; form-action 'none'; frame-ancestors 'self'"
_REPORT_HEADERS = {
    "html": {"Content-Type": "text/html; charset=utf-8", "Content-Security-Policy": _REPORT_POLICY},
    "csv": {"Content-Type": "text/csv; charset=utf-8", "Content-Disposition": "attachment; filename=report.csv"},
    "json": {"Content-Type": "application/json"},
}


class Review:
    def __init__(self) -> None:
        self._quick, self._slow = Wicket(), Wicket()  # an alert's replay never waits behind a month's report

    def routes(self) -> list[web.RouteDef]:
        paths = {f"{TABLE}/round": self._replay, "/api/history": self._history, "/api/report": self._report}
        return [web.get(path, handler) for path, handler in paths.items()]

    async def close(self, _app: web.Application) -> None:
        await self._quick.close()
        await self._slow.close()

    async def _replay(self, request: web.Request) -> web.Response:
        question = _question(request, Replay)
        ask = self._quick.ask_ahead if question.ahead else self._quick.ask
        return reply(msgspec.Raw(await ask(_whole_errand(request, question))))

    async def _history(self, request: web.Request) -> web.Response:
        member_with("review", request)
        question = _question(request, History)
        journals, missing = _journals(request, question.table)
        found = msgspec.json.decode(await self._slow.ask(Errand(question, journals)))
        return reply(found | {"unread": found["unread"] + missing})

    async def _report(self, request: web.Request) -> web.Response:
        member_with("review", request)
        question = _question(request, Report)
        body = await self._slow.ask(_whole_errand(request, question))
        return web.Response(body=body, headers=_REPORT_HEADERS[question.format])


def _question(request: web.Request, shape: type[Q]) -> Q:
    given = {name: value for name, value in request.query.items() if value} | dict(request.match_info)
    try:
        return msgspec.convert(given, shape, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(f"The query is not what was expected: {error}") from error


def _journals(request: web.Request, table: str | None) -> tuple[dict[str, str], list[str]]:
    """The paths by table, and the tables that have none."""
    desks = {table: desk_named(request, table)} if table else request.app[FLOOR].desks
    paths = {name: str(desk.journal) for name, desk in desks.items() if desk.journal and desk.journal.exists()}
    return paths, [name for name in desks if name not in paths]


def _whole_errand(request: web.Request, question: Replay | Report) -> Errand:
    journals, missing = _journals(request, question.table)
    if missing or not journals:
        raise web.HTTPNotFound(text=f"There is no journal of {', '.join(missing) or 'any table'} to read.")
    return Errand(question, journals)

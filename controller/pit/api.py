"""The HTTP API for the present: tables, alerts, actions and metrics."""

import asyncio
from typing import Any

import msgspec
from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from controller.errors import InputError
from controller.pit.access.door import member_with
from controller.pit.access.roles import ACTIONS
from controller.pit.floor import MOVED_ON, NO_ROUND, Desk, Floor, Refused
from controller.pit.replies import read_body, reply
from controller.tomlfile import suggest
from controller.trace.lines import Action, VoidRound

FLOOR = web.AppKey("floor", Floor)
TABLE = "/api/tables/{table:[^/]+}"

NEEDS_NO_REASON = ("acknowledge", "dealer_change", "open_table", "close_table")
LONGEST = {"why": 300, "dealer": 40, "uid": 64, "flag": 40}

routes = web.RouteTableDef()


def desk_named(request: web.Request, table: str) -> Desk:
    if table not in request.app[FLOOR].desks:
        raise web.HTTPNotFound(text=f"There is no table {table[:40]}.")
    return request.app[FLOOR].desks[table]


@routes.get("/api/tables")
async def _tables(request: web.Request) -> web.Response:
    floor = request.app[FLOOR]
    return reply({"tables": [desk.board.summary() for desk in floor.desks.values()], "links": [*floor.links.values()]})


@routes.get(TABLE)
async def _table(request: web.Request) -> web.Response:
    board = desk_named(request, request.match_info["table"]).board
    return reply(board.summary() | board.detail() | {"alerts": list(board.alerts)})


@routes.get("/api/alerts")
async def _alerts(request: web.Request) -> web.Response:
    desks = request.app[FLOOR].desks.values()
    return reply({"alerts": [alert for desk in desks for alert in desk.board.alerts.unresolved.values()]})


@routes.post(f"{TABLE}/actions")
async def _act(request: web.Request) -> web.Response:
    desk, fields = desk_named(request, request.match_info["table"]), await read_body(request, dict[str, Any])
    kind = str(fields.pop("type", ""))
    if kind not in ACTIONS:
        raise InputError(f"type: {suggest(kind, ACTIONS)}")
    member, view = member_with(kind, request), desk.board.view
    shown, names_round = view.round_start if view else None, "round_start" in fields
    if fields.pop("round_start", shown) != shown:
        raise Refused(MOVED_ON)
    action = _action(kind, fields | {"t": 0.0, "by": member.name})
    if (voids := isinstance(action, VoidRound)) and shown is None:
        raise Refused(NO_ROUND)
    # The board lags the table, so the table checks the round again.
    # Shielded, so that a tablet that drops off the network leaves no action half done.
    await asyncio.shield(desk.act(action, shown if names_round or voids else None))
    return reply({"done": True})


def _action(kind: str, fields: dict[str, Any]) -> Action:
    known = [name for name in ACTIONS[kind].__struct_fields__ if name != "about"]  # which only an export has
    for name, value in fields.items():
        if name not in known:
            raise InputError(f"{name[:40]}: unknown field; {suggest(name, known)}")
        if name in LONGEST and isinstance(value, str):
            fields[name] = _tidy(name, value)
    if kind not in NEEDS_NO_REASON and not fields.get("why"):
        raise InputError("why: give a reason, for the journal")
    try:
        action: Action = msgspec.convert(fields, ACTIONS[kind])
    except msgspec.ValidationError as error:
        raise InputError(str(error)) from error
    return action


def _tidy(name: str, text: str) -> str:
    if len(text := " ".join(text.split())) > LONGEST[name]:
        raise InputError(f"{name}: longer than {LONGEST[name]} characters")
    return text


@routes.get("/metrics")
async def _metrics(request: web.Request) -> web.Response:
    families = list(request.app[FLOOR].registry.collect())
    text = await asyncio.to_thread(generate_latest, _Collected(families))
    return web.Response(body=text, headers={"Content-Type": CONTENT_TYPE_LATEST})


class _Collected(list[Any]):
    """Metrics already read on the loop, so that the slower work of writing them out can leave it."""

    def collect(self) -> list[Any]:
        return self

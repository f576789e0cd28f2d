"""Signing in and out, and the check that every other request passes."""

import asyncio
from collections.abc import Callable
from hashlib import sha256
from math import ceil
from typing import Annotated, ParamSpec, TypeVar

import structlog
from aiohttp import web
from aiohttp.typedefs import Handler
from msgspec import Meta, Struct

from controller.errors import InputError
from controller.pit.access.passwords import LONGEST, matches
from controller.pit.access.roles import RIGHTS
from controller.pit.access.staff import Member, Staff, key_of
from controller.pit.access.throttle import Throttle
from controller.pit.replies import read_body, reply

P = ParamSpec("P")
T = TypeVar("T")
Typed = Annotated[str, Meta(max_length=LONGEST)]

LONGEST_COOKIE = 400 * 24 * 3600  # browsers keep none for longer, so each visit renews it
RECHECK_SECONDS = 0.5
PUBLIC = ("session", "entrance", "asset")  # names of routes; none of them tells anything of a table

log = structlog.get_logger()


class SignIn(Struct):
    name: Typed = ""
    password: Typed = ""
    link: Typed = ""


class Door:
    def __init__(self, staff: Staff) -> None:
        self._staff = staff
        self._throttle = Throttle()
        self._hashing = asyncio.Lock()  # one at a time, to bound memory
        # Browsers share cookies among a host's ports, and a table and a pit may share a host.
        self._cookie = f"pitwatch-{sha256(bytes(staff.path)).hexdigest()[:8]}"

    def routes(self) -> list[web.RouteDef]:
        methods = {"GET": self._session, "POST": self._sign_in, "DELETE": self._sign_out}
        return [web.route(method, "/api/session", handler, name="session") for method, handler in methods.items()]

    @web.middleware
    async def admit(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        if request.match_info.route.name in PUBLIC:
            return await handler(request)
        if member := await self._member(request):
            request[_MEMBER] = member
            return await handler(request)
        if request.path == "/":
            raise web.HTTPSeeOther("/sign-in")
        raise web.HTTPUnauthorized(text="Sign in first.", headers={"WWW-Authenticate": "Bearer"})

    async def until_signed_out(self, request: web.Request) -> None:
        while await self._member(request):
            await asyncio.sleep(RECHECK_SECONDS)

    async def _member(self, request: web.Request) -> Member | None:
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            return await _ask(self._staff.holder, token.strip(), "token")
        session = request.cookies.get(self._cookie)
        return await _ask(self._staff.holder, session, "session") if session else None

    async def _session(self, request: web.Request) -> web.Response:
        if member := await self._member(request):
            return self._welcome(request, member, request.cookies.get(self._cookie))
        return reply({"error": "Sign in first.", "no_staff": not await _ask(self._staff.members)}, 401)

    async def _sign_in(self, request: web.Request) -> web.Response:
        given, address = await read_body(request, SignIn), request.remote or ""
        # Shielded, or a caller who hangs up would free the lock while the hash runs on.
        member = await asyncio.shield(self._by_link(given.link) if given.link else self._by_password(given, address))
        log.info("signed-in", name=member.name, role=member.role, address=address)
        return self._welcome(request, member, await _ask(self._staff.issue, member, "session"))

    async def _by_link(self, link: str) -> Member:
        member = await _ask(self._staff.holder, link, "link")
        first_use = await _ask(self._staff.revoke, link) if member else False
        if not (member and first_use):
            raise web.HTTPUnauthorized(text="That link has been used, or is more than an hour old.")
        return member

    async def _by_password(self, given: SignIn, address: str) -> Member:
        if wait := ceil(self._throttle.attempt(key_of(given.name), address)):
            text = f"Too many attempts. Try again in {ceil(wait / 60)} min."
            raise web.HTTPTooManyRequests(text=text, headers={"Retry-After": str(wait)})
        member = await _ask(self._staff.find, given.name)
        async with self._hashing:
            right = await asyncio.to_thread(matches, member.password if member else None, given.password)
        if not (member and right):
            log.warning("sign-in-refused", name=member and member.name, address=address)
            raise web.HTTPUnauthorized(text="Wrong name or password.")
        self._throttle.forgive(key_of(given.name), address)
        return member

    async def _sign_out(self, request: web.Request) -> web.Response:
        await _ask(self._staff.revoke, request.cookies.get(self._cookie, ""))
        response = reply({})
        response.del_cookie(self._cookie)
        return response

    def _welcome(self, request: web.Request, member: Member, session: str | None) -> web.Response:
        response = reply({"name": member.name, "role": member.role, "rights": RIGHTS[member.role]})
        if session:
            age = int(min(member.lifetime("session"), LONGEST_COOKIE))
            response.set_cookie(
                self._cookie, session, max_age=age, httponly=True, samesite="Strict", secure=request.secure
            )
        return response


_MEMBER = web.RequestKey("member", Member)


def member_with(right: str, request: web.Request) -> Member:
    member = request[_MEMBER]
    if right not in RIGHTS[member.role]:
        raise web.HTTPForbidden(text=f"The {member.role} role may not do that.")
    return member


async def _ask(query: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    try:
        return await asyncio.to_thread(query, *args, **kwargs)
    except InputError as error:
        log.error("staff-unusable", problem=str(error))
        raise web.HTTPServiceUnavailable(text="The staff list cannot be used. The server's log says why.") from error

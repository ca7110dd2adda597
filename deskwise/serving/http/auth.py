"""Checks each request's host, origin, token, rate and size, before its body is read."""

import ipaddress
import math
import time
from fnmatch import fnmatchcase
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from deskwise.serving.access.callers import Caller
from deskwise.serving.access.service import Service
from deskwise.serving.access.settings import ServerSettings, is_loopback

_PROTECTED = ("v1", "mcp")


def bearer_of(headers: Headers) -> str:
    scheme, _, secret = headers.get("authorization", "").partition(" ")
    return secret.strip() if scheme.lower() == "bearer" else ""


def _host_of(url: str) -> str:
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""


class _RateLimiter:
    """A bucket for each token, which holds a minute's requests."""

    def __init__(self, per_minute: int) -> None:
        self._cost = 60 / per_minute
        self._full_at: dict[str, float] = {}

    def wait(self, name: str) -> float:
        """Takes one request from the bucket and returns 0, or returns the seconds until there is one."""
        now = time.monotonic()
        owed = max(self._full_at.get(name, now) - now, 0) + self._cost
        if owed > 60:
            return owed - 60
        self._full_at[name] = now + owed
        return 0


class AuthMiddleware:
    """Leaves the caller of a protected path in `request.state.caller`."""

    def __init__(self, app: ASGIApp, service: Service) -> None:
        self._app = app
        self._tokens = service.tokens()
        self._settings: ServerSettings = service.settings
        self._rate = _RateLimiter(self._settings.requests_per_minute)
        self._max_bytes = self._settings.max_request_mb * 1_000_000

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers = Headers(scope=scope)
        size = 0

        async def receive_within_limit() -> Message:
            nonlocal size
            message = await receive()
            size += len(message.get("body", b""))
            self._check_size(size)
            return message

        async def send_privately(message: Message) -> None:
            if message["type"] == "http.response.start":
                sent = MutableHeaders(scope=message)
                sent.setdefault("cache-control", "no-store")
                sent.setdefault("x-content-type-options", "nosniff")
            await send(message)

        try:
            self._check_site(headers)
            if scope["path"].lstrip("/").partition("/")[0] in _PROTECTED:
                scope.setdefault("state", {})["caller"] = self._admit(headers)
            self._check_size(int(headers.get("content-length", 0)))
        except HTTPException as refusal:
            response = JSONResponse({"detail": refusal.detail}, refusal.status_code, refusal.headers)
            return await response(scope, receive, send_privately)
        return await self._app(scope, receive_within_limit, send_privately)

    def _check_site(self, headers: Headers) -> None:
        """A web page can point a name of its own at this address, and would then count as this server's own page."""
        host = _host_of("//" + headers.get("host", ""))
        if not (self._is_named(host) or is_loopback(host) or self._is_own_address(host)):
            raise HTTPException(400, "the Host header names another server; add its name to `allowed_hosts`")
        origin = headers.get("origin")
        if origin and origin.partition("://")[2] != headers["host"] and not self._is_named(_host_of(origin)):
            raise HTTPException(403, "the request comes from another site's page; add its name to `allowed_hosts`")

    def _is_named(self, host: str) -> bool:
        return bool(host) and any(fnmatchcase(host, name.lower()) for name in self._settings.allowed_hosts)

    def _is_own_address(self, host: str) -> bool:
        """Unlike a name, an address can't be pointed elsewhere."""
        try:
            ipaddress.ip_address(host)
        except ValueError:
            return host == self._settings.host.lower()
        return not is_loopback(self._settings.host)

    def _admit(self, headers: Headers) -> Caller:
        secret = bearer_of(headers)
        if not secret or not (caller := self._tokens.authenticate(secret)):
            cause = (
                "the token is unknown or revoked" if secret else "the header `Authorization: Bearer TOKEN` is missing"
            )
            raise HTTPException(401, f"{cause}; `deskwise token add` makes one", {"WWW-Authenticate": "Bearer"})
        if wait := math.ceil(self._rate.wait(caller.name)):
            limit = self._settings.requests_per_minute
            detail = f"token {caller.name!r} is over {limit} requests a minute; try again in {wait} s"
            raise HTTPException(429, detail, {"Retry-After": str(wait)})
        return caller

    def _check_size(self, size: int) -> None:
        if size > self._max_bytes:
            limit = self._settings.max_request_mb
            raise HTTPException(413, f"the body is over {limit} MB; send less, or raise `max_request_mb`")

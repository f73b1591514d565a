"""Gives each request an id, a caller and a quota, and logs and times it."""

import asyncio
import logging
import re
import secrets
import time
from contextlib import suppress

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from retcert import logs, metrics
from retcert.api import problems
from retcert.api.access import Authenticator
from retcert.api.disconnects import DisconnectWatch
from retcert.errors import AbandonedError, NotFoundError, ProblemError
from retcert.sessions.limits import Capacity, Quota
from retcert.settings import Settings

_PLAIN_ID = re.compile(r"[\w.-]{1,128}", re.ASCII)
_CALLER_LEFT = 499
"""The status that is recorded for a request that got no answer, as nginx does."""

log = logging.getLogger("retcert.requests")


class RequestMiddleware:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        self._settings = settings
        self._authenticator = Authenticator(settings)
        self._capacity = Capacity(settings.memory_bytes)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        started, status = time.perf_counter(), 0
        headers = Headers(scope=scope)
        offered = headers.get("x-request-id", "")
        request_id = offered if _PLAIN_ID.fullmatch(offered) else secrets.token_hex(8)
        logs.request_id.set(request_id)

        state = scope.setdefault("state", {})
        state["quota"] = quota = Quota(self._settings, self._capacity)

        watch = DisconnectWatch(receive, quota)

        async def send_with_id(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [*message["headers"], (b"x-request-id", request_id.encode())]
                watch.stop()
                # The work is done, and a slow reader must not keep others from theirs.
                quota.release()
            if message.get("more_body"):
                await asyncio.wait_for(send(message), self._settings.stall_seconds)
            else:
                await send(message)

        try:
            path = scope["path"].removeprefix(scope.get("root_path", ""))
            state["caller"] = self._authenticator.admit(path, headers)
            if "\0" in path:
                # PostgreSQL refuses such text, even to compare it.
                raise NotFoundError("No path has a NUL character in it")
            if scope["method"] != "POST":
                # No such route reads a body, whose end would start the watch.
                watch.start()
            with watch.scope, suppress(AbandonedError):
                await self._app(scope, watch.receive, send_with_id)
        except Exception as error:
            if status:
                raise
            if not isinstance(error, ProblemError):
                log.exception("The request failed")
            await problems.translate(error)(scope, receive, send_with_id)
        finally:
            watch.stop()
            quota.release()
            _record(scope, status or _CALLER_LEFT, time.perf_counter() - started)


def _record(scope: Scope, status: int, seconds: float) -> None:
    """Log the route, and neither the path nor the query: those could hold a secret."""
    route = getattr(scope.get("route"), "path", "other")
    metrics.REQUEST_SECONDS.labels(scope["method"], route, status).observe(seconds)
    fields = {
        "method": scope["method"],
        "route": route,
        "id": scope.get("path_params", {}).get("id"),
        "status": status,
        "ms": round(1000 * seconds, 2),
        "caller": getattr(scope["state"].get("caller"), "fingerprint", None),
    }
    log.info("Answered", extra={"fields": fields})

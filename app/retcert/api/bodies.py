"""From the bytes of a body, in whichever form, to one validated request."""

import asyncio
import hashlib
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

from anyio import to_thread
from fastapi import Depends, Request
from starlette.requests import ClientDisconnect

from retcert.errors import StalledError, TooLargeError, UnsupportedMediaError
from retcert.sessions.allowance import Allowance
from retcert.wire import json, models, npz

Result = TypeVar("Result")

_SMALL_JSON_BYTES = 128 * 1024


async def _allowance(request: Request) -> Allowance:
    allowance: Allowance = request.state.allowance
    return allowance


Allowed = Annotated[Allowance, Depends(_allowance)]


def decoded(model: type[models.Request]) -> Any:
    """Marks the parameter of an endpoint that is its body."""
    return Depends(Decoder(model))


@dataclass(frozen=True)
class Decoder:
    model: type[models.Request]
    media_types: tuple[str, ...] = (json.MEDIA_TYPE, npz.MEDIA_TYPE)

    async def __call__(self, request: Request) -> models.Request:
        allowance = await _allowance(request)
        body = await _whole_body(request, allowance)
        if not body:
            return self.model.parse({})
        media_type = request.headers.get("content-type", "").partition(";")[0].strip().lower()
        if media_type not in self.media_types:
            raise UnsupportedMediaError(
                f"Found Content-Type {media_type or 'missing'},"
                f" expected {' or '.join(self.media_types)}"
            )

        def decode() -> models.Request:
            if media_type == npz.MEDIA_TYPE:
                return self.model.parse(npz.decode(body, allowance.unpack))
            allowance.reserve(json.decoded_bytes(body))
            return self.model.parse(json.decode(body))

        # A small npz may unpack to much.
        small = media_type == json.MEDIA_TYPE and len(body) < _SMALL_JSON_BYTES
        return await run(decode, quick=small)


async def run(work: Callable[[], Result], *, quick: bool) -> Result:
    """Quick work stays on the event loop, as the trip to a thread would cost as much."""
    return work() if quick else await to_thread.run_sync(work)


async def _whole_body(request: Request, allowance: Allowance) -> bytes:
    parts = []
    async for chunk in chunks(request, allowance.limits.max_body_bytes):
        allowance.reserve(2 * len(chunk))
        parts.append(chunk)
    return b"".join(parts)


async def chunks(request: Request, most_bytes: int) -> AsyncIterator[bytes]:
    """The body as it arrives. Leaves its digest in `request.state` if idempotency needs one."""
    patience: float = request.app.state.settings.stall_seconds
    digest = hashlib.sha256() if "idempotency-key" in request.headers else None
    declared, received = int(request.headers.get("content-length", 0)), 0
    stream = request.stream()
    while max(declared, received) <= most_bytes:
        try:
            async with asyncio.timeout(patience):
                chunk = await anext(stream, None)
        except (TimeoutError, ClientDisconnect):
            raise StalledError(f"The body stopped arriving after {received} bytes") from None
        if chunk is None:
            request.state.body_digest = digest and digest.hexdigest()
            return
        received += len(chunk)
        if digest:
            digest.update(chunk)
        yield chunk
    raise TooLargeError(f"The body is larger than the limit of {most_bytes:d} bytes")

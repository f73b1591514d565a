"""Receives a request's body in chunks: unzipped, within a limit on its size, and whole."""

import asyncio
import hashlib
import zlib
from collections.abc import AsyncIterator
from contextlib import suppress

from fastapi import Request

from retcert.errors import StalledError, TooLargeError, UnreadableError, UnsupportedEncodingError

_GZIP_WINDOW = 16 + zlib.MAX_WBITS
_INFLATED_BYTES = 256 * 1024


async def chunks(
    request: Request, most_bytes: int, *, hashed: bool = False
) -> AsyncIterator[bytes]:
    """Yield the body as it arrives, and leave its digest in `request.state` if one is needed.

    The limit holds both for the bytes that are sent and for what they unzip to. The digest is of
    the unzipped bytes, so it is that of the caller's file however that travelled.
    """
    digest = hashlib.sha256() if hashed or "idempotency-key" in request.headers else None
    body, size = _received(request, most_bytes), 0
    async for chunk in _unzipped(body) if _is_gzip(request) else body:
        if (size := size + len(chunk)) > most_bytes:
            raise TooLargeError(f"The body unzips to more than the limit of {most_bytes:d} bytes")
        if digest:
            digest.update(chunk)
        yield chunk
    request.state.body_digest = digest and digest.hexdigest()


def declared_length(request: Request) -> int:
    return int(request.headers.get("content-length", 0))


def _is_gzip(request: Request) -> bool:
    """Say whether the body is gzip, and refuse any other encoding."""
    declared = ", ".join(request.headers.getlist("content-encoding"))
    codings = [name for name in declared.lower().replace(",", " ").split() if name != "identity"]
    if codings not in ([], ["gzip"], ["x-gzip"]):
        raise UnsupportedEncodingError(f"Found Content-Encoding {declared}, expected gzip or none")
    return bool(codings)


async def _received(request: Request, most_bytes: int) -> AsyncIterator[bytes]:
    patience: float = request.app.state.settings.stall_seconds
    declared, received = declared_length(request), 0
    more = True
    while more and max(declared, received) <= most_bytes:
        message = None
        with suppress(TimeoutError):
            async with asyncio.timeout(patience):
                message = await request.receive()
        if message is None or message["type"] == "http.disconnect":
            raise StalledError(f"The body stopped arriving after {received} bytes")
        chunk, more = message.get("body", b""), message.get("more_body", False)
        if (received := received + len(chunk)) <= most_bytes:
            yield chunk
    if max(declared, received) > most_bytes:
        raise TooLargeError(f"The body is larger than the limit of {most_bytes:d} bytes")
    # Some servers drop the body of a request that offers an upgrade, chunked or not.
    if received < declared or (
        not received and all(name in request.headers for name in ("transfer-encoding", "upgrade"))
    ):
        raise UnreadableError("The body that the headers announce did not arrive whole")


async def _unzipped(body: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    """Yield what the gzip members hold, in pieces so small that other requests go on between."""
    member = None
    async for rest in body:
        while rest:
            if member is None or member.eof:
                member = zlib.decompressobj(_GZIP_WINDOW)
            try:
                piece = member.decompress(rest, _INFLATED_BYTES)
            except zlib.error as error:
                raise UnreadableError(f"The body is not the gzip that it says: {error}") from None
            rest = member.unused_data if member.eof else member.unconsumed_tail
            yield piece
            await asyncio.sleep(0)
    if member is not None and not member.eof:
        raise UnreadableError("The gzip body is cut short")

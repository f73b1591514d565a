"""Keeps some connections to a local server busy for a few seconds."""

import asyncio
import re
import time
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from benchmarks.servers import Body, Server


class Load(NamedTuple):
    per_second: float
    p99: float


def apply(server: Server, paths: Sequence[str], body: Body, seconds: float = 4) -> Load:
    """Post the body again and again, on one connection for each of the `paths`."""
    latencies = []

    async def keep_asking(path: str, until: float) -> None:
        head = (
            f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Type: {body.media_type}\r\n"
            f"Content-Length: {len(body.content)}\r\n\r\n"
        )
        request = head.encode() + body.content
        reader, writer = await asyncio.open_connection("127.0.0.1", server.port)
        while (start := time.perf_counter()) < until:
            writer.write(request)
            answer = await reader.readuntil(b"\r\n\r\n")
            if not answer.startswith(b"HTTP/1.1 20"):
                raise RuntimeError(answer.decode())
            await reader.readexactly(int(re.findall(rb"content-length: (\d+)", answer)[0]))
            latencies.append(time.perf_counter() - start)
        writer.close()

    async def all_at_once() -> None:
        until = time.perf_counter() + seconds
        await asyncio.gather(*(keep_asking(path, until) for path in paths))

    asyncio.run(all_at_once())
    return Load(len(latencies) / seconds, float(np.quantile(latencies, 0.99)))

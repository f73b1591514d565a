"""Drops the work that has not begun when a request's caller hangs up."""

import asyncio
from contextlib import suppress

from anyio import CancelScope
from starlette.types import Message, Receive

from retcert.sessions.limits import Quota

_GRACE_SECONDS = 0.05
"""Most requests are answered sooner, and so are spared the task that listens."""


class DisconnectWatch:
    """Listens on a request's connection, from soon after its body to the start of its answer.

    Cancelling `scope` takes the request out of the queues on the event loop: those for a thread
    and for a session's writes. It leaves a running thread to finish, so no commit is cut short.
    The queue for heavy work is waited on in a thread, and is left through the quota.
    """

    def __init__(self, receive: Receive, quota: Quota) -> None:
        self.scope = CancelScope()
        self._receive = receive
        self._quota = quota
        self._listening: asyncio.Handle | asyncio.Task[None] | None = None

    async def receive(self) -> Message:
        """Pass the body on, and start to listen once it is whole."""
        message = await self._receive()
        if message["type"] == "http.request" and not message.get("more_body"):
            self.start()
        return message

    def start(self) -> None:
        if self._listening is None:
            self._listening = asyncio.get_running_loop().call_later(_GRACE_SECONDS, self._spawn)

    def stop(self) -> None:
        if self._listening is not None:
            self._listening.cancel()

    def _spawn(self) -> None:
        self._listening = asyncio.create_task(self._listen())

    async def _listen(self) -> None:
        # A task that ends in an error would hold the request until the next garbage collection.
        with suppress(asyncio.CancelledError):
            while (await self._receive())["type"] != "http.disconnect":
                pass
            self._quota.abandon()
            self.scope.cancel()

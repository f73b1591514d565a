"""Lets writes that arrive together share one transaction, and so one flush of the disk."""

import asyncio
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import TypeAlias

from sqlalchemy import Connection

Write: TypeAlias = Callable[[Connection], object]


@dataclass(eq=False)
class _Waiter:
    write: Write
    ended: asyncio.Event = field(default_factory=asyncio.Event)
    error: BaseException | None = None


class GroupCommit:
    """Writes queue on the event loop, and one thread at a time commits all that have queued up.

    No write waits for company: one that is alone is committed at once.
    """

    def __init__(self, writing: Callable[[], AbstractContextManager[Connection]]) -> None:
        self._writing = writing
        self._queue: list[_Waiter] = []
        self._draining: asyncio.Task[None] | None = None

    async def commit(self, write: Write) -> None:
        """Return once `write` is on disk, or raise. It may be run, undone and run again."""
        self._queue.append(waiter := _Waiter(write))
        if self._draining is None or self._draining.done():
            self._draining = asyncio.create_task(self._drain())
        await waiter.ended.wait()
        try:
            if waiter.error is not None:
                raise waiter.error
        finally:
            waiter.error = None  # A cycle through its traceback would hold the request's arrays.

    async def _drain(self) -> None:
        loop = asyncio.get_running_loop()
        while self._queue:
            group, self._queue = self._queue, []
            pending = group
            try:
                while pending:
                    pending = await loop.run_in_executor(None, self._attempt, pending)
            except RuntimeError as no_thread:
                for waiter in pending:
                    waiter.error = no_thread
            for waiter in group:
                waiter.ended.set()

    def _attempt(self, group: list[_Waiter]) -> list[_Waiter]:
        """Run one transaction. If a write fails, return the others, which were undone with it."""
        running = None
        try:
            with self._writing() as connection:
                for running in group:
                    running.write(connection)
                running = None
        except BaseException as error:
            # A failed commit may be on disk all the same, so none of it is tried again.
            for waiter in group if running is None else [running]:
                waiter.error = error
        return [waiter for waiter in group if waiter.error is None] if running else []

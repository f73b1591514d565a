"""Lets writes that arrive together share one transaction, and so one flush of the disk."""

import threading
from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import TypeAlias

from sqlalchemy import Connection

Write: TypeAlias = Callable[[Connection], object]


@dataclass(eq=False)
class _Waiter:
    write: Write
    woken: threading.Event = field(default_factory=threading.Event)
    """Set once the write has ended, or when its thread is to lead the next group."""
    ended: bool = False
    error: BaseException | None = None


class GroupCommit:
    """One caller at a time leads: it makes its own write, and all that queued up before it began.

    No write waits for company: one that is alone is committed at once.
    """

    def __init__(self, writing: Callable[[], AbstractContextManager[Connection]]) -> None:
        self._writing = writing
        self._lock = threading.Lock()
        self._queue: list[_Waiter] = []
        """The first is the leader. A write stays here until it has ended."""

    def commit(self, write: Write) -> None:
        """Return once `write` is on disk, or raise. It may be run, undone and run again."""
        waiter = _Waiter(write)
        with self._lock:
            self._queue.append(waiter)
            self._queue[0].woken.set()
        waiter.woken.wait()
        if not waiter.ended:
            self._lead(self._queue.copy())
        if waiter.error is not None:
            raise waiter.error

    def _lead(self, group: list[_Waiter]) -> None:
        pending = group
        while pending:
            pending = self._attempt(pending)
        with self._lock:
            del self._queue[: len(group)]
            for waiter in group:
                waiter.ended = True
            for waiter in self._queue[:1] + group:
                waiter.woken.set()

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

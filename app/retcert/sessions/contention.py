"""Retries a write that lost a race, and keeps quick writes from starving a slow one.

A write that has lost much time marks the session, and others wait for it. The mark is a courtesy
and no lock: it holds up no other session, and only the stamp keeps a commit right.
"""

import asyncio
import secrets
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

from sqlalchemy import Connection

from retcert.errors import UnavailableError
from retcert.store import sessions
from retcert.store.database import Database, WriteRaceError
from retcert.store.sessions import SessionRow

_TOLERATED_LOSS_SECONDS = 0.05
_LOOK_SECONDS = 0.01

Result = TypeVar("Result")


class _TakenError(Exception):
    """Another writer has marked the session, so this attempt must wait."""


class WriteTurn:
    def __init__(self, database: Database, session_id: str) -> None:
        self._database = database
        self._session_id = session_id
        self._token: str | None = None
        self._lost_seconds = 0.0
        self._first_seen: dict[str, float] = {}

    async def retry(self, attempt: Callable[[], Awaitable[Result]]) -> Result:
        """Repeat an attempt until no other writer disturbs it."""
        try:
            while True:
                started = time.monotonic()
                try:
                    return await attempt()
                except _TakenError as taken:
                    await self._wait(*taken.args)
                except WriteRaceError:
                    await self._lose(time.monotonic() - started)
        finally:
            if self._token is not None:
                # The commit stands, and the mark will lapse.
                with suppress(UnavailableError):
                    await self._pass(self._token, None)

    def yield_to_others(self, row: SessionRow) -> None:
        """End the attempt, to be made again later, if another writer has marked the session."""
        if row.turn not in (None, self._token):
            raise _TakenError(row.turn, row.turn_seconds)

    async def _wait(self, token: str, seconds: float) -> None:
        """Clear a mark that has lapsed by this process's clock: its holder may have died."""
        now = time.monotonic()
        if now - self._first_seen.setdefault(token, now) > seconds:
            await self._pass(token, None)
        await asyncio.sleep(_LOOK_SECONDS)

    async def _lose(self, seconds: float) -> None:
        self._lost_seconds += seconds
        if self._lost_seconds > _TOLERATED_LOSS_SECONDS:
            held, self._token = self._token, secrets.token_hex(8)
            await self._pass(held, self._token, 1 + 2 * self._lost_seconds)

    async def _pass(self, held: str | None, token: str | None, seconds: float = 0) -> None:
        def write(connection: Connection) -> None:
            sessions.pass_turn(connection, self._session_id, held, token, seconds)

        await self._database.commit(write)

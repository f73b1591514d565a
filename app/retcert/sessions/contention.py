"""Retries a write that lost a race, and keeps quick writes from starving a slow one.

A write that has lost much time marks the session, and others wait for it. The mark is a courtesy
and no lock: it holds up no other session, and what is committed never depends on it.
"""

import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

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

    def retry(self, attempt: Callable[[], Result]) -> Result:
        """Repeat an attempt until no other writer disturbs it."""
        try:
            while True:
                started = time.monotonic()
                try:
                    return attempt()
                except _TakenError as taken:
                    self._wait(*taken.args)
                except WriteRaceError:
                    self._lose(time.monotonic() - started)
        finally:
            if self._token is not None:
                # The commit stands, and the mark will lapse.
                with suppress(UnavailableError):
                    self._pass(self._token, None)

    def yield_to_others(self, row: SessionRow) -> None:
        """End the attempt, to be made again later, if another writer has marked the session."""
        if row.turn not in (None, self._token):
            raise _TakenError(row.turn, row.turn_seconds)

    def _wait(self, token: str, seconds: float) -> None:
        """Clear a mark that has lapsed by this process's clock: its holder may have died."""
        now = time.monotonic()
        if now - self._first_seen.setdefault(token, now) > seconds:
            self._pass(token, None)
        time.sleep(_LOOK_SECONDS)

    def _lose(self, seconds: float) -> None:
        self._lost_seconds += seconds
        if self._lost_seconds > _TOLERATED_LOSS_SECONDS:
            held, self._token = self._token, secrets.token_hex(8)
            self._pass(held, self._token, 1 + 2 * self._lost_seconds)

    def _pass(self, held: str | None, token: str | None, seconds: float = 0) -> None:
        with self._database.writing() as connection:
            sessions.pass_turn(connection, self._session_id, held, token, seconds)

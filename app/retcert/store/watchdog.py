"""Tells a frozen PostgreSQL from a slow statement, so that no request waits for it for ever.

A stopped server's kernel still acknowledges packets, so no TCP timeout fires, and the server cannot
enforce its own. A deadline for each statement would cut off honest work. So when a statement gets
no reply for a second, a new connection asks whether the server answers at all.
"""

import math
import threading
import time
from collections.abc import Callable
from contextlib import closing
from typing import Any, TypeVar

import psycopg
from psycopg.abc import PQGen
from psycopg.errors import ConnectionTimeout

_SILENCE_SECONDS = 1
_VERDICT_SECONDS = 1
_MESSAGE = "the server does not answer"

Result = TypeVar("Result")


class _WatchedConnection(psycopg.Connection[Any]):
    """After each `silence_seconds` without a reply, it closes unless `keep_waiting()` is true."""

    silence_seconds: float = _SILENCE_SECONDS
    keep_waiting: Callable[[], bool]

    def wait(self, gen: PQGen[Result], *args: Any, **kwargs: Any) -> Result:
        try:
            return super().wait(self._watched(gen), *args, **kwargs)
        except ConnectionTimeout:
            self.close()
            raise

    def _watched(self, operation: PQGen[Result]) -> PQGen[Result]:
        """Relay the operation. The driver sends a false value after each idle 0.1 s."""
        try:
            event, heard, patient = next(operation), time.monotonic(), True
            while True:
                if ready := (yield event):
                    heard, patient = time.monotonic(), True
                elif not patient:
                    raise ConnectionTimeout(_MESSAGE)
                elif time.monotonic() - heard > self.silence_seconds:
                    # One more poll follows, as the reply may come while the question is asked.
                    patient, heard = self.keep_waiting(), time.monotonic()
                event = operation.send(ready)
        except StopIteration as end:
            result: Result = end.value
            return result


class Watchdog:
    """Opens connections to one server. They share its last verdict, so a crowd asks only once."""

    def __init__(self) -> None:
        self._asking = threading.Lock()
        self._answers, self._verdict_until = True, -math.inf

    def connect(self, *args: Any, **options: Any) -> psycopg.Connection[Any]:
        if not self._answers and time.monotonic() < self._verdict_until:
            raise ConnectionTimeout(_MESSAGE)
        try:
            connection = _WatchedConnection.connect(*args, **options)
        except ConnectionTimeout:
            self._record(answers=False)
            raise
        # Of several hosts or addresses, the one that answered is the one to ask.
        info = connection.info
        server = options | {"host": info.host, "hostaddr": info.hostaddr, "port": info.port}
        connection.keep_waiting = lambda: self._server_answers(server)
        return connection

    def _server_answers(self, server: dict[str, Any]) -> bool:
        with self._asking:
            if time.monotonic() >= self._verdict_until:
                self._record(answers=_answers(server))
            return self._answers

    def _record(self, *, answers: bool) -> None:
        self._answers, self._verdict_until = answers, time.monotonic() + _VERDICT_SECONDS


def _answers(server: dict[str, Any]) -> bool:
    """Connect and run a query, since a pooler accepts connections on a frozen server's behalf."""
    try:
        with closing(_WatchedConnection.connect(**server, autocommit=True)) as probe:
            probe.silence_seconds = float(server["connect_timeout"]) or math.inf
            probe.keep_waiting = lambda: False
            probe.execute("SELECT 1")
    except psycopg.Error as error:
        # A refusal, as for too many connections, is an answer.
        return not isinstance(error, ConnectionTimeout)
    return True

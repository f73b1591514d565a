"""Limits on each request's memory and work. Checked in advance, so overload kills no process."""

import threading
from collections.abc import Callable
from typing import NamedTuple

from retcert.errors import AbandonedError, InvalidInputError, TooLargeError, UnavailableError
from retcert.settings import MIB, Settings

HEAVY_IN_FLIGHT = 128
"""Requests with heavy work, running or waiting. Each holds a thread."""

_HEAVY_AT_ONCE = 6
_HEAVY_OPERATIONS = 1e9


class Cost(NamedTuple):
    """The memory and arithmetic of some work, estimated generously from shapes alone."""

    floats: float
    """How many float64 are held at the peak."""
    operations: float = 0
    cells: int = 0
    """The size of a grid that the request would make."""

    def plus(self, other: "Cost") -> "Cost":
        floats, operations = self.floats + other.floats, self.operations + other.operations
        return Cost(floats, operations, max(self.cells, other.cells))


class Capacity:
    """What the requests in flight in this process share: memory, and seats for heavy work."""

    def __init__(self, memory_bytes: int) -> None:
        self._free_bytes = memory_bytes
        self._lock = threading.Lock()
        self._heavy: list[object] = []
        """The requests with heavy work, in the order of their coming. The first few have seats."""
        self._heavy_changed = threading.Condition()

    def take(self, size: int) -> None:
        with self._lock:
            if size > self._free_bytes:
                raise UnavailableError(
                    "The requests in flight use all the memory set aside. Send this one again soon."
                )
            self._free_bytes -= size

    def give_back(self, size: int) -> None:
        with self._lock:
            self._free_bytes += size

    def wait_for_seat(self, request: object, has_left: Callable[[], bool]) -> None:
        """Sleep until heavy work may start, or until the caller has left.

        Too much heavy work at once would slow light requests.
        """
        with self._heavy_changed:
            if len(self._heavy) >= HEAVY_IN_FLIGHT:
                raise UnavailableError("Too much heavy work is waiting. Send this again soon.")
            self._heavy.append(request)
            self._heavy_changed.wait_for(
                lambda: request in self._heavy[:_HEAVY_AT_ONCE] or has_left()
            )

    def wake_waiting(self) -> None:
        with self._heavy_changed:
            self._heavy_changed.notify_all()

    def leave_seat(self, request: object) -> None:
        """Take the request out of the queue, whether or not it had reached a seat."""
        with self._heavy_changed:
            self._heavy.remove(request)
            self._heavy_changed.notify_all()


class Quota:
    """What one request has taken from the process's `Capacity`."""

    def __init__(self, limits: Settings, capacity: Capacity) -> None:
        self.limits = limits
        self._capacity = capacity
        self._reserved = 0
        self._for_work = 0
        self._seated = False
        self._abandoned = False

    def reserve(self, size: int) -> None:
        if (total := self._reserved + size) > self.limits.memory_bytes:
            raise TooLargeError(
                f"The request would need about {total // MIB} MiB of memory; the limit"
                f" (RETCERT_MEMORY_BYTES) is {self.limits.memory_bytes // MIB} MiB."
                " Send less at a time, or send large arrays as npz."
            )
        self._capacity.take(size)
        self._reserved = total

    def reserve_unpacked(self, size: int) -> None:
        """Reserve room for what a body unpacks to, which counts against the limit on a body too."""
        if size > self.limits.max_body_bytes:
            raise TooLargeError(
                f"With its arrays decoded, the body takes {size} bytes; the limit is"
                f" {self.limits.max_body_bytes:d}"
            )
        self.reserve(size)

    def is_trivial(self, cost: Cost) -> bool:
        """Say whether this work on the request's body takes less time than a trip to a thread."""
        return cost.operations < 2e6 and cost.floats + self._reserved / 8 < 1e5

    def charge(self, cost: Cost) -> None:
        """Admit a piece of work, or refuse it. Pieces follow one another, so they share memory.

        Heavy work may have to wait, so this is not for the event loop or a transaction.
        """
        if cost.cells > (most := self.limits.max_cells):
            detail = f"found {cost.cells}, expected at most {most} (RETCERT_MAX_CELLS)"
            raise InvalidInputError.at("cells", detail)
        if cost.operations > self.limits.max_operations:
            raise InvalidInputError.at(
                (),
                f"found shapes that ask for about {cost.operations:.1e} operations, expected at"
                f" most {self.limits.max_operations:.1e} (RETCERT_MAX_OPERATIONS)",
            )
        if cost.operations > _HEAVY_OPERATIONS and not self._seated:
            self._capacity.wait_for_seat(self, lambda: self._abandoned)
            self._seated = True
        if self._abandoned:
            raise AbandonedError
        if (size := int(8 * cost.floats)) > self._for_work:
            self.reserve(size - self._for_work)
            self._for_work = size

    def require_upkeep(self, after: Cost, before: Cost | None = None) -> None:
        """Refuse to make a session that these limits would not let be read, changed or forked.

        One that is past them already, as they were lowered, may change in ways that add nothing.
        """
        limits, before = self.limits, before or Cost(0)
        if after.floats > max(limits.memory_bytes / 8, before.floats):
            raise TooLargeError(
                f"The session would then need about {8 * after.floats // MIB:.0f} MiB of memory to"
                " be read, changed or forked; the limit (RETCERT_MEMORY_BYTES) is"
                f" {limits.memory_bytes // MIB} MiB."
            )
        if after.operations > max(limits.max_operations, before.operations):
            raise InvalidInputError.at(
                (),
                f"found a session that would then ask for about {after.operations:.1e} operations"
                f" to be read, changed or forked, expected at most {limits.max_operations:.1e}"
                " (RETCERT_MAX_OPERATIONS)",
            )

    def abandon(self) -> None:
        """Admit no more work, as the caller has gone. What is under way is left to finish."""
        self._abandoned = True
        self._capacity.wake_waiting()

    def keep_only(self, size: int) -> None:
        """Give back what a finished stage, such as decoding, no longer needs."""
        spare = max(self._reserved - size, 0)
        self._capacity.give_back(spare)
        self._reserved -= spare
        self._for_work = 0

    def release(self) -> None:
        self.keep_only(0)
        if self._seated:
            self._seated = False
            self._capacity.leave_seat(self)

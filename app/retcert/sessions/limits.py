"""Limits on each request's memory and work. Checked in advance, so overload kills no process."""

import threading
from typing import NamedTuple

from retcert.errors import InvalidInputError, TooLargeError, UnavailableError
from retcert.settings import MIB, Settings

HEAVY_IN_FLIGHT = 128
"""Requests with heavy work, running or waiting. Each holds a thread."""

_HEAVY_AT_ONCE = 6
_HEAVY_OPERATIONS = 1e9


class Cost(NamedTuple):
    """An estimate from shapes alone, on the generous side."""

    floats: float
    """How many float64 are held at the peak."""
    operations: float = 0
    cells: int = 0
    """The size of a grid that the request would make."""

    @property
    def is_trivial(self) -> bool:
        """Say whether the work takes less time than a trip to another thread."""
        return self.operations < 2e6 and self.floats < 1e5

    def plus(self, other: "Cost") -> "Cost":
        floats, operations = self.floats + other.floats, self.operations + other.operations
        return Cost(floats, operations, max(self.cells, other.cells))


class Capacity:
    """What the requests in flight in this process share: memory, and seats for heavy work."""

    def __init__(self, memory_bytes: int) -> None:
        self._free_bytes = memory_bytes
        self._lock = threading.Lock()
        self._seats = threading.Semaphore(_HEAVY_AT_ONCE)
        self._places = threading.Semaphore(HEAVY_IN_FLIGHT)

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

    def wait_for_seat(self) -> None:
        """Sleep until heavy work may start. Too much of it at once would slow light requests."""
        if not self._places.acquire(blocking=False):
            raise UnavailableError("Too much heavy work is waiting. Send this again soon.")
        self._seats.acquire()

    def leave_seat(self) -> None:
        self._seats.release()
        self._places.release()


class Quota:
    """What one request has taken from the process's `Capacity`."""

    def __init__(self, limits: Settings, capacity: Capacity) -> None:
        self.limits = limits
        self._capacity = capacity
        self._reserved = 0
        self._for_work = 0
        self._seated = False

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
                f"Unpacked, with arrays as float64, the body takes {size} bytes; the limit is"
                f" {self.limits.max_body_bytes:d}"
            )
        self.reserve(size)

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
            self._capacity.wait_for_seat()
            self._seated = True
        if (size := int(8 * cost.floats)) > self._for_work:
            self.reserve(size - self._for_work)
            self._for_work = size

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
            self._capacity.leave_seat()

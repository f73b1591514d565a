"""What one request may spend. It asks before it allocates, so overload is an answer, not a kill."""

import threading
from typing import NamedTuple

from retcert.errors import InvalidInputError, TooLargeError, UnavailableError
from retcert.settings import MIB, Settings


class Cost(NamedTuple):
    """An estimate from shapes alone, on the generous side."""

    floats: float
    """How many float64 are held at the peak."""
    operations: float = 0

    def plus(self, other: "Cost") -> "Cost":
        return Cost(self.floats + other.floats, self.operations + other.operations)


class Memory:
    """The bytes that the requests in flight in this process have reserved between them."""

    def __init__(self, capacity: int) -> None:
        self._free = capacity
        self._lock = threading.Lock()

    def take(self, size: int) -> None:
        with self._lock:
            if size > self._free:
                raise UnavailableError(
                    "The requests in flight use all the memory set aside. Send this one again soon."
                )
            self._free -= size

    def give_back(self, size: int) -> None:
        with self._lock:
            self._free += size


class Allowance:
    def __init__(self, limits: Settings, memory: Memory) -> None:
        self.limits = limits
        self._memory = memory
        self._reserved = 0
        self._for_work = 0

    def reserve(self, size: int) -> None:
        if (total := self._reserved + size) > self.limits.memory_bytes:
            raise TooLargeError(
                f"The request would need about {total // MIB} MiB of memory; the limit"
                f" (RETCERT_MEMORY_BYTES) is {self.limits.memory_bytes // MIB} MiB."
                " Send less at a time, or send large arrays as npz."
            )
        self._memory.take(size)
        self._reserved = total

    def unpack(self, size: int) -> None:
        """Compression and narrow types buy no way round the limit on a body."""
        if size > self.limits.max_body_bytes:
            raise TooLargeError(
                f"The arrays take {size} bytes as float64; the limit is"
                f" {self.limits.max_body_bytes:d}"
            )
        self.reserve(size)

    def afford(self, cost: Cost) -> None:
        """Pieces of work follow one another, so only the largest is reserved for."""
        if cost.operations > self.limits.max_operations:
            raise InvalidInputError.at(
                "",
                f"found shapes that ask for about {cost.operations:.1e} operations, expected at"
                f" most {self.limits.max_operations:.1e} (RETCERT_MAX_OPERATIONS)",
            )
        if (size := int(8 * cost.floats)) > self._for_work:
            self.reserve(size - self._for_work)
            self._for_work = size

    def release(self) -> None:
        self._memory.give_back(self._reserved)
        self._reserved = self._for_work = 0

"""Everything that can go wrong with a request. The API translates these at one boundary."""

import errno
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from retcert.arrays import Mask

FAULTS_SHOWN = 5


class RetcertError(Exception):
    """The root of the tree. The message is written for the caller."""


@dataclass(frozen=True, slots=True)
class Fault:
    """One thing wrong with a request, and a JSON pointer such as `/y/2` to where it is."""

    pointer: str
    detail: str


class InvalidInputError(RetcertError, ValueError):
    """The request cannot be answered as it stands. `count` may exceed the faults listed."""

    def __init__(self, faults: Sequence[Fault], count: int | None = None) -> None:
        self.faults = tuple(faults[:FAULTS_SHOWN])
        self.count = len(faults) if count is None else count
        first = self.faults[0]
        message = f"{first.pointer}: {first.detail}" if first.pointer else first.detail
        super().__init__(message if self.count == 1 else f"{message} ({self.count} faults in all)")

    @classmethod
    def at(cls, pointer: str, detail: str) -> Self:
        return cls([Fault(pointer, detail)])

    def under(self, pointer: str) -> "InvalidInputError":
        """The same faults, found in the part of a request that `pointer` names."""
        faults = [Fault(pointer + fault.pointer, fault.detail) for fault in self.faults]
        return InvalidInputError(faults, self.count)


class StartupError(RetcertError):
    """The service will not start as it is set up. The message is written for the operator."""


class UnauthorizedError(RetcertError):
    """The request carries no key that the service knows."""


class ForbiddenError(RetcertError):
    """The caller may not do this."""


class NotFoundError(RetcertError):
    """No such session or job, or no such version."""


class NotReadyError(RetcertError):
    """The job has no result, as it has not succeeded."""


class QueueFullError(RetcertError):
    """There are as many unfinished jobs as the service takes."""


class StaleVersionError(RetcertError):
    """The caller wrote against a version that is no longer the present one."""


class TooLargeError(RetcertError):
    """The body is past a limit."""


class StalledError(RetcertError):
    """The body stopped arriving."""


class UnreadableError(RetcertError):
    """The body is not what its media type says."""


class UnsupportedMediaError(RetcertError):
    """The body is of a media type that the route does not take."""


class UnavailableError(RetcertError):
    """The request cannot be served just now, and may be sent again."""


def is_full_disk(error: Exception) -> bool:
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def require_all(
    good: Mask,
    values: NDArray[Any],
    pointer: str,
    expected: str,
    describe: Callable[[Any], str] = str,
) -> None:
    """Refuse `values` unless all are `good`, naming the first few that are not, and the count."""
    if good.all():
        return
    bad = np.flatnonzero(~good)
    faults = [
        Fault(
            pointer + "".join(f"/{i}" for i in np.unravel_index(position, good.shape)),
            f"found {describe(values.flat[position])}, expected {expected}",
        )
        for position in bad[:FAULTS_SHOWN]
    ]
    raise InvalidInputError(faults, count=bad.size)

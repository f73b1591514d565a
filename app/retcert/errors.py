"""The exception classes. The API sends them as problem documents, and the client raises them.

    RetcertError
        ProblemError                 has a `problem`, and an HTTP status
            InvalidRequestError      InvalidInput, Unreadable, TooLarge, UnsupportedMedia
            AccessError              Unauthorized, Forbidden
            ConflictError            StaleVersion
            BusyError                QueueFull, Unavailable
            NotFoundError, StalledError
        UnreachableError, JobError, OccupiedError      only the client raises these
        AbandonedError, StartupError

A rejected update is none of these: it is a `Decision`.
"""

import errno
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Any, ClassVar, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from retcert.arrays import Mask

FAULTS_SHOWN = 5

Place: TypeAlias = str | int | tuple[str | int, ...]
"""A name or a position, or the names and positions that lead to a part. `()` is the whole."""

_PUBLISHED = {"use_attribute_docstrings": True, "json_schema_serialization_defaults_required": True}


@dataclass(frozen=True)
class Fault:
    """One thing wrong with a request."""

    __pydantic_config__ = _PUBLISHED

    pointer: str
    """A JSON pointer into the body, or `/query/NAME` or `/header/NAME`."""
    detail: str
    """What was found there, and what was expected."""

    @classmethod
    def at(cls, place: Place, detail: str) -> Self:
        return cls(_pointer_to(place), detail)

    def under(self, place: Place) -> Self:
        """Return the same fault, found inside the part of a larger input at `place`."""
        return type(self)(_pointer_to(place) + self.pointer, self.detail)


@dataclass(frozen=True, kw_only=True)
class Problem:
    """Why a request got no answer, as RFC 9457 words it. Nothing was changed."""

    __pydantic_config__ = _PUBLISHED

    type: str = "about:blank"
    title: str
    status: int
    detail: str
    errors: list[Fault] = field(default_factory=list)
    """The first few faults in the request."""
    error_count: int = 0
    """How many faults were found in all."""

    @classmethod
    def of(cls, status: int, detail: str, faults: Sequence[Fault] = (), count: int = 0) -> Self:
        title = HTTPStatus(status).phrase
        return cls(title=title, status=status, detail=detail, errors=[*faults], error_count=count)


class RetcertError(Exception):
    """The root of the tree. The message is written for the caller."""

    idempotency_key: str | None = None
    """Set by the client when a write may have landed. Sent again with this key, it lands once."""

    def __str__(self) -> str:
        if self.idempotency_key is None:
            return self._message()
        return (
            f"{self._message()} The write may have been applied:"
            f" repeat it with the idempotency key {self.idempotency_key}"
        )

    def _message(self) -> str:
        return super().__str__()


class ProblemError(RetcertError):
    """A request that gets no answer. `problem` says why, and `request_id` finds it in the log."""

    status: ClassVar[int] = 500

    def __init__(self, problem: Problem | str, request_id: str | None = None) -> None:
        super().__init__(problem, request_id)
        self.problem = Problem.of(self.status, problem) if isinstance(problem, str) else problem
        self.request_id = request_id

    def _message(self) -> str:
        logged = self.problem.status == 500 and self.request_id
        return f"{self.problem.detail} ({self.request_id})" if logged else self.problem.detail


class InvalidRequestError(ProblemError):
    """The request cannot be answered as it stands."""


class InvalidInputError(InvalidRequestError, ValueError):
    """A field or a parameter is wrong. The problem's `errors` say which and why."""

    status = 422

    @classmethod
    def at(cls, place: Place, detail: str) -> Self:
        return cls.of([Fault.at(place, detail)], 1)

    @classmethod
    def of(cls, faults: Sequence[Fault], count: int) -> Self:
        """Return the error for `count` faults in all, of which `faults` are the first."""
        first = faults[0]
        detail = f"{first.pointer}: {first.detail}" if first.pointer else first.detail
        detail += f" ({count} faults in all)" if count > 1 else ""
        return cls(Problem.of(cls.status, detail, faults[:FAULTS_SHOWN], count))

    def reworded(self, reword: Callable[[Fault], Fault]) -> Self:
        return self.of([reword(fault) for fault in self.problem.errors], self.problem.error_count)

    def under(self, place: Place) -> Self:
        return self.reworded(lambda fault: fault.under(place))


class UnreadableError(InvalidRequestError):
    """The body is not what its media type says."""

    status = 400


class TooLargeError(InvalidRequestError):
    """The request is past a limit on size or memory."""

    status = 413


class UnsupportedMediaError(InvalidRequestError):
    """The body is of a media type or an encoding that the route does not take."""

    status = 415


class UnsupportedEncodingError(UnsupportedMediaError):
    """The body is compressed in another way than gzip."""


class AccessError(ProblemError):
    """The API key is missing, unknown, or may not do this."""


class UnauthorizedError(AccessError):
    """The request carries no key that the service knows."""

    status = 401


class ForbiddenError(AccessError):
    """The key is read-only, or the Host or Origin is foreign."""

    status = 403


class NotFoundError(ProblemError):
    """There is no such session, version or job."""

    status = 404


class StalledError(ProblemError):
    """The body stopped arriving."""

    status = 408


class ConflictError(ProblemError):
    """The session or the job is not in a state to do this."""

    status = 409


class StaleVersionError(ConflictError):
    """If-Match or If-None-Match rules out the present version."""

    status = 412


class VersionRequiredError(ConflictError):
    """The request means something only against a known version, and has no If-Match."""

    status = 428


class BusyError(ProblemError):
    """The request cannot be taken just now, and may be sent again."""


class QueueFullError(BusyError):
    """There are as many unfinished jobs as the service takes."""

    status = 429


class UnavailableError(BusyError):
    """The service is overloaded or its database is away. Retry after `Retry-After` seconds."""

    status = 503


class AbandonedError(RetcertError):
    """The caller hung up before the work began, so there is nobody to answer."""


class UnreachableError(RetcertError):
    """No answer came, or none from a retcert service."""


class JobError(RetcertError):
    """The job that was waited for failed, was cancelled, or did not end in time."""


class OccupiedError(RetcertError):
    """The file to be written is there already."""

    def _message(self) -> str:
        return f"{self.args[0]} exists already. Choose another name, or pass overwrite=True."


class StartupError(RetcertError):
    """The service will not start as it is set up. The message is written for the operator."""


class ArithmeticModeError(StartupError):
    """Floats do not round and underflow as the proofs assume."""

    def __str__(self) -> str:
        return (
            f"Nothing can be certified, because {self.args[0]}. A library built with -ffast-math"
            " or -Ofast can cause that: remove it from LD_PRELOAD or the installation."
        )


ERROR_BY_STATUS: dict[int, type[ProblemError]] = {
    error.status: error
    for error in (
        *(UnreadableError, TooLargeError, UnsupportedMediaError, InvalidInputError),
        *(UnauthorizedError, ForbiddenError, NotFoundError, StalledError),
        *(ConflictError, StaleVersionError, VersionRequiredError, QueueFullError, UnavailableError),
    )
}


def is_full_disk(error: Exception) -> bool:
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def require_all(
    good: Mask,
    values: NDArray[Any],
    place: Place,
    expected: str,
    describe: Callable[[Any], str] = str,
) -> None:
    """Refuse `values` unless all are `good`, naming the first few that are not, and the count."""
    if good.all():
        return
    bad = np.flatnonzero(~good)
    faults = [
        Fault.at(
            tuple(map(int, np.unravel_index(position, good.shape))),
            f"found {describe(values.flat[position])}, expected {expected}",
        )
        for position in bad[:FAULTS_SHOWN]
    ]
    raise InvalidInputError.of(faults, bad.size).under(place)


def _pointer_to(place: Place) -> str:
    steps = place if isinstance(place, tuple) else (place,)
    return "".join("/" + str(step).replace("~", "~0").replace("/", "~1") for step in steps)

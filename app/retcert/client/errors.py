"""What a call can raise. A rejected update is none of these: it is an answer.

RetcertError
    UnreachableError
    ProblemError
        InvalidRequestError, AccessError, NotFoundError, ConflictError, BusyError
    JobError
    OccupiedError
"""

import httpx

from retcert.errors import RetcertError
from retcert.wire.problem import Problem


class _UnsettledError(RetcertError):
    idempotency_key: str | None = None
    """Set when a write may have been applied. Sent again with this key, it is applied once."""

    def __str__(self) -> str:
        if self.idempotency_key is None:
            return super().__str__()
        return (
            f"{super().__str__()} The write may have been applied:"
            f" repeat it with the idempotency key {self.idempotency_key}"
        )


class UnreachableError(_UnsettledError):
    """No answer came, or none from a retcert service."""


class ProblemError(RetcertError):
    """The service answered with an error, which `problem` describes."""

    def __init__(self, problem: Problem, request_id: str | None = None) -> None:
        super().__init__(problem, request_id)
        self.problem = problem
        self.request_id = request_id

    def __str__(self) -> str:
        logged = self.problem.status == 500 and self.request_id
        return f"{self.problem.detail} ({self.request_id})" if logged else self.problem.detail


class InvalidRequestError(ProblemError):
    """The request cannot be answered as it stands. `problem.errors` says where and why."""


class AccessError(ProblemError):
    """The API key is missing, unknown, or may not do this."""


class NotFoundError(ProblemError):
    """No such session, version or job."""


class ConflictError(ProblemError):
    """The session is not at the version in `if_match`, or the job is not in a state to do this."""


class BusyError(_UnsettledError, ProblemError):
    """The service or its gateway still could not take the request when the retries ran out."""


class JobError(RetcertError):
    """The job that was waited for failed, was cancelled, or did not end in time."""


class OccupiedError(RetcertError):
    """The file to be written is there already."""

    def __str__(self) -> str:
        return f"{self.args[0]} exists already. Choose another name, or pass overwrite=True."


_BY_STATUS: dict[int, type[ProblemError]] = {
    **dict.fromkeys((400, 413, 415, 422), InvalidRequestError),
    **dict.fromkeys((401, 403), AccessError),
    404: NotFoundError,
    **dict.fromkeys((409, 412), ConflictError),
    **dict.fromkeys((429, 502, 503, 504), BusyError),
}


def error_in(response: httpx.Response) -> ProblemError:
    request_id = response.headers.get("x-request-id")
    try:
        problem = Problem.model_validate_json(response.read())
    except ValueError:
        # A gateway speaks for the service, or something else listens at its address.
        status, title = response.status_code, response.reason_phrase
        detail = f"{response.url.host} answered {status} {title}, and not as retcert would."
        problem = Problem(status=status, title=title, detail=detail)
    return _BY_STATUS.get(response.status_code, ProblemError)(problem, request_id)

"""Errors as RFC 9457 problem documents."""

from retcert.wire.models import Answer

MEDIA_TYPE = "application/problem+json"


class Fault(Answer):
    pointer: str
    """A JSON pointer into the body, or `/query/NAME` or `/header/NAME`."""
    detail: str
    """What was found there, and what was expected."""


class Problem(Answer):
    """Why a request got no answer. Nothing was changed."""

    type: str = "about:blank"
    title: str
    status: int
    detail: str
    errors: list[Fault] = []  # noqa: RUF012 (pydantic copies it)
    """The first few faults in the request."""
    error_count: int = 0
    """How many faults were found in all."""

"""The requests and answers that every kind of session shares."""

from dataclasses import dataclass
from datetime import datetime
from typing import Annotated, Any, Generic, Literal, Self, TypeVar

from pydantic import Field

from retcert import decision
from retcert.decision import Reason, Remedy
from retcert.wire.advice import advised
from retcert.wire.arrays import Flag, Interval, Whole
from retcert.wire.models import Answer, Request, example, left_out_if_none

Item = TypeVar("Item")

Name = Annotated[str, Field(strict=True, max_length=500, pattern=r"^[^\x00]*$")]
Action = Literal["update", "observations", "protection", "fork"]


class Noted(Request):
    """The base of every request that makes a decision."""

    note: Name | None = None
    """A short text for history to keep: a release's name, an operator, a reference standard."""


class Fork(Noted):
    model_config = example(version=0, name="second attempt")

    version: Whole | None = None
    """The version to start from; by default the present one."""
    forget: Flag = False
    """Start without the statistics of the observations accepted so far."""
    name: Name | None = None
    """By default the name of the original."""

    def origin(self, session: str, version: int, *, latest: bool) -> "Origin":
        """Return what history says of this fork. Only the `latest` version has statistics."""
        kept = latest and not self.forget
        return Origin(session=session, version=version, statistics_kept=kept, released=[])


class SessionSummary(Answer):
    id: str
    kind: str
    name: str | None
    version: int
    created_at: datetime
    updated_at: datetime
    """When the session's state last changed."""


class Decision(Answer):
    accepted: bool
    reason: Reason
    """A code for programs to branch on."""
    message: str
    """The reason in words for people, with what to try next."""
    finding: str | None = left_out_if_none()
    """The message without its advice, given with `remedies` for clients that word their own."""
    remedies: list[Remedy] | None = left_out_if_none()
    """What to try next, as codes."""
    version: int
    """The session's version after this decision."""
    scale: float
    """The factor by which the candidate was multiplied."""
    method: str | None = None
    """The fit that made the candidate, if one did."""
    error_before: float | None = None
    """The root mean square error on the rows that judged the candidate."""
    error_after: float | None = None
    skipped_lines: list[int] | None = left_out_if_none()
    """In the answer to a table: any lines, from 1, that are neither rows, the header nor empty."""

    @classmethod
    def of_decision(cls, made: decision.Decision[Any, Any], version: int) -> Self:
        message = advised(made.finding, made.remedies, "api")
        unadvised = {} if made.remedies else {"finding": None, "remedies": None}
        return cls.of(made, accepted=made.accepted, message=message, version=version, **unadvised)


class Origin(Answer):
    """Where a fork came from, and what it left behind."""

    session: str
    version: int
    statistics_kept: bool
    released: list[Interval]

    def in_words(self) -> str:
        released = ", ".join(str(list(interval)) for interval in self.released)
        return (
            f"Forked from version {self.version} of session {self.session},"
            f" {'with' if self.statistics_kept else 'without'} its statistics"
            f"{f', releasing {released}' if released else ''}."
        )


class Entry(Answer):
    """What history records about a decision, beside the decision itself."""

    number: int
    """The place in the session's history, from 1."""
    action: Action
    at: datetime
    caller: str | None
    """The fingerprint of the API key that asked, when the service has keys."""
    origin: Origin | None = None
    note: str | None = left_out_if_none()
    sha256: str | None = left_out_if_none()
    """The SHA-256 of the request's body: for a table, of the file as it was saved."""


class Signature(Answer):
    keyid: str
    sig: str


class Envelope(Answer):
    """A DSSE envelope. Its payload is an in-toto statement, in base64."""

    payload: str
    payload_type: str = Field(alias="payloadType")
    signatures: list[Signature]


class Page(Answer, Generic[Item]):
    items: list[Item]
    next: str | None
    """Pass this as `cursor` for the items that follow; null at the end."""


class SessionPage(Page[SessionSummary]):
    pass


SessionModel = TypeVar("SessionModel", bound=SessionSummary)
DecisionModel = TypeVar("DecisionModel", bound=Decision)
EntryModel = TypeVar("EntryModel", bound=Entry)


@dataclass(frozen=True, kw_only=True)
class KindSchemas(Generic[SessionModel, DecisionModel, EntryModel]):
    """A kind's name, and its models for the routes that all kinds have.

    The service, the client and the command all take them from here.
    """

    name: str
    certify: type[Request]
    create: type[Request]
    update: type[Request]
    observe: type[Request]
    fork: type[Fork] = Fork
    session: type[SessionModel]
    decision: type[DecisionModel]
    entry: type[EntryModel]
    history: "type[Page[EntryModel]]"

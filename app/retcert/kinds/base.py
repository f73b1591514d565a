"""The base class of a kind, and the sorts of operation that it can offer."""

from abc import abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Generic, NamedTuple, TypeVar

from retcert.decision import Decision
from retcert.sessions.kind import State, StoredKind
from retcert.sessions.limits import Cost
from retcert.sessions.reading import SessionReader
from retcert.store.records import Record
from retcert.wire.models import Answer
from retcert.wire.sessions import Action

Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass(frozen=True)
class Operation:
    """One route of a kind. It decorates a function, whose docstring describes the route.

    The body's model is the annotation of the function's `request`; with none, the route is a GET.
    `cost` takes the function's arguments, and is charged before the function is called.
    """

    path: str
    summary: str
    cost: Callable[..., Cost]
    _: KW_ONLY
    takes_table: bool = False
    """The answer's model then has `skipped_lines`. A change's function may take `origin` too."""
    row_fields: Mapping[str, str] = field(default_factory=dict)
    """Fields of the answer that list rows, each with the field for their lines in a table."""
    needs_version: Callable[[Any], str | None] | None = None
    """Says why the request needs If-Match in this state, if it does."""


@dataclass(frozen=True)
class Calculation(Operation):
    """`function(request) -> Answer`, at `/v1/{kind}/{path}`. It needs no session."""


@dataclass(frozen=True)
class Query(Operation):
    """`function(state, request) -> Answer`, under a session. It stores nothing.

    If the request has a field `version`, the function is given the state at that version.
    """

    columnar: bool = False
    """Whether the answer is flat enough to be offered as npz."""
    documents: tuple[str, ...] = ()
    """The media types of any `Document` that the function may return in place of its answer."""


@dataclass(frozen=True)
class PagedQuery(Operation):
    """`function(state, start, limit) -> Page`: a GET that takes `cursor`, `limit` and `version`."""


@dataclass(frozen=True)
class Change(Operation):
    """`function(state, request) -> (Decision, next state)`, under a session. It is committed."""

    action: Action
    report: Callable[[Any, Decision[Any, Any]], Answer] | None = None
    """Makes the answer from the next state and the decision. By default it is the decision."""
    conflict: str | None = None
    """When the function raises `ConflictError`, if it ever does."""


class Document(NamedTuple):
    """An answer that is a file, and not JSON."""

    content: bytes
    media_type: str
    filename: str


class Operations(list[tuple[Operation, Callable[..., Any]]]):
    """Collects a kind's operations, as `@operations.add(Query(...))` on each function."""

    def add(self, operation: Operation) -> Callable[[Function], Function]:
        def register(function: Function) -> Function:
            self.append((operation, function))
            return function

        return register


class View(NamedTuple):
    """What a visitor asks to see of a session."""

    version: int | None = None
    start: float | None = None
    end: float | None = None
    """With `start`, the range of the horizontal axis to zoom to."""
    printable: bool = False

    def range_within(
        self, whole: tuple[float, float], default: tuple[float, float]
    ) -> tuple[float, float]:
        """Return the part of `whole` that is asked for or, if that is empty, the `default`."""
        start = default[0] if self.start is None else max(self.start, whole[0])
        end = default[1] if self.end is None else min(self.end, whole[1])
        return (start, end) if start < end else default


class Kind(StoredKind[State], Generic[State]):
    """All that the service knows about one kind. docs/architecture.md says how to add one."""

    operations: Operations

    @abstractmethod
    def page(self, session: SessionReader[State], view: View) -> Record:
        """Return the variables of the template `page.html` in the kind's folder, with `plots`."""

    def figures(self, entry: Record) -> Mapping[str, str]:
        """Return what the page shows of a decision beside its message, by name."""
        return {}

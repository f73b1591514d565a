"""What the shared machinery needs to know about one kind of session."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import fields
from typing import Any, ClassVar, Generic, Protocol, TypeVar

from retcert.arrays import Floats
from retcert.sessions.limits import Cost
from retcert.settings import Settings
from retcert.store.records import Record
from retcert.wire import sessions as wire


class Versioned(Protocol):
    @property
    def version(self) -> int: ...

    @property
    def coefficients(self) -> Floats: ...


State = TypeVar("State", bound=Versioned)


class Kind(ABC, Generic[State]):
    """A state is stored in three parts, by how often each changes.

    The definition never does, and is stored once. The snapshot is what decisions change: it is
    stored now and then, and replayed from history in between. Statistics cannot be replayed, as
    the rows are gone, so only the latest are kept.
    """

    name: ClassVar[str]
    session_model: ClassVar[type[wire.SessionSummary]]
    decision_model: ClassVar[type[wire.Decision]]
    entry_model: ClassVar[type[wire.Entry]]
    history_model: ClassVar[type[wire.Page[Any]]]

    @abstractmethod
    def definition(self, state: State) -> Record:
        """The fields of a request that would create a session like this."""

    @abstractmethod
    def snapshot(self, state: State) -> Record: ...

    @abstractmethod
    def statistics(self, state: State) -> object | None:
        """A dataclass that stays the same object until it changes; None while it is empty."""

    @abstractmethod
    def cost(self, definition: Record, limits: Settings) -> Cost:
        """Of creating such a session."""

    @abstractmethod
    def upkeep(self, state: State) -> Cost:
        """Of certifying the state as it stands, or of storing a copy."""

    @abstractmethod
    def define(self, definition: Record) -> State:
        """A new session's state."""

    @abstractmethod
    def restore(self, base: State, snapshot: Record, version: int) -> State:
        """The state with `base`'s definition, this snapshot and no statistics."""

    @abstractmethod
    def with_statistics(self, state: State, statistics: Record) -> State: ...

    @abstractmethod
    def check_statistics(self, state: State) -> None:
        """Refuse statistics from outside that no observations could have left."""

    @abstractmethod
    def replay(self, state: State, changes: Iterable[Record]) -> State:
        """The state after these accepted decisions, bit for bit, its statistics aside."""

    @abstractmethod
    def branch(self, state: State, request: Any) -> tuple[State, object]:
        """A fork's version 0, and a decision on no change at all, which certifies it."""

    def reissues(self, state: State, coefficients: Floats, certificate: Record) -> bool:
        """Whether this very certificate comes out again here, which spares the exact check."""
        return False

    @abstractmethod
    def describe(self, state: State) -> Record:
        """The fields that `session_model` adds to a summary."""

    @abstractmethod
    def footprint(self, state: State) -> int:
        """About how many bytes the state takes in memory."""


def attributes(result: Any) -> Record:
    """A dataclass's fields. Unlike `asdict`, this copies no array."""
    return {field.name: getattr(result, field.name) for field in fields(result)}

"""What the write path needs from a kind of session in order to store, replay and fork it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeAlias, TypeVar

from retcert.arrays import Floats
from retcert.decision import Decision
from retcert.sessions.limits import Cost
from retcert.store.records import Record
from retcert.wire.sessions import KindSchemas

if TYPE_CHECKING:
    from retcert.sessions.reading import SessionReader

EntryMap: TypeAlias = Callable[[Record], Record]


def _as_it_is(entry: Record) -> Record:
    return entry


class Versioned(Protocol):
    @property
    def version(self) -> int: ...


State = TypeVar("State", bound=Versioned)


class StoredKind(ABC, Generic[State]):
    """A state is stored in three parts, by how often each changes.

    The definition never does, and is stored once. The snapshot is what decisions change: it is
    stored now and then, and replayed from history in between. Statistics cannot be replayed, so
    only the latest are kept. Beside them, a decision may attach a record that is too large for
    history and checkpoints, which is stored once. All field names are a storage format.
    """

    schemas: KindSchemas[Any, Any, Any]

    @property
    def name(self) -> str:
        return self.schemas.name

    @abstractmethod
    def definition(self, state: State) -> Record:
        """Return the fields of a request that would create a session like this."""

    @abstractmethod
    def snapshot(self, state: State) -> Record:
        """Return the fields that accepted decisions change."""

    @abstractmethod
    def statistics(self, state: State) -> object | None:
        """Return a dataclass that stays the same object until it changes, or None if empty."""

    def attachments(self, state: State) -> Sequence[Record]:
        """Return what decisions have attached up to this version, oldest first. None changes."""
        return ()

    def with_attachments(self, base: State, attachments: Sequence[Record]) -> State:
        """Return a base that knows all of a session's attachments, for `restore` and `replay`."""
        return base

    @abstractmethod
    def define(self, definition: Record) -> State:
        """Return a state with this definition, for `restore` to complete."""

    def create(self, request: Record) -> State:
        """Return the state of a new session."""
        return self.define(request)

    @abstractmethod
    def restore(self, base: State, snapshot: Record, version: int) -> State:
        """Return the state with `base`'s definition, this snapshot and no statistics."""

    @abstractmethod
    def with_statistics(self, state: State, statistics: Record) -> State:
        """Return the state with these stored statistics."""

    @abstractmethod
    def check_statistics(self, state: State) -> None:
        """Refuse imported statistics that no observations could have left."""

    @abstractmethod
    def replay(self, state: State, changes: Iterable[Record]) -> State:
        """Return the state after these accepted decisions, bit for bit, its statistics aside."""

    def history_fields(self, before: State, after: State) -> Record:
        """Return what `replay` needs of a change that its decision does not say."""
        return {}

    def shorten(self, entry: Record, before: State) -> Record:
        """Return a history entry without what it repeats of earlier ones, or else `entry` itself.

        The answer to a repeated request is then made again, from the entry and the state alone.
        """
        return entry

    def shortener(self) -> EntryMap:
        """Return a function that shortens each entry of an imported history in turn."""
        return _as_it_is

    def restorer(self, session: "SessionReader[State]") -> EntryMap:
        """Return a function that undoes `shorten` for each of some consecutive entries in turn."""
        return _as_it_is

    @abstractmethod
    def branch(self, state: State, request: Any) -> tuple[State, Decision[Any, Any]]:
        """Return a fork's version 0, and a decision on no change at all, which certifies it."""

    def inherit(self, state: State, present: Callable[[], State]) -> State:
        """Return the version to be forked, with whatever of the present state holds for it too."""
        return state

    def reissue(self, state: State, coefficients: Floats) -> Record | None:
        """Return a certificate of these coefficients. An import that has the same one is spared
        the exact check."""
        return None

    @abstractmethod
    def describe(self, state: State) -> Record:
        """Return the fields that the kind's session schema adds to a summary."""

    @abstractmethod
    def model(self, state: State) -> tuple[Record, Record]:
        """Return the tensors of `model.safetensors`, and what else it takes to evaluate them."""

    @abstractmethod
    def retained(self, state: State) -> Record:
        """Return what an attestation says is retained, in the terms that `verify` reports.

        An attestation may be published, so it names the user's arrays by their digests alone.
        """

    @abstractmethod
    def creation_cost(self, definition: Record) -> Cost:
        """Return the memory and arithmetic that creating this session needs."""

    @abstractmethod
    def state_cost(self, state: State) -> Cost:
        """Return the cost of certifying the state as it stands, or of storing a copy."""

    def fork_cost(self, state: State, request: Any) -> Cost:
        """Return the cost of making this fork of the state."""
        return self.state_cost(state)

    def reading_cost(self, state: State) -> Cost:
        """Return the cost of describing the state in an answer."""
        return Cost(self.footprint(state) / 8)

    def upkeep(self, state: State) -> Cost:
        """Return a cost that covers reading the state, forking it, and a plain update to it."""
        return self.reading_cost(state).plus(self.state_cost(state))

    @abstractmethod
    def footprint(self, state: State) -> int:
        """Return about how many bytes the state takes in memory."""

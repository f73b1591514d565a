"""The unit of work that a worker takes from the queue."""

from typing import Literal, NamedTuple, Self, TypeAlias, cast

Kind: TypeAlias = Literal["chunk", "conclusion", "callback"]


class Task(NamedTuple):
    job: str
    kind: Kind
    number: int = 0
    """The index of the chunk, or of the attempt to call back."""

    @classmethod
    def from_id(cls, task_id: str) -> Self:
        job, kind, number = task_id.split("/")
        return cls(job, cast(Kind, kind), int(number))

    @property
    def id(self) -> str:
        return f"{self.job}/{self.kind}/{self.number}"

    @property
    def label(self) -> str:
        return f"piece {self.number + 1}" if self.kind == "chunk" else f"the {self.kind}"

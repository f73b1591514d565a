"""Everything that a classifier session's next decision depends on."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from retcert.classifier.fitting.memory import Memory
from retcert.classifier.proof.examples import Examples, ExampleSet
from retcert.classifier.proof.head import Head
from retcert.classifier.proof.holding import Held, Retention


@dataclass(frozen=True, eq=False)
class ClassifierState:
    """The present `head` is certified on `examples`. The `baseline` held their first block."""

    retention: Retention
    baseline: Head
    head: Head
    blocks: tuple[Examples, ...]
    """In the order of adding. A state of an earlier version may know blocks that came after it."""
    additions: int = 0
    """How many blocks had been added to the first by this version."""
    classes: tuple[str, ...] | None = None
    """The names of the classes, if they have any."""
    memory: Memory | None = None
    version: int = 0

    @cached_property
    def examples(self) -> ExampleSet:
        return ExampleSet(self.blocks[: self.additions + 1])

    @property
    def held(self) -> Held:
        return self.retention.count(self.examples)

    def name_of(self, row: int) -> str:
        return str(row) if self.classes is None else repr(self.classes[row])

    def with_head(self, head: Head) -> Self:
        return replace(self, head=head, version=self.version + 1)

    def with_examples(self, added: Examples) -> Self:
        blocks = (*self.examples.blocks, added)
        return replace(self, blocks=blocks, additions=self.additions + 1, version=self.version + 1)

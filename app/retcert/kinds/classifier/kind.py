"""The class of classifier sessions: how their state is stored, replayed, forked and shown."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from retcert.arrays import bfloat16
from retcert.classifier.fitting.memory import Memory
from retcert.classifier.gate import ClassifierDecision, standing
from retcert.classifier.proof.examples import CHUNK_NUMBERS, Examples
from retcert.classifier.proof.head import Dtype, Head
from retcert.classifier.proof.holding import Retention
from retcert.classifier.state import ClassifierState
from retcert.decision import Reason
from retcert.kinds.base import Kind, View
from retcert.kinds.classifier import costs, page
from retcert.kinds.classifier.operations import holding, new_state, operations
from retcert.sessions.limits import Cost
from retcert.sessions.reading import SessionReader
from retcert.store.records import Record
from retcert.wire import classifier as wire
from retcert.wire.models import attributes
from retcert.wire.sessions import Fork

_OF_EXAMPLES = ("features", "views", "labels", "retained", "radius", "etas", "floors")


class Classifier(Kind[ClassifierState]):
    """The classifier kind, as the service stores and shows it.

    The first examples are part of the definition, and each later block is an attachment. How
    examples are held is stored with them: another BLAS might decide a close case otherwise.
    """

    schemas = wire.SCHEMAS
    operations = operations

    def definition(self, state: ClassifierState) -> Record:
        return attributes(state.baseline) | attributes(state.retention) | _stored(state.blocks[0])

    def snapshot(self, state: ClassifierState) -> Record:
        return {
            "weight": state.head.weight,
            "bias": state.head.bias,
            "classes": state.classes,
            "additions": state.additions,
        }

    def statistics(self, state: ClassifierState) -> Memory | None:
        return state.memory

    def attachments(self, state: ClassifierState) -> list[Record]:
        return [_stored(block) for block in state.examples.blocks[1:]]

    def create(self, request: Record) -> ClassifierState:
        return new_state(wire.Create.model_construct(**request))

    def define(self, definition: Record) -> ClassifierState:
        head = _head(definition, definition["dtype"])
        retention = Retention(definition["rho"], definition["eta"], definition["margin"])
        return ClassifierState(retention, head, head, (_examples(definition),))

    def with_attachments(
        self, base: ClassifierState, attachments: Sequence[Record]
    ) -> ClassifierState:
        return replace(base, blocks=(base.blocks[0], *map(_examples, attachments)))

    def restore(self, base: ClassifierState, snapshot: Record, version: int) -> ClassifierState:
        return replace(
            base,
            head=_head(snapshot, base.head.dtype),
            classes=snapshot["classes"] and tuple(snapshot["classes"]),
            additions=int(snapshot["additions"]),
            memory=None,
            version=version,
        )

    def with_statistics(self, state: ClassifierState, statistics: Record) -> ClassifierState:
        return replace(state, memory=Memory(**statistics))

    def check_statistics(self, state: ClassifierState) -> None:
        if state.memory is not None:
            state.memory.check(state.head)

    def replay(self, state: ClassifierState, changes: Iterable[Record]) -> ClassifierState:
        for change in changes:
            if change["action"] == "protection":
                state = replace(state, additions=state.additions + 1, version=state.version + 1)
            else:
                state = state.with_head(_head(change["update"], state.head.dtype))
                state = replace(state, classes=change["classes"] and tuple(change["classes"]))
        return state

    def branch(
        self, state: ClassifierState, request: Fork
    ) -> tuple[ClassifierState, ClassifierDecision]:
        memory = None if request.forget else state.memory
        start = replace(state, blocks=state.examples.blocks, memory=memory, version=0)
        return start, standing(start, Reason.FORKED)

    def describe(self, state: ClassifierState) -> Record:
        return {
            **attributes(state.head),
            **attributes(state.retention),
            **holding(state.examples),
            "classes": state.classes,
            "arithmetic": state.head.arithmetic,
            "held": state.held,
        }

    def model(self, state: ClassifierState) -> tuple[Record, Record]:
        head = state.head
        dtype = bfloat16() if head.dtype == "bfloat16" else np.dtype(head.dtype)
        tensors = {"weight": head.weight.astype(dtype), "bias": head.bias.astype(dtype)}
        return tensors, {"classes": state.classes}

    def retained(self, state: ClassifierState) -> Record:
        return attributes(state.retention) | {
            "dtype": state.head.dtype,
            "arithmetic": state.head.arithmetic,
            "held": attributes(state.held),
            "sha256": {"examples": _digest(state.examples.blocks)},
        }

    def page(self, session: SessionReader[ClassifierState], view: View) -> Record:
        return page.variables(session, view.version)

    def figures(self, entry: Record) -> dict[str, str]:
        return {"least margin": f"{entry['certificate']['least_margin']:.4g}"}

    def creation_cost(self, definition: Record) -> Cost:
        return costs.create(definition)

    def state_cost(self, state: ClassifierState) -> Cost:
        return costs.standing(state)

    def footprint(self, state: ClassifierState) -> int:
        return costs.footprint(state)


def _stored(block: Examples) -> Record:
    return {name: getattr(block, name) for name in _OF_EXAMPLES}


def _digest(blocks: Iterable[Examples]) -> str:
    """Return the SHA-256 of each block's v, r and p and then its arrays, all as float64."""
    digest = hashlib.sha256()
    for block in blocks:
        for array in (np.array(block.views.shape), *_stored(block).values()):
            entries = array.reshape(-1)
            for start in range(0, entries.size, CHUNK_NUMBERS):
                digest.update(entries[start : start + CHUNK_NUMBERS].astype("<f8").data)
    return digest.hexdigest()


def _examples(record: Record) -> Examples:
    return Examples.of(**{name: record[name] for name in _OF_EXAMPLES})


def _head(record: Record, dtype: Dtype) -> Head:
    return Head(record["weight"], record["bias"], dtype)

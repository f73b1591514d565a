"""Strict models of classifier requests, answers and exports: no other field is allowed."""

from functools import partial
from typing import Annotated, Any, ClassVar, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray
from pydantic import BeforeValidator, PlainValidator

from retcert.verify import decisions, kind
from retcert.verify.schema import (
    Closed,
    Floats,
    Indices,
    ListOf,
    NonNegative,
    Number,
    Sha256,
    Stack,
    Stored,
    StoredCounts,
    StoredFlags,
    Unused,
    Vector,
    Whole,
    read_floats,
)

Dtype: TypeAlias = Literal["float64", "float32", "float16", "bfloat16"]
Arithmetic: TypeAlias = Literal["float64", "float32"]


def _features(value: Any) -> NDArray[Any]:
    if not (isinstance(value, np.ndarray) and value.dtype in ("f2", "f4", "f8")):
        raise ValueError("expected null here, and an npy member of floats")
    if not np.isfinite(value).all():
        raise ValueError("found a number that is not finite")
    return value


def _listed(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.ndarray) else value


Matrix = Annotated[Floats, PlainValidator(partial(read_floats, axes=(2,)))]
Names = Annotated[ListOf[str], BeforeValidator(_listed)]
StoredFeatures = Annotated[NDArray[Any], PlainValidator(_features)]

_OF_HEADS = {"retained", "scaled", "flips_retained"}


class Terms(Closed):
    rho: NonNegative = 1.0
    eta: NonNegative = 0.0
    margin: NonNegative = 0.0
    dtype: Dtype = "float32"


class Request(Terms):
    """What was sent to `certify`, or to create a session."""

    weight: Matrix
    bias: Vector | None = None
    classes: Names | None = None
    features: Matrix
    labels: Names | Indices | None = None
    views: Stack | None = None
    name: Unused = None
    new_weight: Matrix | None = None
    new_bias: Vector | None = None
    new_classes: Names | None = None


class Head(Closed):
    weight: Matrix
    bias: Vector
    dtype: Dtype


class Held(Closed):
    ball: Whole
    point: Whole
    not_held: Whole


class Holding(Closed):
    labels: Indices
    retained: Annotated[ListOf[bool], BeforeValidator(_listed)]
    radius: Vector
    etas: Vector
    floors: Vector
    held: Held


class Witness(Closed):
    example: Whole
    label: Whole
    rival: Whole
    margin: Number
    floor: NonNegative
    shift: Vector


class Certificate(decisions.Certificate):
    arithmetic: Arithmetic
    least_margin: Number
    flipped: Indices
    witnesses: ListOf[Witness]


class ScaledCertificate(Certificate, Holding):
    margins: Vector
    scale: NonNegative
    new_class_start: Vector | None = None


class State(kind.Described, Head, Holding):
    kind: Literal["classifier"] = "classifier"
    classes: Names | None
    arithmetic: Arithmetic
    rho: NonNegative
    eta: NonNegative
    margin: NonNegative


class Entry(decisions.Entry):
    reasons: ClassVar[Any] = {
        "update": _OF_HEADS | {"projected"},
        "observations": _OF_HEADS | {"no_gain"},
        "protection": {"protected"},
        "fork": {"forked"},
    }

    update: Head | None
    certificate: Certificate
    held: Held
    classes: Names | None
    new_class_start: Vector | None = None
    unseen: Whole | None
    accuracy_before: NonNegative | None
    accuracy_after: NonNegative | None
    negative_flips: Whole | None
    unseen_examples: Whole | None
    unseen_example_flips: Whole | None

    @property
    def changes_nothing(self) -> bool:
        return self.update is None


class Retained(Closed):
    """What an attestation says is retained."""

    rho: NonNegative
    eta: NonNegative
    margin: NonNegative
    dtype: Dtype
    arithmetic: Arithmetic
    held: Held
    sha256: dict[Literal["examples"], Sha256]


class StoredExamples(Closed):
    features: StoredFeatures
    views: StoredFeatures
    labels: StoredCounts
    retained: StoredFlags
    radius: Stored
    etas: Stored
    floors: Stored


class Definition(StoredExamples):
    """The baseline, and the examples that it held."""

    weight: Stored
    bias: Stored
    dtype: Dtype
    rho: NonNegative
    eta: NonNegative
    margin: NonNegative


class Snapshot(Closed):
    weight: Stored
    bias: Stored
    classes: Names | None
    additions: Whole


class Statistics(Closed):
    x: StoredFeatures
    labels: StoredCounts
    weights: Stored
    anchor: Stored
    fitted: Stored


class Manifest(kind.Manifest):
    definition: Definition
    start: Snapshot
    present: Snapshot
    statistics: Statistics | None
    attachments: ListOf[StoredExamples] = []  # noqa: RUF012

"""The requests and answers of the classifier routes."""

from typing import Annotated, Literal

from retcert.arrays import AnyFloats, Floats
from retcert.decision import OnExcess
from retcert.wire import sessions
from retcert.wire.arrays import (
    AnyVector,
    Flags,
    IndexVector,
    KeepingDtype,
    NonNegative,
    Shaped,
    Vector,
)
from retcert.wire.class_names import Classes, Labels
from retcert.wire.models import Answer, Request, example, left_out_if_none

Dtype = Literal["float32", "float64", "float16", "bfloat16"]
Arithmetic = Literal["float32", "float64"]
Weight = Annotated[Floats, Shaped("[k, p]")]
Bias = Annotated[Floats, Shaped("[k]")]
Rows = Annotated[AnyFloats, KeepingDtype("[n, p]")]

_WEIGHT, _FEATURES = [[1, 0], [0, 1]], [[2, 0], [0, 2], [3, 1]]


class Examples(Request):
    features: Rows
    """[r, p]: the examples whose labels are retained. They are stored in their own dtype."""
    labels: Labels | None = None
    """[r]: row numbers of the weight, or names of classes. By default the head's own."""
    views: Annotated[AnyFloats, KeepingDtype("[v, r, p]")] | None = None
    """[v, r, p]: the features of v augmented copies of each example."""


class AddExamples(Examples, sessions.Noted):
    model_config = example(features=[[4, 1], [1, 4]], labels=[0, 1])


class Retention(Examples):
    weight: Weight
    """[k, p], as PyTorch and scikit-learn keep it. One row is the two-class form."""
    bias: Bias | None = None
    classes: Classes | None = None
    """A name for each class, in the order of the rows."""
    rho: NonNegative = 1.0
    """The radius of the ball of views. 1 covers every view and every blend of them."""
    eta: NonNegative = 0.0
    """The length of any further change to the features."""
    margin: NonNegative = 0.0
    """The margin that an example keeps, or half of its first margin if that is less."""
    dtype: Dtype = "float32"
    """What the head ships as. Every head is rounded to it before it is judged."""
    name: sessions.Name | None = None


class Create(Retention):
    model_config = example(weight=_WEIGHT, features=_FEATURES, dtype="float16", name="intents")


class Certify(Retention):
    model_config = example(weight=_WEIGHT, features=_FEATURES, new_weight=[[1, 0.25], [0, 1]])

    new_weight: Weight
    """More rows than `weight` has add classes."""
    new_bias: Bias | None = None
    new_classes: Classes | None = None
    """The names of its rows, if they are in another order or add classes."""


class Update(sessions.Noted):
    model_config = example(weight=[[1, 0.25], [0, 1]], on_excess="project")

    weight: Weight
    """A whole head, not an increment. More rows add classes."""
    bias: Bias | None = None
    classes: Classes | None = None
    """The names of its rows. They are put in the session's order, with new classes last."""
    on_excess: OnExcess = "reject"


class Observe(sessions.Noted):
    model_config = example(x=[[-2, -2], [-3, -2], [-2, -3], [-1, -2], [-3, -3]], labels=[2] * 5)

    x: Rows
    labels: Labels
    """[n]: row numbers or names. New ones add classes."""
    validation: Flags | None = None
    """[n]: true for rows that only judge the fit, and are neither fitted nor remembered."""


class Head(Answer):
    """A classifier head, as its dtype rounds it."""

    weight: Weight
    bias: Bias
    dtype: Dtype


class Held(Answer):
    """How many examples are held in each way."""

    ball: int
    """Those held on their whole ball."""
    point: int
    """Those held at their point, and perhaps on a part of their ball."""
    not_held: int


class Holding(Answer):
    """How each example is held."""

    labels: IndexVector
    """The label of each example, as a row number."""
    retained: Flags
    radius: Vector
    etas: Vector
    floors: Vector


class Witness(Answer):
    """Under `shift`, the example's label leads `rival` by too little, or not at all."""

    example: int
    label: int
    rival: int
    margin: float
    floor: float
    shift: AnyVector
    """A theta in the example's ball, [v]."""


class ClassifierCertificate(Answer):
    certified: bool
    """Whether every retained example's margin is positive and at least its floor."""
    arithmetic: Arithmetic
    """The type in which inference must be computed. Any order of summation is covered."""
    least_margin: float
    """Never above the true margin of any retained example."""
    flipped: IndexVector
    """The retained examples that fail."""
    witnesses: list[Witness]
    """A witness for each of up to 100 examples that fail, worst first."""


class Step(Answer):
    """Where the step that `scale` measures begins: the present head, and this for new classes."""

    new_class_start: Vector | None = left_out_if_none()
    """[p + 1]: the row and the bias that each new class starts from."""


class ScaledClassifierCertificate(Step, Holding, ClassifierCertificate):
    held: Held
    margins: Vector
    """[r]: never above the true ones. The lowest float means that inference may overflow."""
    scale: float
    """How far from the baseline towards the new head one may go, from 0 to 1."""


class ClassifierSession(Holding, Head, sessions.SessionSummary):
    classes: Classes | None
    arithmetic: Arithmetic
    rho: float
    eta: float
    margin: float
    held: Held


class ClassifierDecision(Step, sessions.Decision):
    update: Head | None
    """The head that was stored, or would have been. Null if the decision leaves it as it is."""
    certificate: ClassifierCertificate
    held: Held
    classes: Classes | None = None
    """The names of the classes of that head."""
    unseen: int | None = None
    """How many rows of the batch the next three fields are about. The fit did not see them."""
    accuracy_before: float | None = None
    accuracy_after: float | None = None
    negative_flips: int | None = None
    """How many of them the present head gets right, and the fit wrong."""
    unseen_examples: int | None = None
    """How many retained examples a trial fit left out, to stand for fresh rows of their sort."""
    unseen_example_flips: int | None = None
    """How many of those it flipped. The head that is stored flips none of them."""


class Protection(Holding, ClassifierDecision):
    """The decision on added examples.

    `held` counts all of the session's examples. The other fields on holding cover the new ones.
    """

    added: Held


class ClassifierEntry(sessions.Entry, ClassifierDecision):
    pass


class ClassifierHistory(sessions.Page[ClassifierEntry]):
    pass


SCHEMAS = sessions.KindSchemas(
    name="classifier",
    certify=Certify,
    create=Create,
    update=Update,
    observe=Observe,
    session=ClassifierSession,
    decision=ClassifierDecision,
    entry=ClassifierEntry,
    history=ClassifierHistory,
)

"""The requests and answers of the linear routes."""

from typing import Annotated, Literal, Self

from pydantic import model_validator

from retcert.arrays import Floats
from retcert.decision import OnExcess
from retcert.errors import InvalidInputError
from retcert.wire import sessions
from retcert.wire.arrays import AnyVector, Flag, Flags, IndexVector, NonNegative, Shaped, Vector
from retcert.wire.models import Answer, Request, example, left_out_if_none

Operators = Annotated[Floats, Shaped("[m + 1, r, p]")]
Weights = Annotated[Floats, Shaped("[p]", "[p, k]")]

_OPERATORS = [[[1, 0, 0]], [[0, 1, 0]]]
Method = Literal["optimal", "scalar_budget", "robust_null", "nominal_null"]


class Budget(Request):
    operators: Operators
    """B0..Bm, stacked [m + 1, r, p]. B0 gives the retained responses; the rest are its shifts."""
    rho: NonNegative
    """The radius of the ball of shifts."""
    tau: NonNegative
    """The budget: how far the retained responses may move."""
    eta: NonNegative = 0.0
    """The norm of an operator that is not modelled."""


class Certify(Budget):
    model_config = example(operators=_OPERATORS, update=[0.01, 0.04, 5], rho=0.25, tau=0.03)

    update: Weights
    """[p], or [p, k] for k outputs."""
    baseline: Weights | None = left_out_if_none()
    """The old weights. `update` is then the new ones, and their exact difference is certified."""


class Analyze(Request):
    model_config = example(operators=_OPERATORS, basis=True)

    operators: Operators
    basis: Flag = False
    """Also give a basis of the kernel."""


class Close(Request):
    model_config = example(
        baseline=[[1, 0, 0]],
        transitions=[[[0, 1, 0], [0, 0, 0], [0, 0, 0]], [[0, 0, 0], [0, 0, 1], [0, 0, 0]]],
        update=[0, 0, 1],
    )

    baseline: Annotated[Floats, Shaped("[r, p]")]
    transitions: Annotated[Floats, Shaped("[q, p, p]")]
    update: Weights | None = None
    """An update to test against every composition of the transitions."""


class Create(Budget):
    """Starts a budget, against which all later change is counted together."""

    model_config = example(operators=_OPERATORS, rho=0.25, tau=0.03, name="ranking head")

    coefficients: Weights | None = None
    """The baseline, [p] or [p, k]; by default zeros [p]."""
    name: sessions.Name | None = None


class Update(sessions.Noted):
    model_config = example(update=[0.01, 0.04, 5], on_excess="scale")

    update: Weights | None = None
    """An increment, shaped like the coefficients. Give this or `new`."""
    new: Weights | None = None
    """The whole new weights, which the session then holds bit for bit."""
    old: Weights | None = None
    """The weights that `new` replaces. They must be the session's, unless it started from zeros:
    such a session counts change alone, and takes the difference as an increment."""
    on_excess: OnExcess = "reject"

    @model_validator(mode="after")
    def _require_one_form(self) -> Self:
        if self.update is None and self.new is None:
            raise InvalidInputError.at("update", "found nothing, expected this field or new")
        if self.update is not None and (self.new is not None or self.old is not None):
            raise InvalidInputError.at("update", "found it with old or new, expected it alone")
        return self


class Observe(sessions.Noted):
    model_config = example(
        x=[[1, 0, 1], [0, 1, 2], [1, 1, 3], [0, 0, -1], [1, 0, -2]], y=[2, 4, 6, -2, -4]
    )

    x: Annotated[Floats, Shaped("[n, p]")]
    y: Annotated[Floats, Shaped("[n]", "[n, k]")]
    """What the whole model should give: y = x @ coefficients + noise."""
    method: Method = "optimal"
    ridge: NonNegative | None = None
    """The penalty on the update, added to the mean loss. By default 0.01, or from the data for
    `optimal`."""


class Screen(Request):
    model_config = example(updates=[[0.01, 0, 0], [0.5, 0, 0], [0, 0, 9]])

    updates: Annotated[Floats, Shaped("[n, p]", "[n, p, k]")]


class ColumnNames(Answer):
    """The headings of the first table that a session accepted. Later ones are matched to them."""

    x: list[str]
    """The headings of the features, in the order of the coefficients."""
    y: list[str]
    """The headings of the outputs."""


class Snapshot(Request):
    """What changes from version to version."""

    coefficients: Weights
    columns: ColumnNames | None = None


class Proof(Answer):
    """Numbers a and s for which (a + s) diag(a, s I) - N'N is positive semidefinite, where N is
    the exact [B0 d, rho B1 d, ..., rho Bm d]. No shift then moves the responses by over a + s."""

    nominal_share: float
    shift_share: float


class LinearCertificate(Answer):
    """The worst case lies in [`attained`, `bound`]."""

    certified: bool
    """Whether `bound` is at most tau."""
    bound: float
    """Never below the true worst case, the float64 inputs read as exact reals."""
    attained: float
    """The change that the adversary causes, the eta term included."""
    adversary: AnyVector
    """A shift inside the ball, [m]."""
    nominal: float
    structured: float
    residual: float
    triangle_bound: float
    """The sum of the three terms before it."""
    proof: Proof


class ScaledLinearCertificate(LinearCertificate):
    scale: float
    """The largest factor in [0, 1] whose float64 product with the update is certified. With a
    baseline, it is `baseline + scale * (update - baseline)` that is certified."""


class Circuit(Answer):
    """An update in the kernel with no coordinate to spare."""

    support: IndexVector
    update: Vector


class Analysis(Answer):
    rank: int
    nullity: int
    exhausted: bool
    """Whether no update but zero leaves every operator unmoved."""
    singular_values: AnyVector
    tolerance: float
    circuit: Circuit | None
    kernel: Annotated[Floats, Shaped("[p, nullity]", may_be_empty=True)] | None


class Violation(Answer):
    word: list[int]
    """A shortest composition that moves the update: transitions from 1, left to right."""
    change: float


class Closure(Answer):
    ranks: list[int]
    """The rank of the observation space at each depth of composition."""
    rank: int
    nullity: int
    violation: Violation | None


class LinearSession(sessions.SessionSummary):
    shape: list[int]
    """The shape of the operators: [m + 1, r, p]."""
    rho: float
    tau: float
    eta: float
    coefficients: Weights
    baseline: Weights
    drift: LinearCertificate
    """The certificate of the coefficients minus the baseline."""
    columns: ColumnNames | None = None
    """Null until a table with a header is accepted."""


class LinearDecision(sessions.Decision):
    update: Weights
    """What was added to the coefficients, or would have been."""
    certificate: LinearCertificate
    """For the coefficients after the update, minus the baseline."""
    coefficients: Weights | None = left_out_if_none()
    """The weights sent as `new`, where adding `update` in float64 would not give their bits."""
    columns: ColumnNames | None = left_out_if_none()
    """Only in history: the names that the session has from this decision on."""


class LinearEntry(sessions.Entry, LinearDecision):
    pass


class LinearHistory(sessions.Page[LinearEntry]):
    pass


class Screening(Answer):
    """One entry for each candidate, judged alone against the state at `version`."""

    certified: Flags
    bound: Vector
    scale: Vector
    version: int


SCHEMAS = sessions.KindSchemas(
    name="linear",
    certify=Certify,
    create=Create,
    update=Update,
    observe=Observe,
    session=LinearSession,
    decision=LinearDecision,
    entry=LinearEntry,
    history=LinearHistory,
)

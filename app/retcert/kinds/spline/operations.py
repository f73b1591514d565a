"""The handlers of the requests under `/v1/spline`, each declared with its path and its cost."""

from dataclasses import replace

from retcert.decision import Remedy
from retcert.errors import ConflictError, InvalidInputError
from retcert.kinds.base import Calculation, Change, Operations, PagedQuery, Query
from retcert.kinds.spline import costs, kept
from retcert.kinds.spline.labels import label_from_headings
from retcert.spline.decision import Outcome, decide_protection, decide_update
from retcert.spline.fitting.earlier_batches import batches_of
from retcert.spline.fitting.observations import Observations
from retcert.spline.learning import decide_observations
from retcert.spline.proof.certificate import certify_and_scale
from retcert.spline.proof.even_grid import EvenGrid
from retcert.spline.proof.uneven_grid import UnevenGrid
from retcert.spline.proof.update import Update
from retcert.spline.state import SplineState
from retcert.spline.support import first_guess, support_at
from retcert.wire.advice import advised
from retcert.wire.formats.table.origin import Origin
from retcert.wire.spline import answers, requests

operations = Operations()


@operations.add(Calculation("certify", "Certify an update", costs.certify))
def certify(request: requests.Certify) -> answers.ScaledSplineCertificate:
    """Bounds the change that the update causes on each protected interval, with a safe scale."""
    certificate, scale = certify_and_scale(
        UnevenGrid((request.domain,), request.knots)
        if request.knots is not None
        else EvenGrid(*request.domain, request.cells or 0),
        Update(request.indices, request.values),
        [(entry.interval, entry.tolerance) for entry in request.protected],
    )
    return answers.ScaledSplineCertificate.of(certificate, scale=scale)


@operations.add(
    Change(
        "observations",
        "Learn from observations",
        costs.fit,
        "observations",
        takes_table=True,
        row_fields={"outliers": "outlier_lines"},
    )
)
def submit_observations(
    state: SplineState, request: requests.Observe, origin: Origin | None = None
) -> Outcome:
    """Fits the free coefficients. The fit, `protect` and the rows are committed together."""
    decision, following = decide_observations(
        state,
        _observations_of(request),
        method=request.method,
        protect=request.protect,
        min_gain=request.min_gain,
        max_error=request.max_error,
        keep_outliers=request.keep_outliers,
    )
    if decision.accepted and origin is not None:
        following = label_from_headings(following, request, origin.headings)
    return decision, following


def _why_version_matters(state: SplineState) -> str | None:
    if isinstance(state.grid, UnevenGrid) and not state.grid.is_as_started:
        return "The session's knots have changed, and indices mean something only on known knots."
    return None


@operations.add(
    Change(
        "updates", "Submit an update", costs.update, "update", needs_version=_why_version_matters
    )
)
def submit_update(state: SplineState, request: requests.Update) -> Outcome:
    """Commits the candidate if it retains every protected interval, and gains on its evidence."""
    columns = ("x", "y", "sigma", "factor", "derivative", "validation")
    has_rows = any(getattr(request, column) is not None for column in columns)
    # A session that has only statistics must note what they measured before the curve moves.
    return decide_update(
        replace(state, kept=batches_of(state)),
        Update(request.indices, request.values),
        on_excess=request.on_excess,
        protect=request.protect,
        evidence=_observations_of(request) if has_rows else None,
        min_gain=request.min_gain,
    )


@operations.add(Query("protection", "Read the protection", costs.gate))
def read_protection(state: SplineState) -> answers.Protection:
    """Gives the protected intervals, and the ranges and coefficients that can still change."""
    return answers.Protection.of(state.protection_report(), version=state.version)


def _protection_after(state: SplineState, _decision: object) -> answers.Protection:
    return read_protection(state)


@operations.add(
    Change(
        "protection",
        "Protect an interval",
        costs.gate,
        "protection",
        _protection_after,
        conflict="Part of the interval is a fit's guess, and `unmeasured` was not given.",
    )
)
def protect(state: SplineState, request: requests.AddProtection) -> Outcome:
    """Holds the curve as it is now on the interval. Only a fork can undo this."""
    state.grid.require_interval(request.interval, "interval")
    if not request.unmeasured and (guess := first_guess(state, request.interval)):
        finding = (
            f"From x = {guess[0]:.10g} to {guess[1]:.10g} the curve is a fit's guess, which no rows"
            " have measured. Send rows from there, or protect less."
        )
        raise ConflictError(advised(finding, [Remedy.PROTECT_UNMEASURED], "api"))
    return decide_protection(state, request.interval, request.tolerance)


@operations.add(Query("predict", "Predict values or slopes", costs.predict, columnar=True))
def predict(state: SplineState, request: requests.Predict) -> answers.Prediction:
    """Evaluates the whole model, carrier included, at each x, and says how well it is known."""
    x, derivative = request.x, False if request.derivative is None else request.derivative
    y, support = state.predict(x, derivative), support_at(state, x, derivative)
    return answers.Prediction(
        y=y,
        protected=state.is_protected(x),
        measured=support.measured,
        uncertainty=support.uncertainty,
        supported=support.supported,
        version=state.version,
    )


@operations.add(PagedQuery("rows", "List the accepted rows", costs.rows))
def list_rows(state: SplineState, start: int, limit: int) -> answers.RowPage:
    """Lists the rows of each accepted batch as they were sent, oldest first, with residuals."""
    return kept.page_of_rows(state, start, limit)


@operations.add(Query("statistics", "Read the statistics", costs.gate))
def read_statistics(state: SplineState) -> answers.Statistics:
    """Gives the banded normal equations of all the rows that accepted fits have used.

    Once later knots are inserted, a batch of over 10,000 rows counts by its condensed means.
    """
    equations = state.statistics.normal_equations(state.coefficients)
    return answers.Statistics.of(**equations._asdict(), version=state.version)


def _observations_of(request: requests.Evidence) -> Observations:
    if request.x is None or request.y is None:
        missing = "x" if request.x is None else "y"
        raise InvalidInputError.at(missing, "found nothing, expected both x and y in evidence")
    derivative = False if request.derivative is None else request.derivative
    return Observations(
        request.x, request.y, request.sigma, request.factor, derivative, request.validation
    )

"""The three answers to a proposal that exceeds the budget. One that does not is taken whole."""

from retcert.arrays import Mask
from retcert.linear import verdict as verdicts
from retcert.linear.design import Design
from retcert.linear.gate import Trial, measured, projected, scaled
from retcert.linear.metric import Metric
from retcert.linear.projection import is_tractable
from retcert.linear.state import LinearState
from retcert.linear.verdict import Verdict


def rejecting(state: LinearState, whole: Trial, advice: str) -> Verdict:
    return verdicts.as_proposed(state.budget, measured(state, whole), advice)


def scaling(state: LinearState, whole: Trial, advice: str) -> Verdict:
    if whole.certificate.certified:
        return verdicts.as_proposed(state.budget, whole)
    whole = measured(state, whole)
    return verdicts.after_scaling(state.budget, whole, scaled(state, whole), advice)


def projecting(
    state: LinearState, whole: Trial, movable: Mask, design: Design | None = None
) -> Verdict:
    """Distance is in the metric of the `design`, or else Euclidean."""
    budget = state.budget
    if whole.certificate.certified:
        return verdicts.as_proposed(budget, whole)
    if not is_tractable(budget, whole.update.size // budget.features):
        return verdicts.too_large(scaling(state, whole, "Try a new session with a larger tau."))
    part = projected(state, whole.update, movable, None if design is None else Metric.of(design))
    if part is None:
        advice = "Nothing nearer than the present coefficients can be certified."
        return rejecting(state, whole, f"{advice} Try a new session with a larger tau.")
    return verdicts.after_projection(budget, part)

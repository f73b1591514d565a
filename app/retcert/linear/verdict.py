"""The outcomes of a trial, and what the caller is told of each."""

from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from retcert.linear.budget import Budget
from retcert.linear.gate import Trial

Reason: TypeAlias = Literal[
    "within_budget", "scaled", "projected", "over_budget", "no_freedom", "no_gain"
]


@dataclass(frozen=True, eq=False)
class Verdict:
    trial: Trial
    reason: Reason
    message: str

    @property
    def accepted(self) -> bool:
        return self.trial.certificate.certified and self.reason not in {"no_freedom", "no_gain"}


def as_proposed(budget: Budget, whole: Trial, advice: str = "") -> Verdict:
    if whole.certificate.certified:
        return Verdict(whole, "within_budget", _spent(budget, whole))
    # The bound is given in full, because a rounded one might not pass.
    message = (
        f"The worst-case drift would exceed tau = {budget.tau!r};"
        f" tau = {whole.certificate.bound!r} would pass. {advice}"
    )
    return Verdict(whole, "over_budget", message)


def after_scaling(budget: Budget, whole: Trial, part: Trial | None, advice: str) -> Verdict:
    if part is None:
        return as_proposed(budget, whole, f"No budget is left in this direction. {advice}")
    return Verdict(part, "scaled", f"Scaled by {part.scale:.6g}. {_spent(budget, part)}")


def after_projection(budget: Budget, part: Trial) -> Verdict:
    if part.scale < 1:
        cause = "Rounding kept the nearest point from being certified, so the step to it"
        message = f"{cause} was scaled by {part.scale:.6g}. {_spent(budget, part)}"
        return Verdict(part, "scaled", message)
    message = f"Moved to the nearest point within the budget. {_spent(budget, part)}"
    return Verdict(part, "projected", message)


def too_large(scaled: Verdict) -> Verdict:
    cause = "There are too many shifts and outputs to find the nearest point within the budget."
    return replace(scaled, message=f"{cause} {scaled.message}")


def no_freedom(budget: Budget, unchanged: Trial, method: str) -> Verdict:
    message = (
        f"The retained rows span all {budget.features} features, so '{method}' has no direction"
        " to move in. Try method 'optimal', which spends the budget instead."
    )
    return Verdict(unchanged, "no_freedom", message)


def no_gain(trial: Trial, before: float, after: float) -> Verdict:
    message = (
        f"The error on the rows sent would go from {before:.6g} to {after:.6g}, which is no gain."
        " Try more rows in one batch or, if they contradict earlier ones, a fork with 'forget'."
    )
    return Verdict(trial, "no_gain", message)


def _spent(budget: Budget, trial: Trial) -> str:
    bound = trial.certificate.bound
    return f"The worst-case drift is at most {bound:.6g}, within tau = {budget.tau:.6g}."

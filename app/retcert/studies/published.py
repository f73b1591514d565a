"""Compares a study's measures with the figures that the papers publish."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from retcert.wire.studies import Measure, Measures

LINEAR_PAPER = "Structured-shift retention: exact coverage, explicit cost"
SPLINE_PAPER = (
    "Continuous-Domain Retention in Local Spline Adaptation:"
    " Guarantees, Counterexamples, and Sparse Updates"
)

ROUNDING = 1e-12
PRINTING = 5e-6
"""The papers print six digits at most."""
FACTOR = 1.6
"""For the sparse rule's derivative error, this admits 3e-4 to 8e-4."""


@dataclass(frozen=True)
class Criterion:
    description: str
    holds: Callable[[Measure, "Published"], bool]
    rough: bool = False
    """Whether a figure that meets it is still shown with its caveat."""


@dataclass(frozen=True)
class Published:
    """A figure from a paper. Without a `criterion` it is shown, but not judged.

    `caveat` says why a faithful reproduction might differ.
    """

    value: float
    criterion: Criterion | None
    low: float | None = None
    high: float | None = None
    caveat: str | None = None

    def beside(self, ours: Measure) -> Measure:
        agrees = self.criterion.holds(ours, self) if self.criterion else None
        settled = self.criterion and agrees and not self.criterion.rough
        return Measure(
            value=ours.value,
            low=ours.low,
            high=ours.high,
            published=self.value,
            published_low=self.low,
            published_high=self.high,
            agrees=agrees,
            criterion=self.criterion.description if self.criterion else None,
            note=None if settled else self.caveat,
        )


Figures: TypeAlias = dict[str, dict[str, Published]]


def compared(measures: Measures, figures: Figures) -> Measures:
    return {
        name: row | {key: figure.beside(row[key]) for key, figure in figures.get(name, {}).items()}
        for name, row in measures.items()
    }


def _margin(estimate: Measure | Published) -> float:
    if estimate.low is None or estimate.high is None:
        return 0.0
    return (estimate.high - estimate.low) / 2


def _within_sampling_error(ours: Measure, theirs: Published) -> bool:
    margin = math.hypot(_margin(ours), _margin(theirs) or _margin(ours))
    return math.isclose(ours.value, theirs.value, rel_tol=PRINTING, abs_tol=margin)


def _within(factor: float) -> Callable[[Measure, Published], bool]:
    return lambda ours, theirs: theirs.value / factor <= ours.value <= theirs.value * factor


SAMPLING = Criterion(
    "the difference is within its 95% sampling error, a published figure without an interval"
    " being taken to be as uncertain as ours",
    _within_sampling_error,
)
SIZE = Criterion(
    f"within a factor of {FACTOR}, as the figure depends on choices that the paper leaves open",
    _within(FACTOR),
    rough=True,
)
MAGNITUDE = Criterion("within a factor of 10, as the figure is a rounding error", _within(10))
EQUAL = Criterion(
    f"equal to within {ROUNDING:g}", lambda ours, theirs: abs(ours.value - theirs.value) <= ROUNDING
)
NEGLIGIBLE = Criterion(
    f"below {ROUNDING:g}, as the figure is a zero with rounding errors",
    lambda ours, _: ours.value <= ROUNDING,
    rough=True,
)
EXACT = Criterion("exactly equal", _within(1))

"""Compares statistics pooled block by block with one solve on all the raw rows."""

from collections.abc import Sequence

import numpy as np

from retcert.arrays import Floats
from retcert.spline.fitting import banded
from retcert.spline.state import SplineState
from retcert.studies.measures import Row, check, column, excused, maximum
from retcert.studies.published import EXACT, MAGNITUDE, ROUNDING, Figures, Published
from retcert.studies.stream.blocks import Block
from retcert.studies.stream.law import BLANK
from retcert.studies.stream.learners import least_squares, ridged
from retcert.wire.studies import Check, Table

COEFFICIENT_THRESHOLD = 1e-11
FEW_ROUNDINGS = 1e-14
FIVE_DOUBLES = 40

_FAILS_IN_THE_PAPER = (
    "The paper reports failing this check too, at 1.5e-10. Slopes leave the level of the curve to"
    " the ridge alone, so a small ridge magnifies rounding. Whether anything but rounding was lost"
    " is tested by gram_matches_batch, rhs_matches_batch and coefficients_differ_by_rounding."
)

PUBLISHED: Figures = {
    "gram_difference": {"largest": Published(1e-15, MAGNITUDE)},
    "rhs_difference": {"largest": Published(1e-15, MAGNITUDE)},
    "coefficient_difference": {
        "largest": Published(
            1.5e-10,
            MAGNITUDE,
            caveat="The audit's coefficient_difference is rounding divided by the ridge. The paper"
            " gives neither its ridge nor whether its figure is relative, like this one, or"
            " absolute, like coefficient_gap.",
        )
    },
    "band_and_rhs_bytes": {"largest": Published(FIVE_DOUBLES, EXACT)},
}


def audit(pooled: SplineState, blocks: Sequence[Block], ridge: float) -> Row:
    size = pooled.grid.size
    design, y = map(np.concatenate, zip(*(least_squares(BLANK, b) for b in blocks), strict=True))
    gram, rhs = design.T @ design, design.T @ y
    solution = np.linalg.solve(ridged(gram, ridge), rhs)

    equations = pooled.statistics.normal_equations(pooled.coefficients)
    pooled_gram = np.array([banded.multiply(equations.band, unit) for unit in np.eye(size)])
    kept = [field for field in vars(pooled.statistics).values() if isinstance(field, np.ndarray)]
    return {
        "gram_difference": _difference(pooled_gram, gram),
        "rhs_difference": _difference(equations.rhs, rhs),
        "fitted_difference": _difference(design @ pooled.coefficients, design @ solution),
        "coefficient_difference": _difference(pooled.coefficients, solution),
        "coefficient_gap": float(np.abs(pooled.coefficients - solution).max()),
        "condition_number": float(np.linalg.cond(ridged(gram, ridge))),
        "band_and_rhs_bytes": (equations.band.nbytes + equations.rhs.nbytes) / size,
        "all_statistics_bytes": sum(array.nbytes for array in kept) / size,
    }


def audit_table(audits: list[Row]) -> Table:
    return Table(
        title="Pooled statistics against a batch solve",
        description="The largest in any stream. Differences are relative, in the Frobenius norm,"
        " and the fitted one is of the predictions for the fitting rows. The gap is absolute, in"
        " one coefficient. Bytes are for each coefficient: beside the band and the right-hand"
        " side, a session keeps squared residuals, row counts and what it learnt.",
        rows={name: {"largest": maximum(column(audits, name))} for name in audits[0]},
    )


def audit_checks(audits: list[Row]) -> list[Check]:
    def at_most(name: str, quantity: str, threshold: float, description: str) -> Check:
        return check(name, column(audits, quantity).max(), "<=", threshold, description)

    def matches(what: str, subject: str) -> Check:
        description = f"The relative difference of {subject}, pooled and from all rows at once."
        return at_most(f"{what}_matches_batch", f"{what}_difference", ROUNDING, description)

    coefficients = at_most(
        "coefficients_match_batch",
        "coefficient_difference",
        COEFFICIENT_THRESHOLD,
        "The relative difference of the two solutions, against the paper's threshold.",
    )
    return [
        matches("gram", "the Gram matrix"),
        matches("rhs", "the right-hand side"),
        excused(coefficients, _FAILS_IN_THE_PAPER),
        check(
            "coefficients_differ_by_rounding",
            (column(audits, "coefficient_difference") / column(audits, "condition_number")).max(),
            "<=",
            FEW_ROUNDINGS,
            "That difference over the condition number of the solve, which magnifies rounding.",
        ),
        at_most(
            "statistics_are_compact",
            "band_and_rhs_bytes",
            FIVE_DOUBLES,
            "Bytes of band and right-hand side for each coefficient, against five doubles.",
        ),
    ]


def _difference(found: Floats, expected: Floats) -> float:
    return float(np.linalg.norm(found - expected) / np.linalg.norm(expected))

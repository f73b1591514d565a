"""A batch of rows, each saying y = factor * f^(derivative)(x) + noise of size sigma."""

from dataclasses import dataclass, replace

import numpy as np

from retcert.arrays import Floats, Mask
from retcert.errors import InvalidInputError, Place, require_all
from retcert.spline.fitting.rows import Rows, Score
from retcert.spline.fitting.statistics import Statistics
from retcert.spline.kept import KeptRows
from retcert.spline.proof.grid import combine
from retcert.spline.proof.update import Update
from retcert.spline.state import SplineState

LARGEST = 1e60
"""No weighted term may be larger, so that the products of sums that the fits take stay finite."""


@dataclass(frozen=True, eq=False)
class Observations:
    """Columns of one length; `sigma`, `factor` and `derivative` may be one value for all rows."""

    x: Floats
    y: Floats
    sigma: Floats | float | None = None
    factor: Floats | float | None = None
    derivative: Mask | bool = False
    validation: Mask | None = None

    def __post_init__(self) -> None:
        if not self.x.size:
            raise InvalidInputError.at("x", "found no rows, expected at least one")
        for name, column in vars(self).items():
            if np.ndim(column) and np.shape(column) != (self.x.size,):
                raise InvalidInputError.at(
                    name,
                    f"found shape {list(np.shape(column))},"
                    f" expected [{self.x.size}]: one entry for each x",
                )
        if self.sigma is not None:
            sigma = np.asarray(self.sigma)
            require_all(sigma > 0, sigma, "sigma", "a positive number")
            usable = (sigma >= 1 / LARGEST) & (sigma <= LARGEST)
            require_all(usable, sigma, "sigma", f"a size from {1 / LARGEST} to {LARGEST}")

    @property
    def weight(self) -> Floats | float:
        return 1.0 if self.sigma is None else 1 / self.sigma

    @property
    def height(self) -> Floats | float:
        """What each row's B-splines are multiplied by."""
        return self.weight if self.factor is None else self.factor * self.weight

    def rows(self, state: SplineState) -> Rows:
        """Return the rows about the present curve, or refuse a batch that does not suit it."""
        self.require_suiting(state)
        with np.errstate(over="ignore", invalid="ignore"):
            cell, design = state.grid.basis(self.x, self.derivative)
            curve = combine(state.coefficients, cell, design)
            curve += state.carrier_at(self.x, self.derivative)
            residual = (
                self.y - (curve if self.factor is None else curve * self.factor)
            ) * self.weight
            self.require_moderate(state, residual)
        return Rows(cell, design * self.height, residual, np.broadcast_to(self.weight, cell.shape))

    def require_moderate(self, state: SplineState, residual: Floats) -> None:
        """Refuse rows whose sums would leave the range of float64. `residual` is weighted."""
        near = f"a value within {LARGEST} (times sigma) of the present curve; rescale y"
        require_all(np.abs(residual) <= LARGEST, self.y, "y", near)
        per_cell = np.where(self.derivative, 1 / np.diff(state.grid.edges).max(), 1)
        what = "factor / sigma (per cell width, for a slope)"
        _require_moderate(np.asarray(self.height * per_cell), "factor", what)
        if 0 < np.abs(residual).max() < 1 / LARGEST:
            _require_moderate(self.y * self.weight, "y", "y / sigma")

    def kept(self) -> KeptRows:
        """Return a copy of the columns, each with an entry for every row."""
        columns = vars(self) | {"derivative": self.derivative if np.any(self.derivative) else None}
        sent = {name: column for name, column in columns.items() if column is not None}
        return KeptRows(**{k: np.broadcast_to(v, self.x.shape).copy() for k, v in sent.items()})

    def score(self, state: SplineState, update: Update) -> Score:
        """What `update` gains on the rows marked validation, or on all if there is no such column.

        Rows that no free coefficient reaches are left out.
        """
        rows = self.rows(state)
        judging = rows.reached_by(~state.protection.mask)
        if self.validation is not None and self.validation.any():
            judging &= self.validation
        rows = rows[judging]
        change = np.zeros(state.grid.size)
        change[update.indices] = update.values
        with np.errstate(over="ignore", invalid="ignore"):
            return rows.score(rows.after(change).residual)

    def labelled(self, statistics: Statistics, earlier: Statistics) -> Statistics:
        """Return `statistics`, marked with what kinds of rows these and the `earlier` ones are."""
        return replace(
            statistics,
            has_sigma=self.sigma is not None,
            has_values=earlier.has_values or not np.all(self.derivative),
            has_slopes=earlier.has_slopes or bool(np.any(self.derivative)),
        )

    def require_suiting(self, state: SplineState) -> None:
        state.grid.require_inside(self.x, "x")
        # Rows are pooled by weight, which means nothing unless all are in one unit.
        history, given = state.statistics, self.sigma is not None
        if history.rows and given != history.has_sigma:
            found, earlier = ("sigma", "none") if given else ("no sigma", "it")
            raise InvalidInputError.at(
                "sigma",
                f"found {found}, but the accepted batches gave {earlier}: a session's batches"
                " give sigma always or never (fork with forget to start afresh)",
            )
        values = history.has_values or not np.all(self.derivative)
        slopes = history.has_slopes or np.any(self.derivative)
        if values and slopes and not given:
            raise InvalidInputError.at(
                "sigma",
                "found no sigma, expected it in every batch of a session that mixes values with"
                " derivatives, as their units differ",
            )


def _require_moderate(terms: Floats, argument: Place, name: str) -> None:
    largest = max(terms.max(), -terms.min())
    if largest != 0 and not 1 / LARGEST <= largest <= LARGEST:
        raise InvalidInputError.at(
            argument,
            f"found {name} as large as {largest:.3g}, expected its largest size to be from"
            f" {1 / LARGEST} to {LARGEST}: change its unit",
        )

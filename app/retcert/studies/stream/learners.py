"""Learners of a stream: the service's own fits, and the three stages that the paper discards."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Generic, TypeAlias, TypeVar

import numpy as np
from scipy.linalg import solveh_banded

from retcert.arrays import Floats, Mask
from retcert.spline.decision import Outcome, decide_update
from retcert.spline.fitting.propose import Method, as_update
from retcert.spline.learning import decide_observations
from retcert.spline.proof.grid import ORDER, Grid
from retcert.spline.state import SplineState
from retcert.studies.stream.blocks import Block
from retcert.studies.stream.law import BLANK, CARRIER, GRID, Curve

Learnt_co = TypeVar("Learnt_co", bound=Curve, covariant=True)


@dataclass(frozen=True, eq=False)
class Step(Generic[Learnt_co]):
    """The curve after one block, and why the block was refused, if it was."""

    curve: Learnt_co
    refusal: str | None = None


Learner: TypeAlias = Callable[[Sequence[Block]], Iterator[Step[Curve]]]


def served(
    blocks: Sequence[Block], method: Method = "one_atom", grid: Grid = GRID
) -> Iterator[Step[SplineState]]:
    """Offer each block to one session. The defaults are the paper's sparse rule."""
    step = Step(SplineState.create(grid, CARRIER))
    for block in blocks:
        step = offer(step.curve, block, method)
        yield step


def offer(state: SplineState, block: Block, method: Method) -> Step[SplineState]:
    return _as_step(
        decide_observations(state, block.observations, method=method, protect=block.interval)
    )


def pooled(blocks: Sequence[Block], ridge: float) -> Iterator[Step[SplineState]]:
    """Fit by ridge to the banded statistics of every block so far. Nothing is protected."""
    state = BLANK
    for block in blocks:
        statistics = state.statistics + block.fitting.rows(state).statistics(GRID.size)
        equations = statistics.normal_equations(state.coefficients)
        band = equations.band.copy()
        band[0] += _penalty(band[0], ridge)
        coefficients = np.asarray(solveh_banded(band, equations.rhs, lower=True), float)
        statistics = statistics.after_fit(coefficients - state.coefficients)
        state = replace(state, coefficients=coefficients, statistics=statistics)
        yield Step(state)


def sample_protected(blocks: Sequence[Block], ridge: float) -> Iterator[Step[SplineState]]:
    """Fit all the coefficients that reach no sample of an accepted block."""
    step, frozen = Step(BLANK), np.zeros(GRID.size, bool)
    for block in blocks:
        update = as_update(_dense_fit(step.curve, block, ~frozen, ridge))
        step = _as_step(decide_update(step.curve, update, evidence=block.observations))
        if step.refusal is None:
            # Between knots a B-spline's slope is nonzero wherever its value is.
            frozen |= least_squares(step.curve, block)[0].any(axis=0)
        yield step


def dense_protected(blocks: Sequence[Block], ridge: float) -> Iterator[Step[SplineState]]:
    """Fit all the coefficients that reach no protected interval."""
    step = Step(BLANK)
    for block in blocks:
        state = step.curve
        update = as_update(_dense_fit(state, block, ~state.protection.mask, ridge))
        step = _as_step(
            decide_update(state, update, protect=block.interval, evidence=block.observations)
        )
        yield step


def least_squares(state: SplineState, block: Block) -> tuple[Floats, Floats]:
    """Return the dense design [rows, coefficients] of the fitting rows, and their residuals."""
    rows = block.fitting.rows(state)
    design = np.zeros((len(rows), state.grid.size))
    np.put_along_axis(design, rows.cell[:, None] + np.arange(ORDER), rows.design.T, axis=1)
    return design, rows.residual


def ridged(gram: Floats, ridge: float) -> Floats:
    return gram + _penalty(gram.diagonal(), ridge) * np.eye(len(gram))


def _penalty(diagonal: Floats, ridge: float) -> float:
    """Return `ridge` times the mean Gram diagonal of the coefficients that the rows reach."""
    return ridge * float(diagonal[diagonal > 0].mean())


def _dense_fit(state: SplineState, block: Block, free: Mask, ridge: float) -> Floats:
    design, residual = least_squares(state, block)
    change = np.zeros(state.grid.size)
    if (fitted := free & design.any(axis=0)).any():
        design = design[:, fitted]
        change[fitted] = np.linalg.solve(ridged(design.T @ design, ridge), design.T @ residual)
    return change


def _as_step(outcome: Outcome) -> Step[SplineState]:
    decision, state = outcome
    return Step(state, None if decision.accepted else decision.reason.value)

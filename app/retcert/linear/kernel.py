"""Which updates no shift of the operators can see, and how few coefficients one of them needs."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import qr, solve_triangular

from retcert.arrays import Floats, Indices
from retcert.linear.magnitude import column_lengths, peak, unit_rows
from retcert.linear.spectrum import Spectrum, rank_tolerance


@dataclass(frozen=True, eq=False)
class Circuit:
    """Dependent columns, no fewer of which are dependent, and the unit kernel `update` on them."""

    support: Indices
    update: Floats


@dataclass(frozen=True, eq=False)
class Analysis:
    """`singular_values` and `tolerance` are those of the stack with each row at length 1."""

    rank: int
    nullity: int
    exhausted: bool
    singular_values: Floats
    tolerance: float
    circuit: Circuit | None
    kernel: Floats | None


def row_space(operators: Floats) -> Floats:
    """Orthonormal rows that span the operators' rows, however each of those is scaled."""
    return Spectrum.of(_unit_stack(operators)).right


def analyze(operators: Floats, *, basis: bool) -> Analysis:
    """The numerical rank of `operators` [m + 1, r, p], and their common kernel."""
    stack = _unit_stack(operators)
    features = stack.shape[1]
    if basis:
        _, values, right = np.linalg.svd(stack, full_matrices=len(stack) < features)
    else:
        values = np.linalg.svd(stack, compute_uv=False)
    tolerance = rank_tolerance(stack, values[0])
    rank = int(np.count_nonzero(values > tolerance))
    return Analysis(
        rank=rank,
        nullity=features - rank,
        exhausted=rank == features,
        singular_values=values,
        tolerance=tolerance,
        circuit=_circuit(stack, rank) if rank < features else None,
        kernel=right[rank:].T.copy() if basis else None,
    )


def _unit_stack(operators: Floats) -> Floats:
    return unit_rows(operators.reshape(-1, operators.shape[-1]))


def _circuit(stack: Floats, rank: int) -> Circuit:
    """The smallest of the circuits that one column forms with a basis of the columns.

    A column is a combination of the basis in only one way, so those that it needs are minimal
    whether or not the columns are full spark. The smallest circuit of all is NP-hard to find.
    """
    update = np.zeros(stack.shape[1])
    untouched = np.flatnonzero(~stack.any(axis=0))
    if untouched.size:
        update[untouched[0]] = 1.0
        return Circuit(untouched[:1], update)

    _, triangle, order = qr(stack, mode="raw", pivoting=True)
    sizes = column_lengths(stack)[order]
    triangle = triangle[:rank] / sizes
    inverse = solve_triangular(triangle[:, :rank], np.eye(rank))
    shares = inverse @ triangle[:, rank:]
    # Leaving a basis column out leaves its share of its distance from the other basis columns.
    missed = np.abs(shares) / np.linalg.norm(inverse, axis=1, keepdims=True)
    needed = missed > rank_tolerance(stack, 1.0) * np.hypot(1, np.linalg.norm(shares, axis=0))
    extra = int(needed.sum(axis=0).argmin())

    members = np.append(np.flatnonzero(needed[:, extra]), rank + extra)
    weights = np.linalg.lstsq(triangle[:, members[:-1]], triangle[:, members[-1]])[0]
    update[order[members]] = np.append(-weights, 1.0) * (sizes[members].min() / sizes[members])
    update /= peak(update)
    return Circuit(np.sort(order[members]).astype(np.intp), update / np.linalg.norm(update))

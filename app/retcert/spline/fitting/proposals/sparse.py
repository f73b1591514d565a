"""A few B-splines of any width, chosen by forward selection with swaps under the extended BIC."""

from math import lgamma, log

import numpy as np

from retcert.arrays import Floats, Mask
from retcert.spline.fitting import banded
from retcert.spline.fitting.proposals.problem import Fit, LeastSquares, Start, head_start
from retcert.spline.proof.grid import ORDER

MOST_ATOMS = 64
PATIENCE = 3
"""Atoms that overlap may pay only together, so the search goes this far past its best."""
LEAST_ROWS, LEAST_CELLS = 4.0, 1.5
"""What an atom's rows, and the cells that hold them, must add up to, counting 1 at its peak."""
LEAST_NOVELTY = 1e-4
"""The share of an atom that the chosen ones must leave unexplained, lest they cancel wildly."""
PRECISION = 1e-11
MARGIN = 7.0
"""The extended BIC alone takes an atom from pure noise in up to 7% of small batches."""


def fit_sparse(problem: LeastSquares) -> list[Fit]:
    """A fit by atoms that lie wholly among the rows, and one by any, if the rows see some.

    The first suits a local defect: it leaves the ends of the range exactly as they are.
    """
    learned = problem.state.statistics.learned
    nothing = np.zeros(learned.size)
    present, line = problem.start(nothing[problem.span]), problem.start_from_line(learned)
    fits = [_fit(problem, present, nothing, baseline=0, whole=True)]
    if line.squares < present.squares / 4:
        fits.append(_fit(problem, line, learned, baseline=len(problem.line), whole=False))
    else:
        fits.append(_fit(problem, present, nothing, baseline=0, whole=False))
    return [fit for fit in fits if fit is not None]


def _fit(
    problem: LeastSquares, start: Start, replaced: Floats, baseline: int, whole: bool
) -> Fit | None:
    selection = _Selection(problem, start, whole)
    chosen = selection.search(min(MOST_ATOMS, problem.evidence.rows // 3))
    if not chosen and not baseline:
        return None
    curves = np.array([selection.curve(atom) for atom in chosen]).reshape(-1, problem.size)
    curves = np.vstack([curves, problem.line[:baseline]])
    # The line is fitted again with the atoms, some of which may make it up between them.
    gram = problem.gram_of(curves)
    norms = np.sqrt(np.diag(gram))
    inverse = np.linalg.pinv(gram / np.outer(norms, norms), 1e-10, hermitian=True)
    duals = (inverse / np.outer(norms, norms)) @ curves
    change = start.change + (curves @ start.pull) @ duals
    covariance = np.zeros((ORDER, problem.size))
    for offset in range(ORDER):
        stop = problem.size - offset
        covariance[offset, :stop] = np.einsum("kj,kj->j", curves[:, :stop], duals[:, offset:])
    charge = selection.charge(len(chosen)) + baseline * log(problem.rows.total)
    change = _bridged(problem, change + replaced[problem.span]) - replaced[problem.span]
    estimate = problem.cross_validate(change, covariance)
    optimism = _optimism(len(chosen), problem.evidence.rows, whole)
    return problem.fit("sparse", estimate, replaced, charge, optimism)


def _optimism(atoms: int, rows: int, whole: bool) -> float:
    """Rows left out one at a time still had a say in which atoms were chosen.

    The figures are empirical. Whole atoms have a head start, since what they spare the ends of
    the range does not show on the rows.
    """
    crowding = atoms**2 / rows
    return 30 * crowding - head_start(rows) if whole else 200 * crowding + 8 * atoms + 20


def _bridged(problem: LeastSquares, curve: Floats) -> Floats:
    """Atoms would fall to nothing in a long gap between rows, so it is crossed in a line."""
    seen = np.flatnonzero(problem.evidence.band[0])
    lengths = np.diff(seen)
    long = lengths > max(problem.size / 16, 10 * problem.size / problem.evidence.rows)
    for left, right in zip(seen[:-1][long], seen[1:][long], strict=True):
        curve[left : right + 1] = np.linspace(curve[left], curve[right], right + 1 - left)
    return curve


class _Selection:
    """Keeps, for every atom of every level, what is left of it and of the rows beside the chosen.

    Adding or dropping one atom changes both by a term of rank one.
    """

    def __init__(self, problem: LeastSquares, start: Start, whole: bool) -> None:
        self._pyramid, self._rows = problem.pyramid, problem.evidence.rows
        self._firsts = np.cumsum([0, *self._pyramid.sizes])
        self._norms = np.concatenate([gram[0] for gram in self._pyramid.grams])
        self._pull = np.concatenate(self._pyramid.project(start.pull))
        self._eligible = self._well_seen(problem) & (self._norms > 0)
        if whole:
            inside = self._pyramid.project(np.ones(problem.size))
            self._eligible &= np.concatenate([a > (1 - 1e-12) * 2**k for k, a in enumerate(inside)])
        self._choices = int(self._eligible.sum())
        self._floor = PRECISION * start.squares + np.finfo(float).tiny

        self._chosen: list[int] = []
        self._overlaps = np.empty((MOST_ATOMS, self._norms.size))
        self._inverse = np.empty((0, 0))
        self._squares = start.squares
        self._left_norms, self._left_pull = self._norms.copy(), self._pull.copy()

    def search(self, most: int) -> list[int]:
        best, lowest, idle = [], self._criterion(self._squares, 0), 0
        for _ in range(2 * most):
            if idle > PATIENCE or len(self._chosen) == most or not self._add_best():
                break
            while self._drop_needless():
                pass
            criterion = self._criterion(self._squares, len(self._chosen))
            idle += 1
            if criterion < lowest - 1e-6:
                best, lowest, idle = self._chosen.copy(), criterion, 0
        return best

    def charge(self, atoms: int) -> float:
        """The extended BIC's k ln n + 2 ln (M choose k), and a margin for each of the k."""
        subsets = lgamma(self._choices + 1) - lgamma(atoms + 1) - lgamma(self._choices - atoms + 1)
        return atoms * (log(self._rows) + MARGIN) + 2 * subsets

    def curve(self, atom: int) -> Floats:
        level = int(np.searchsorted(self._firsts, atom, "right")) - 1
        unit = np.zeros(self._pyramid.sizes[level])
        unit[atom - self._firsts[level]] = 1
        return self._pyramid.refine(unit, level)

    def _criterion(self, squares: float, atoms: int) -> float:
        return self._rows * log(max(squares, 0) + self._floor) + self.charge(atoms)

    def _add_best(self) -> bool:
        novel = self._eligible & (self._left_norms > LEAST_NOVELTY * self._norms)
        gains = np.zeros(novel.size)
        np.divide(self._left_pull**2, self._left_norms, out=gains, where=novel)
        # Of atoms that fit equally well, the widest is taken, whatever the rounding.
        atom = int(np.flatnonzero(gains >= gains.max() * (1 - 1e-7))[-1])
        if gains[atom] <= self._floor:
            return False
        count = len(self._chosen)
        weighted = banded.multiply(self._pyramid.grams[0], self.curve(atom))
        overlap = self._overlaps[count] = np.concatenate(self._pyramid.project(weighted))
        shares = self._inverse @ overlap[self._chosen]
        norm = self._left_norms[atom]
        self._remove(overlap - shares @ self._overlaps[:count], self._left_pull[atom], norm)
        border = np.append(shares, -1)
        grown = np.outer(border, border / norm)
        grown[:count, :count] += self._inverse
        self._inverse = grown
        self._chosen.append(atom)
        return True

    def _drop_needless(self) -> bool:
        """Drops an earlier atom that the later ones have made too costly to keep."""
        count = len(self._chosen)
        if count < 3:
            return False
        heights = self._inverse @ self._pull[self._chosen]
        losses = heights**2 / np.diag(self._inverse)
        weakest = int(np.argmin(losses))
        without = self._criterion(self._squares + losses[weakest], count - 1)
        if losses[weakest] >= losses[-1] * (1 - 1e-7) or without >= self._criterion(
            self._squares, count
        ):
            return False
        column = self._inverse[weakest]
        self._remove(column @ self._overlaps[:count], heights[weakest], -column[weakest])
        kept = np.arange(count) != weakest
        self._inverse = (self._inverse - np.outer(column, column / column[weakest]))[kept][:, kept]
        self._overlaps[weakest : count - 1] = self._overlaps[weakest + 1 : count]
        del self._chosen[weakest]
        return True

    def _remove(self, overlaps: Floats, pull: float, norm: float) -> None:
        """Takes one direction out of what is left; a negative `norm` puts it back."""
        self._left_norms -= overlaps * (overlaps / norm)
        self._left_pull -= overlaps * (pull / norm)
        self._squares -= pull * (pull / norm)

    def _well_seen(self, problem: LeastSquares) -> Mask:
        """The atoms that have enough rows near their peak, and in more than one cell.

        An atom at each of some replicated x would fit every row, and fall to nothing between them.
        """
        counts = problem.evidence.counts
        rows, cells = (
            np.concatenate(self._pyramid.project(np.convolve(each, [0, 0.75, 0.75])[:-2]))
            for each in (counts, counts > 0)
        )
        return (rows >= LEAST_ROWS) & (cells >= LEAST_CELLS)

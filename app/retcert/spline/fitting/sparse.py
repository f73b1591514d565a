"""A few B-splines of any width, chosen by forward selection with swaps under the extended BIC."""

from math import lgamma, log
from typing import NamedTuple

import numpy as np

from retcert.arrays import Floats, Indices, Mask
from retcert.spline.fitting import banded
from retcert.spline.fitting.pyramid import Pyramid
from retcert.spline.fitting.statistics import Statistics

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


class Atoms(NamedTuple):
    """A `change` to the coefficients in `span`, made of so many `curves`."""

    span: slice
    change: Floats
    curves: int
    whole: bool
    """Whether all lie wholly among the rows, and so leave the ends exactly as they are."""
    squares: float
    optimism: float
    """In noise variances: what `squares` owes to fitting, and to the choice of the atoms."""


def fit_atoms(evidence: Statistics, span: slice, most: int | None = None) -> Atoms | None:
    """Return the best few atoms for the `evidence` on `span`, or None if none stands out.

    With `most`, only so many whole atoms are sought. Otherwise any may be, beside a straight line
    in place of what earlier fits have drawn.
    """
    pyramid, nothing = Pyramid(evidence.band, span.start), np.zeros(evidence.pull.size)
    no_line = np.empty((0, nothing.size))
    fits = [_fit(evidence, pyramid, span, nothing, no_line, most or MOST_ATOMS, whole=True)]
    if most is None:
        line = np.linspace(-1, 1, nothing.size) ** np.arange(2)[:, None]
        start = _least_squares(evidence.after_fit(-evidence.learned), line) - evidence.learned
        if evidence.after_fit(start).squares.sum() >= evidence.squares.sum() / 4:
            start, line = nothing, no_line
        fits.append(_fit(evidence, pyramid, span, start, line, MOST_ATOMS, whole=False))
    found = [fit for fit in fits if fit is not None]
    return min(found, key=lambda f: f.squares * (1 + f.optimism / evidence.rows), default=None)


def _fit(
    evidence: Statistics,
    pyramid: Pyramid,
    span: slice,
    start: Floats,
    line: Floats,
    most: int,
    *,
    whole: bool,
) -> Atoms | None:
    started = evidence.after_fit(start)
    selection = _Selection(started, pyramid, whole)
    chosen = selection.search(min(most, evidence.rows // 3))
    if not chosen and not len(line):
        return None
    # The line is fitted again with the atoms, some of which may make it up between them.
    curves = np.vstack([line, *(selection.curve(atom) for atom in chosen)])
    change = start + _least_squares(started, curves)
    if not whole:
        replaced = evidence.learned * bool(len(line))
        change = _bridged(evidence, change + replaced) - replaced
    # These figures are empirical. Whole atoms have a head start, since what they spare the ends of
    # the range does not show on the rows.
    count, crowding = len(curves), len(chosen) ** 2 / evidence.rows
    choice = 30 * crowding - min(evidence.rows / 100, 15) if whole else 200 * crowding + 8 * count
    squares = max(evidence.after_fit(change).squares.sum(), PRECISION * evidence.squares.sum())
    return Atoms(span, change, count, whole, squares, 2 * count + choice)


def _least_squares(evidence: Statistics, curves: Floats) -> Floats:
    """Return the combination of `curves` that fits best, without any that the rows cannot see."""
    gram = curves @ np.array([banded.multiply(evidence.band, curve) for curve in curves]).T
    norms = np.sqrt(np.maximum(np.diag(gram), 1e-6 * np.diag(gram).max()) + np.finfo(float).tiny)
    inverse = np.linalg.pinv(gram / np.outer(norms, norms), 1e-9, hermitian=True)
    change: Floats = (inverse @ (curves @ evidence.pull / norms) / norms) @ curves
    return change


def _bridged(evidence: Statistics, curve: Floats) -> Floats:
    """Atoms would fall to nothing in a long gap between rows, so it is crossed in a line."""
    seen = np.flatnonzero(evidence.band[0])
    long = np.diff(seen) > max(curve.size / 16, 10 * curve.size / evidence.rows)
    for left, right in zip(seen[:-1][long], seen[1:][long], strict=True):
        curve[left : right + 1] = np.linspace(curve[left], curve[right], right + 1 - left)
    return curve


class _Selection:
    """Keeps, for every atom of every level, what is left of it and of the rows beside the chosen.

    Adding or dropping one atom changes both by a term of rank one.
    """

    def __init__(self, evidence: Statistics, pyramid: Pyramid, whole: bool) -> None:
        self._pyramid, self._rows = pyramid, evidence.rows
        self._firsts = np.cumsum([0, *self._pyramid.sizes])
        self._norms = np.concatenate([gram[0] for gram in self._pyramid.grams])
        self._pull = np.concatenate(self._pyramid.project(evidence.pull))
        self._eligible = self._well_seen(evidence.counts) & (self._norms > 0)
        if whole:
            inside = self._pyramid.project(np.ones(evidence.pull.size))
            self._eligible &= np.concatenate([a > (1 - 1e-12) * 2**k for k, a in enumerate(inside)])
        self._choices = int(self._eligible.sum())
        self._squares = max(float(evidence.squares.sum()), 0)
        self._floor = PRECISION * self._squares + np.finfo(float).tiny

        self._chosen: list[int] = []
        self._overlaps = np.empty((MOST_ATOMS, self._norms.size))
        self._inverse = np.empty((0, 0))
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

    def _well_seen(self, counts: Indices) -> Mask:
        """The atoms that have enough rows near their peak, and in more than one cell.

        An atom at each of some replicated x would fit every row, and fall to nothing between them.
        """
        rows, cells = (
            np.concatenate(self._pyramid.project(np.convolve(each, [0, 0.75, 0.75])[:-2]))
            for each in (counts, counts > 0)
        )
        return (rows >= LEAST_ROWS) & (cells >= LEAST_CELLS)

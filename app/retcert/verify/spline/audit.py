"""Confirms spline certificates, and whole histories, from their JSON forms in exact arithmetic.

Confirmed exactly: `blocked`, `certified`, that no `max_change` is below the true supremum, and that
no accepted version breaks a promise or makes a monotone curve turn. `at` and `l2_squared` are
confirmed up to rounding. A carrier cancels from every change, so only `monotone` needs it.
"""

import math
from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from fractions import Fraction
from typing import Any, Self

from retcert.verify.arithmetic import require_standard_floats
from retcert.verify.metering import MICROSECOND, spend
from retcert.verify.refutation import RefutedError, require
from retcert.verify.spline.cells import (
    STARTING_CELLS,
    Cells,
    EvenCells,
    UnevenCells,
    starting_knots,
)
from retcert.verify.spline.drift import CELL_BYTES, CELL_OPERATIONS, Drift
from retcert.verify.spline.monotone import Monotone
from retcert.verify.spline.refinement import refine


def check_certificate(request: Mapping[str, Any], certificate: Mapping[str, Any]) -> Cells:
    """Refute `certificate`, and its `scale` if any, or return the cells on which they hold."""
    audit = SplineAudit.of_request(request)
    audit.confirm_certificate(request, certificate)
    if (scale := certificate.get("scale")) is not None:
        audit.confirm_scale(request, scale)
        require((scale == 1) == certificate["certified"], "`scale` is 1 if and only if certified.")
    return audit.cells


class SplineAudit:
    """Follows a session from its start, one decision at a time.

    `coefficients` are zeros if not given. Each of the inherited `protected` has `interval`,
    `tolerance` and, if that is positive, `reference`. `cells`, `coefficients` and `version` follow
    the accepted decisions, for a caller to compare with a state that claims this history.
    """

    def __init__(
        self,
        cells: Cells,
        coefficients: Iterable[float] | None = None,
        protected: Iterable[Mapping[str, Any]] = (),
        monotone: Monotone | None = None,
    ) -> None:
        require_standard_floats()
        self.cells, self.version, self.monotone = cells, 0, monotone
        size = cells.count + 3
        self.coefficients = [0.0] * size if coefficients is None else _finite(coefficients)
        if len(self.coefficients) != size:
            raise RefutedError(f"There are {len(self.coefficients)} coefficients, not {size}.")
        self._drifts: list[Drift] = []
        for promise in protected:
            self._drifts.append(self._inherit(promise))
        if monotone is not None:
            spend(CELL_OPERATIONS * cells.count)
            monotone.confirm(cells, self.coefficients, range(cells.count))

    @classmethod
    def of_request(cls, request: Mapping[str, Any]) -> Self:
        """Return the audit of the curve that a request defines, with its intervals protected."""
        domain, count, knots = request["domain"], request.get("cells"), request.get("knots")
        require(count is None or knots is None, "The request has both `cells` and `knots`.")
        coefficients, direction = request.get("coefficients"), request.get("monotone")
        cells: Cells
        if knots is None and (count is not None or coefficients is not None):
            cells = EvenCells(domain, STARTING_CELLS if count is None else count, domain)
        else:
            cells = UnevenCells(starting_knots(domain) if knots is None else knots, domain)
        monotone = Monotone(direction, request.get("carrier"), domain) if direction else None
        audit = cls(cells, coefficients, monotone=monotone)
        for promise in request.get("protected", ()):
            audit.protect(promise)
        return audit

    def confirm(self, decision: Mapping[str, Any]) -> None:
        """Check the next decision, accepted or not, and follow it."""
        version = self.version + bool(decision["accepted"])
        if decision.get("version", version) != version:
            raise RefutedError(f"A decision has version {decision['version']}, not {version}.")
        refinement, promise = decision.get("refinement"), decision.get("protected")
        finer = self if refinement is None else self._refined(refinement)
        trial = _Trial(decision["update"], finer.coefficients, finer._drifts)
        trial.confirm(decision["certificate"])
        if not decision["accepted"]:
            require(promise is None, f"A rejection at version {version} protects an interval.")
            if not decision["certificate"]["certified"] and decision.get("scale"):
                finer.confirm_scale(decision["update"], decision["scale"])
            return
        if not decision["certificate"]["certified"]:
            raise RefutedError(f"Version {version} was accepted without being certified.")
        trial.require_safe(f"at version {version}")
        self.cells, self.coefficients = finer.cells, finer.coefficients
        for j, value in trial.stored.items():
            self.coefficients[j] = value
        self._drifts, self.version = trial.drifts, version
        self._confirm_monotone([*trial.stored, *(refinement["indices"] if refinement else ())])
        if promise is not None:
            self.protect(promise)

    def confirm_certificate(self, update: Mapping[str, Any], claim: Mapping[str, Any]) -> None:
        """Check a certificate for `update` from here, and change nothing."""
        _Trial(update, self.coefficients, self._drifts).confirm(claim)

    def confirm_scale(self, update: Mapping[str, Any], scale: float) -> None:
        """Check that `update` times `scale`, in float64, keeps every promise. Change nothing."""
        require(0 <= scale <= 1, f"The scale {scale} is not between 0 and 1.")
        scaled = {**update, "values": [scale * float(value) for value in update["values"]]}
        _Trial(scaled, self.coefficients, self._drifts).require_safe(f"at the scale {scale}")

    def frozen_in(self, update: Mapping[str, Any]) -> list[int]:
        """Return the frozen coefficients to which `update` gives a value other than 0."""
        frozen = [drift.support for drift in self._drifts if drift.tolerance == 0]
        return _within(sorted(nonzero_entries(update, len(self.coefficients))), frozen)

    def protect(self, promise: Mapping[str, Any]) -> None:
        self._drifts.append(Drift.none_yet(self.cells, promise))

    def reaching(self, interval: Sequence[float]) -> list[float]:
        """Return the present coefficients that reach the interval."""
        return [self.coefficients[j] for j in self.cells.support(*interval)]

    def _refined(self, refinement: Mapping[str, Any]) -> Self:
        """Return a copy of this audit with the knots inserted."""
        finer, supports = copy(self), (drift.support for drift in self._drifts)
        finer.cells, finer.coefficients = refine(
            self.cells, self.coefficients, supports, refinement
        )
        finer._drifts = [drift.on(finer.cells) for drift in self._drifts]
        return finer

    def _confirm_monotone(self, changed: list[int]) -> None:
        if self.monotone is not None:
            cells = {i for j in changed for i in range(j - 3, j + 1) if 0 <= i < self.cells.count}
            spend(CELL_OPERATIONS * len(cells))
            self.monotone.confirm(self.cells, self.coefficients, sorted(cells))

    def _inherit(self, promise: Mapping[str, Any]) -> Drift:
        drift = Drift.none_yet(self.cells, promise)
        if drift.tolerance == 0:
            return drift
        given = promise.get("reference")
        reference = [] if given is None else _finite(given)
        if len(reference) != len(drift.support):
            raise RefutedError(
                f"The reference of {drift} has {len(reference)} coefficients,"
                f" but {len(drift.support)} reach it."
            )
        pairs = zip(drift.support, reference, strict=True)
        moved = {j: old for j, old in pairs if old != self.coefficients[j]}
        _spend_on_steps(self._drifts, len(moved), min(4 * len(moved), len(reference)))
        drift = drift.after({j: _step(old, self.coefficients[j]) for j, old in moved.items()})
        drift.require_within_tolerance("at the start")
        return drift


class _Trial:
    """The result of an update: the sums as float64 stores them, and each interval's drift then."""

    def __init__(
        self, update: Mapping[str, Any], coefficients: list[float], drifts: list[Drift]
    ) -> None:
        entries = nonzero_entries(update, len(coefficients))
        touched = sorted(entries)
        sums = _finite(coefficients[j] + entries[j] for j in touched)
        self.stored = dict(zip(touched, sums, strict=True))
        reached = sum(min(4 * len(_within(touched, [d.support])), len(d.support)) for d in drifts)
        _spend_on_steps(drifts, len(touched), reached)
        steps = {j: _step(coefficients[j], new) for j, new in self.stored.items()}

        self.blocked = _within(touched, [d.support for d in drifts if d.tolerance == 0])
        self.drifts = [
            drift.after({j: steps[j] for j in _within(touched, [drift.support])})
            for drift in drifts
        ]

    def require_safe(self, when: str) -> None:
        """Refuse an update that breaks a promise. `when` places it in the refutation."""
        if self.blocked:
            raise RefutedError(f"Frozen coefficient {self.blocked[0]} is touched {when}.")
        for drift in self.drifts:
            drift.require_within_tolerance(when)

    def confirm(self, certificate: Mapping[str, Any]) -> None:
        if wrong := set(self.blocked) ^ set(certificate["blocked"]):
            j = min(wrong)
            error = "leaves out" if j in self.blocked else "wrongly lists"
            raise RefutedError(f"The certificate {error} coefficient {j} among the blocked.")
        claims = certificate["intervals"]
        if len(claims) != len(self.drifts):
            raise RefutedError(
                f"The certificate covers {len(claims)} intervals,"
                f" but {len(self.drifts)} are protected."
            )
        for drift, claim in zip(self.drifts, claims, strict=True):
            drift.confirm(claim)
        holds = not self.blocked and all(c["max_change"] <= c["tolerance"] for c in claims)
        if certificate["certified"] != holds:
            raise RefutedError(
                f"The certificate says that the update is {'not ' * holds}certified,"
                " and its own figures say otherwise."
            )


def _spend_on_steps(drifts: list[Drift], steps: int, cells: int) -> None:
    """Pay for so many exact steps, and for room for so many more cells beside the drifts' own."""
    kept = sum(len(drift.on_cell) for drift in drifts)
    spend(5 * MICROSECOND * (steps + len(drifts)), CELL_BYTES * (kept + cells + steps / 2))


def _within(indices: list[int], supports: list[range]) -> list[int]:
    """Return those of the sorted `indices` that lie in one of the `supports`."""
    runs = (indices[bisect_left(indices, s.start) : bisect_left(indices, s.stop)] for s in supports)
    return sorted(set().union(*runs))


def nonzero_entries(update: Mapping[str, Any], size: int) -> dict[int, float]:
    """Return the values other than 0 by index, for a spline of `size` coefficients."""
    indices, values = list(update["indices"]), _finite(update["values"])
    if not len(values) == len(indices) == len(set(indices)):
        raise RefutedError("An update does not have one value for each of some distinct indices.")
    if stray := [j for j in indices if not (0 <= j < size and j == int(j))]:
        raise RefutedError(f"An update names coefficient {stray[0]}, and there are {size}.")
    return {int(j): value for j, value in zip(indices, values, strict=True) if value}


def _finite(numbers: Iterable[float]) -> list[float]:
    floats = [float(number) for number in numbers]
    if not all(map(math.isfinite, floats)):
        raise RefutedError("A coefficient, or a change to one, is not a finite number.")
    return floats


def _step(old: float, new: float) -> Fraction:
    return Fraction(new) - Fraction(old)

"""Confirms spline certificates, and whole histories, from their JSON forms in exact arithmetic.

Confirmed exactly: `blocked`, `certified`, that no `max_change` is below the true supremum, and that
no accepted version breaks a promise. `at` and `l2_squared` are confirmed up to rounding. A carrier
cancels from every change, so none is needed.
"""

import math
from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any

from retcert.verify.arithmetic import require_standard_floats
from retcert.verify.refutation import RefutedError, require
from retcert.verify.spline.curve import Cells
from retcert.verify.spline.drift import Drift


def check_certificate(request: Mapping[str, Any], certificate: Mapping[str, Any]) -> None:
    """Raise `RefutedError` unless `certificate`, and its `scale` if any, hold for `request`."""
    audit = SplineAudit(request["domain"], request["cells"], request.get("coefficients"))
    for promise in request.get("protected", ()):
        audit.protect(promise)
    audit.confirm_certificate(request, certificate)
    if (scale := certificate.get("scale")) is not None:
        audit.confirm_scale(request, scale)
        require((scale == 1) == certificate["certified"], "`scale` is 1 if and only if certified.")


class SplineAudit:
    """Follows a session from its start, one decision at a time.

    `coefficients` are zeros if not given. Each of the inherited `protected` has `interval`,
    `tolerance` and, if that is positive, `reference`. `coefficients` and `version` follow the
    accepted decisions, for a caller to compare with a state that claims this history.
    """

    def __init__(
        self,
        domain: Sequence[float],
        cells: int,
        coefficients: Iterable[float] | None = None,
        protected: Iterable[Mapping[str, Any]] = (),
        version: int = 0,
    ) -> None:
        require_standard_floats()
        lo, hi = map(float, domain)
        self._cells = Cells(lo, hi, int(cells))
        size = self._cells.count + 3
        self.coefficients = [0.0] * size if coefficients is None else _finite(coefficients)
        if len(self.coefficients) != size:
            raise RefutedError(f"There are {len(self.coefficients)} coefficients, not {size}.")
        self.version = version
        self._drifts = [self._inherit(promise) for promise in protected]

    def confirm(self, decision: Mapping[str, Any]) -> None:
        """Check the next decision, accepted or not, and follow it."""
        version = self.version + bool(decision["accepted"])
        if decision.get("version", version) != version:
            raise RefutedError(f"A decision has version {decision['version']}, not {version}.")
        trial = _Trial(decision["update"], self.coefficients, self._drifts)
        trial.confirm(decision["certificate"])
        promise = decision.get("protected")
        if not decision["accepted"]:
            if promise is not None:
                raise RefutedError(f"A rejection at version {version} protects an interval.")
            return
        if not decision["certificate"]["certified"]:
            raise RefutedError(f"Version {version} was accepted without being certified.")
        trial.require_safe(f"at version {version}")
        for j, value in trial.stored.items():
            self.coefficients[j] = value
        self._drifts, self.version = trial.drifts, version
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
        self._drifts.append(Drift.none_yet(self._cells, promise))

    def reaching(self, interval: Sequence[float]) -> list[float]:
        """Return the present coefficients that reach the interval."""
        return [self.coefficients[j] for j in self._cells.support(*interval)]

    def _inherit(self, promise: Mapping[str, Any]) -> Drift:
        drift = Drift.none_yet(self._cells, promise)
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
        drift = drift.after(
            {j: _step(old, self.coefficients[j]) for j, old in pairs if old != self.coefficients[j]}
        )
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

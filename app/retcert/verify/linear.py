"""Confirm a linear certificate in exact arithmetic, from its request alone."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from retcert.verify.ball import Ball
from retcert.verify.dyadic import Dyadic, read_floats, root_bounds
from retcert.verify.refutation import RefutedError

RELATIVE_TOLERANCE = Fraction(1, 10**9)
UNIT_ROUNDOFF = Fraction(1, 2**53)
LARGEST = Fraction(sys.float_info.max)
UNDERFLOW = Fraction(8, 2**1074)


def check_certificate(
    request: Mapping[str, Any], certificate: Mapping[str, Any], baseline: Any = None
) -> None:
    """Raise `RefutedError` unless all that `certificate` says of `request` is true.

    The request has `operators`, `update`, `rho`, `tau` and perhaps `eta`. With a `baseline`,
    `update` holds the coefficients, and the certificate is for the exact difference.
    """
    Checker(request).check(request.get("update"), certificate, baseline)


@dataclass(frozen=True)
class _Effect:
    """All that one update does: B0 d, ..., Bm d as [m + 1, r, k], and (eta ||d||)^2."""

    products: Dyadic
    ball: Ball
    squared_residual: Fraction


class Checker:
    """Checks any number of certificates against one budget, whose operators it converts once."""

    def __init__(self, budget: Mapping[str, Any]) -> None:
        self.operators = Dyadic.of(read_floats(budget.get("operators"), "operators", (3,)))
        _require(self.operators.numerators.size > 0, "`operators` is empty.")
        self.magnitudes = abs(self.operators)
        self.count: int = self.operators.numerators.shape[0]
        self.features: int = self.operators.numerators.shape[2]
        self.rho, self.tau = _number(budget, "rho"), _number(budget, "tau")
        self.eta = Fraction(0) if budget.get("eta") is None else _number(budget, "eta")

    def check(self, update: Any, certificate: Mapping[str, Any], baseline: Any = None) -> None:
        """As `check_certificate`. A `scale` multiplies `update`, so it excludes a `baseline`."""
        floats = self._read_update(update, "update")
        exact = Dyadic.of(floats)
        if baseline is not None:
            origin = self._read_update(baseline, "baseline")
            _require(origin.shape == floats.shape, "`baseline` and `update` differ in shape.")
            exact -= Dyadic.of(origin)
        effect = self._effect(exact)
        floor = self._rounding_floor(exact)

        weight = self._check_bound(effect, certificate)
        self._check_adversary(effect, certificate, floor)
        self._check_terms(effect, certificate, floor)
        if certificate.get("scale") is not None:
            _require(baseline is None, "A `scale` cannot be checked against a baseline.")
            self._check_scale(floats, certificate, weight)

    def _read_update(self, value: Any, name: str) -> NDArray[np.float64]:
        floats = read_floats(value, name, (1, 2))
        _require(
            len(floats) == self.features and floats.size > 0,
            f"`{name}` has shape {list(floats.shape)}, but there are {self.features} features.",
        )
        return floats.reshape(self.features, -1)

    def _effect(self, update: Dyadic) -> _Effect:
        products = self.operators @ update
        return _Effect(products, Ball(products, self.rho), self.eta**2 * update.squared_norm)

    def _rounding_floor(self, update: Dyadic) -> Fraction:
        """How far rounding may excuse a figure that is an estimate and not a bound."""
        sizes = self.magnitudes @ abs(update)
        size = _root(sizes[0].squared_norm) + self.rho * _root(sizes[1:].squared_norm)
        return 8 * (self.features + 4) * UNIT_ROUNDOFF * size + UNDERFLOW

    def _check_bound(self, effect: _Effect, certificate: Mapping[str, Any]) -> Fraction:
        """Returns the shift's part of the proof's radius."""
        proof = certificate.get("proof")
        if not isinstance(proof, Mapping):
            raise RefutedError("The certificate has no `proof`.")
        nominal_share, shift_share = _number(proof, "nominal_share"), _number(proof, "shift_share")
        _require(
            effect.ball.proves(nominal_share, shift_share),
            "The proof does not hold for these operators and this update.",
        )
        bound, radius = _number(certificate, "bound"), nominal_share + shift_share
        _require(
            _root_sum_excess(radius**2, effect.squared_residual, bound) <= 0,
            f"`bound` is {_show(bound)}, but the proof establishes only"
            f" {_show(radius + _root(effect.squared_residual))}.",
        )
        _require(
            certificate.get("certified") is (bound <= self.tau),
            f"`certified` disagrees with the bound {_show(bound)} and tau {_show(self.tau)}.",
        )
        return shift_share / radius if radius else radius

    def _check_adversary(
        self, effect: _Effect, certificate: Mapping[str, Any], floor: Fraction
    ) -> None:
        theta = read_floats(certificate.get("adversary"), "adversary", (1,))
        _require(
            len(theta) == self.count - 1,
            f"`adversary` has {len(theta)} entries for {self.count - 1} shift operators.",
        )
        _require(Dyadic.of(theta).squared_norm <= self.rho**2, "`adversary` is outside the ball.")
        rows = Dyadic(effect.products.numerators.swapaxes(0, 1), effect.products.denominator)
        square = (Dyadic.of(np.append(1.0, theta)) @ rows).squared_norm
        attained = _number(certificate, "attained")
        caused = _root(square) + _root(effect.squared_residual)
        _require(
            _root_sum_excess(square, effect.squared_residual, attained) >= 0
            and _is_close(attained, caused, floor),
            f"`attained` is {_show(attained)}, but the adversary causes {_show(caused)}.",
        )

    def _check_terms(
        self, effect: _Effect, certificate: Mapping[str, Any], floor: Fraction
    ) -> None:
        structured = _number(certificate, "structured")
        # As a float, because every digit of the slack would be carried through the elimination.
        slack = Fraction(float(min(RELATIVE_TOLERANCE * structured + floor, LARGEST)))
        _require(
            effect.ball.gain_is_at_most(structured + slack)
            and not effect.ball.gain_is_at_most(structured - slack),
            f"`structured` is {_show(structured)}, which is not rho times the spectral norm.",
        )
        nominal, residual = _root(effect.products[0].squared_norm), _root(effect.squared_residual)
        for name, exact, allowance in (
            ("nominal", nominal, floor),
            ("residual", residual, UNDERFLOW),
            ("triangle_bound", nominal + structured + residual, floor),
        ):
            claimed = _number(certificate, name)
            _require(
                _is_close(claimed, exact, allowance),
                f"`{name}` is {_show(claimed)}, but should be {_show(exact)}.",
            )

    def _check_scale(
        self, update: NDArray[np.float64], certificate: Mapping[str, Any], weight: Fraction
    ) -> None:
        scale = _number(certificate, "scale")
        _require(scale <= 1, f"`scale` is {_show(scale)}, which is more than 1.")
        if scale == 1 and certificate["certified"]:
            return
        with np.errstate(under="ignore"):
            effect = self._effect(Dyadic.of(float(scale) * update))
        radius = self.tau - root_bounds(effect.squared_residual)[1]
        _require(
            effect.ball.stays_within(radius, weight),
            f"`scale` is {_show(scale)}, but the update times that exceeds tau.",
        )


def _require(holds: bool, message: str) -> None:
    if not holds:
        raise RefutedError(message)


def _number(fields: Mapping[str, Any], name: str) -> Fraction:
    value = float(read_floats(fields.get(name), name, (0,)))
    _require(value >= 0, f"`{name}` is negative.")
    return Fraction(value)


def _root(square: Fraction) -> Fraction:
    return root_bounds(square)[0]


def _root_sum_excess(x: Fraction, y: Fraction, limit: Fraction) -> Fraction:
    """A number with the sign of sqrt(x) + sqrt(y) - limit, for a limit that is not negative."""
    rest = limit**2 - x - y
    return 4 * x * y - rest * abs(rest)


def _is_close(claimed: Fraction, exact: Fraction, allowance: Fraction) -> bool:
    return abs(claimed - exact) <= RELATIVE_TOLERANCE * exact + allowance


def _show(value: Fraction) -> str:
    """Through `Decimal`, since what a false certificate stands for may overflow a float."""
    return f"{Decimal(value.numerator) / value.denominator:.17g}"

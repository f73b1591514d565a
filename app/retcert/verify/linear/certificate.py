"""Confirms a linear certificate in exact arithmetic, from its request alone."""

import sys
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from functools import cached_property, partial
from typing import Any

import numpy as np

from retcert.verify.arithmetic import require_standard_floats
from retcert.verify.linear.ball import Ball
from retcert.verify.linear.documents import Budget, Certificate, Change, ScaledCertificate
from retcert.verify.linear.dyadic import Dyadic, product, root_bounds
from retcert.verify.refutation import require
from retcert.verify.schema import Fields, Floats

RELATIVE_TOLERANCE = Fraction(1, 10**9)
UNIT_ROUNDOFF = Fraction(1, 2**53)
LARGEST = Fraction(sys.float_info.max)
UNDERFLOW = Fraction(8, 2**1074)


def check_certificate(request: Fields, certificate: Fields, baseline: Any = None) -> None:
    """Raise `RefutedError` unless all that `certificate` says of `request` is true.

    The request has `operators`, `update`, `rho`, `tau` and perhaps `eta`. With a `baseline`, here
    or in the request, `update` holds the coefficients, and the certificate is for the exact
    difference.
    """
    baseline = request.get("baseline") if baseline is None else baseline
    Checker(request).check(request.get("update"), certificate, baseline)


class _Effect:
    """All that the exact difference d of two arrays does under a budget."""

    def __init__(self, budget: Budget, new: Floats, old: Floats) -> None:
        self._budget, (count, rows, features) = budget, budget.operators.shape
        self._new, self._old = new.reshape(features, -1), old.reshape(features, -1)
        self._change = Dyadic.of(self._new) - Dyadic.of(self._old)
        self._matrix = budget.operators.reshape(-1, features)
        self._shape = count, rows * self._change.shape[1]
        products = product(self._matrix, self._change).reshape(*self._shape)
        self.ball = Ball(products, Fraction(budget.rho))
        eta = Fraction(budget.eta)
        self.squared_residual = eta and eta**2 * self._change.squared_norm

    def allows(self, holds: Callable[[Fraction], bool]) -> bool:
        """Return whether an estimate `holds` within the error that rounding excuses.

        That error takes a second product to find, and most estimates hold without it.
        """
        return holds(UNDERFLOW) or holds(self._rounding_floor)

    @cached_property
    def _rounding_floor(self) -> Fraction:
        signs = np.where(self._new < self._old, -1, 1)
        sizes = product(self._matrix, self._change.with_signs(signs), np.abs).reshape(*self._shape)
        rho, features = Fraction(self._budget.rho), len(self._new)
        size = _root(sizes[0].squared_norm) + rho * _root(sizes[1:].squared_norm)
        return 8 * (features + 4) * UNIT_ROUNDOFF * size + UNDERFLOW


class Checker:
    """Checks any number of certificates against one budget."""

    def __init__(self, budget: Fields) -> None:
        require_standard_floats()
        given = {name: budget.get(name) for name in Budget.model_fields}
        self.budget = Budget.read({name: v for name, v in given.items() if v is not None})
        require(self.budget.operators.size > 0, "`operators` is empty.")
        self.count: int = self.budget.operators.shape[0]
        self.features: int = self.budget.operators.shape[2]
        self.rho, self.tau = Fraction(self.budget.rho), Fraction(self.budget.tau)

    def check(self, update: Any, certificate: Fields, baseline: Any = None) -> None:
        """Do as `check_certificate` does.

        A `scale` s claims that s * update is within the budget or, with a baseline, that
        baseline + s * (update - baseline) is, each operation rounded to float64.
        """
        change = Change.read({"update": update, "baseline": baseline})
        claims = ScaledCertificate.read(certificate)
        old = np.zeros_like(change.update) if change.baseline is None else change.baseline
        self.require_shapes(update=change.update, baseline=old)
        self.confirm(change.update, old, claims)
        if (scale := claims.scale) is None:
            return
        require(scale <= 1, f"`scale` is {scale}, which is more than 1.")
        if scale > 0 and not claims.certified:
            with np.errstate(over="ignore", under="ignore"):
                self.confirm_safe(old + scale * (change.update - old), old, claims)
        require((scale == 1) == claims.certified, "`scale` is 1 if and only if it is certified.")

    def require_shapes(self, **arrays: Floats) -> None:
        """Refuse the arrays unless all have the first one's shape, [p] or [p, k]."""
        (first, model), *_ = arrays.items()
        require(
            model.ndim <= 2 and len(model) == self.features and model.size > 0,
            f"`{first}` has shape {list(model.shape)}, but there are {self.features} features.",
        )
        for name, array in arrays.items():
            require(array.shape == model.shape, f"`{name}` and `{first}` differ in shape.")

    def confirm(self, coefficients: Floats, baseline: Floats, certificate: Certificate) -> None:
        """Confirm the certificate of the exact difference between two arrays of the right shape."""
        effect = _Effect(self.budget, coefficients, baseline)
        self._check_bound(effect, certificate)
        self._check_adversary(effect, certificate)
        self._check_terms(effect, certificate)

    def confirm_safe(self, scaled: Floats, baseline: Floats, whole: Certificate) -> None:
        """Find a proof that the coefficients of a scaled update are within the budget.

        The search starts from the proof of the `whole` update.
        """
        message = "The update times its `scale` exceeds tau."
        require(bool(np.isfinite(scaled).all()), message)
        effect = _Effect(self.budget, scaled, baseline)
        radius = self.tau - root_bounds(effect.squared_residual)[1]
        nominal_share, shift_share = _shares(whole)
        weight = shift_share and shift_share / (nominal_share + shift_share)
        require(effect.ball.stays_within(radius, weight), message)

    def _check_bound(self, effect: _Effect, certificate: Certificate) -> None:
        nominal_share, shift_share = _shares(certificate)
        require(
            effect.ball.proves(nominal_share, shift_share),
            "The proof does not hold for these operators and this update.",
        )
        bound, radius = Fraction(certificate.bound), nominal_share + shift_share
        require(
            _root_sum_excess(radius**2, effect.squared_residual, bound) <= 0,
            f"`bound` is {_show(bound)}, but the proof establishes only"
            f" {_show(radius + _root(effect.squared_residual))}.",
        )
        require(
            certificate.certified == (bound <= self.tau),
            f"`certified` disagrees with the bound {_show(bound)} and tau {_show(self.tau)}.",
        )

    def _check_adversary(self, effect: _Effect, certificate: Certificate) -> None:
        theta = certificate.adversary
        require(
            len(theta) == self.count - 1,
            f"`adversary` has {len(theta)} entries for {self.count - 1} shift operators.",
        )
        require(Dyadic.of(theta).squared_norm <= self.rho**2, "`adversary` is outside the ball.")
        square = effect.ball.squared_change(theta)
        attained = Fraction(certificate.attained)
        caused = _root(square) + _root(effect.squared_residual)
        require(
            _root_sum_excess(square, effect.squared_residual, attained) >= 0
            and effect.allows(partial(_is_close, attained, caused)),
            f"`attained` is {_show(attained)}, but the adversary causes {_show(caused)}.",
        )

    def _check_terms(self, effect: _Effect, certificate: Certificate) -> None:
        structured = Fraction(certificate.structured)

        def is_gain(floor: Fraction) -> bool:
            # As a float, because every digit of the slack would be carried through the elimination.
            slack = Fraction(float(min(RELATIVE_TOLERANCE * structured + floor, LARGEST)))
            is_at_most = effect.ball.gain_is_at_most
            return is_at_most(structured + slack) and not is_at_most(structured - slack)

        require(
            effect.allows(is_gain),
            f"`structured` is {_show(structured)}, which is not rho times the spectral norm.",
        )
        nominal, residual = _root(effect.ball.nominal_square), _root(effect.squared_residual)
        terms = {
            "nominal": nominal,
            "residual": residual,
            "triangle_bound": nominal + structured + residual,
        }
        for name, exact in terms.items():
            claimed = Fraction(getattr(certificate, name))
            is_close = partial(_is_close, claimed, exact)
            require(
                # Nothing cancels in the residual.
                is_close(UNDERFLOW) if name == "residual" else effect.allows(is_close),
                f"`{name}` is {_show(claimed)}, but should be {_show(exact)}.",
            )


def _shares(certificate: Certificate) -> tuple[Fraction, Fraction]:
    return Fraction(certificate.proof.nominal_share), Fraction(certificate.proof.shift_share)


def _root(square: Fraction) -> Fraction:
    return root_bounds(square)[0]


def _root_sum_excess(x: Fraction, y: Fraction, limit: Fraction) -> Fraction:
    """Return a number with the sign of sqrt(x) + sqrt(y) - limit, for limit >= 0."""
    rest = limit**2 - x - y
    return 4 * x * y - rest * abs(rest)


def _is_close(claimed: Fraction, exact: Fraction, allowance: Fraction) -> bool:
    return abs(claimed - exact) <= RELATIVE_TOLERANCE * exact + allowance


def _show(value: Fraction) -> str:
    """Format through `Decimal`, as the true figure of a false certificate may overflow a float."""
    return f"{Decimal(value.numerator) / value.denominator:.17g}"

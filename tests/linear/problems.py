"""Seeded problems on which floating point is at its worst, and their worst case to 80 digits."""

import dataclasses
from fractions import Fraction

import mpmath
import numpy as np

from retcert.linear.proof.budget import Budget

mp = mpmath.mp.clone()
mp.dps = 80
exact = np.vectorize(Fraction, otypes=[object])


def general(rng):
    count, retained, features = rng.integers(2, 6), rng.integers(1, 5), rng.integers(1, 12)
    operators = rng.normal(size=(count, retained, features + retained))
    return operators, rng.normal(size=features + retained), 10 ** rng.uniform(-2, 1)


def without(rows, update):
    return update - np.linalg.pinv(rows) @ (rows @ update)


def nominal_null(rng):
    operators, update, rho = general(rng)
    return operators, without(operators[0], update), rho


def exactly_nominal_null(rng):
    operators, update, rho = general(rng)
    operators[0] = 0
    return operators, update, rho


def nearly_nominal_null(rng):
    operators, update, rho = nominal_null(rng)
    return operators, update + 10 ** rng.uniform(-16, -3) * rng.normal(size=update.shape), rho


def common_kernel(rng):
    operators = rng.normal(size=(3, 2, 10))
    return operators, without(operators.reshape(6, 10), rng.normal(size=10)), 0.25


def planted(rng, nominal, singular_values):
    """A problem whose b and M are given in M's singular bases."""
    size = len(nominal)
    left, right = np.linalg.qr(rng.normal(size=(2, size, size))).Q
    rows = np.vstack([left @ nominal, right @ (left * singular_values).T])
    return rows[:, :, None], np.ones(1), 1.0


def repeated_singular_values(rng):
    nominal = rng.normal(size=4) * 10 ** rng.uniform(-18, 0, size=4)
    return planted(rng, nominal, np.array([1, 1, 1, rng.choice([1, 0.5])]))


def edge_of_the_hard_case(rng):
    """b is all but orthogonal to the top direction, and the others alone all but fill the ball."""
    second = rng.uniform(0.1, 0.99)
    filling = (1 - second**2) / second * (1 + rng.normal() * 10 ** rng.uniform(-16, -2))
    return planted(rng, np.array([10 ** rng.uniform(-18, -2), filling]), np.array([1, second]))


def dependent_operators(rng):
    operators, update, rho = general(rng)
    return np.concatenate([operators, operators[-1:], -2 * operators[:1]]), update, rho


def badly_scaled(rng):
    operators, update, rho = general(rng)
    count, retained, features = operators.shape
    for shape in (count, 1, 1), (retained, 1), (features,):
        operators *= 10 ** rng.uniform(-12, 12, size=shape)
    return operators, update, rho


def no_radius(rng):
    operators, update, _ = general(rng)
    operators[1:] *= 10 ** rng.uniform(0, 300)
    return operators, update, 0.0


def no_shifts(rng):
    operators, update, rho = general(rng)
    return operators[:1], update, rho


def many_shifts(rng):
    return rng.normal(size=(rng.integers(10, 60), rng.integers(1, 3), 3)), rng.normal(size=3), 0.3


def extreme_magnitudes(rng):
    operators, update, rho = general(rng)
    power = rng.uniform(-180, 190)
    return operators * 10**power, update * 10 ** rng.uniform(-180, min(190, 290 - power)), rho


def extreme_radius(rng):
    operators, update, _ = general(rng)
    power = rng.uniform(-300, 300)
    operators[1:] *= 10 ** rng.choice([0, -power])
    return operators, update, 10**power


def subnormal_radius(rng):
    operators, update, _ = general(rng)
    operators[0] *= 1e-22
    operators[1:] *= 1e300
    return operators, update, 5e-324 * rng.integers(1, 100)


def subnormal_entries(rng):
    operators, update, rho = general(rng)
    small, other = 10 ** rng.uniform(-323, -305), 10 ** rng.choice([0.0, 300.0])
    first, second = rng.permutation([small, other])
    return operators * first, update * second, rho


def wide_range(rng):
    operators, update, rho = general(rng)
    units = 10 ** rng.uniform(-300, 300, size=update.shape)
    return operators * units, update / units, rho


def scattered_magnitudes(rng):
    operators, update, rho = general(rng)
    operators *= 10 ** rng.uniform(-320, 150, size=operators.shape)
    operators *= rng.random(operators.shape) < 0.7
    return operators, update * 10 ** rng.uniform(-320, 150, size=update.shape), rho


def cancellation(rng):
    operators, update, rho = general(rng)
    large = 10 ** rng.uniform(3, 20) * rng.normal(size=(*operators.shape[:2], 1))
    return np.concatenate([large, operators, -large], axis=2), np.r_[1.1, update, 1.1], rho


def small_integers(rng):
    operators, update, _ = general(rng)
    return operators.round(), update.round(), 1.0


FAMILIES = [
    general,
    nominal_null,
    exactly_nominal_null,
    nearly_nominal_null,
    common_kernel,
    repeated_singular_values,
    edge_of_the_hard_case,
    dependent_operators,
    badly_scaled,
    no_radius,
    no_shifts,
    many_shifts,
    extreme_magnitudes,
    extreme_radius,
    subnormal_radius,
    subnormal_entries,
    wide_range,
    scattered_magnitudes,
    cancellation,
    small_integers,
]


def problems(family, count, seed=0):
    """Budgets and updates, a third of them with several outputs and a third with eta."""
    rng = np.random.default_rng([seed, FAMILIES.index(family)])
    for index in range(count):
        operators, update, rho = family(rng)
        if index % 3 == 1:
            mixed = rng.uniform(0.5, 1, size=update.shape) * update
            update = np.column_stack([update, -update / 2, mixed if index % 2 else update])
        eta = rng.uniform(0, 1) * np.abs(operators[0]).max(axis=0).min() if index % 3 == 2 else 0
        yield Budget(operators, float(rho), 1.0, float(eta)), update


def with_tau(budget, tau):
    return dataclasses.replace(budget, tau=float(tau))


def real(fraction):
    return mp.mpf(fraction.numerator) / fraction.denominator


def norm(fractions):
    return mp.sqrt(real(Fraction((fractions * fractions).sum())))


def change_under(budget, update, theta):
    """The change that one shift causes. `update` holds floats or fractions."""
    products = exact(budget.operators) @ exact(update)
    change = np.tensordot(exact(np.r_[1.0, theta]), products, axes=1)
    return norm(change) + budget.eta * norm(exact(update))


def worst_case(budget, update):
    """The least of mu + sum mu c^2 / (mu - sigma^2), with c the parts of b along M's axes."""
    products = (exact(budget.operators) @ exact(update)).reshape(len(budget.operators), -1)
    nominal, shifts = products[0], products[1:] * Fraction(budget.rho)
    residual = budget.eta * norm(exact(update))
    if not shifts.any():
        return norm(nominal) + residual
    squares, axes = mp.eigsy(mp.matrix([[real(x) for x in row] for row in shifts.T @ shifts]))
    parts = axes.T * mp.matrix([real(x) for x in nominal])
    top = max(squares)
    terms = [(part**2, square, top - square) for part, square in zip(parts, squares, strict=True)]

    # Bisect log(mu - top), until the dual value is right to far more digits than a float has.
    low, high = top * mp.mpf(10) ** -60, top + mp.sqrt(top) * norm(nominal)
    for _ in range(80):
        middle = mp.sqrt(low * high)
        outside = sum(c * square / (middle + gap) ** 2 for c, square, gap in terms) > 1
        low, high = (middle, high) if outside else (low, middle)
    return mp.sqrt((top + high) * (1 + sum(c / (high + gap) for c, _, gap in terms))) + residual


def rounding_floor(budget, update):
    """The documented floor, with the few smallest floats that an underflowing result needs."""
    sizes = abs(exact(budget.operators)) @ abs(exact(update))
    size = norm(sizes[0]) + budget.rho * norm(sizes[1:])
    return 8 * (budget.features + 4) * size / 2**53 + 8 * mp.mpf(5e-324)


def as_json(certificate, **more):
    return dataclasses.asdict(certificate) | {"adversary": certificate.adversary.tolist()} | more


def as_request(budget, update):
    fields = {"rho": budget.rho, "tau": budget.tau, "eta": budget.eta}
    return fields | {"operators": budget.operators.tolist(), "update": update.tolist()}

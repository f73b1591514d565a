from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from retcert.spline.lookup_table import LookupTable, make_table
from retcert.spline.proof.carrier import Formula, Polynomial, Table
from retcert.verify.refutation import MalformedError, RefutedError
from retcert.verify.spline.smooth_carrier import Smooth
from tests.spline.curves import (
    FORMULAS,
    SHORT,
    carried,
    drawn,
    exact,
    exact_error,
    exact_sag,
    random_curve,
)
from tests.verify.tables import confirm

PARABOLA = drawn(lambda x: 3 * x**2 - 1, 0.0, 4.0, cells=4)
"""Exactly 3 x^2."""


def table_of(x, y, bound, interval=(0.0, 4.0), inverse=False, dtype="float64"):
    return LookupTable(np.array(x, float), np.array(y, float), bound, interval, inverse, dtype)


def assert_refuted(curve, table, match="from the curve", **changes):
    with pytest.raises(RefutedError, match=match) as caught:
        confirm(curve, table, **{"is_code": False} | changes)
    assert not isinstance(caught.value, MalformedError)


def assert_sharp(curve, table):
    """The table is confirmed, and no bound below its error is."""
    confirm(curve, table)
    places = np.linspace(*table.interval, 20), table.y if table.inverse else table.x
    error = exact_error(curve, table, np.clip(np.concatenate(places), *table.interval))
    assert_refuted(curve, table, match=None, bound=float(error) * (1 - 1e-6))


@pytest.mark.parametrize("seed", range(16))
def test_the_services_tables_are_confirmed_and_a_bound_below_their_error_is_not(seed):
    rng = np.random.default_rng(seed)
    inverse, dtype = seed % 2 == 1, ("float64", "float32")[seed // 2 % 2]
    curve = random_curve(rng, rising=inverse)
    x = np.linspace(curve.grid.lo, curve.grid.hi, 9)
    error = np.ptp(x if inverse else curve.at(x)) / 200
    assert_sharp(curve, make_table(curve, (x[0], x[-1]), error, inverse=inverse, dtype=dtype))


@pytest.mark.parametrize("text", FORMULAS)
def test_every_function_and_operator_of_a_formula_is_followed_closely(text):
    curve = drawn(np.zeros_like, 0.0, 1.0, cells=1, carrier=Formula(text))
    assert_sharp(curve, make_table(curve, (0.0, 1.0), 0.02))

    chord = Smooth.of_formula(text).chord(*map(Fraction, SHORT))
    assert float(chord.first) == pytest.approx(float(exact(curve, SHORT[0])), rel=1e-15)
    assert 1 <= float(chord.doubt) / exact_sag(curve, *SHORT) < 1.01


def test_the_bound_is_decided_to_the_last_bit():
    table = table_of([0, 1.5, 4], [0, 6.75, 48], 3 * 2.5**2 / 4)
    assert confirm(PARABOLA, table, is_code=False) == [0, 4]
    assert_refuted(PARABOLA, table, bound=float(np.nextafter(table.bound, 0)))
    assert_refuted(PARABOLA, table, is_code=True)


def test_the_bound_of_an_inverse_is_decided_to_the_last_bit():
    # x - 4 (3 x^2) / 48 peaks at x = 2.
    for sign in (1, -1):
        curve = PARABOLA._replace(coefficients=sign * PARABOLA.coefficients)
        table = table_of([0, sign * 48][::sign], [0, 4][::sign], 1.0, inverse=True)
        confirm(curve, table, is_code=False)
        assert_refuted(curve, table, bound=float(np.nextafter(1, 0)))


def test_a_spike_between_all_knots_and_points_is_found():
    for carrier in (
        Table([0, 0.3, 0.3 + 1e-9, 0.3 + 2e-9, 4], [0, 0, 1, 0, 0]),
        Formula("exp(-((x - 0.3) * 1e6)**2)"),
    ):
        assert_refuted(carried(carrier, 0.0, 4.0), table_of([0, 4], [0, 0], 0.9), "x = 0.(3|29)")


@pytest.mark.parametrize(
    ("table", "refutation"),
    [
        (table_of([0, 3], [0, 3], 0.5), "from the curve"),
        (table_of([0, 2, 4], [0, 2, 9], 0.5, (0.0, 2.0)), "from the curve"),
        (table_of([0, 5], [0, 5], 0.5), "not of a part of the domain"),
        (table_of([0, 4, 2], [0, 4, 2], 0.5), "do not rise"),
        (table_of([0, 4], [0.1, 4], 0.5, dtype="float32"), "float32 cannot hold"),
        (table_of([0, 3], [0, 3], 0.5, inverse=True), "from one end"),
        (table_of([0, 4, 9], [0, 4, 9], 0.5, inverse=True), "from one end"),
        (table_of([0, 4, 5, 6], [0, 4, 1, 4], 0.5, inverse=True), "from the curve"),
        (table_of([0, 4], [4, 0], 0.5, inverse=True), "from the curve"),
    ],
)
def test_a_table_answers_for_its_whole_interval_and_for_all_its_inputs(table, refutation):
    assert_refuted(drawn(lambda x: x, 0.0, 4.0, cells=4), table, refutation)


def test_an_inverse_must_be_near_every_solution():
    curve = carried(Polynomial([0, 0, 1]), -0.5, 2.0)
    table = make_table(curve, (0.0, 2.0), 0.1, inverse=True)
    confirm(curve, table)
    assert_refuted(curve, replace(table, interval=(-0.25, 2.0)), match=None)


@pytest.mark.parametrize("text", ["x +", "y", "x % 2", "1/0 + x", "-" * 300 + "x", "x" * 3000])
def test_a_formula_that_the_service_would_not_take_cannot_be_judged(text):
    with pytest.raises(MalformedError, match="formula"):
        Smooth.of_formula(text)


def test_a_formula_that_cannot_be_bounded_is_never_confirmed():
    curve = carried(Formula("1e-300 / (x - 0.3)"), 0.0, 4.0)
    with pytest.raises(MalformedError, match=r"cannot be judged near x = 0.3"):
        confirm(curve, table_of([0, 4], [0, 0], 1.0))

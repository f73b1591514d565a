import numpy as np
import pytest

from retcert.errors import InvalidInputError
from retcert.spline.proof.carrier import Formula, Polynomial, Table
from retcert.spline.proof.even_grid import EvenGrid
from tests.spline.builders import session

CARRIERS = [
    Polynomial([0.1, -2.0, 0.3, 1e-3]),
    Table([7.0, 0.0, 10.0, 0.3, 2.0], [0.1, -4.0, 1e3, 0.7, -0.2]),
    Formula("x**2/2 + 0.04*exp(0.3*x)*sin(3.7*x) - tanh(x)*log(1 + x)"),
    Formula("(1.1 + cos(x))**x + cbrt(x + 1)**-1 + atan(x)**0.5"),
    Formula("pi"),
]


def test_a_polynomial_starts_with_its_constant():
    carrier, x = Polynomial([1.0, 0.0, 3.0]), np.array([-2.0, -2.0])

    assert carrier.evaluate(x, np.array([False, True])).tolist() == [13, -12]
    assert Polynomial([5.0]).evaluate(x, True).tolist() == [0, 0]


def test_a_table_may_come_in_any_order():
    state = session(grid=EvenGrid(0.0, 100.0, 4), carrier=Table([100, 50, 0], [4.2, 3.7, 3.0]))

    assert state.predict(np.array([25.0])) == pytest.approx(3.35, abs=1e-15)
    assert state.predict(np.array([0.0, 50.0, 100.0])).tolist() == [3.0, 3.7, 4.2]


@pytest.mark.parametrize(
    "carrier",
    [Table([-5, 0, 5, 10, 15], [0, 5, 0, 5, 0]), Formula("abs(abs(abs(x) - 10) - 5)")],
    ids=["table", "formula"],
)
def test_a_corner_has_its_right_hand_slope_except_at_hi(carrier):
    slopes = session(carrier=carrier).predict(np.array([0.0, 5.0, 10.0]), derivative=True)

    assert slopes.tolist() == [-1, 1, 1]


@pytest.mark.parametrize("carrier", CARRIERS)
def test_a_value_does_not_depend_on_its_batch_or_its_layout(carrier):
    rng = np.random.default_rng(1)
    x = np.append([0.5, 1.0, 2.0], rng.uniform(0.1, 10, 9000))
    slope = rng.random(x.size) < 0.5
    together = carrier.evaluate(x, slope)

    alone = [carrier.evaluate(x[i : i + 1], bool(slope[i]))[0] for i in range(100)]
    assert np.array(alone).tobytes() == together[:100].tobytes()
    for view in (slice(None, None, -1), slice(1, None, 3), slice(5, 18)):
        assert carrier.evaluate(x[view], slope[view]).tobytes() == together[view].tobytes()


@pytest.mark.parametrize("carrier", CARRIERS)
def test_the_magnitude_of_a_cell_bounds_every_value_in_it(carrier):
    edges = np.linspace(0, 10, 14)
    x = np.linspace(edges[:-1], edges[1:], 100)
    largest = np.abs(carrier.evaluate(x.ravel())).reshape(x.shape).max(axis=0)
    magnitude = carrier.magnitude(edges[:-1], edges[1:])

    assert (largest <= magnitude).all()
    assert np.isfinite(magnitude).all()


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Polynomial([]), "/carrier/polynomial: found 0 coefficients"),
        (lambda: Polynomial([0, 1e308]), "/carrier/polynomial: found inf at x"),
        (lambda: Table([0], [1]), "/carrier/table/x: found 1 points"),
        (lambda: Table([0, 10], [1]), "/carrier/table/y: found 1 values, expected 2"),
        (lambda: Table([10, 3, 0, 3], [1, 2, 3, 4]), "/carrier/table/x/3: found 3.0 again"),
        (lambda: Table([0, 10], [-1e308, 1e308]), "/carrier/table/y/1"),
        (lambda: Table([0, 9], [1, 2]), "/carrier/table/x: .* cover the domain"),
        (lambda: Formula("log(x)"), "/carrier/formula: found -inf at x = 0.0"),
        (lambda: Formula("sqrt(7 - x)"), "/carrier/formula: found nan at x = 7.0"),
    ],
)
def test_a_carrier_that_fails_on_the_domain_is_refused_at_creation(make, message):
    with pytest.raises(InvalidInputError, match=message):
        session(carrier=make())


def test_a_lone_pole_is_refused_at_the_row_that_meets_it():
    state = session(carrier=Formula("1/(x - 0.3)"))

    with pytest.raises(InvalidInputError, match=r"/x/1: found 0.3, .* value is finite"):
        state.predict(np.array([0.2, 0.3]))


def test_an_infinite_slope_is_refused_where_the_value_is_served():
    state, zero = session(carrier=Formula("sqrt(x)")), np.zeros(1)

    assert state.predict(zero) == 0
    with pytest.raises(InvalidInputError, match="slope is finite"):
        state.predict(zero, derivative=True)

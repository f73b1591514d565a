from math import ceil, sqrt

import numpy as np
import pytest

from retcert.errors import InvalidInputError
from retcert.spline.fitting.fewest_lines import fewest_lines
from retcert.spline.lookup_table import make_table
from retcert.spline.proof.carrier import Formula, Polynomial, Table
from retcert.spline.proof.chords import Chords
from retcert.spline.proof.table_error import Enclosure, table_error
from tests.spline.curves import (
    FORMULAS,
    SHORT,
    carried,
    drawn,
    exact,
    exact_error,
    exact_line,
    exact_sag,
    random_curve,
)


def thermistor(celsius):
    return 1e4 * np.exp(3950 * (1 / (celsius + 273.15) - 1 / 298.15))


def whole(curve):
    return curve.grid.lo, curve.grid.hi


def longest_chords(x, y, error):
    """Return how many points a table of chords needs, each as long as the samples allow."""
    start, points = 0, 1
    while start < x.size - 1:
        run, rise = x[start + 1 :] - x[start], y[start + 1 :] - y[start]
        least, most = np.maximum.accumulate((rise - error) / run), (rise + error) / run
        fits = (least <= rise / run) & (rise / run <= np.minimum.accumulate(most))
        start, points = start + 1 + np.flatnonzero(fits)[-1], points + 1
    return points


def assert_encloses(curve, chords, rng):
    low, high = (wall.tolist() for wall in Enclosure.of(chords)[1:])
    middles = chords.x[:-1] + np.diff(chords.x) * rng.uniform(0.3, 0.7, chords.sag.size)
    for x in np.append(chords.x, middles):
        assert exact_line(chords.x, low, x) <= exact(curve, x) <= exact_line(chords.x, high, x)


@pytest.mark.parametrize("seed", range(30))
def test_chords_enclose_the_exact_curve_however_short_they_are(seed):
    rng = np.random.default_rng(seed)
    curve = random_curve(rng)
    lo, hi = whole(curve)
    near = rng.uniform(lo, hi) + (hi - lo) * 10.0 ** -np.arange(1, 16, 2)
    chords = Chords.between_corners(curve, (lo, hi)).split_at(near[near < hi])
    assert_encloses(curve, chords, rng)


@pytest.mark.parametrize("text", FORMULAS)
def test_chords_enclose_every_function_and_operator_and_short_ones_closely(text):
    curve = carried(Formula(text), 0.0, 1.0)
    chords = Chords.between_corners(curve, (0.0, 1.0))
    assert np.isfinite(chords.radius).all()
    assert_encloses(curve, chords, np.random.default_rng(0))

    short = Chords.between_corners(curve, SHORT)
    assert 1 <= short.sag[0] / exact_sag(curve, *SHORT) < 1.01


def test_a_formula_whose_terms_cancel_needs_no_more_chords_than_its_sum(monkeypatch):
    monkeypatch.setattr("retcert.spline.lookup_table.MOST_ADDED", 2000)
    formula = Formula("x**4 - 40*x**3 + 600*x**2 - 4000*x + 10000")
    assert make_table(carried(formula, 9.0, 11.0), (9.0, 11.0), 1e-3).x.size < 32


@pytest.mark.parametrize("seed", range(40))
def test_the_bound_is_kept_and_is_never_below_the_exact_error(seed):
    rng = np.random.default_rng(seed)
    inverse, dtype = seed % 2 == 1, ("float64", "float32")[seed // 2 % 2]
    curve = random_curve(rng, rising=inverse)
    x = np.linspace(*np.quantile(whole(curve), [rng.uniform(0, 0.2), rng.uniform(0.8, 1)]), 30)
    error = np.ptp(x if inverse else curve.at(x)) * 10 ** rng.uniform(-2.7, -1)
    table = make_table(curve, (x[0], x[-1]), error, inverse=inverse, dtype=dtype)

    corners = np.clip(table.y if inverse else table.x, *table.interval)
    assert exact_error(curve, table, np.append(x, corners)) <= table.bound <= error
    assert table.interval[0] <= x[0] < x[-1] <= table.interval[1]
    assert np.array_equal(np.array([table.x, table.y]).astype(dtype), [table.x, table.y])
    assert (np.diff(table.x) > 0).all()


@pytest.mark.parametrize("seed", range(20))
def test_the_bound_of_any_table_holds_even_for_the_inverse_of_a_wavy_curve(seed):
    rng = np.random.default_rng(seed)
    curve, inverse = random_curve(rng), seed % 2 == 1
    x = np.linspace(*whole(curve), 4001)
    chords = Chords.between_corners(curve, whole(curve)).split_at(x)
    given, wanted = (chords.y, chords.x) if inverse else (chords.x, chords.y)
    xs, ys = np.sort(rng.uniform(given.min(), given.max(), 4)), rng.choice(wanted, 4)
    enclosure = Enclosure.of(chords).inverted() if inverse else Enclosure.of(chords)

    bound = table_error(enclosure, xs, ys, "float64")
    error = np.abs(np.interp(given, xs, ys) - wanted).max()
    assert error <= bound
    # An inverse also answers for values beyond the curve's, which `error` leaves out.
    assert inverse or bound <= 1.01 * error


def test_a_table_that_the_dtype_cannot_hold_has_no_bound():
    enclosure, x = Enclosure(*np.array([[0.0, 1.0]] * 3)), np.array([0.0, 1.0])
    assert table_error(enclosure, x, x, "float32") < 1e-6
    for xs, ys in ((x, x + 0.1), (x[::-1], x), (x, x * 2.0**127), (x * 2.0**-140, x)):
        assert table_error(enclosure, xs, ys, "float32") == np.inf


@pytest.mark.parametrize("error", [1e-2, 1.1e-3, 3e-5])
def test_a_parabola_gets_the_least_number_of_points_that_is_possible(error):
    # No line is within e of x^2 on more than sqrt(8 e).
    table = make_table(carried(Polynomial([0, 0, 1]), 0.0, 1.0), (0.0, 1.0), error)
    assert table.x.size == ceil(1 / sqrt(8 * error)) + 1


@pytest.mark.parametrize("seed", range(20))
def test_the_path_stays_between_rough_walls_and_is_as_short_as_one_planted_there(seed):
    rng = np.random.default_rng(seed)
    corners = np.sort(np.append([0, 1], rng.random(6)))
    x = np.union1d(corners, rng.random(200))
    planted = np.interp(x, corners, rng.normal(size=8))
    floor, ceiling = planted - rng.random(x.size) / 4, planted + rng.random(x.size) / 4

    xs, ys = fewest_lines(x, floor, ceiling)
    assert xs.size <= 8
    at = np.union1d(x, xs)
    assert (np.interp(at, x, floor) - 1e-12 <= np.interp(at, xs, ys)).all()
    assert (np.interp(at, xs, ys) <= np.interp(at, x, ceiling) + 1e-12).all()


@pytest.mark.parametrize(
    ("curve", "error", "inverse"),
    [
        (drawn(np.sin, 0.0, 10.0), 1e-3, False),
        (drawn(thermistor, -40.0, 125.0), 50.0, False),
        (drawn(thermistor, -40.0, 125.0), 0.02, True),
        (carried(Formula("x**2/2 + 0.04*exp(0.3*x)*sin(3.7*x)"), -1.5, 1.5), 1e-4, False),
    ],
)
@pytest.mark.parametrize("dtype", ["float64", "float32"])
def test_a_table_has_under_0_8_of_the_points_of_the_longest_chords(curve, error, inverse, dtype):
    x = np.linspace(*whole(curve), 20_001)
    samples = (-curve.at(x), x) if inverse else (x, curve.at(x))
    table = make_table(curve, whole(curve), error, inverse=inverse, dtype=dtype)
    assert table.x.size <= 0.75 * longest_chords(*samples, error)


@pytest.mark.parametrize("error", [1e-9, 0.1, 1e300])
def test_a_straight_line_is_its_two_ends(error):
    table = make_table(drawn(lambda x: 2 * x + 1, 0.0, 10.0), (0.0, 10.0), error)
    assert (table.x.tolist(), table.y) == ([0, 10], pytest.approx([1, 21], abs=1e-12))
    assert table.bound < 1e-12


@pytest.mark.parametrize("error", [0.3, 0.05, 0.007, 1e-3])
def test_a_rising_curve_that_saturates_gets_a_rising_table(error):
    curve = drawn(lambda x: np.tanh(3 * x) + np.tanh(5 * x - 10), -2.0, 4.0)
    assert (np.diff(make_table(curve, whole(curve), error).y) >= 0).all()


def test_a_flat_stretch_has_an_inverse_only_to_within_half_its_length():
    curve = carried(Table(np.array([0, 0.5, 0.6, 1]), np.array([0, 1, 1, 3])), 0.0, 1.0)
    table = make_table(curve, (0.0, 1.0), 0.051, inverse=True)
    assert exact_error(curve, table, np.linspace(0, 1, 101)) <= table.bound
    with pytest.raises(InvalidInputError, match=r"y = 1, .* at x = 0.5 and at x = 0.6; .* 0.05$"):
        make_table(curve, (0.0, 1.0), 0.049, inverse=True)


def test_walls_may_have_points_that_only_the_tiniest_floats_tell_apart():
    x, floor = np.array([-3e-308, 0, 3e-308, 1e200]), np.array([0.0, 1, 0, -1])
    xs, ys = fewest_lines(x, floor, floor + 1.5)
    assert (xs.tolist(), ys) == ([0, 1e200], pytest.approx([1.25, -0.25]))


def test_ends_are_rounded_outwards_unless_the_domain_ends_there():
    table = make_table(drawn(np.exp, 0.0, 0.3), (0.1, 0.3), 1e-4, dtype="float32")
    assert table.x[0] == table.interval[0] == np.nextafter(np.float32(0.1), 0)
    assert table.x[-1] == np.nextafter(np.float32(0.3), 0) < table.interval[1] == 0.3


def test_an_error_of_a_few_ulps_of_float32_is_still_reached():
    curve = drawn(lambda x: 1000 + np.sin(x), 0.0, 3.0)
    table = make_table(curve, (0.0, 3.0), 1.5e-4, dtype="float32")
    assert exact_error(curve, table, table.x) <= table.bound <= 1.5e-4


@pytest.mark.parametrize(
    ("curve", "request_", "refusal"),
    [
        (drawn(np.exp, 0.0, 5.0), {"max_error": 1e-6, "dtype": "float32"}, "float32 can lose at"),
        (drawn(np.exp, 0.0, 5.0), {"max_error": 1e-300}, "float64 can lose at x = 5"),
        (drawn(np.sin, 0.0, 9.0), {"max_error": 1e-12}, "shorter interval"),
        (drawn(np.sin, 0.0, 3.0), {"inverse": True}, "only rises or only falls"),
        (drawn(np.exp, 0.0, 99.0), {"dtype": "float32"}, "/dtype: .* cannot overflow"),
        (drawn(np.sin, 1e9, 1e9 + 9), {"dtype": "float32"}, "at least two numbers of float32"),
        (drawn(np.sin, 0.0, 3.0), {"interval": (1.0, 1.0)}, "at least two numbers"),
        (drawn(np.sin, 0.0, 3.0), {"interval": (1.0, 4.0)}, "inside the domain"),
        (carried(Formula("1 / (x - 0.3)"), 0.0, 1.0), {}, "no bound .* near x = 0.3, "),
        (carried(Formula("atan(1 / (x - 0.3))"), 0.0, 1.0), {}, "provable .* near 0.3$"),
        (
            carried(Formula("sqrt(1 - x)"), 0.0, 1.0),
            {"max_error": 1e-5, "dtype": "float32"},
            "once rounded to float32",
        ),
    ],
)
def test_what_cannot_be_reached_or_proved_is_refused_with_its_cause(curve, request_, refusal):
    with pytest.raises(InvalidInputError, match=refusal):
        make_table(curve, **{"interval": whole(curve), "max_error": 0.01} | request_)


def test_a_wrong_search_is_never_served(monkeypatch):
    def ends(x, floor, ceiling):
        return x[[0, -1]], floor[[0, -1]]

    monkeypatch.setattr("retcert.spline.lookup_table.fewest_lines", ends)
    with pytest.raises(InvalidInputError, match=r"errs by 1$"):
        make_table(drawn(np.sin, 0.0, 3.14), (0.0, 3.14), 0.01)

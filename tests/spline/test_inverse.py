import numpy as np
import pytest
from scipy.interpolate import BSpline, PPoly

from retcert.errors import InvalidInputError
from retcert.spline.inverse import solve
from retcert.spline.proof.carrier import Formula, Polynomial, Table
from retcert.spline.proof.chords import Curve
from retcert.spline.proof.even_grid import EvenGrid
from tests.spline.curves import carried, drawn, exact, random_curve


@pytest.mark.parametrize("seed", range(20))
def test_the_exact_curve_has_the_value_at_the_solution(seed):
    rng = np.random.default_rng(seed)
    curve = random_curve(rng, rising=True)
    lo, hi = curve.grid.lo, curve.grid.hi
    x = np.append(rng.uniform(lo, hi, 10), curve.corners(lo, hi))
    y = curve.at(x)
    found = solve(curve, y, [(lo, hi)])
    assert found == pytest.approx(x, rel=0, abs=1e-10 * (hi - lo))
    assert [float(exact(curve, at)) for at in found] == pytest.approx(y, abs=1e-14 * abs(y).max())


@pytest.mark.parametrize("seed", range(10))
def test_a_value_is_solved_exactly_when_scipy_finds_one_root_in_the_ranges(seed):
    rng = np.random.default_rng(seed)
    grid = EvenGrid(0.0, 8.0, 8)
    curve = Curve(grid, rng.normal(0.7, size=grid.size).cumsum(), None)
    pieces = PPoly.from_spline(BSpline(grid.knots, curve.coefficients, 3), extrapolate=False)
    ranges = np.sort(rng.uniform(0, 8, 2))
    ranges = [(0.0, ranges[0]), (ranges[1], 8.0)]
    turns = pieces(pieces.derivative().roots())
    for y in np.concatenate([rng.uniform(-1, 8, 5), turns - 1e-9, turns + 1e-9]):
        roots = [x for x in pieces.solve(y) if any(a <= x <= b for a, b in ranges)]
        if len(roots) == 1:
            assert solve(curve, np.array([y]), ranges) == pytest.approx(roots, abs=1e-9)
        else:
            with pytest.raises(InvalidInputError, match="several" if roots else "no solution"):
                solve(curve, np.array([y]), ranges)


def test_each_value_finds_its_own_range_in_any_order():
    curve, y = carried(Polynomial([0, 0, 1]), -3.0, 3.0), np.array([1, 9, 0.25, 6.25, 4, 2.25])
    x = solve(curve, y, [(-3.0, -2.0), (0.0, 1.0), (1.5, 1.5)])
    assert x == pytest.approx([1, -3, 0.5, -2.5, -2, 1.5], rel=1e-15)


@pytest.mark.parametrize(
    ("curve", "y", "x"),
    [
        (carried(Formula("sqrt(x)"), 0.0, 1.0), [0, 1e-9, 1], [0, 1e-18, 1]),
        (carried(Polynomial([0, 0, 0, 1]), -1.0, 2.0), [-1e-30, 8], [-1e-10, 2]),
        (drawn(lambda x: (x * 1e200) * 1e200, 0.0, 1e-200), [3e199], [3e-201]),
        (drawn(lambda x: x / 3, 0.0, 0.9), np.nextafter([0.3], 1), [0.9]),
    ],
    ids=["a vertical tangent", "a flat tangent", "a slope that overflows", "an ulp past the end"],
)
def test_awkward_solutions_are_found_to_rounding(curve, y, x):
    found = solve(curve, np.array(y, float), [(curve.grid.lo, curve.grid.hi)])
    assert found == pytest.approx(x, rel=1e-14, abs=0)


@pytest.mark.parametrize(
    ("carrier", "y", "refusal"),
    [
        (
            Polynomial([0, 0, 1]),
            [3, 0.25],
            r"/y/1: .* several solutions for 0.25 \(x = -0.5, 0.5\)",
        ),
        (
            Polynomial([0, 0, 1]),
            [5, 3, 6],
            r"/y/0: .* no solution for 5.0 .* to 4 on \[-1, 2\].*2 f",
        ),
        (Table([-1, 0, 1, 2], [0, 1, 1, 2]), [1], r"several solutions for 1.0 \(x = 0, .*, 1\)"),
        (Polynomial([7]), [7], r"several solutions for 7.0 \(x = -1, .*, 2\)"),
        (Formula("1 / (x - 0.3)"), [0], "no bound on the curve near x = 0.3"),
    ],
)
def test_a_refusal_names_the_value_and_what_was_found(carrier, y, refusal):
    with pytest.raises(InvalidInputError, match=refusal):
        solve(carried(carrier, -1.0, 2.0), np.array(y, float), [(-1.0, 2.0)])

from itertools import cycle, pairwise

import numpy as np
import pytest
from scipy.interpolate import make_smoothing_spline
from scipy.signal import lfilter

from retcert.spline.proof.carrier import Formula
from retcert.spline.support import support_at
from tests.spline import paper_stream
from tests.spline.lessons import blank, learn, refining, rms, taught

# Each takes x in [0, 1] and a generator.
CURVES = {
    "noisy": lambda x, rng: 3 + np.sin(7 * x) + 0.5 * rng.normal(size=x.size),
    "seasons": lambda x, rng: (
        315 + 50 * x**1.5 + 3 * np.sin(60 * np.pi * x) + 0.25 * rng.normal(size=x.size)
    ),
    "rounded_table": lambda x, rng: np.round(40 * x + np.sin(5 * x), 3),
    "few_levels": lambda x, rng: np.round(5 + 3 * np.sin(5 * x) + 0.3 * rng.normal(size=x.size)),
    "growing_noise": lambda x, rng: np.exp(6 * x) * (1 + 0.05 * rng.normal(size=x.size)),
    "heavy_tails": lambda x, rng: np.sin(7 * x) + 0.1 * rng.standard_t(4, x.size),
    "drifting": lambda x, rng: 5 + 0.05 * lfilter([1], [1, -0.9], rng.normal(size=x.size)),
    "counts": lambda x, rng: rng.poisson(3 + 200 * np.exp(-(((x - 0.4) / 0.02) ** 2))),
    "steep_ends": lambda x, rng: (
        1 / (x + 0.02) - 20 * np.exp(60 * (x - 1)) + 0.02 * rng.normal(size=x.size)
    ),
    "sharp_peak": lambda x, rng: (
        1 / (1 + ((x - 0.37) / 0.005) ** 2) + 0.01 * rng.normal(size=x.size)
    ),
    "step": lambda x, rng: (x > 0.4) + 0.05 * rng.normal(size=x.size),
}


@pytest.mark.parametrize("name", CURVES)
def test_four_ranges_protected_in_turn_match_one_smoothing_spline(name):
    rng, x = np.random.default_rng(0), np.linspace(0, 1, 500)
    y, ours, theirs = CURVES[name](x, rng), [], []
    for split, direction in ((1, 1), (3, -1)):
        held, state = np.arange(x.size) % 5 == split, blank(0, 1)
        for a, b in list(pairwise(np.linspace(0, 1, 5)))[::direction]:
            rows = ~held & (x >= a) & (x <= b)
            state = taught(state, x[rows], y[rows], protect=(a, b))
        ours += [state.predict(x[held]) - y[held]]
        # SciPy's search for the penalty suits x that are about 1 apart.
        theirs += [make_smoothing_spline(500 * x[~held], y[~held])(500 * x[held]) - y[held]]
    assert rms(ours) <= 1.1 * rms(theirs)


@pytest.mark.parametrize(
    ("defects", "marking"), [*zip(paper_stream.DEFECTS, cycle([True, False])), ("aligned", False)]
)
def test_the_papers_stream_is_learnt_whatever_the_defects(defects, marking):
    state, kept = blank(*paper_stream.DOMAIN, 944, carrier=Formula(paper_stream.CARRIER)), []
    for block in paper_stream.blocks(0, defects):
        columns = vars(block) | ({} if marking else {"validation": None})
        decision, state = learn(state, **columns, derivative=True)
        if decision.accepted:
            x = np.linspace(*block.protect, 300)
            kept.append((x, state.predict(x)))
    error = paper_stream.relative_derivative_error(lambda u: state.predict(u, True), defects)
    assert error <= (0.001 if defects == "aligned" else 0.01)
    assert len(kept) == 7
    assert all(np.array_equal(state.predict(x), y) for x, y in kept)


@pytest.mark.parametrize("share_of_slopes", [0.4, 1])
def test_a_fit_to_slopes_does_not_depend_on_the_unit_of_x(share_of_slopes):
    rng = np.random.default_rng(0)
    x = np.sort(rng.uniform(0, 10, 500))
    is_slope = rng.random(500) < share_of_slopes
    y = np.where(is_slope, np.cos(x), np.sin(x)) + 0.01 * rng.normal(size=500)
    found = []
    for unit in (1, 1e-12, 1e12):
        per = np.where(is_slope, unit, 1)
        state = taught(
            refining(0, 10 * unit), x * unit, y / per, sigma=0.01 / per, derivative=is_slope
        )
        assert state.predict(x * unit, True) * unit == pytest.approx(np.cos(x), abs=0.03)
        found.append(support_at(state, x * unit, is_slope).uncertainty * per)
    assert found[1:] == [pytest.approx(found[0], rel=0.01)] * 2

import tracemalloc

import numpy as np
import pytest

from retcert.spline.decision import decide_protection, decide_update
from retcert.spline.kept import MOST_KEPT
from retcert.spline.proof.carrier import Formula
from tests.spline.builders import dense
from tests.spline.lessons import at, blank, learn, miss, rms, sample, taught

every_curve_method = pytest.mark.parametrize("method", ["auto", "smooth", "sparse"])


def wave(x):
    return 10 + np.sin(x)


@every_curve_method
def test_eight_rows_give_their_line_bit_for_bit_in_any_order(method):
    rng = np.random.default_rng(0)
    orders = [rng.permutation(8) for _ in range(3)]
    first, *others = (taught(blank(0, 7), x, 1 + 2 * x, method=method) for x in orders)
    assert at(first, 2.5) == pytest.approx(6)
    assert all(np.array_equal(first.coefficients, other.coefficients) for other in others)


def test_eight_rows_give_a_whole_period():
    assert miss(taught(blank(), *sample(np.sin, 0, 6.3, 8)), np.sin, 0, 6.3) < 0.05


@every_curve_method
def test_replicates_are_averaged_and_all_counted(method):
    x = np.repeat(np.arange(5), 2)
    state = taught(blank(0, 4), x, 2 * x + np.tile([-0.1, 0.1], 5), method=method)
    assert (at(state, 2.5), state.statistics.rows) == (pytest.approx(5), 10)


@pytest.mark.parametrize("copies", [50, 2000])
def test_the_curve_does_not_sag_between_replicated_x(copies):
    x = np.repeat(np.linspace(0, 10, 21), copies)
    y = np.sin(x) + 0.05 * np.random.default_rng(0).normal(size=x.size)
    assert miss(taught(blank(), x, y), np.sin, 0, 10) < 0.03


def test_copies_of_noisy_rows_are_no_proof_that_they_are_exact():
    x, y = sample(np.sin, 0, 10, 100, noise=0.2)
    once, thrice = taught(blank(), x, y), taught(blank(), x.repeat(3), y.repeat(3))
    assert thrice.coefficients == pytest.approx(once.coefficients, abs=1e-6)
    assert thrice.statistics.rows == 300


@every_curve_method
def test_time_stamps_serve_as_x(method):
    seconds = np.arange(10)
    state = taught(blank(18e8, 18e8 + 9), 18e8 + seconds, 10 + seconds / 2, method=method)
    assert at(state, 18e8 + 2.5) == pytest.approx(11.25)


@every_curve_method
def test_rows_weigh_by_their_sigma(method):
    x, y, sigma = np.repeat(np.arange(10), 2), np.tile([10, 15], 10), np.tile([1.0, 2.0], 10)
    state = taught(blank(0, 9), x, y, sigma=sigma, method=method)
    assert at(state, 0, 4.5, 9) == pytest.approx(11)


@every_curve_method
@pytest.mark.parametrize("rows", [200, MOST_KEPT + 1])
@pytest.mark.parametrize(("origin", "x_unit", "y_unit"), [(0, 1e-9, 1e3), (1.7e9, 86400, 1e-30)])
def test_units_origin_and_order_do_not_matter(method, rows, origin, x_unit, y_unit):
    rng = np.random.default_rng(1)
    x = rng.uniform(1, 8, rows)
    y, order = wave(x) + 0.05 * rng.normal(size=rows), rng.permutation(rows)
    decision, state = learn(blank(), x, y, method=method)
    converted = blank(origin, origin + 10 * x_unit)
    same, converted = learn(converted, origin + x[order] * x_unit, y[order] * y_unit, method=method)
    assert (same.reason, same.method) == ("retained", decision.method)
    assert same.error_after == pytest.approx(decision.error_after * abs(y_unit))
    assert converted.coefficients / y_unit == pytest.approx(state.coefficients, abs=1e-6)


@pytest.mark.parametrize("rows", [300, MOST_KEPT + 1])
def test_a_large_offset_costs_a_small_signal_nothing(rows):
    x, y = sample(lambda x: 0.01 * np.sin(2 * x), 0, 10, rows, noise=1e-4)
    (plain, low), (raised, high) = learn(blank(), x, y), learn(blank(), x, y + 1e7)
    assert high.predict(x) - 1e7 == pytest.approx(low.predict(x), abs=1e-6)
    assert raised.error_after == pytest.approx(plain.error_after, rel=1e-3)


def test_a_million_rows_are_learnt_in_a_few_times_their_memory():
    rng = np.random.default_rng(0)
    x = rng.uniform(0, 10, 1_000_000)
    y = np.sin(x) + 0.05 * rng.normal(size=x.size)
    tracemalloc.start()
    decision, state = learn(blank(), x, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 6 * (x.nbytes + y.nbytes)
    assert miss(state, np.sin, 0, 10) < 0.003
    assert (state.statistics.rows, decision.error_after) == (x.size, pytest.approx(0.05, rel=0.01))


def test_a_hundred_thousand_cells_fit_as_well_as_a_thousand():
    x, y = sample(np.sin, 0, 10, 2000, noise=0.05)
    coarse, fine = (taught(blank(cells=cells), x, y).predict(x) for cells in (1000, 100_000))
    assert rms(fine - np.sin(x)) < 1.2 * rms(coarse - np.sin(x))


def test_pure_noise_does_not_move_the_curve():
    rng, state = np.random.default_rng(0), blank(cells=64)
    batches = [(rng.uniform(0, 10, n), rng.normal(size=n)) for n in (8, 15, 50, 400) * 13]
    assert sum(learn(state, *batch)[1].coefficients.any() for batch in batches) == 0


@every_curve_method
def test_a_gap_in_a_batch_is_bridged(method):
    x = np.append(np.linspace(0, 1.5, 7), np.linspace(8.5, 10, 7))
    assert miss(taught(blank(), x, 1 + x, method=method), lambda x: 1 + x, 0, 10) < 1e-6


@pytest.mark.parametrize("protecting", [False, True])
@pytest.mark.parametrize("ranges", [[(0, 2), (8, 10)], [(8, 10), (0, 2)], [(0, 4), (4.8, 10)]])
def test_a_gap_between_batches_is_bridged(ranges, protecting):
    state = blank()
    for a, b in ranges:
        rows = sample(lambda x: 100 + x, a, b, 60)
        state = taught(state, *rows, protect=(a, b) if protecting else None)
    assert miss(state, lambda x: 100 + x, 0, 10) < 0.05


@pytest.mark.parametrize("direction", [1, -1])
def test_exact_rows_meet_a_frozen_neighbour_as_if_sent_with_it(direction):
    state = blank()
    for a, b in [(0, 4.8), (5.2, 10)][::direction]:
        state = taught(state, *sample(wave, a, b, 49, noise=0), protect=(a, b))
    assert miss(state, wave, 4.9, 5.1) < 1e-6


def test_a_step_at_a_seam_does_not_roughen_the_range_beyond_it():
    x, y = sample(lambda x: wave(x) + 1, 5.04, 10, 300, seed=1)
    neighbour = taught(blank(), *sample(wave, 0, 5, 300), protect=(0, 5))
    beside, alone = (taught(state, x, y).predict(x[20:]) for state in (neighbour, blank()))
    assert rms(beside - wave(x[20:]) - 1) <= 1.5 * rms(alone - wave(x[20:]) - 1)


def test_a_long_gap_to_a_frozen_stretch_is_crossed_without_a_cliff():
    _, state = decide_protection(blank(), (4.5, 5.5))
    x = np.append(np.linspace(0, 2, 100), np.linspace(8, 10, 100))
    state = taught(state, x, 5 + 0.01 * np.random.default_rng(0).normal(size=x.size))
    assert np.abs(state.predict(np.linspace(0, 10, 2000), True)).max() < 3.1


def test_a_season_of_under_five_rows_is_not_taken_for_noise():
    def seasonal(x):
        return 3 * np.sin(x / 2) + np.sin(22 * x)

    state, x = taught(blank(), *sample(seasonal, 0, 10, 150, noise=0.2)), np.linspace(0, 10, 1000)
    assert rms(state.predict(x) - seasonal(x)) < 0.25


def test_the_update_fades_out_beyond_the_rows_and_then_stops():
    before = blank(coefficients=np.full(1027, 3.0))
    after = taught(before, *sample(lambda x: 4 + np.exp(4 * (x - 6)), 4, 6, 100))
    change, centres = after.coefficients - 3, before.grid.knots[2:-2]
    assert not change[(centres < 3.4) | (centres > 6.6)].any()
    assert change.min() >= 0
    assert change.max() < 2.3
    assert np.abs(np.diff(change)).max() < 0.1


def test_the_fit_reaches_over_all_of_protect():
    state = taught(blank(), *sample(lambda x: 1 + x, 3, 7, 50), protect=(2.5, 7.5))
    assert miss(state, lambda x: 1 + x, 2.5, 7.5) < 0.03


def test_a_later_batch_does_not_undo_an_unprotected_one():
    def peaked(x):
        return wave(x) + np.exp(-50 * (x - 2) ** 2)

    state = taught(blank(), *sample(peaked, 0, 5, 1000))
    state = taught(state, *sample(peaked, 0.3, 10, 12, seed=1))
    assert miss(state, peaked, 0, 5) < 0.03
    assert miss(state, peaked, 5, 10) < 0.1


def test_batches_that_differ_by_their_noise_are_pooled_by_their_rows():
    state = taught(blank(), *sample(wave, 0, 10, 3000, noise=0.1))
    state = taught(state, *sample(lambda x: wave(x) + 0.12, 0, 10, 1000, noise=0.1, seed=1))
    x = np.linspace(0, 10, 500)
    assert np.mean(state.predict(x) - wave(x)) == pytest.approx(0.03, abs=0.005)


def test_rows_between_accepted_ones_add_the_detail_that_neither_batch_resolves():
    x = np.linspace(0, 10, 200)
    y, state = 5 + np.sin(22 * x), blank()
    first = np.random.default_rng(0).random(x.size) < 0.5
    state = taught(taught(state, x[first], y[first]), x[~first], y[~first])
    assert rms(state.predict(x) - y) < 0.05


@every_curve_method
@pytest.mark.parametrize("later", [(7, 10), (4, 10)])
def test_a_fit_does_not_undo_a_callers_update(method, later):
    state = taught(blank(), *sample(np.sin, 0, 4, 200), method=method)
    centres = state.grid.knots[2:-2]
    _, state = decide_update(state, dense(0.5 * np.clip(4 - centres, 0, 1)))
    state = taught(state, *sample(np.sin, *later, 200), method=method)
    assert at(state, 2, 8) == pytest.approx([np.sin(2) + 0.5, np.sin(8)], abs=0.02)


@every_curve_method
def test_a_fit_stays_within_a_positive_tolerance_and_uses_it(method):
    _, before = decide_protection(blank(), (4, 6), 0.1)
    decision, after = learn(before, *sample(np.ones_like, 0, 10, 500), method=method)
    assert (decision.reason, decision.certificate.certified) == ("projected", True)
    assert 0.099 < miss(after, np.zeros_like, 4, 6) <= 0.1
    assert at(after, 2, 8) == pytest.approx(1, abs=0.02)
    _, again = learn(after, *sample(np.ones_like, 0, 10, 500, seed=1), method=method, min_gain=0)
    assert miss(again, np.zeros_like, 4, 6) <= 0.1


def test_slopes_times_a_factor_give_the_shape_beside_a_carrier():
    rng = np.random.default_rng(0)
    x, factor = rng.uniform(0, 10, 500), rng.normal(size=500)
    y = factor * (2 * x + np.cos(x)) + 0.01 * rng.normal(size=500)
    state = taught(blank(carrier=Formula("x**2")), x, y, factor=factor, derivative=True)
    assert np.ptp(state.predict(x) - x**2 - np.sin(x)) < 0.01


def test_a_few_values_set_the_level_of_many_slopes():
    x, slopes = sample(np.cos, 0, 10, 300)
    is_slope = np.arange(300) % 100 > 0
    state = taught(blank(), x, np.where(is_slope, slopes, wave(x)), sigma=0.01, derivative=is_slope)
    assert miss(state, wave, 0, 10) < 0.02


def test_validation_rows_judge_and_are_not_remembered():
    x, y = sample(np.sin, 0, 10, 300)
    marked = np.arange(300) % 3 == 1
    decision, state = learn(blank(), x, y, validation=marked)
    assert decision.error_before == pytest.approx(rms(y[marked]))
    assert decision.error_after == pytest.approx(rms((y - state.predict(x))[marked]))
    assert decision.gain == pytest.approx(1 - (decision.error_after / decision.error_before) ** 2)
    assert state.statistics.rows == 200
    assert learn(blank(), x, np.where(marked, -y, y), validation=marked)[0].reason == "no_gain"


def test_an_atom_that_the_rows_barely_touch_is_not_blown_up():
    x = np.tile([0, 0.5, 1, 1.5, 2, 2.5, 2.9, 3.1], 2)
    marked = np.arange(16) >= 8
    _, state = learn(blank(0, 8, 8), x, 0.01 * (x > 3), validation=marked, method="one_atom")
    assert miss(state, np.zeros_like, 0, 8) <= 0.03

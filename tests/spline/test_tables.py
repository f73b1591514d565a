"""Short and precise calibration tables, as laboratories have them."""

from itertools import pairwise

import numpy as np
import pytest
from scipy.interpolate import PchipInterpolator

from retcert.spline.proof.carrier import Table
from tests.spline.lessons import at, blank, learn, miss, refining, rms, sample, taught
from tests.spline.test_outcomes import rejected


def digits(values, count=5):
    return np.array([float(f"{value:.{count}g}") for value in values])


def thermistor(celsius):
    inverse = 1000 / (celsius + 273.15)
    return 1e4 * np.exp(4.3 * (inverse - 3.354) - 0.09 * (inverse**2 - 3.354**2))


def resistor(kelvin):
    return 800 * np.exp((2 / kelvin) ** 0.4)


def diode(kelvin):
    return 1.15 - kelvin / 600 - (kelvin / 1200) ** 2 + 0.03 * np.logaddexp(0, (22 - kelvin) / 1.5)


def load_cell(seed, gain=1.0):
    x = np.arange(1.0, 21) * 250
    return x, gain * (x / 2000 - (x / 5e4) ** 2) + 2e-4 * np.random.default_rng(seed).normal(
        size=20
    )


@pytest.mark.parametrize(
    ("law", "x", "share"),
    [
        (thermistor, np.arange(-40.0, 121, 20), 3e-4),
        (thermistor, np.arange(0.0, 101, 25), 3e-3),
        (resistor, np.geomspace(0.05, 300, 20), 1e-3),
        (lambda mbar: 7 + 0.6 * np.log(mbar), np.geomspace(1e-4, 1e3, 15), 1e-4),
    ],
)
def test_a_table_is_right_between_its_rows_and_can_be_protected_whole(law, x, share):
    state = taught(refining(x[0], x[-1]), x, digits(law(x)), protect=(x[0], x[-1]))
    between = np.interp(np.arange(0, x.size - 1, 0.1), np.arange(x.size), x)
    error = state.predict(between) - law(between)
    assert np.abs(error / law(between)).max() < share
    assert rms(error) < rms(PchipInterpolator(x, law(x))(between) - law(between)) / 4


def test_a_sigma_in_proportion_to_y_holds_at_every_row():
    x = np.arange(-40.0, 126, 10)
    y = digits(thermistor(x))
    assert taught(refining(-40, 125), x, y, sigma=y / 1000).predict(x) == pytest.approx(y, rel=1e-3)


def test_standards_over_decades_may_start_with_a_blank():
    x, between = np.array([0, 1e-3, 1e-2, 0.1, 1, 10, 100]), np.geomspace(1e-3, 100, 99)
    state = taught(refining(0, 100), x.repeat(2), (x / (x + 0.3)).repeat(2), protect=(0, 100))
    assert state.predict(between) == pytest.approx(between / (between + 0.3), abs=0.02)


def test_readings_at_set_points_that_wander_a_little_are_as_good_as_replicates():
    rng = np.random.default_rng(0)
    x = np.linspace(1, 9, 8).repeat(5) + rng.normal(size=40) / 1000
    state = taught(refining(), x, np.sin(x / 3) + rng.normal(size=40) / 1000, protect=(1, 9))
    assert miss(state, lambda x: np.sin(x / 3), 1, 9) < 0.002


def test_one_row_is_a_level_two_a_line_and_three_a_calibration():
    assert at(taught(refining(), [4], [7]), 4) == pytest.approx(7)
    assert at(taught(refining(), [1, 9], [300, 4]), 3, 9) == pytest.approx([226, 4])
    state = taught(refining(-200, 200), [171.5, -1.2, -170.8], [4, 6.86, 9.18])
    assert at(state, 171.5, -1.2, -170.8) == pytest.approx([4, 6.86, 9.18], abs=1e-4)


def test_a_few_rows_are_smoothed_only_if_their_sigma_says_so():
    x, y = np.arange(6.0), np.arange(6) + np.array([1, -1, 1, -1, 1, -1]) / 10
    assert taught(refining(), x, y).predict(x) == pytest.approx(y, abs=1e-3)
    assert taught(refining(), x, y, sigma=0.1).predict(x) == pytest.approx(x, abs=0.07)


@pytest.mark.parametrize("x", [[1, 9], [1, 4.5, 9]])
@pytest.mark.parametrize(("gain", "offset"), [(1, 0.003), (1.01, 0), (0.98, 0.02)])
def test_a_few_rows_correct_a_carrier_by_an_offset_and_a_gain(x, gain, offset):
    before = refining(carrier=Table(np.arange(11.0), np.sqrt(np.arange(11.0))))
    after = taught(before, x, gain * at(before, *x) + offset)
    assert miss(after, lambda x: gain * before.predict(x) + offset, 1, 9) < 1e-5


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("rows", [6, 11, 21])
def test_rows_that_only_rise_give_a_curve_that_only_rises_through_them(rows, sign):
    x = np.linspace(0, 1, rows)
    y = sign * (3.25 + x / 20 - np.exp(-60 * x) + np.tanh(40 * x - 26) / 50 + x**150 / 4)
    state = taught(refining(0, 1), x, y)
    assert (sign * np.diff(state.predict(np.linspace(0, 1, 5001)))).min() > -1e-12
    assert state.predict(x) == pytest.approx(y, abs=0.005)


def test_rows_that_fall_are_refused_by_a_session_that_rises():
    rejected("not_monotone", refining(monotone="increasing"), *sample(np.sin, 0, 5, 30))


def test_protected_stages_cost_next_to_nothing_against_one_batch():
    x = np.unique(np.append(np.geomspace(1.2, 330, 50), np.arange(16.0, 30)))
    y, state = np.round(diode(x), 5), refining(1, 331)
    for first, stop in pairwise([0, 13, 36, 53, x.size]):
        state = taught(state, x[first:stop], y[first:stop], protect=(x[first], x[stop - 1]))
    whole = taught(refining(1, 331), x, y)
    assert miss(state, diode, 1.2, 330) <= 1.5 * miss(whole, diode, 1.2, 330) < 1e-4


def test_a_fixed_grid_follows_rows_over_decades_or_says_that_it_is_too_coarse():
    kelvin = np.geomspace(0.05, 300, 25)
    ohm = digits(resistor(kelvin), 6)
    domain = ohm.min(), ohm.max()
    assert "too coarse" in rejected("error_too_large", blank(*domain, 200), ohm, kelvin).finding
    assert taught(blank(*domain, 20_000), ohm, kelvin).predict(ohm) == pytest.approx(
        kelvin, rel=0.01
    )


def test_a_drift_under_a_protected_range_is_named_and_a_true_repeat_accepted():
    x, y = load_cell(0)
    state = taught(refining(0, 5000), x[:10], y[:10], protect=(x[0], x[9]))
    drifted = rejected("conflicts_with_history", state, *load_cell(1, gain=1.01))
    assert set(range(2, 10)) <= set(drifted.outliers) <= set(range(10))
    repeat, _ = learn(state, *load_cell(1))
    assert (repeat.accepted, repeat.rows, repeat.range) == (True, 20, (250, 5000))
    assert repeat.error_after == pytest.approx(2e-4, rel=0.6)


@pytest.mark.parametrize("rows", [3, 5, 20])
def test_a_drift_is_a_conflict_however_few_the_rows(rows):
    x = np.linspace(1, 9, rows)
    state = taught(refining(), x, np.sqrt(x))
    rejected("conflicts_with_history", state, x, 1.01 * np.sqrt(x))


def test_a_mistyped_digit_that_keeps_the_order_is_an_outlier():
    x, y = load_cell(0)
    y[6] += 0.1
    assert rejected("outliers", refining(0, 5000), x, y).outliers.tolist() == [6]


@pytest.mark.parametrize("code", [9.9e37, -9999, 0])
@pytest.mark.parametrize("bad", [[11, 12, 13], [20, 21, 22, 23, 24, 25], [0, 4, 9, 17, 18, 30, 39]])
def test_codes_for_a_missing_reading_are_outliers_in_runs_or_scattered(code, bad):
    x, y = sample(lambda x: 5 + x / 5, 0, 10, 40, noise=0.002)
    y[bad] = code
    assert rejected("outliers", refining(), x, y, max_error=1e40).outliers.tolist() == bad


def test_an_overload_among_a_few_rows_is_not_taken_at_its_word():
    y = [1.1, 2.0, 9.9e37, 4.2, 5.1]
    assert rejected("outliers", refining(), np.arange(5), y).outliers.tolist() == [2]


@pytest.mark.parametrize(
    "shape",
    [
        lambda x: 1.0 * (x > 4),
        lambda x: 1.0 * (np.abs(x - 5) < 0.6),
        lambda x: 1 / (1 + 40 * (x - 6.1) ** 2),
        lambda x: np.minimum(x, 7),
        lambda x: np.exp(4 * x - 40),
    ],
)
@pytest.mark.parametrize("noise", [0, 0.002])
def test_steps_pulses_peaks_and_knees_are_no_outliers(shape, noise):
    x, y = sample(shape, 0, 10, 60, noise)
    assert taught(refining(), x, y).predict(x) == pytest.approx(y, abs=0.03)


def test_a_season_of_three_rows_is_learnt():
    x = np.arange(90.0)
    y = 40 * np.cos(2 * np.pi * x / 3 + 1)
    assert taught(refining(0, 89), x, y).predict(x) == pytest.approx(y, abs=0.01)


def test_a_fit_must_come_within_the_sigma_of_its_rows():
    x, y = sample(np.sin, 0, 10, 300, noise=0.1)
    assert "their sigma" in rejected("error_too_large", refining(), x, y, sigma=0.01).finding


@pytest.mark.parametrize(("row", "times"), [(0, 10), (11, 10), (11, 0.1), (1, 1.05), (10, 1.02)])
def test_a_slip_at_or_beside_an_end_is_an_outlier(row, times):
    x = np.linspace(0, 10, 12)
    y = np.round(np.sqrt(1 + x), 4)
    y[row] *= times
    assert rejected("outliers", refining(), x, y).outliers.tolist() == [row]


@pytest.mark.parametrize("wild", [[9.9e37, -9.9e37, 9.91e37], [1e6, 2e6, 1.5e6]])
def test_a_run_of_different_wild_values_is_no_peak(wild):
    x, y = sample(np.sqrt, 1, 10, 30, noise=0.001)
    y[10:13] = wild
    assert rejected("outliers", refining(), x, y).outliers.tolist() == [10, 11, 12]


def test_a_spike_that_is_kept_is_drawn_and_hides_nothing_else():
    x, y = sample(np.sqrt, 1, 10, 40, noise=0.001)
    y[10] = -50
    assert taught(refining(), x, y, keep_outliers=True).predict(x) == pytest.approx(y, abs=0.05)


def test_a_short_table_that_swings_about_zero_does_not_confirm_the_zero_curve():
    x = np.linspace(0, 10, 12)
    assert miss(taught(refining(), x, np.sin(1.7 * x)), lambda x: np.sin(1.7 * x), 0, 10) < 0.05


def test_finer_rows_remove_the_corners_of_a_table_carrier():
    coarse, x = np.linspace(0, 10, 6), np.linspace(0, 10, 17)
    state = taught(refining(carrier=Table(coarse, np.exp(coarse / 3))), x, digits(np.exp(x / 3), 6))
    assert miss(state, lambda x: np.exp(x / 3), 0, 10) < 1e-3


@pytest.mark.parametrize("seed", range(3))
def test_a_knee_does_not_make_the_fit_follow_the_noise(seed):
    x, y = sample(lambda x: np.tanh(2 * x - 6), 0, 10, 30, noise=0.02, seed=seed)
    assert miss(taught(refining(monotone="increasing"), x, y), np.ones_like, 6, 10) < 0.04


@pytest.mark.parametrize("rows", [8, 11, 25])
@pytest.mark.parametrize("power", [0.5, 1.5])
def test_the_zero_point_of_a_power_law_is_no_outlier(rows, power):
    x = np.linspace(0, 10, rows)
    state = taught(refining(), x, digits(3 * x**power, 7), protect=(0, 10))
    assert state.predict(x) == pytest.approx(3 * x**power, abs=3e-4 * 10**power)


@pytest.mark.parametrize("rows", [8, 9, 12, 16])
def test_few_rows_of_a_curve_that_swings_about_zero_are_learnt_or_refused(rows):
    rng, x = np.random.default_rng(rows), np.linspace(0, 10, rows)
    for _ in range(5):
        offset = x - rng.uniform(3, 7)
        for y in (offset / (offset**2 + 0.5), np.sin(rng.uniform(0.6, 1.8) * offset)):
            decision, state = learn(refining(), x, digits(y, 3), protect=(0, 10))
            assert not decision.accepted or rms(state.predict(x) - y) < rms(y) / 2


def test_few_rows_that_show_their_noise_do_confirm_the_zero_curve():
    x, y = np.linspace(0, 10, 12), np.random.default_rng(0).normal(size=12)
    assert "sigma" in rejected("ebic_not_negative", refining(), x, y).finding
    assert learn(refining(), x, y, sigma=1)[0].reason == "confirmed"
    assert learn(refining(), x[::3].repeat(3), y)[0].reason == "confirmed"
    assert learn(refining(), x, 0 * y)[0].reason == "confirmed"


@pytest.mark.parametrize("rows", [9, 14, 30])
@pytest.mark.parametrize(
    "law", [lambda t: 100 + 0.39 * t - 6e-5 * t**2, lambda t: 1e3 - t**2 / 4e3]
)
@pytest.mark.parametrize("place", [0.3, 0.5, 1])
def test_a_slipped_decimal_point_is_named(rows, law, place):
    x, row = np.linspace(0, 400, rows), round(place * (rows - 1))
    y = digits(law(x))
    y[row] *= 10
    assert rejected("outliers", refining(0, 400), x, y, protect=(0, 400)).outliers.tolist() == [row]


@pytest.mark.parametrize("rows", [9, 14, 30])
def test_a_code_at_a_steep_end_is_named_although_the_curve_falls_that_way(rows):
    x = np.linspace(0, 10, rows)
    y = np.append(-999, digits(9 * np.sqrt(x[1:])))
    assert rejected("outliers", refining(), x, y).outliers.tolist() == [0]


@pytest.mark.parametrize("rows", [9, 14])
def test_few_open_rows_beside_frozen_ones_need_no_gain(rows):
    x = np.linspace(-20, 100, rows)
    between, rng = (x[1:] + x[:-1]) / 2, np.random.default_rng(1)
    for _ in range(4):
        first, second = (thermistor(t) + rng.normal(0, 10, t.size) for t in (x, between))
        state = taught(refining(-20, 100), x, first, protect=(-20, x[rows // 2]))
        assert learn(state, between, second)[0].accepted


@pytest.mark.parametrize(
    ("row", "wrong"), [(0, 0), (0, -999), (0, -97e3), (4, 0), (4, 53e3), (8, 7e3), (0, 97e4)]
)
def test_one_wrong_row_of_a_short_and_strongly_bent_table_is_named(row, wrong):
    x = np.linspace(-20, 100, 9)
    y = thermistor(x) + np.random.default_rng(row).normal(0, 10, 9)
    y[row] = wrong
    assert rejected("outliers", refining(-20, 100), x, y).outliers.tolist() == [row]


@pytest.mark.parametrize("rows", [8, 11])
@pytest.mark.parametrize(
    "law",
    [
        lambda x: (x + 0.7) ** -5 / np.expm1(9 / (x + 0.7)),
        lambda x: 0.1 + 0.02 * np.cos(x / 4) + np.exp(-3 * x) / 4,
        lambda x: np.sin(x / 5.6),
    ],
    ids=["peak", "cliff", "turn"],
)
def test_a_real_turn_or_cliff_that_only_an_end_row_shows_is_learnt(rows, law):
    x = np.linspace(0, 10, rows)
    assert taught(refining(), x, digits(law(x))).predict(x) == pytest.approx(
        law(x), abs=np.ptp(law(x)) / 100
    )


@pytest.mark.parametrize("slip", [-1, 0.1])
def test_a_slipped_sign_or_decimal_point_is_no_cliff(slip):
    x, y = sample(lambda x: 4.2 - x / 14 - (x / 14) ** 3, 0, 10, 10, noise=0.01)
    y[-1] *= slip
    assert rejected("outliers", refining(), x, y).outliers.tolist() == [9]


@pytest.mark.parametrize("odd", ["slope", "rough reading"])
def test_a_sound_row_is_not_blamed_for_ruling_out_a_fit_to_log_y(odd):
    x, sigma, is_slope = np.linspace(0, 1, 16), np.full(16, 0.1), np.zeros(16, bool)
    y = np.exp(4 * x) + sigma * np.random.default_rng(0).normal(size=16)
    if odd == "slope":
        y[0], is_slope[0] = 4, True
    else:
        y[3], sigma[3] = -8, 10
    assert learn(refining(0, 1), x, y, sigma=sigma, derivative=is_slope)[0].accepted


def test_a_quick_ripple_is_learnt_from_values_and_slopes_that_alternate():
    x, is_slope = np.linspace(0, 10, 120), np.tile([False, True], 60)
    y = np.where(is_slope, np.cos(x) + 20 * np.cos(20 * x), np.sin(x) + np.sin(20 * x))
    state = taught(refining(), x, y, sigma=np.where(is_slope, 0.2, 0.02), derivative=is_slope)
    assert np.abs(state.predict(x[::2]) - y[::2]).max() < 0.06


@pytest.mark.parametrize("seed", [1, 2])
def test_offsets_that_repeats_bear_out_are_not_taken_for_noise(seed):
    rng, x = np.random.default_rng(seed), np.linspace(0, 10, 100)
    offsets = rng.normal(size=100)
    state = taught(refining(), x.repeat(3), offsets.repeat(3) + 0.2 * rng.normal(size=300))
    assert rms(state.predict(x) - offsets) < 0.2


@pytest.mark.parametrize(("rows", "seed"), [(30, 16), (70, 10), (500, 0), (500, 4)])
def test_a_step_among_uneven_rows_is_drawn_and_has_no_outlier(rows, seed):
    rng = np.random.default_rng(seed)
    x = np.sort(rng.uniform(0, 10, rows))
    y = x / 10 + (x > 4.3) + 1e-4 * rng.normal(size=rows)
    assert taught(refining(), x, y).predict(x) == pytest.approx(y, abs=0.01)

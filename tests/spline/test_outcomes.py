import numpy as np
import pytest

from retcert.decision import Remedy
from retcert.errors import InvalidInputError
from retcert.spline.decision import decide_protection
from retcert.spline.kept import MOST_KEPT
from retcert.spline.proof.carrier import Formula
from tests.spline.lessons import at, blank, learn, refining, sample, taught

few_and_many = pytest.mark.parametrize("rows", [500, MOST_KEPT + 1])


def rejected(reason, state, x, y, **fields):
    decision, after = learn(state, x, y, **fields)
    assert (decision.accepted, decision.reason) == (False, reason), decision.finding
    assert after is state
    return decision


@few_and_many
@pytest.mark.parametrize("noise", [0, 0.01])
def test_rows_that_agree_are_confirmed_remembered_and_protected(rows, noise):
    before = blank(carrier=Formula("sin(x)"))
    decision, after = learn(before, *sample(np.sin, 4, 6, rows, noise), protect=(4, 6))
    assert (decision.accepted, decision.reason) == (True, "confirmed")
    assert not after.coefficients.any()
    assert (after.version, after.statistics.rows) == (1, rows)
    assert [entry.interval for entry in after.protection.intervals] == [(4, 6)]


@pytest.mark.parametrize(("first", "second"), [(500, 500), (200, 2000), (2000, 200)])
def test_more_rows_of_the_same_curve_are_never_thrown_away(first, second):
    for seed in range(2):
        state = taught(blank(), *sample(np.sin, 0, 10, first, seed=seed))
        decision, _ = learn(state, *sample(np.sin, 0, 10, second, seed=100 + seed))
        assert decision.accepted, decision.finding
        assert decision.error_after <= decision.error_before


def test_what_sparse_cannot_draw_is_not_confirmed():
    x, y = sample(lambda x: np.sin(8 * x), 0, 10, 100)
    rejected("ebic_not_negative", blank(), x, y, method="sparse", protect=(0, 10))


def test_rows_far_beyond_their_sigma_confirm_nothing():
    x, y = sample(np.zeros_like, 0, 10, 100, noise=1)
    assert "sigma" in rejected("ebic_not_negative", blank(), x, y, sigma=0.01).finding


@pytest.mark.parametrize("noise", [0, 0.01])
def test_protect_may_overhang_the_rows_by_a_spacing_or_two_and_no_more(noise):
    x, y = sample(lambda x: np.cos(3 * x), 1, 3, 41, noise)
    assert learn(blank(), x, y, protect=(0.9, 3.1))[0].accepted
    assert "to 4.2 " in rejected("protect_unobserved", blank(), x, y, protect=(1, 4.2)).finding


def test_protect_may_span_any_ordinary_spacing_but_no_hole():
    for x in ([0, 0.1, 0.2, 0.5, 1, 2, 5, 10], [0, 0.5, 10], np.geomspace(1e-4, 10, 11)):
        assert learn(refining(), x, np.arctan(x), protect=(x[0], 10))[0].accepted
    x = np.append(np.linspace(0, 2, 15), np.linspace(8, 10, 15))
    assert (
        "2 to 8 " in rejected("protect_unobserved", blank(), x, np.sin(x), protect=(0, 10)).finding
    )


def test_rows_that_confirm_the_curve_do_not_vouch_for_its_fade():
    state = taught(blank(), *sample(lambda x: 1 + x, 3, 7, 50))
    again = sample(lambda x: 1 + x, 3, 7, 50, seed=1)
    rejected("protect_unobserved", state, *again, protect=(2.5, 7.5))
    assert learn(state, *again, protect=(2.9, 7.1))[0].reason == "confirmed"


def test_accepted_rows_and_frozen_stretches_count_as_observed():
    learnt = taught(blank(), *sample(np.sin, 0, 7, 100))
    _, frozen = decide_protection(blank(carrier=Formula("sin(x)")), (0, 7))
    for state in (learnt, frozen):
        assert learn(state, *sample(np.sin, 7, 10, 50), protect=(0, 10))[0].accepted


@pytest.mark.parametrize("rows", [40, 500, MOST_KEPT + 1])
@pytest.mark.parametrize("bad", [[17], [0], [5, 20, 33], [20, 21]])
def test_outliers_are_named_where_they_were_sent(rows, bad):
    x, y = sample(lambda x: 1000 + np.sin(x), 0, 10, rows)
    y[bad] = 0
    decision = rejected("outliers", blank(), x[::-1], y[::-1])
    assert decision.outliers.tolist() == sorted(rows - 1 - row for row in bad)
    assert Remedy.KEEP_OUTLIERS in decision.remedies


def test_an_exact_row_beyond_the_others_is_no_outlier():
    rng = np.random.default_rng(0)
    state = taught(blank(), *sample(np.sin, 0, 5, 100, noise=0))
    for beyond in np.linspace(5.1, 6, 3):
        x = np.append(rng.uniform(0, 5, 30), beyond)
        assert learn(state, x, np.sin(x))[0].reason != "outliers"


def test_thirty_sigma_is_an_outlier_unless_outliers_are_kept():
    x, y = sample(np.sin, 0, 10, 200)
    y[77] += 0.3
    assert rejected("outliers", blank(), x, y, max_error=1).outliers.tolist() == [77]
    assert learn(blank(), x, y, keep_outliers=True)[0].reason == "retained"


def test_max_error_keeps_a_poor_fit_from_being_protected():
    x, y = sample(np.sin, 0, 10, 300)
    poor = rejected("error_too_large", blank(cells=2), x, y, protect=(0, 10), max_error=0.02)
    assert poor.error_after > 0.02
    assert learn(blank(), x, y, protect=(0, 10), max_error=0.02)[0].accepted


@few_and_many
def test_a_batch_that_contradicts_accepted_ones_is_turned_away(rows):
    state = taught(blank(), *sample(np.sin, 0, 10, 1000))
    x, y = sample(lambda x: np.sin(x) + 1, 0, 10, rows, seed=1)
    decision = rejected("conflicts_with_history", state, x, y, protect=(0, 10))
    assert decision.remedies == (Remedy.FORGET,)
    forgetful = blank(coefficients=state.coefficients)
    assert at(taught(forgetful, x, y, protect=(0, 10)), 2) == pytest.approx(np.sin(2) + 1, abs=0.01)


def test_finer_rows_do_not_contradict_the_coarse_curve_before_them():
    def peaked(x):
        return np.sin(x) + np.exp(-20 * (x - 6) ** 2)

    state = taught(blank(), *sample(peaked, 0, 10, 12))
    assert at(taught(state, *sample(peaked, 0, 10, 1000)), 6) == pytest.approx(peaked(6), abs=0.02)


def test_a_real_but_small_gain_needs_a_lower_min_gain():
    x, y = sample(lambda x: 0.15 * np.sin(x), 0, 10, 10_000, noise=1)
    assert 0 < rejected("no_gain", blank(), x, y).gain < 0.05
    assert learn(blank(), x, y, min_gain=0.001)[0].reason == "retained"


@few_and_many
def test_rows_on_a_frozen_range_find_no_free_coefficients(rows):
    _, state = decide_protection(blank(), (2, 6))
    rejected("no_free_coefficients", state, *sample(np.zeros_like, 2, 6, rows))
    rejected("conflicts_with_history", state, *sample(np.sin, 2, 6, rows))


@few_and_many
def test_rows_on_a_protected_end_find_none_either(rows):
    _, state = decide_protection(blank(cells=3), (10, 10))
    rejected("no_free_coefficients", state, np.full(rows, 10), np.zeros(rows))


def test_rows_that_say_nothing_are_too_little_data():
    x, y = sample(np.cos, 0, 10, 20)
    rejected("too_little_data", blank(), x, y, factor=0.0)
    rejected("too_little_data", blank(), x, y, validation=np.ones(20, bool))


@pytest.mark.parametrize("cells", [1, 1024])
@pytest.mark.parametrize("x", [np.linspace(0, 10, 20), np.full(20, 5.0), np.full(40_000, 10.0)])
def test_a_constant_is_learnt_wherever_it_is_seen(x, cells):
    assert taught(blank(cells=cells), x, np.full(x.size, 7)).predict(x) == pytest.approx(7)


@few_and_many
@pytest.mark.parametrize("size", [1e-200, 1e200])
def test_extreme_sizes_are_refused_by_name(rows, size):
    x, y = sample(np.cos, 0, 10, rows)
    with pytest.raises(InvalidInputError, match=r"^/y"):
        learn(blank(), x, y * size)


def test_rows_must_exist_and_share_a_unit_with_the_accepted_ones():
    x, y = sample(np.sin, 0, 10, 50)
    state = taught(blank(), x, y)
    with pytest.raises(InvalidInputError, match=r"^/x: found no rows"):
        learn(state, [], [])
    with pytest.raises(InvalidInputError, match="always or never"):
        learn(state, x, y, sigma=1.0)
    with pytest.raises(InvalidInputError, match="mixes values with derivatives"):
        learn(state, x, y, derivative=True)


def awkward_request(rng, grid, size):
    def pick(*options):
        return options[rng.integers(len(options))]

    rows = pick(1, 4, 5, 8, 20, 100, 100, 100, MOST_KEPT + 1)
    a, b = pick((0, 1), (0, 1), np.sort(rng.random(2)), (1, 1), (0.3, 0.3 + 1e-9))
    u = a + (b - a) * pick(rng.random(rows), rng.integers(3, size=rows) / 2, rng.random(rows) ** 12)
    x = np.clip(grid.lo + (grid.hi - grid.lo) * u, grid.lo, grid.hi)
    shape = pick(0 * u, u, np.sin(9 * u), 1.0 * (u > 0.5), 1e7 + u * u)
    noise = pick(0, 1e-12, 0.01, 1) * pick(rng.normal(size=rows), rng.standard_cauchy(rows))
    return {
        "x": x,
        "y": size * (shape + noise),
        "sigma": size * pick(1.0, 10 ** rng.uniform(-6, 6, rows)),
        "factor": pick(None, None, rng.normal(size=rows), 1.0 * (rng.random(rows) < 0.5)),
        "derivative": pick(False, False, True, rng.random(rows) < 0.5),
        "validation": pick(None, None, rng.random(rows) < 0.3, u > 0.5),
        "method": pick("auto", "auto", "smooth", "sparse", "one_atom"),
        "protect": pick(None, None, (x.min(), x.max())),
    }


@pytest.mark.parametrize("cells", [1, 30, 500, None])
@pytest.mark.parametrize(
    ("domain", "size"), [((0, 1), 1), ((18e8, 18e8 + 9), 1e-20), ((-5, 1e6), 1e20)]
)
def test_any_rows_get_a_finite_answer_and_move_nothing_frozen(cells, domain, size):
    rng = np.random.default_rng(cells or 0)
    for _ in range(3):
        state = blank(*domain, cells) if cells else refining(*domain)
        for _ in range(4):
            decision, after = learn(state, **awkward_request(rng, state.grid, size))
            figures = [decision.gain, decision.error_before, decision.error_after]
            assert np.isfinite([*figures, *after.coefficients]).all()
            frozen = [
                after.coefficients[after.grid.support(*i.interval)]
                for i in state.protection.intervals
            ]
            for now, entry in zip(frozen, state.protection.intervals, strict=True):
                assert np.array_equal(now, state.coefficients[state.grid.support(*entry.interval)])
            after.statistics.check(after.grid.size)
            assert all(batch.is_possible(*domain) for batch in after.batches)
            state = after

import numpy as np
import pytest

from retcert.errors import InvalidInputError
from retcert.linear.decision import decide_update
from retcert.linear.proof import ray
from retcert.linear.proof import scale as scale_module
from retcert.linear.proof.budget import Budget
from retcert.linear.proof.certificate import certify, certify_drift
from retcert.linear.proof.enclosure import UnprovableError
from retcert.linear.proof.scale import certify_and_scale, screen
from retcert.linear.state import LinearState
from tests.linear import problems as p

DISC = Budget(np.eye(2)[None], rho=0.0, tau=1.0)
ORIGIN = np.zeros(2)


def largest_scale(budget, update, coefficients, baseline):
    """As a decision reports it, also one that rejects."""
    state = LinearState(budget, baseline, coefficients)
    return decide_update(state, update, on_excess="reject")[0].scale


def session(rng, shape, eta=0.0, used=0.7, size=1.0):
    """A budget, and coefficients of some `size` whose drift has `used` part of it."""
    budget = Budget(rng.normal(size=(4, 3, shape[0])), 0.4, 0.03, eta)
    baseline, drift = size * rng.normal(size=shape), rng.normal(size=shape)
    return budget, baseline + drift * used * budget.tau / certify(budget, drift).bound, baseline


@pytest.mark.parametrize("family", p.FAMILIES)
def test_a_scaled_update_is_certified_when_sent_back(family):
    rng = np.random.default_rng(0)
    for budget, update in p.problems(family, 9):
        bound, origin = certify(budget, update).bound, np.zeros_like(update)
        for part in 1.0, rng.uniform(), 10 ** rng.uniform(-330, 0):
            tight = p.with_tau(budget, part * bound)
            screening = screen(tight, np.stack([update, update]), origin, origin)
            for scale in certify_and_scale(tight, update)[1], screening.scale[1]:
                assert 0 <= scale <= 1
                assert certify(tight, scale * update).certified


@pytest.mark.parametrize("family", p.FAMILIES)
def test_a_first_step_from_any_coefficients_is_certified_at_its_scale(family):
    rng = np.random.default_rng(0)
    for budget, update in p.problems(family, 6):
        tight = p.with_tau(budget, certify(budget, update).bound / 3)
        start = update.clip(-1e290, 1e290) * rng.normal(size=update.shape) * 10 ** rng.uniform(0, 9)
        scale = screen(tight, update[None], start, start).scale[0]
        assert certify_drift(tight, start + scale * update, start).certified


@pytest.mark.parametrize("family", [p.general, p.nominal_null, p.many_shifts, p.extreme_radius])
def test_a_scale_is_within_a_millionth_of_the_largest(family):
    for budget, update in p.problems(family, 6):
        truth = p.worst_case(budget, update)
        tight = p.with_tau(budget, (truth + 1e8 * p.rounding_floor(budget, update)) / 3)
        largest = min(1, tight.tau / truth)
        assert largest * (1 - 1e-6) <= certify_and_scale(tight, update)[1] <= largest


@pytest.mark.parametrize("tau", [1e-6, 0.03, 1e-300])
def test_a_scaled_update_lands_just_inside_the_budget(tau):
    update = np.array([3.0, 4.0])
    scaled = certify_and_scale(p.with_tau(DISC, tau), update)[1] * update
    assert scaled / tau == pytest.approx([0.6, 0.8], rel=1e-6)
    assert p.norm(p.exact(scaled)) <= tau


def test_an_entry_that_underflows_when_scaled_does_not_spoil_the_scale():
    budget = Budget(np.array([[[1e300, -1e-100]]]), 0.0, tau=1e-50)
    update = np.array([1e-300, 1.5e100])
    _, scale = certify_and_scale(budget, update)
    assert scale * 1e50 == pytest.approx(1 / 1.5, rel=1e-6)


@pytest.mark.parametrize("eta", [0.0, 1e300])
def test_an_entry_that_rounds_up_to_the_least_float_cannot_pass_the_budget(eta):
    budget = Budget(np.array([[[1e300 - eta]]]), 0.0, tau=3e-24, eta=eta)
    update = np.array([1e-300])
    assert certify(budget, certify_and_scale(budget, update)[1] * update).certified


def test_a_budget_of_zero_allows_all_or_nothing():
    budget = Budget(np.array([[[1.0, 0.0]]]), 0.0, tau=0.0)
    updates = np.array([[0.0, 5.0], [1.0, 5.0], [0.0, 0.0]])
    assert screen(budget, updates, ORIGIN, ORIGIN).scale.tolist() == [1, 0, 1]
    assert [certify_and_scale(budget, update)[1] for update in updates] == [1, 0, 1]


@pytest.mark.parametrize("used", [0.0, 0.7, 0.9999])
@pytest.mark.parametrize(("shape", "eta"), [((9,), 0.0), ((9,), 2.0), ((9, 2), 0.5)])
def test_a_sessions_scale_ends_at_the_boundary(shape, eta, used):
    rng = np.random.default_rng(1)
    budget, coefficients, baseline = session(rng, shape, eta, used)
    updates = np.array([rng.normal(size=shape) * size for size in (0.1, 1, 10, 1e200)])
    screening = screen(budget, updates, coefficients, baseline)
    for update, screened in zip(updates, screening.scale, strict=True):
        for scale in screened, largest_scale(budget, update, coefficients, baseline):
            beyond = coefficients + scale * (1 + 1e-6) * update
            assert certify_drift(budget, coefficients + scale * update, baseline).certified
            assert not certify_drift(budget, beyond, baseline).certified


@pytest.mark.parametrize("eta", [0.0, 2.0])
def test_most_candidates_after_a_drift_are_scaled_at_the_first_trial(monkeypatch, eta):
    rng, trials = np.random.default_rng(5), []
    budget, coefficients, baseline = session(rng, (9,), eta, used=0.5)
    enclose = ray.enclose
    monkeypatch.setattr(ray, "enclose", lambda b, d: trials.append(d.size // 9) or enclose(b, d))
    screen(budget, rng.normal(size=(200, 9)), coefficients, baseline)
    assert 200 < sum(trials) < 400


def test_the_last_hundred_thousandth_of_a_budget_is_measured_as_closely():
    rng = np.random.default_rng(1)
    for _ in range(10):
        budget, coefficients, baseline = session(rng, (9,), used=1 - 1e-5)
        update = coefficients - baseline
        scale = largest_scale(budget, update, coefficients, baseline)
        assert scale == pytest.approx(1e-5 / (1 - 1e-5), rel=1e-6)


@pytest.mark.parametrize("budget", [DISC, Budget(np.zeros((1, 1, 2)), 0.0, tau=1.0, eta=1.0)])
@pytest.mark.parametrize(
    ("update", "expected"),
    [([-4.0, 0.0], 0.5), ([-1.5, 0.0], 1.0), ([1.0, 0.0], 1e-8), ([0.0, 1.0], np.sqrt(2e-8))],
)
def test_a_ray_from_the_boundary_may_cross_leave_or_graze(budget, update, expected):
    scale = largest_scale(budget, np.array(update), np.array([1 - 1e-8, 0.0]), ORIGIN)
    assert scale == pytest.approx(expected, rel=1e-3)


@pytest.mark.parametrize("size", [1e9, 1e11])
def test_rounding_against_large_coefficients_cannot_pass_the_budget(size):
    rng = np.random.default_rng(2)
    for _ in range(10):
        budget, coefficients, baseline = session(rng, (6,), size=size)
        update = rng.normal(size=6)
        stored = coefficients + largest_scale(budget, update, coefficients, baseline) * update
        truth = p.worst_case(budget, p.exact(stored) - p.exact(baseline))
        assert budget.tau - 20 * np.spacing(size) <= truth <= budget.tau


def test_a_scale_is_found_on_a_stair_that_is_only_just_too_high():
    baseline = np.array([2.0**52, 0.0])
    scale = largest_scale(p.with_tau(DISC, 3 - 1e-9), np.array([10.0, 0.0]), baseline, baseline)
    assert (baseline[0] + scale * 10) - baseline[0] == 2


@pytest.mark.parametrize("size", [0.0, 1.0])
def test_screening_in_chunks_agrees_with_judging_one_by_one(monkeypatch, size):
    monkeypatch.setattr(scale_module, "CHUNK", 7 * 12)
    rng = np.random.default_rng(3)
    budget, coefficients, baseline = session(rng, (9,), used=0.5 * size, size=size)
    updates = rng.normal(size=(30, 9)) * 0.004
    screening = screen(budget, updates, coefficients, baseline)

    alone = [certify_drift(budget, coefficients + update, baseline) for update in updates]
    scales = [largest_scale(budget, update, coefficients, baseline) for update in updates]
    assert 0 < screening.certified.sum() < len(updates)
    assert screening.certified.tolist() == [certificate.certified for certificate in alone]
    assert screening.bound == pytest.approx([certificate.bound for certificate in alone], rel=1e-9)
    assert screening.scale == pytest.approx(scales, rel=1e-6)


def test_a_candidate_that_passes_screening_by_an_ulp_also_passes_alone():
    rng = np.random.default_rng(4)
    budget, origin = Budget(rng.normal(size=(5, 4, 128)), 0.25, 1e9), np.zeros(128)
    updates = rng.normal(size=(20, 128))
    for index, bound in enumerate(screen(budget, updates, origin, origin).bound):
        tight = p.with_tau(budget, bound)
        screening = screen(tight, updates, origin, origin)
        assert screening.certified[index] == certify(tight, updates[index]).certified
        assert certify(tight, screening.scale[index] * updates[index]).certified


@pytest.mark.parametrize("start", [0.0, 1e308])
def test_screening_names_the_candidate_that_overflows(monkeypatch, start):
    monkeypatch.setattr(scale_module, "CHUNK", 10)
    updates, coefficients = np.zeros((9, 2)), np.full(2, start)
    updates[7] = 1.7e308
    with pytest.raises(UnprovableError, match="/updates/7: "):
        screen(DISC, updates, coefficients, coefficients)
    with pytest.raises(UnprovableError, match="/update: "):
        largest_scale(DISC, updates[7], coefficients, coefficients)


def test_an_update_must_have_the_shape_of_the_coefficients():
    with pytest.raises(InvalidInputError, match=r"/update: found shape \[2, 1\], expected \[2\]"):
        largest_scale(DISC, np.ones((2, 1)), ORIGIN, ORIGIN)
    with pytest.raises(InvalidInputError, match=r"/updates/0: found shape \[3\], expected \[2\]"):
        screen(DISC, np.ones((2, 3)), ORIGIN, ORIGIN)

import numpy as np
import pytest
from scipy.linalg import null_space

from retcert.linear.proof.budget import Budget
from retcert.linear.proof.certificate import certify
from retcert.studies.measures import where
from retcert.studies.shift.methods import BASIS, METHODS, NOMINAL, OPTIMAL, PROJECTOR, SCALAR
from retcert.studies.shift.paper import PUBLISHED
from retcert.studies.shift.task import Task
from retcert.wire.studies import Configuration, StructuredShift
from tests.studies.running import default, run

NAME = "structured_shift"


def test_a_task_has_orthonormal_operators_and_half_its_target_in_their_kernel():
    task = Task.draw(Configuration(p=20, n=30, r=3, m=2), seed=5, noise=0)
    assert np.allclose(task.operators @ task.operators.mT, np.eye(3))
    harmless = null_space(task.operators.reshape(-1, 20)).T @ task.target
    assert (task.target @ task.target, harmless @ harmless) == pytest.approx((1, 0.5))
    assert task.nmse(task.target) == pytest.approx(0)
    assert 0.9 < np.linalg.norm(task.shifts, axis=1).max() <= 1


def test_the_papers_claims_hold_on_a_small_grid():
    done = run(NAME)
    assert len(done.checks) == 10
    assert not done.failed
    shares = {method: done.value(method, "certified_share") for method in METHODS}
    assert shares == dict.fromkeys(METHODS, 1) | {NOMINAL: 0}
    assert done.value(OPTIMAL, "nmse") < done.value(SCALAR, "nmse") < 1


def test_the_default_study_lands_inside_the_published_intervals():
    result = default(NAME).products.result
    assert not default(NAME).failed
    for method in (NOMINAL, PROJECTOR, BASIS, SCALAR):
        nmse = result.summary[method]["nmse"]
        assert nmse.published_low < nmse.value < nmse.published_high
    assert False not in {m.agrees for row in result.summary.values() for m in row.values()}


def test_there_is_a_published_row_for_each_default_configuration():
    labels = [each.label for each in StructuredShift.parse({}).configurations]
    assert list(PUBLISHED["by_configuration"]) == labels


def test_tasks_added_to_exhaust_the_rank_are_listed_but_not_pooled():
    done = run(NAME)
    rows = where(done.findings.rows, method=BASIS)
    assert [row["reason"] for row in where(rows, pooled=False)] == ["no_freedom"] * 3
    expected = np.mean([row["nmse"] for row in where(rows, p=24)])
    assert done.value(BASIS, "nmse") == pytest.approx(expected)


def test_a_task_is_the_same_in_every_grid_that_holds_it():
    def scores(done):
        return [row["nmse"] for row in where(done.findings.rows, seed=2, n=80)]

    assert scores(run(NAME, seeds=[2], n=[80], exhaustion=False)) == scores(run(NAME))


def test_the_arrays_are_enough_to_certify_every_row_again():
    done = run(NAME)
    arrays = done.findings.arrays
    for row in done.findings.rows:
        seed, method = list(arrays["seeds"]).index(row["seed"]), list(METHODS).index(row["method"])
        operators, updates, adversaries = (
            arrays[f"{name}_{row['configuration']}"][seed]
            for name in ("operators", "updates", "adversaries")
        )
        certificate = certify(Budget(operators, 0.25, 0.03), updates[method])
        assert certificate.bound == pytest.approx(row["bound"], abs=1e-12)
        shifted = operators[0] + np.tensordot(adversaries[method], operators[1:], 1)
        assert np.linalg.norm(shifted @ updates[method]) == pytest.approx(row["bound"], abs=1e-10)


@pytest.mark.parametrize(
    "fields",
    [
        {"rho": 0},
        {"tau": 0},
        {"rho": 0, "tau": 0},
        {"rho": 100, "tau": 1e-9, "noise": 10},
        {"rho": 1e-9, "tau": 100},
        {"noise": 0},
        {"m": [0]},
        {"p": [4], "m": [1, 16]},
        {"p": [1], "n": [1], "r": [1]},
    ],
    ids=str,
)
def test_degenerate_parameters_give_finite_rows_and_break_no_claim(fields):
    done = run(NAME, seeds=[0], exhaustion=False, **fields)
    numbers = [cell for row in done.findings.rows for cell in row.values() if type(cell) is float]
    assert np.isfinite(numbers).all()
    assert all(check.passed for check in done.findings.checks)
    assert done.value(SCALAR, "certified_share") == done.value(OPTIMAL, "certified_share") == 1


@pytest.mark.parametrize(
    ("method", "name", "value", "check"),
    [
        (NOMINAL, "adversary_change", 1e-3, "adversary_attains_bound"),
        (NOMINAL, "adversary_norm", 0.2501, "adversary_inside_ball"),
        (OPTIMAL, "sampled_change", 0.0301, "no_sampled_shift_exceeds_bound"),
        (OPTIMAL, "adversary_change", 0.0301, "budget_holds_at_rho"),
        (SCALAR, "change_at_2rho", 0.03, "scalar_budget_breaks_at_2rho"),
        (PROJECTOR, "change_at_2rho", 1e-9, "kernel_holds_at_2rho"),
        (OPTIMAL, "nmse", 100, "optimal_is_no_worse"),
        (BASIS, "change_out_of_span", 0, "kernel_moves_out_of_span"),
        (BASIS, "update_norm", 1e-300, "exhaustion_gives_no_change"),
    ],
)
def test_one_bad_row_fails_its_check(method, name, value, check):
    spoilt = run(NAME).copy()
    trials = [trial for piece in spoilt.pieces for trial in piece["trials"]]
    exhausted = check.startswith("exhaustion")
    where(trials[-1 if exhausted else 0]["rows"], method=method)[0][name] = value
    assert check in spoilt.failed


def test_one_stray_coefficient_fails_the_match_of_projector_and_basis():
    spoilt = run(NAME).copy()
    spoilt.pieces[0]["trials"][0]["arrays"]["updates"][list(METHODS).index(PROJECTOR), 3] += 1e-8
    assert spoilt.failed == {"projector_matches_basis"}

import pytest

from retcert.studies.measures import where
from tests.studies.running import run

DEVELOPMENT, CONFIRMATION, MISMATCH = "spline_development", "spline_confirmation", "spline_mismatch"
SPARSE = "sparse_protected"


def test_development_shows_the_papers_pattern_its_failed_audit_included():
    done = run(DEVELOPMENT)
    assert done.failed == {"coefficients_match_batch"}
    assert done.value("sample_protected", "protected_drift") > 0
    assert done.value("pooled", "sampled_drift") > 0
    assert done.value("fourier", "region_regression") > done.value(
        "sequential", "region_regression"
    )


def test_confirmation_finds_errors_of_the_papers_size():
    done = run(CONFIRMATION)
    assert not done.failed
    assert 1e-4 < done.value(SPARSE, "derivative_error") < 1.5e-3
    assert 0.06 < done.value("sequential", "derivative_error") < 0.1
    assert done.value("carrier_only", "derivative_error") == pytest.approx(1)
    assert done.value(SPARSE, "rollout_error") < done.value("carrier_only", "rollout_error") / 300


def test_later_blocks_meet_protection_first_and_the_statistical_gates_once_it_is_released():
    table = run(CONFIRMATION).findings.tables["decisions"].rows
    counts = {kind: {k: m.value for k, m in row.items() if m.value} for kind, row in table.items()}
    assert counts["novel"] == {"blocks": 6, "accepted": 6}
    assert counts["revisit"] == {"blocks": 6, "no_free_coefficients": 6}
    assert counts["null"] == {"blocks": 1, "no_free_coefficients": 1}
    assert set(counts["revisit_unfrozen"]) <= {"blocks", "ebic_not_negative", "no_gain"}


def test_auto_learns_a_defect_that_one_atom_cannot():
    done = run(MISMATCH)
    assert not done.failed
    assert done.value("bump/auto", "derivative_error") < 0.01
    assert done.value("bump/one_atom", "derivative_error") > 0.5


@pytest.mark.parametrize(
    ("name", "noise", "method"),
    [(DEVELOPMENT, 0, SPARSE), (CONFIRMATION, 1, SPARSE), (MISMATCH, 0, "bump/auto")],
)
def test_nothing_protected_drifts_at_either_limit_of_noise(name, noise, method):
    assert run(name, noise=noise).value(method, "protected_drift") == 0


@pytest.mark.parametrize(
    ("name", "method", "metric", "value", "check"),
    [
        (DEVELOPMENT, "pooled", "region_regression", 0, "pooled_regresses"),
        (DEVELOPMENT, "dense_protected", "derivative_error", 0.01, "misses_accuracy_gate"),
        (DEVELOPMENT, "sample_protected", "sampled_drift", 1e-300, "has_no_sampled_drift"),
        (CONFIRMATION, SPARSE, "protected_drift", 1e-300, "has_no_protected_drift"),
        (CONFIRMATION, SPARSE, "derivative_error", 0.051, "meets_accuracy_gate"),
        (CONFIRMATION, "carrier_only", "rollout_error", 0, "beats_carrier_only"),
        (MISMATCH, "bump/one_atom", "protected_drift", 1e-300, "no_protected_drift"),
        (MISMATCH, "bump/one_atom", "derivative_error", 0, "auto_beats_one_atom"),
    ],
)
def test_one_bad_row_fails_its_check(name, method, metric, value, check):
    spoilt = run(name).copy()
    where(spoilt.pieces[-1]["records"], method=method)[0]["row"][metric] = value
    (failure,) = spoilt.failed - run(name).failed
    assert failure.endswith(check)


@pytest.mark.parametrize(
    ("kind", "outcome", "check"),
    [
        ("novel", "no_gain", "novel_blocks_are_accepted"),
        ("null", "accepted", "later_blocks_are_refused"),
        ("revisit_unfrozen", "accepted", "statistical_gates_refuse_noise"),
    ],
)
def test_one_wrong_decision_fails_its_check(kind, outcome, check):
    spoilt = run(CONFIRMATION).copy()
    where(spoilt.pieces[0]["decisions"], kind=kind)[0]["outcome"] = outcome
    assert spoilt.failed == {check}

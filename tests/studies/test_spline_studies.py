import pytest

from retcert.studies.measures import where
from tests.studies.running import default, run

DEVELOPMENT, CONFIRMATION, MISMATCH = "spline_development", "spline_confirmation", "spline_mismatch"
SPARSE = "sparse_protected"


def test_development_shows_the_papers_pattern():
    done = default(DEVELOPMENT)
    assert done.failed == {"coefficients_match_batch"}
    assert done.value("sample_protected", "protected_drift") > 0
    assert done.value("pooled", "sampled_drift") > 0
    assert done.value("fourier", "region_regression") > done.value(
        "sequential", "region_regression"
    )


def test_the_audit_that_fails_in_the_paper_fails_here_and_is_no_fault():
    result = default(DEVELOPMENT).products.result
    (audit,) = (check for check in result.checks if not check.required)
    assert (audit.name, audit.passed, audit.threshold) == ("coefficients_match_batch", False, 1e-11)
    assert "The paper reports failing" in audit.note


def test_a_larger_ridge_passes_that_audit():
    audit = run(DEVELOPMENT, ridge=1e-2).checks["coefficients_match_batch"]
    assert (audit.passed, audit.note) == (True, None)


def test_a_claim_that_other_seeds_do_not_show_is_no_fault():
    result = run(DEVELOPMENT).products.result
    (claim,) = (check for check in result.checks if check.name == "pooled_regresses")
    assert (claim.passed, result.faults) == (False, [])
    assert "other seeds" in claim.note


@pytest.mark.parametrize(
    ("done", "metric", "value", "fault"),
    [
        (default, "derivative_error", 1, "sparse_protected_meets_accuracy_gate"),
        (run, "protected_drift", 1e-300, "sparse_protected_has_no_protected_drift"),
    ],
)
def test_a_claim_binds_the_default_study_and_a_guarantee_any(done, metric, value, fault):
    spoilt = done(DEVELOPMENT).copy()
    where(spoilt.pieces[0]["records"], method=SPARSE)[0]["row"][metric] = value
    assert [check.name for check in spoilt.products.result.faults] == [fault]


def test_confirmation_finds_errors_of_the_papers_size():
    done = default(CONFIRMATION)
    assert not done.failed
    assert 3e-4 < done.value(SPARSE, "derivative_error") < 8e-4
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
    only = {"families": ["bump"]} if name == MISMATCH else {}
    assert run(name, noise=noise, **only).value(method, "protected_drift") == 0


@pytest.mark.parametrize(
    ("name", "method", "metric", "value", "check"),
    [
        (DEVELOPMENT, "pooled", "region_regression", 0, "pooled_regresses"),
        (DEVELOPMENT, "sample_protected", "region_regression", 0, "sample_protected_regresses"),
        (DEVELOPMENT, "dense_protected", "protected_drift", 1e-300, "has_no_protected_drift"),
        (DEVELOPMENT, "dense_protected", "derivative_error", 0.01, "misses_accuracy_gate"),
        (DEVELOPMENT, "sample_protected", "sampled_drift", 1e-300, "has_no_sampled_drift"),
        (CONFIRMATION, SPARSE, "protected_drift", 1e-300, "has_no_protected_drift"),
        (CONFIRMATION, SPARSE, "derivative_error", 0.051, "meets_accuracy_gate"),
        (CONFIRMATION, "carrier_only", "rollout_error", 0, "beats_carrier_only"),
        (CONFIRMATION, "sequential", "derivative_error", 0, "beats_sequential"),
        (MISMATCH, "bump/auto", "derivative_error", 0.051, "bump/auto_meets_accuracy_gate"),
        (MISMATCH, "bump/one_atom", "protected_drift", 1e-300, "no_protected_drift"),
        (MISMATCH, "bump/one_atom", "derivative_error", 0, "auto_beats_one_atom"),
    ],
)
def test_bad_rows_fail_their_check(name, method, metric, value, check):
    sound = run(name) if name == MISMATCH else default(name)
    spoilt = sound.copy()
    for piece in spoilt.pieces:
        for record in where(piece["records"], method=method):
            record["row"][metric] = value
    (failure,) = spoilt.failed - sound.failed
    assert failure.endswith(check)


@pytest.mark.parametrize(
    ("quantity", "value", "check"),
    [
        ("gram_difference", 1e-11, "gram_matches_batch"),
        ("rhs_difference", 1e-11, "rhs_matches_batch"),
        ("coefficient_difference", 1e-5, "coefficients_differ_by_rounding"),
        ("band_and_rhs_bytes", 48, "statistics_are_compact"),
    ],
)
def test_one_bad_audit_fails_its_check(quantity, value, check):
    spoilt = run(DEVELOPMENT).copy()
    spoilt.pieces[0]["audit"][quantity] = value
    assert spoilt.failed - run(DEVELOPMENT).failed == {check}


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

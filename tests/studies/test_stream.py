"""The parts of the spline studies, each against something worked out another way."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.integrate import solve_ivp

from retcert.studies.stream import rollout
from retcert.studies.stream.audit import audit
from retcert.studies.stream.blocks import draw_blocks
from retcert.studies.stream.controls import FourierCurve
from retcert.studies.stream.law import BLANK, GRID, LAWS, PAPER_LAW, correction
from retcert.studies.stream.learners import Step, pooled
from retcert.studies.stream.scoring import score

U = np.linspace(-1.4, 1.4, 701)
ATOMS = np.rint((PAPER_LAW.centres + 1.5) / 0.025).astype(int)
FOURIER = FourierCurve(np.random.default_rng(0).normal(0, 0.01, GRID.size))


def spline(values):
    coefficients = np.zeros(GRID.size)
    coefficients[ATOMS] = values
    return replace(BLANK, coefficients=coefficients)


TRUTH = spline(PAPER_LAW.coefficients)


@pytest.fixture(scope="module")
def blocks():
    return draw_blocks(PAPER_LAW, seed=1, noise=0.02)


def test_the_papers_defects_are_six_atoms_of_its_grid():
    assert TRUTH.predict(U) == pytest.approx(PAPER_LAW.predict(U), abs=1e-14)


@pytest.mark.parametrize("curve", [*LAWS.values(), FOURIER])
def test_a_curves_slope_is_that_of_its_values(curve):
    quotient = (curve.predict(U + 1e-7) - curve.predict(U - 1e-7)) / 2e-7
    assert curve.predict(U, derivative=True) == pytest.approx(quotient, abs=1e-6)


def test_the_fourier_control_is_fitted_in_the_basis_that_it_predicts_with():
    assert FOURIER.slopes(U) @ FOURIER.coefficients == pytest.approx(correction(FOURIER, U, True))


def test_a_stream_visits_six_regions_then_returns_and_stays_inside_each(blocks):
    assert [block.kind for block in blocks] == ["novel"] * 6 + ["revisit"] * 6 + ["null"]
    assert [b.interval for b in blocks[6:12]] == [b.interval for b in blocks[5::-1]]
    for block in blocks:
        assert block.interval[0] < block.u.min() < block.u.max() < block.interval[1]
        assert (block.fitting.x.size, block.observations.validation.sum()) == (1024, 512)


def test_noise_is_a_share_of_the_signal_or_of_its_floor(blocks):
    for block in blocks:
        signal = block.factor * correction(PAPER_LAW, block.u, derivative=True)
        noise = block.y - block.factor * PAPER_LAW.predict(block.u, derivative=True)
        assert noise.std() == pytest.approx(0.02 * max(signal.std(), 0.01), rel=0.1)


def test_forgetting_one_defect_shows_in_every_score(blocks):
    forgetful = spline(PAPER_LAW.coefficients * [0.5, 1, 1, 1, 1, 1])
    row = score("", 1, PAPER_LAW, blocks, [Step(TRUTH)] * 12 + [Step(forgetful)])["row"]
    lost = PAPER_LAW.coefficients[0] / 2
    assert row["derivative_error"] == pytest.approx(
        lost / np.linalg.norm(PAPER_LAW.coefficients), rel=1e-3
    )
    assert row["region_regression"] == pytest.approx(0.5)
    assert row["protected_drift"] == pytest.approx(lost * 2 / 3)
    assert row["sampled_drift"] == pytest.approx(lost * 2 / 3, rel=0.01)


def test_an_error_between_the_regions_is_not_a_sampled_error(blocks):
    stray = replace(TRUTH, coefficients=TRUTH.coefficients + 0.01 * np.eye(GRID.size)[3])
    row = score("", 1, PAPER_LAW, blocks, [Step(stray)] * 13)["row"]
    assert row["derivative_error"] > 0.1
    assert row["sampled_error"] == pytest.approx(0, abs=1e-12)


def test_a_refused_block_promises_nothing(blocks):
    row = score("", 1, PAPER_LAW, blocks, [Step(BLANK, "no_gain")] * 12 + [Step(TRUTH)])["row"]
    assert (row["protected_drift"], row["sampled_drift"], row["accepted_blocks"]) == (0, 0, 1)


def test_the_audit_sees_a_block_that_pooling_missed(blocks):
    *_, incomplete = pooled(blocks[1:], ridge=1e-8)
    found = audit(incomplete.curve, blocks, ridge=1e-8)
    assert min(found["gram_difference"], found["rhs_difference"]) > 0.01


def test_a_rollout_solves_the_conservation_law():
    wavenumbers = np.fft.fftfreq(rollout.POINTS, 1 / rollout.POINTS)

    def dx(values):
        return np.fft.ifft(1j * wavenumbers * np.fft.fft(values)).real

    def rate(_, u):
        return -BLANK.predict(u, derivative=True) * dx(u) + 0.04 * dx(dx(u))

    expected = solve_ivp(rate, (0, 0.12), rollout.STARTS[0], rtol=1e-10, atol=1e-12).y[:, -1]
    assert rollout.trajectories(BLANK)[-1, 0] == pytest.approx(expected, abs=1e-9)


def test_a_rollout_stays_finite_under_a_wild_flux():
    errors = rollout.rollout_errors(spline(1e4 * PAPER_LAW.coefficients))
    assert ((errors > 1) & np.isfinite(errors)).all()

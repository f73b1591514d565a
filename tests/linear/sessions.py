"""Seeded sessions, and decisions that check on every call what must hold of them all."""

import numpy as np

from retcert.linear.decision import decide_observations, decide_update
from retcert.linear.proof.budget import Budget
from retcert.linear.proof.certificate import certify_drift
from retcert.linear.state import LinearState

LOOSE = 1e12


def session(operators, tau, *, rho=0.25, eta=0.0, coefficients=None):
    return LinearState.create(Budget(frozen(operators), rho, tau, eta), coefficients)


def random_session(rng, shape, tau, **more):
    return session(rng.normal(size=shape) / np.sqrt(shape[-1]), tau, **more)


def update(state, values, on_excess="reject"):
    return checked(state, *decide_update(state, frozen(values), on_excess=on_excess))


def observe(state, x, y, method="optimal", ridge=None):
    answer = decide_observations(state, frozen(x), frozen(y), method=method, ridge=ridge)
    assert np.isfinite([answer[0].error_before, answer[0].error_after]).all()
    return checked(state, *answer)


def frozen(values):
    array = np.array(values, dtype=float)
    array.flags.writeable = False
    return array


def checked(state, decision, following):
    coefficients = state.coefficients + decision.update
    certificate = certify_drift(state.budget, coefficients, state.baseline)
    assert decision.certificate.bound == certificate.bound
    assert decision.accepted is (decision.reason in {"within_budget", "scaled", "projected"})
    if decision.accepted:
        assert certificate.certified
        assert following.coefficients.tobytes() == coefficients.tobytes()
        assert following.version == state.version + 1
        if following.evidence is not None:
            following.evidence.check(coefficients.shape)
    else:
        assert following is state
    return decision, following

"""The papers' counterexamples, each worked through by the service's own code."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from retcert.linear.fitting.closure import close
from retcert.linear.fitting.evidence import Evidence
from retcert.linear.fitting.ridge import ridge_step
from retcert.linear.proof.budget import Budget
from retcert.linear.proof.certificate import certify
from retcert.spline.decision import decide_protection, decide_update
from retcert.spline.proof.even_grid import EvenGrid
from retcert.spline.proof.update import Update
from retcert.spline.state import SplineState
from retcert.studies.study import Piece

RHO, TAU, ETA = 0.25, 0.03, 0.1
SAMPLES = (0.0, 1.0)


def _lossless_statistics() -> Piece:
    """Fit one constant feature to the target +1, and then -1. The summed loss has ridge 1."""
    one, targets = np.ones((1, 1)), np.array([1.0, -1.0])
    evidence, coefficients = Evidence.empty(1, 1), []
    for target in targets:
        evidence = evidence.with_rows(one, target * one)
        coefficients.append(ridge_step(evidence, evidence.seen, 1 / evidence.rows, None).item())
    first, second = coefficients
    return {
        "values": {
            "first_coefficient": first,
            "second_coefficient": second,
            "old_error_before": (targets[0].item() - first) ** 2,
            "old_error_after": (targets[0].item() - second) ** 2,
            "gap_to_batch_solution": abs(second - targets.sum().item() / (targets.size + 1)),
        },
        "arrays": {"targets": targets, "coefficients": np.array(coefficients)},
    }


def _bump_between_samples() -> Piece:
    """Offer the cubic B-spline at 0.5, of cell width 0.12, to a session that protects 0 and 1."""
    blank = SplineState.create(EvenGrid(-0.1, 1.1, cells=10))
    bump = Update(np.array([6]), np.ones(1))
    pointwise = blank
    for sample in SAMPLES:
        _, pointwise = decide_protection(pointwise, (sample, sample))
    _, bumped = decide_update(pointwise, bump)
    refusal, _ = decide_update(decide_protection(blank, SAMPLES)[1], bump)
    x = np.linspace(*SAMPLES, 201)
    change = bumped.predict(x) - blank.predict(x)
    return {
        "values": {
            "change_at_samples": float(np.abs(change[[0, -1]]).max()),
            "peak": float(change.max()),
            "certified_peak": refusal.certificate.intervals[0].max_change,
            "accepted_under_interval": float(refusal.accepted),
        },
        "arrays": {"x": x, "change": change},
    }


def _composition() -> Piece:
    e1, e2, e3 = np.eye(3)
    baseline, transitions = e1[None], np.array([np.outer(e1, e2), np.outer(e2, e3)])
    singles = Budget(np.array([baseline, *(baseline @ transitions)]), RHO, TAU)
    closure = close(baseline, transitions, e3)
    return {
        "values": {
            "bound_under_single_shifts": certify(singles, e3).bound,
            "change_under_composition": closure.violation.change if closure.violation else 0.0,
            "change_in_reverse_order": (baseline @ transitions[1] @ transitions[0] @ e3).item(),
            "rank_under_single_shifts": closure.ranks[1],
            "rank_of_closure": closure.rank,
        },
        "arrays": {"baseline": baseline, "transitions": transitions, "update": e3},
    }


def _unmodelled_operator() -> Piece:
    """Build a rank-one E with E d parallel to the worst B_theta d, so that the two changes add."""
    operators = np.array(
        [[[1, 0, 0, 0], [0, 1, 0, 0]], [[0, 0, 1, 0], [0, 0, 0, 1]], [[0, 0, 0, 1], [0, 0, 1, 0]]],
        float,
    )
    update = np.array([0, 0, 0.048, 0.064])
    modelled = Budget(operators, RHO, TAU)
    certificate = certify(replace(modelled, eta=ETA), update)
    worst = operators[0] + np.tensordot(certificate.adversary, operators[1:], 1)
    rank_one = np.outer(worst @ update, update)
    unmodelled = ETA * rank_one / np.linalg.norm(rank_one, 2)
    return {
        "values": {
            "bound_without_eta": certify(modelled, update).bound,
            "bound_with_eta": certificate.bound,
            "change_with_operator": float(np.linalg.norm((worst + unmodelled) @ update)),
        },
        "arrays": {"operators": operators, "update": update, "operator": unmodelled},
    }


class Case(NamedTuple):
    title: str
    description: str
    run: Callable[[], Piece]


CASES = {
    "statistics": Case(
        "Lossless statistics that still forget",
        "Ridge regression on one constant feature sees the target +1, and then -1. The statistics"
        " lose nothing, yet the error on the first row rises.",
        _lossless_statistics,
    ),
    "bump": Case(
        "A bump between two stored samples",
        "A cubic B-spline at 0.5 is zero at the samples 0 and 1, and not between them.",
        _bump_between_samples,
    ),
    "composition": Case(
        "Single shifts that miss their composition",
        "With B0 = e1', A1 = e1 e2' and A2 = e2 e3', the update e3 is unseen by B0, B0 A1 and"
        " B0 A2, but not by B0 A1 A2.",
        _composition,
    ),
    "unmodelled": Case(
        "An operator that no one modelled",
        "A rank-one operator of norm eta adds eta times the update's length to the worst case.",
        _unmodelled_operator,
    ),
}

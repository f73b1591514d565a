"""The study `counterexamples`: four assurances that look sufficient, and are not."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from retcert.linear.budget import Budget
from retcert.linear.certificate import certify
from retcert.linear.closure import close
from retcert.linear.evidence import Evidence
from retcert.linear.fit import ridge_step
from retcert.spline.decision import decide_protection, decide_update
from retcert.spline.grid import Grid
from retcert.spline.state import SplineState
from retcert.spline.update import Update
from retcert.studies.charts import Axis, Plot, Series
from retcert.studies.measures import check
from retcert.studies.published import EQUAL, LINEAR_PAPER, ROUNDING, SPLINE_PAPER, Published
from retcert.studies.study import Findings, Piece, Study
from retcert.wire.studies import Check, Counterexamples, Measure, Table

RHO, TAU, ETA = 0.25, 0.03, 0.1
SAMPLES = (0.0, 1.0)


def _lossless_statistics() -> Piece:
    """One constant feature and a ridge of 1 on the summed loss: the target is +1, and then -1."""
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
    """The cubic B-spline of cell width 0.12 at 0.5, offered to a session that protects 0 and 1."""
    blank = SplineState.create(Grid(-0.1, 1.1, cells=10))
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
    """E takes the update to where the worst modelled shift takes it, so the two changes add."""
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


CASES: dict[str, Callable[[], Piece]] = {
    "statistics": _lossless_statistics,
    "bump": _bump_between_samples,
    "composition": _composition,
    "unmodelled": _unmodelled_operator,
}


class CounterexampleStudy(Study[Counterexamples]):
    def chunks(self, parameters: Counterexamples) -> int:
        return len(CASES)

    def run(self, parameters: Counterexamples, chunk: int) -> Piece:
        return list(CASES.values())[chunk]()

    def examine(self, parameters: Counterexamples, results: list[Piece]) -> Findings:
        cases = dict(zip(CASES, results, strict=True))
        rows = [
            {"counterexample": case, "quantity": name, "value": value}
            for case, piece in cases.items()
            for name, value in piece["values"].items()
        ]
        quantities = Table(
            title="Quantities",
            description="Each is named after its counterexample.",
            rows={
                f"{row['counterexample']}/{row['quantity']}": {"value": Measure(value=row["value"])}
                for row in rows
            },
        )
        return Findings(
            summary={},
            tables={"quantities": quantities},
            checks=_checks({row["quantity"]: row["value"] for row in rows}),
            rows=rows,
            arrays={
                f"{case}_{name}": array
                for case, piece in cases.items()
                for name, array in piece["arrays"].items()
            },
            charts=[_bump_chart(cases["bump"])],
        )


def _checks(found: dict[str, float]) -> list[Check]:
    def small(name: str, value: float, description: str) -> Check:
        return check(name, abs(value), "<=", ROUNDING, description)

    return [
        small(
            "statistics_are_lossless",
            found["gap_to_batch_solution"],
            "The gap between the ridge solution from accumulated statistics and from all rows.",
        ),
        check(
            "lossless_statistics_forget",
            found["old_error_after"],
            ">",
            found["old_error_before"],
            "The squared error on the first row, after the second is added, against before.",
        ),
        small("bump_spares_samples", found["change_at_samples"], "The change at 0 and at 1."),
        check("bump_moves_between_samples", found["peak"], ">", 0, "The largest change between."),
        check(
            "protected_interval_refuses_bump",
            found["accepted_under_interval"],
            "<=",
            0,
            "Whether the bump is accepted once all of [0, 1] is protected.",
        ),
        small(
            "single_shifts_see_nothing",
            found["bound_under_single_shifts"],
            "The update's bound under B0, B0 A1 and B0 A2.",
        ),
        check(
            "composition_breaks_budget",
            found["change_under_composition"],
            ">",
            TAU,
            "The change under the shortest composition that the closure finds.",
        ),
        check(
            "modelled_shifts_keep_budget",
            found["bound_without_eta"],
            "<=",
            TAU,
            "The bound of an update in the kernel of B0, with no allowance for other operators.",
        ),
        check(
            "unmodelled_operator_breaks_budget",
            found["change_with_operator"],
            ">",
            TAU,
            "That update's change once a rank-one operator of norm eta joins the worst shift.",
        ),
        small(
            "unmodelled_operator_attains_eta_term",
            found["bound_with_eta"] - found["change_with_operator"],
            "The gap between that change and the bound with the eta term.",
        ),
    ]


def _bump_chart(piece: Piece) -> Plot:
    x, change = piece["arrays"]["x"], piece["arrays"]["change"]
    return Plot(
        "A bump between two stored samples",
        "Protecting the samples lets this update through. Protecting the interval does not.",
        Axis("x"),
        Axis("change of the curve"),
        [Series("update", x, change), Series("samples", x[[0, -1]], change[[0, -1]], "points")],
    )


_FIGURES = {
    "statistics/first_coefficient": 1 / 2,
    "statistics/second_coefficient": 0,
    "statistics/old_error_before": 1 / 4,
    "statistics/old_error_after": 1,
    "bump/change_at_samples": 0,
    "bump/peak": 2 / 3,
    "composition/bound_under_single_shifts": 0,
    "composition/change_under_composition": 1,
    "composition/change_in_reverse_order": 0,
    "composition/rank_under_single_shifts": 2,
    "composition/rank_of_closure": 3,
}

COUNTEREXAMPLES = CounterexampleStudy(
    name="counterexamples",
    description="Lossless statistics that still forget, a bump between two stored samples, single"
    " shifts that miss their composition, and an operator that no one modelled.",
    parameters_model=Counterexamples,
    papers=(LINEAR_PAPER, SPLINE_PAPER),
    choices={
        "bump": "The width of 0.12 is taken as the width of a cell, so the support is 0.48 wide.",
        "unmodelled operator": f"The paper gives no numbers. Here rho is {RHO}, tau {TAU} and eta"
        f" {ETA}, with three 2 x 4 operators and an update of length 0.08 in the kernel of B0.",
    },
    published={
        "quantities": {name: {"value": Published(value, EQUAL)} for name, value in _FIGURES.items()}
    },
)

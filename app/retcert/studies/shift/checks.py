"""The checks of `structured_shift`: the paper's claims, each tested on the worst task."""

import numpy as np

from retcert.arrays import Floats
from retcert.studies.measures import Row, check, check_all, column, where
from retcert.studies.published import ROUNDING
from retcert.studies.shift.methods import BASIS, METHODS, OPTIMAL, PROJECTOR, SCALAR
from retcert.wire.studies import Check, Measures, StructuredShift

CLOSE = 1e-10


def checks(parameters: StructuredShift, rows: list[Row], updates: list[Floats]) -> list[Check]:
    """Return the checks that must pass. `updates` has one array [methods, p] for each task."""
    projector, basis = (list(METHODS).index(method) for method in (PROJECTOR, BASIS))
    kernel_rows = _kernel_rows(rows)
    shifting = parameters.rho > 0
    scaled = [row for row in where(rows, method=SCALAR, reason="scaled") if row["m"] and shifting]
    budgeted = [row for row in rows if row["method"] in {SCALAR, OPTIMAL}]
    bound = column(rows, "bound")

    def relative(values: Floats, of: list[Row]) -> Floats:
        """Divide by max((1 + rho) ||update||, 1), with which rounding errors grow."""
        return values / np.maximum((1 + parameters.rho) * column(of, "update_norm"), 1)

    return [
        *check_all(
            "projector_matches_basis",
            np.array([np.abs(task[projector] - task[basis]).max() for task in updates]),
            "<=",
            CLOSE,
            "The largest difference between a coefficient of the dense projector and of the basis."
            " The paper's is 2.445e-14.",
        ),
        *check_all(
            "adversary_attains_bound",
            relative(np.abs(bound - column(rows, "adversary_change")), rows),
            "<=",
            CLOSE,
            "The largest gap between a bound and the change that its adversary causes, divided by"
            " (1 + rho) times the update's length where that exceeds 1.",
        ),
        *check_all(
            "adversary_inside_ball",
            column(rows, "adversary_norm") - parameters.rho,
            "<=",
            ROUNDING,
            "The most by which an adversary's length exceeds rho.",
        ),
        *check_all(
            "no_sampled_shift_exceeds_bound",
            column(rows, "sampled_change") / np.maximum(bound, np.finfo(float).tiny),
            "<=",
            1,
            "The largest change under a sampled shift, as a share of the update's bound.",
        ),
        *check_all(
            "budget_holds_at_rho",
            column(budgeted, "adversary_change"),
            "<=",
            parameters.tau,
            "The largest change that an adversary draws from a scalar-budget or optimal update.",
        ),
        *check_all(
            "scalar_budget_breaks_at_2rho",
            column(scaled, "change_at_2rho"),
            ">",
            parameters.tau,
            "The smallest worst case at twice the radius, among updates scaled to the budget.",
        ),
        *check_all(
            "kernel_holds_at_2rho",
            relative(column(kernel_rows, "change_at_2rho"), kernel_rows),
            "<=",
            ROUNDING,
            "The largest worst case at twice the radius, among updates in the common kernel,"
            " divided in the same way as the adversary's gap.",
        ),
        *check_all(
            "exhaustion_gives_no_change",
            column(where(kernel_rows, nullity=0), "update_norm"),
            "<=",
            0,
            "The longest kernel update in a task whose operators leave no kernel.",
        ),
    ]


def claims(parameters: StructuredShift, rows: list[Row], summary: Measures) -> list[Check]:
    exposed = [row for row in _kernel_rows(rows) if row["nullity"] and parameters.rho]
    return [
        *check_all(
            "kernel_moves_out_of_span",
            column(exposed, "change_out_of_span"),
            ">",
            ROUNDING,
            "The smallest change of a kernel update under an operator that no method was told of.",
        ),
        check(
            "optimal_is_no_worse",
            summary[OPTIMAL]["nmse"].value,
            "<=",
            summary[SCALAR]["nmse"].value,
            "The pooled NMSE of optimal, against that of the paper's best certified method.",
        ),
    ]


def _kernel_rows(rows: list[Row]) -> list[Row]:
    return [row for row in rows if row["method"] in {PROJECTOR, BASIS}]

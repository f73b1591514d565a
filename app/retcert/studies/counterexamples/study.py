"""The study `counterexamples`: the checks and published figures of the four cases."""

from retcert.studies.charts import Axis, Plot, Series
from retcert.studies.counterexamples.cases import CASES, ETA, RHO, TAU
from retcert.studies.measures import check
from retcert.studies.published import EQUAL, LINEAR_PAPER, ROUNDING, SPLINE_PAPER, Published
from retcert.studies.study import Findings, Piece, Study
from retcert.wire.studies import Check, Counterexamples, Measure, Table


class CounterexampleStudy(Study[Counterexamples]):
    def chunks(self, parameters: Counterexamples) -> int:
        return len(CASES)

    def run(self, parameters: Counterexamples, chunk: int) -> Piece:
        return list(CASES.values())[chunk].run()

    def examine(self, parameters: Counterexamples, results: list[Piece]) -> Findings:
        cases = dict(zip(CASES, results, strict=True))
        rows = [
            {"counterexample": case, "quantity": name, "value": value}
            for case, piece in cases.items()
            for name, value in piece["values"].items()
        ]
        tables = {
            name: Table(
                title=case.title,
                description=case.description,
                rows={key: {"value": Measure(value=v)} for key, v in cases[name]["values"].items()},
            )
            for name, case in CASES.items()
        }
        return Findings(
            summary={},
            tables=tables,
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
        "What protecting samples lets through",
        "Protecting the samples lets this update through. Protecting the interval does not.",
        Axis("x"),
        Axis("change of the curve"),
        [Series("update", x, change), Series("samples", x[[0, -1]], change[[0, -1]], "points")],
    )


_FIGURES: dict[str, dict[str, float]] = {
    "statistics": {
        "first_coefficient": 1 / 2,
        "second_coefficient": 0,
        "old_error_before": 1 / 4,
        "old_error_after": 1,
    },
    "bump": {"change_at_samples": 0, "peak": 2 / 3},
    "composition": {
        "bound_under_single_shifts": 0,
        "change_under_composition": 1,
        "change_in_reverse_order": 0,
        "rank_under_single_shifts": 2,
        "rank_of_closure": 3,
    },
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
        case: {name: {"value": Published(value, EQUAL)} for name, value in figures.items()}
        for case, figures in _FIGURES.items()
    },
)

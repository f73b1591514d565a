"""The study `structured_shift`: its pieces, tables and charts."""

import numpy as np

from retcert.studies.charts import Axis, Comparison, Plot, Series
from retcert.studies.measures import Row, column, grouped, mean, share, stacked_arrays, where
from retcert.studies.published import LINEAR_PAPER
from retcert.studies.shift.checks import checks, claims
from retcert.studies.shift.methods import BASIS, METHODS, NOMINAL, OPTIMAL, SCALAR
from retcert.studies.shift.paper import CHOICES, PUBLISHED
from retcert.studies.shift.trial import run_trial
from retcert.studies.study import Findings, Piece, Study
from retcert.wire.studies import Configuration, Measures, StructuredShift, Table

TASKS_PER_CHUNK = 8
COMPARED = (NOMINAL, BASIS, SCALAR, OPTIMAL)
LEAST_NMSE_DRAWN = 1e-3


class ShiftStudy(Study[StructuredShift]):
    def chunks(self, parameters: StructuredShift) -> int:
        return len(range(0, len(_tasks(parameters)), TASKS_PER_CHUNK))

    def run(self, parameters: StructuredShift, chunk: int) -> Piece:
        tasks = _tasks(parameters)[chunk * TASKS_PER_CHUNK :][:TASKS_PER_CHUNK]
        return {"trials": [run_trial(parameters, *task) for task in tasks]}

    def examine(self, parameters: StructuredShift, results: list[Piece]) -> Findings:
        trials = [trial for piece in results for trial in piece["trials"]]
        rows = [row for trial in trials for row in trial["rows"]]
        pooled = grouped(where(rows, pooled=True), "method")
        summary, by_configuration = _summary(pooled), _by_configuration(rows)
        error_chart = Comparison(
            "Error by configuration",
            "Test NMSE with its 95% interval. Making no change scores about 1.",
            Axis("test NMSE"),
            by_configuration.rows,
            COMPARED,
            self.figures_for(parameters).get("by_configuration", {}),
        )
        return Findings(
            summary=summary,
            tables={
                "by_configuration": by_configuration,
                "stress": _stress(pooled, parameters.tau),
            },
            checks=checks(parameters, rows, [trial["arrays"]["updates"] for trial in trials]),
            claims=claims(parameters, rows, summary),
            rows=rows,
            arrays={"seeds": np.array(parameters.seeds), "methods": np.array(list(METHODS))}
            | stacked_arrays(trials, "configuration"),
            charts=[_quality_against_bound(pooled, parameters.tau), error_chart],
        )


def _tasks(parameters: StructuredShift) -> list[tuple[Configuration, int]]:
    return [(each, seed) for each in parameters.configurations for seed in parameters.seeds]


def _summary(pooled: dict[str, list[Row]]) -> Measures:
    return {
        method: {name: mean(column(rows, name)) for name in ("nmse", "solver_ms", "bound")}
        | {"certified_share": share(column(rows, "certified"))}
        for method, rows in pooled.items()
    }


def _by_configuration(rows: list[Row]) -> Table:
    return Table(
        title="Test NMSE by configuration",
        description="Means over the seeds, for p features, n training rows, r retained responses"
        " and m shift operators.",
        rows={
            label: {name: mean(column(where(group, method=name), "nmse")) for name in COMPARED}
            for label, group in grouped(rows, "configuration").items()
        },
    )


def _stress(pooled: dict[str, list[Row]], tau: float) -> Table:
    measures: Measures = {method: {} for method in pooled}
    for method, rows in pooled.items():
        for test in ("at_2rho", "out_of_span"):
            changes = column(rows, f"change_{test}")
            measures[method][f"change_{test}"] = mean(changes)
            measures[method][f"over_tau_{test}"] = share((changes > tau).astype(float))
    return Table(
        title="Beyond the certificate",
        description="The mean change of the retained responses, and the share of tasks in which it"
        " exceeds tau: under the worst shift of twice the radius, and under an operator that no"
        " method was told of. No certificate covers either.",
        rows=measures,
    )


def _quality_against_bound(pooled: dict[str, list[Row]], tau: float) -> Plot:
    return Plot(
        "Quality against the retention bound",
        "A point for each task, and a diamond for each method's mean. Lower is better, and only"
        " bounds up to tau are certified.",
        Axis("bound on the change of the retained responses"),
        Axis("test NMSE", LEAST_NMSE_DRAWN),
        [
            Series(name, column(pooled[name], "bound"), column(pooled[name], "nmse"), "cloud")
            for name in COMPARED
        ],
        limits={f"tau = {tau:g}": tau},
    )


STRUCTURED_SHIFT = ShiftStudy(
    name="structured_shift",
    description="Regression on a target that conflicts with what must be retained under every"
    " shift in a ball: what each way of keeping the budget costs in test error.",
    parameters_model=StructuredShift,
    papers=(LINEAR_PAPER,),
    choices=CHOICES,
    published=PUBLISHED,
)

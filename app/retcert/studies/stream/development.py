"""The study `spline_development`: four stages of ever stronger protection, and two controls."""

from functools import partial

import numpy as np

from retcert.studies.charts import Axis, Plot, Series
from retcert.studies.measures import Row, by_method, check, column, grouped, maximum, mean, where
from retcert.studies.published import EXACT, SIZE, SPLINE_PAPER, Published
from retcert.studies.stream import audit, common
from retcert.studies.stream.blocks import VISITS, draw_blocks
from retcert.studies.stream.controls import fourier, sequential
from retcert.studies.stream.law import PAPER_LAW
from retcert.studies.stream.learners import (
    Learner,
    dense_protected,
    pooled,
    sample_protected,
    served,
)
from retcert.studies.stream.scoring import score, stacked
from retcert.studies.study import Findings, Piece, Study
from retcert.wire.studies import Check, Measures, SplineDevelopment, Table

METRICS = {
    "derivative_error": mean,
    "region_regression": maximum,
    "sampled_drift": maximum,
    "protected_drift": maximum,
}


class DevelopmentStudy(Study[SplineDevelopment]):
    def chunks(self, parameters: SplineDevelopment) -> int:
        return len(parameters.seeds)

    def run(self, parameters: SplineDevelopment, chunk: int) -> Piece:
        seed = parameters.seeds[chunk]
        blocks = draw_blocks(PAPER_LAW, seed, parameters.noise)
        *_, last = pooled(blocks, parameters.ridge)
        return {
            "records": [
                score(method, seed, PAPER_LAW, blocks, list(learn(blocks)))
                for method, learn in _learners(parameters.ridge).items()
            ],
            "audit": audit.audit(last.curve, blocks, parameters.ridge),
        }

    def examine(self, parameters: SplineDevelopment, results: list[Piece]) -> Findings:
        records = [record for piece in results for record in piece["records"]]
        rows = [record["row"] for record in records]
        summary = by_method(rows, METRICS)
        audits = [piece["audit"] for piece in results]
        drawn = [where(records, method=name)[0] for name in ("dense_protected", "sparse_protected")]
        return Findings(
            summary=summary,
            tables={"error": _where_the_error_lies(rows), "audit": audit.audit_table(audits)},
            checks=[
                common.no_drift(rows, "sample_protected", "sampled_drift"),
                common.no_drift(rows, "dense_protected", "protected_drift"),
                common.no_drift(rows, "sparse_protected", "protected_drift"),
                *audit.audit_checks(audits),
            ],
            claims=_claims(summary),
            rows=rows,
            arrays=stacked(records) | {f"audit_{name}": column(audits, name) for name in audits[0]},
            charts=[
                common.error_chart(
                    "Error by stage",
                    summary,
                    ("derivative_error", "region_regression"),
                    self.figures_for(parameters).get("summary", {}),
                ),
                _error_by_block(records),
                common.curve_chart("The learnt curve", PAPER_LAW, drawn),
            ],
        )


def _learners(ridge: float) -> dict[str, Learner]:
    return {
        "pooled": partial(pooled, ridge=ridge),
        "sample_protected": partial(sample_protected, ridge=ridge),
        "dense_protected": partial(dense_protected, ridge=ridge),
        "sparse_protected": served,
        "sequential": sequential,
        "fourier": fourier,
    }


def _claims(summary: Measures) -> list[Check]:
    def regresses(method: str) -> Check:
        return check(
            f"{method}_regresses",
            summary[method]["region_regression"].value,
            ">",
            common.ACCURACY_GATE,
            "The largest rise of error in a region once learnt, against the accuracy gate.",
        )

    return [
        regresses("pooled"),
        regresses("sample_protected"),
        check(
            "dense_protected_misses_accuracy_gate",
            summary["dense_protected"]["derivative_error"].value,
            ">",
            common.ACCURACY_GATE,
            "The mean derivative error: the paper finds that a dense fit freezes too much noise.",
        ),
        common.meets_gate(summary, "sparse_protected"),
    ]


def _where_the_error_lies(rows: list[Row]) -> Table:
    return Table(
        title="Where the error lies",
        description="The derivative error over the whole domain, and over only the ranges of u"
        " that the fitting rows of the six first visits span.",
        rows=by_method(rows, {"derivative_error": mean, "sampled_error": mean}),
    )


def _error_by_block(records: list[Piece]) -> Plot:
    return Plot(
        "Error along the stream",
        "The mean over the streams. Blocks 1 to 6 are new regions, 7 to 12 revisit them, and 13"
        " has no defect.",
        Axis("block"),
        Axis("relative derivative error", common.LEAST_ERROR_DRAWN),
        [
            Series(
                method,
                np.arange(1.0, len(VISITS) + 1),
                np.mean([record["arrays"]["error_by_block"] for record in group], axis=0),
            )
            for method, group in grouped(records, "method").items()
        ],
    )


_OPEN_STAGES = (
    "Most of a discarded stage's error lies between the sampled ranges, on coefficients that the"
    " rows barely reach. Its size is set by the ridge and the profiles, which the paper does not"
    " give, and moves by orders of magnitude with the ridge. Only the pattern is reproduced."
)

SPLINE_DEVELOPMENT = DevelopmentStudy(
    name="spline_development",
    description="Pooled statistics, protected samples, protected intervals with a dense fit, and"
    " with a sparse one: what each keeps and learns on a stream of six local defects.",
    parameters_model=SplineDevelopment,
    papers=(SPLINE_PAPER,),
    choices=common.CHOICES
    | {
        "summary": "A derivative error is the mean of the streams, and a regression or a drift the"
        " largest in any.",
        "region_regression": "The largest rise of the relative derivative error on a task's"
        " interval, from the end of its first block.",
        "ridge": "The parameter, times the mean Gram diagonal of the coefficients being fitted.",
        "dense stages": "sample_protected and dense_protected fit one block at a time, and need"
        " the same 5% gain on the validation rows as the sparse rule. pooled takes every block.",
        "protected samples": "The fitting rows of the accepted blocks.",
        "sequential": common.SEQUENTIAL_CHOICE,
        "fourier": "The sequential control on 121 Fourier functions of period 3.",
    },
    published={
        "summary": {
            "pooled": {"region_regression": Published(0.685, SIZE, caveat=_OPEN_STAGES)},
            "sample_protected": {
                "region_regression": Published(1.378, SIZE, caveat=_OPEN_STAGES),
                "sampled_drift": Published(0, EXACT),
            },
            "dense_protected": {
                "derivative_error": Published(0.0534, SIZE, caveat=_OPEN_STAGES),
                "protected_drift": Published(0, EXACT),
            },
        },
        "audit": audit.PUBLISHED,
    },
)

"""The study `spline_mismatch`: defects that one aligned B-spline cannot represent."""

from dataclasses import replace
from itertools import product

from retcert.spline.fitting import Method
from retcert.spline.grid import Grid
from retcert.studies.measures import by_method, check, check_all, column, maximum, mean, where
from retcert.studies.published import SPLINE_PAPER
from retcert.studies.stream import common
from retcert.studies.stream.blocks import draw_blocks
from retcert.studies.stream.law import GRID, LAWS
from retcert.studies.stream.learners import served
from retcert.studies.stream.scoring import score, stacked
from retcert.studies.study import Findings, Piece, Study
from retcert.wire.studies import Check, Family, Measures, SplineMismatch

METRICS = {"derivative_error": mean, "protected_drift": maximum}


class MismatchStudy(Study[SplineMismatch]):
    def chunks(self, parameters: SplineMismatch) -> int:
        return len(parameters.families) * len(parameters.seeds)

    def run(self, parameters: SplineMismatch, chunk: int) -> Piece:
        family, seed = list(product(parameters.families, parameters.seeds))[chunk]
        law = LAWS[family]
        blocks = draw_blocks(law, seed, parameters.noise)
        grids: dict[Method, Grid] = {
            "one_atom": GRID,
            "auto": replace(GRID, cells=parameters.cells),
        }
        return {
            "family": family,
            "records": [
                score(f"{family}/{method}", seed, law, blocks, [*served(blocks, method, grid)])
                for method, grid in grids.items()
            ],
        }

    def examine(self, parameters: SplineMismatch, results: list[Piece]) -> Findings:
        records = [record for piece in results for record in piece["records"]]
        rows = [record["row"] for record in records]
        summary = by_method(rows, METRICS)
        drift = check_all(
            "no_protected_drift",
            column(rows, "protected_drift"),
            "<=",
            0,
            "The largest change on a protected interval, under either method in any stream.",
        )
        curves = [
            common.curve_chart(
                f"The learnt curve: {family}",
                LAWS[family],
                where(results, family=family)[0]["records"],
            )
            for family in parameters.families
        ]
        return Findings(
            summary=summary,
            tables={},
            checks=drift,
            claims=[each for name in parameters.families for each in _claims(summary, name)],
            rows=rows,
            arrays=stacked(records),
            charts=[
                common.error_chart("Error by family", summary, ["derivative_error"], {}),
                *curves,
            ],
        )


def _claims(summary: Measures, family: Family) -> list[Check]:
    accurate = common.meets_gate(summary, f"{family}/auto")
    if family == "aligned":
        return [common.meets_gate(summary, "aligned/one_atom"), accurate]
    better = check(
        f"{family}/auto_beats_one_atom",
        summary[f"{family}/one_atom"]["derivative_error"].value,
        ">",
        accurate.value,
        "The mean derivative error of one_atom, against that of auto.",
    )
    return [accurate, better]


SPLINE_MISMATCH = MismatchStudy(
    name="spline_mismatch",
    description="The paper's one-atom rule beside the service's default, on the paper's stream with"
    " defects of other shapes at the same six places. The paper has no such experiment.",
    parameters_model=SplineMismatch,
    papers=(SPLINE_PAPER,),
    choices=common.CHOICES
    | {
        "aligned": "The paper's defects: one B-spline of its grid each.",
        "bump": "Gaussians with a standard deviation of 0.035.",
        "off_grid": "The paper's, moved by six even steps from half a cell left to half right.",
        "three_atoms": "The paper's, with 0.5 of each two cells left and -0.7 three cells right.",
    },
)

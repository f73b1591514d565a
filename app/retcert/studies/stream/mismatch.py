"""The study `spline_mismatch`: defects that one aligned B-spline cannot represent."""

from itertools import product

from retcert.spline.fitting.propose import Method
from retcert.spline.proof.even_grid import EvenGrid
from retcert.studies.measures import by_method, check, check_all, column, maximum, mean, where
from retcert.studies.published import SPLINE_PAPER
from retcert.studies.stream import common
from retcert.studies.stream.blocks import draw_blocks
from retcert.studies.stream.law import GRID, LAWS
from retcert.studies.stream.learners import served
from retcert.studies.stream.scoring import score, stacked
from retcert.studies.study import Findings, Piece, Study
from retcert.wire.studies import Check, Family, Measures, SplineMismatch

METHODS: tuple[Method, ...] = ("one_atom", "auto")
METRICS = {"derivative_error": mean, "protected_drift": maximum}


class MismatchStudy(Study[SplineMismatch]):
    def chunks(self, parameters: SplineMismatch) -> int:
        return len(parameters.families) * len(parameters.seeds)

    def run(self, parameters: SplineMismatch, chunk: int) -> Piece:
        family, seed = list(product(parameters.families, parameters.seeds))[chunk]
        law = LAWS[family]
        blocks = draw_blocks(law, seed, parameters.noise)
        grids = (GRID, EvenGrid(GRID.lo, GRID.hi, cells=parameters.cells))
        return {
            "family": family,
            "records": [
                score(f"{family}/{method}", seed, law, blocks, [*served(blocks, method, grid)])
                for method, grid in zip(METHODS, grids, strict=True)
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
        by_family: Measures = {
            family: {
                method: summary[f"{family}/{method}"]["derivative_error"] for method in METHODS
            }
            for family in parameters.families
        }
        return Findings(
            summary=summary,
            tables={},
            checks=drift,
            claims=[each for name in parameters.families for each in _claims(summary, name)],
            rows=rows,
            arrays=stacked(records),
            charts=[
                common.error_chart("Derivative error by family", by_family, METHODS, {}),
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
        "grids": "one_atom keeps the paper's 118 cells. auto gets the parameter, by default eight"
        " times as many, on which the aligned and three_atoms defects are exact too.",
        "aligned": "The paper's defects: one B-spline of its grid each.",
        "bump": "Gaussians with a standard deviation of 0.035.",
        "off_grid": "The paper's, moved by six even steps from half a cell left to half right.",
        "three_atoms": "The paper's, with 0.5 of each two cells left and -0.7 three cells right.",
    },
)

"""The study `spline_confirmation`: the sparse rule on fresh seeds, and the dynamics it gives."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from retcert.spline.state import SplineState
from retcert.studies.measures import Row, by_method, check, grouped, maximum, mean, median, where
from retcert.studies.published import EXACT, SIZE, SPLINE_PAPER, Published
from retcert.studies.stream import common
from retcert.studies.stream.blocks import Block, draw_blocks
from retcert.studies.stream.controls import carrier_only, sequential
from retcert.studies.stream.law import PAPER_LAW, Curve
from retcert.studies.stream.learners import Step, offer, served
from retcert.studies.stream.rollout import rollout_errors
from retcert.studies.stream.scoring import score, stacked
from retcert.studies.study import Findings, Piece, Study
from retcert.wire.studies import Check, Measure, Measures, SplineConfirmation, Table

SPARSE = "sparse_protected"
METRICS = {
    "derivative_error": mean,
    "rollout_error": median,
    "sampled_drift": maximum,
    "protected_drift": maximum,
}


class ConfirmationStudy(Study[SplineConfirmation]):
    def chunks(self, parameters: SplineConfirmation) -> int:
        return len(parameters.seeds)

    def run(self, parameters: SplineConfirmation, chunk: int) -> Piece:
        seed = parameters.seeds[chunk]
        blocks = draw_blocks(PAPER_LAW, seed, parameters.noise)
        sparse = list(served(blocks))
        return {
            "records": [
                _record(SPARSE, seed, blocks, [*sparse]),
                _record("sequential", seed, blocks, [*sequential(blocks)]),
                _record("carrier_only", seed, blocks, [*carrier_only(blocks)]),
            ],
            "decisions": _decisions(blocks, sparse),
        }

    def examine(self, parameters: SplineConfirmation, results: list[Piece]) -> Findings:
        records = [record for piece in results for record in piece["records"]]
        rows = [record["row"] for record in records]
        summary = by_method(rows, METRICS)
        decisions = [decision for piece in results for decision in piece["decisions"]]
        drawn = [where(records, method=name)[0] for name in ("sequential", SPARSE)]
        return Findings(
            summary=summary,
            tables={"decisions": _count(decisions)},
            checks=[
                common.no_drift(rows, SPARSE, "protected_drift"),
                common.no_drift(rows, SPARSE, "sampled_drift"),
            ],
            claims=_claims(summary, decisions),
            rows=rows,
            arrays=stacked(records),
            charts=[
                common.error_chart(
                    "Error by method",
                    summary,
                    ("derivative_error", "rollout_error"),
                    self.figures_for(parameters).get("summary", {}),
                ),
                common.curve_chart("The learnt curve", PAPER_LAW, drawn),
            ],
        )


def _record(method: str, seed: int, blocks: list[Block], steps: list[Step[Curve]]) -> Piece:
    record, errors = score(method, seed, PAPER_LAW, blocks, steps), rollout_errors(steps[-1].curve)
    record["row"]["rollout_error"] = float(np.median(errors))
    record["arrays"]["rollout_errors"] = errors
    return record


def _decisions(blocks: list[Block], steps: Sequence[Step[SplineState]]) -> list[Row]:
    """Return each block's outcome, and each later block's on the final curve with nothing frozen.

    Protection refuses later blocks before the statistical gates see them, hence the second try.
    """
    final = steps[-1].curve
    unfrozen = final.release([entry.interval for entry in final.protection.intervals])
    outcomes: list[tuple[str, str | None]] = [
        (block.kind, step.refusal) for block, step in zip(blocks, steps, strict=True)
    ]
    outcomes += [
        (f"{block.kind}_unfrozen", offer(unfrozen, block, "one_atom").refusal)
        for block in blocks
        if block.kind != "novel"
    ]
    return [{"kind": kind, "outcome": refusal or "accepted"} for kind, refusal in outcomes]


def _count(decisions: list[Row]) -> Table:
    outcomes = sorted({"accepted", *(decision["outcome"] for decision in decisions)})
    rows: Measures = {}
    for kind, group in grouped(decisions, "kind").items():
        counts = Counter(decision["outcome"] for decision in group)
        rows[kind] = {"blocks": Measure(value=len(group))}
        rows[kind] |= {outcome: Measure(value=counts[outcome]) for outcome in outcomes}
    return Table(
        title="Decisions of the sparse rule",
        description="Blocks by kind and by reason. Protection alone refuses most later blocks, so"
        " each is also offered to the final curve with its protection released, where only the"
        " extended BIC and the validation gain can refuse it.",
        rows=rows,
    )


def _claims(summary: Measures, decisions: list[Row]) -> list[Check]:
    def accepted(*kinds: str) -> int:
        return sum(len(where(decisions, kind=kind, outcome="accepted")) for kind in kinds)

    def beats(control: str, metric: str) -> Check:
        return check(
            f"{SPARSE}_beats_{control}",
            summary[control][metric].value,
            ">",
            summary[SPARSE][metric].value,
            f"The control's {metric}, against the sparse rule's.",
        )

    return [
        common.meets_gate(summary, SPARSE),
        beats("sequential", "derivative_error"),
        beats("carrier_only", "rollout_error"),
        check(
            "novel_blocks_are_accepted",
            accepted("novel"),
            ">=",
            len(where(decisions, kind="novel")),
            "How many of the blocks from a new region are accepted.",
        ),
        check(
            "later_blocks_are_refused",
            accepted("revisit", "null"),
            "<=",
            0,
            "How many revisits and null blocks are accepted.",
        ),
        check(
            "statistical_gates_refuse_noise",
            accepted("revisit_unfrozen", "null_unfrozen"),
            "<=",
            0,
            "How many of them are accepted once nothing is frozen.",
        ),
    ]


_OPEN_PROFILES = "The error follows from the profiles, of which the paper gives only the kind."
_NOISE_FLOOR = (
    "What is left is the noise in six coefficients, each fitted to 1,024 rows. Its size follows"
    " from the profiles and from how many rows are fitted, and would be a fifth lower on all 1,536."
)
_OPEN_STARTS = "Rollout errors depend strongly on the six starts, which the paper does not give."

SPLINE_CONFIRMATION = ConfirmationStudy(
    name="spline_confirmation",
    description="The sparse protected rule on fresh streams, against sequential gradient steps"
    " and the carrier alone: its error, its decisions, and the dynamics that it predicts.",
    parameters_model=SplineConfirmation,
    papers=(SPLINE_PAPER,),
    choices=common.CHOICES
    | {
        "summary": "A derivative error is the mean of the streams, a rollout error their median,"
        " and a drift the largest in any.",
        "sequential": common.SEQUENTIAL_CHOICE,
        "rollouts": "Spectral and in conservative form, from centre + 0.14 sin(x + i) + 0.03 sin 2x"
        " at the six centres, i = 0 to 5.",
        "rollout_error": "Over the whole trajectory. A stream's is the median of its six starts,"
        " and the summary's is the median of the streams.",
    },
    published={
        "summary": {
            SPARSE: {
                "derivative_error": Published(0.0004988, SIZE, caveat=_NOISE_FLOOR),
                "rollout_error": Published(0.0001442, SIZE, caveat=_OPEN_STARTS),
                "sampled_drift": Published(0, EXACT),
                "protected_drift": Published(0, EXACT),
            },
            "sequential": {"derivative_error": Published(0.07151, SIZE, caveat=_OPEN_PROFILES)},
            "carrier_only": {"rollout_error": Published(0.3149, SIZE, caveat=_OPEN_STARTS)},
        }
    },
)

"""The study `classifier_update`: its pieces, checks and chart."""

import numpy as np

from retcert.classifier.inputs import examples_of, predict
from retcert.classifier.proof.examples import Examples
from retcert.classifier.proof.head import Head
from retcert.classifier.proof.holding import Retention
from retcert.classifier.state import ClassifierState
from retcert.studies.charts import Axis, Plot, Series
from retcert.studies.classifier import task
from retcert.studies.classifier.methods import (
    FIT,
    LINEAR_LOOSE,
    LINEAR_SAFE,
    METHODS,
    PROJECTED,
    REPLAY,
    Update,
    logistic_regression,
)
from retcert.studies.measures import BOOTSTRAP, Row, by_method, check, column, grouped, mean
from retcert.studies.published import LINEAR_PAPER
from retcert.studies.study import Findings, Piece, Study
from retcert.wire.studies import Check, ClassifierUpdate

FRESH_ROWS = 3000
METRICS = ("accuracy", "new_class_accuracy", "retained_flips", "fresh_flips")


class ClassifierStudy(Study[ClassifierUpdate]):
    def chunks(self, parameters: ClassifierUpdate) -> int:
        return len(parameters.seeds)

    def run(self, parameters: ClassifierUpdate, chunk: int) -> Piece:
        seed, classes = parameters.seeds[chunk], range(parameters.classes)
        glyphs = task.Task(seed, len(classes))
        old = glyphs.draw(parameters.examples, classes[:-1], with_views=True)
        batch = glyphs.draw(parameters.rows, classes[-1:] if parameters.only_new else classes)
        fresh = glyphs.draw(FRESH_ROWS, classes)

        retention = Retention(parameters.rho)
        matrix = logistic_regression(old.x.astype(np.float64), old.labels)
        baseline = Head.rounded(matrix, parameters.dtype)
        examples = examples_of(baseline, retention, old.x, old.labels, old.views)
        update = Update(ClassifierState(retention, baseline, baseline, (examples,)), batch)
        was_right = predict(baseline, fresh.x) == fresh.labels
        rows, heads = [], {}
        for name, method in METHODS.items():
            head = method(update)
            is_right = predict(head, fresh.x) == fresh.labels
            heads[f"{name}_seed{seed}"] = head.matrix
            rows.append(
                {
                    "seed": seed,
                    "method": name,
                    "accuracy": 100 * float(is_right.mean()),
                    "new_class_accuracy": 100 * float(is_right[fresh.labels == classes[-1]].mean()),
                    "retained_flips": _flips(head, examples),
                    "fresh_flips": 100 * float(1 - is_right[was_right].mean()),
                }
            )
        return {"rows": rows, "heads": heads}

    def examine(self, parameters: ClassifierUpdate, results: list[Piece]) -> Findings:
        rows = [row for piece in results for row in piece["rows"]]
        groups = grouped(rows, "method")
        flips = [
            check(
                f"{name}_flips_nothing",
                column(groups[name], "retained_flips").max(),
                "<=",
                0,
                "The most retained examples that flip somewhere on their ball, for any seed.",
            )
            for name in (FIT, PROJECTED)
        ]
        return Findings(
            summary=by_method(rows, dict.fromkeys(METRICS, mean)),
            tables={},
            checks=flips,
            claims=_claims(groups),
            rows=rows,
            arrays={name: head for piece in results for name, head in piece["heads"].items()},
            charts=[_chart(groups)],
        )


def _flips(head: Head, examples: Examples) -> int:
    """Count the retained examples that lose somewhere on their ball, without the certificate."""
    own = np.arange(len(examples)), examples.labels
    scores = examples.features @ head.weight.T + head.bias
    responses = examples.views @ head.weight.T + head.bias - scores
    slopes = np.linalg.norm(responses[:, *own, None] - responses, axis=0)
    leads = scores[own][:, None] - scores - examples.radius[:, None] * slopes
    leads[own] = np.inf
    return int((examples.retained & (leads.min(axis=1) <= 0)).sum())


def _claims(groups: dict[str, list[Row]]) -> list[Check]:
    def average(method: str, metric: str) -> float:
        return float(column(groups[method], metric).mean())

    return [
        check(
            "classifier_learns_as_replay_does",
            average(FIT, "accuracy") - average(REPLAY, "accuracy"),
            ">=",
            -1,
            "The classifier kind's mean accuracy less that of replay, in points.",
        ),
        check("replay_flips", average(REPLAY, "retained_flips"), ">", 0, "Its mean flips."),
        check(
            "safe_tau_learns_nothing",
            average(LINEAR_SAFE, "new_class_accuracy"),
            "<=",
            5,
            "The mean accuracy on the new class under a budget that rules out flips, in percent.",
        ),
        check(
            "loose_tau_flips", average(LINEAR_LOOSE, "retained_flips"), ">", 0, "Its mean flips."
        ),
    ]


def _chart(groups: dict[str, list[Row]]) -> Plot:
    return Plot(
        "Accuracy against flips",
        "A point for each seed, and a diamond for each method's mean. The top left is best.",
        Axis("retained examples that flip somewhere on their ball"),
        Axis("accuracy on fresh rows, %"),
        [
            Series(
                name,
                column(groups[name], "retained_flips"),
                column(groups[name], "accuracy"),
                "cloud",
            )
            for name in (REPLAY, LINEAR_SAFE, LINEAR_LOOSE, FIT)
        ],
    )


CLASSIFIER_UPDATE = ClassifierStudy(
    name="classifier_update",
    description="A head on frozen features learns one more class: the accuracy and the flipped"
    " labels of replay, of a budget on the scores, and of the classifier kind.",
    parameters_model=ClassifierUpdate,
    papers=(LINEAR_PAPER,),
    choices={
        "experiment": "It is this project's own. The paper gives the ball of shifts.",
        "data": f"Generated glyphs of {task.STROKES} strokes on {task.SIDE} x {task.SIDE} pixels,"
        f" through a random ReLU layer of {task.FEATURES} features. Two views shift a glyph by"
        f" {task.SHIFTS[0][0]} pixels. Accuracy is in percent of {FRESH_ROWS} fresh rows, and"
        " `fresh_flips` in percent of those that the old head gets right.",
        "replay": "Logistic regression with C = 1 on the examples and the batch. The old head is"
        " the same on the examples alone.",
        "linear": "The default linear fit to replay's scores on the batch. The safe tau is the"
        " least margin over sqrt 2, and the loose one the median margin times sqrt r.",
        "summary": "Means over the seeds.",
        "intervals": BOOTSTRAP,
    },
)

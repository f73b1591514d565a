"""What the three spline studies share: declared choices, checks and charts."""

from collections.abc import Sequence

import numpy as np

from retcert.studies.charts import Axis, Comparison, Plot, Series, Shade
from retcert.studies.measures import BOOTSTRAP, Row, check, column, where
from retcert.studies.published import Figures
from retcert.studies.stream.blocks import RADIUS, VISITS
from retcert.studies.stream.law import Law, correction
from retcert.studies.stream.scoring import DRAWN
from retcert.studies.study import Piece
from retcert.wire.studies import Check, Measures

ACCURACY_GATE = 0.05
LEAST_ERROR_DRAWN = 1e-5

CHOICES = {
    "rows": "y = -u_x f'(u) + noise, from u_t + f(u)_x = 0.04 u_xx with the viscous term known.",
    "profiles": "centre + a sin(x + p) + b sin(2x + q), with a uniform in [0.12, 0.16], b in"
    " [0.02, 0.04] and uniform phases, so that u stays within the protected radius.",
    "noise": "Gaussian, and sized from the signal of all six profiles of its block.",
    "regions": "Profiles and protection are centred on a defect's nominal place, before"
    " it is snapped to the grid.",
    "null block": "Centred at 0, between the third defect and the fourth.",
    "sparse rule": "The service's one_atom: extended BIC n ln(RSS1 / RSS0) + ln n + 2 ln M, a 5%"
    " gain on the validation rows, and only atoms that reach 0.3 on a fitting row.",
    "derivative_error": "The L2 error of the slope over the whole domain, at 4,001 points,"
    " relative to the slope of the true correction.",
    "drift": "The largest change of the predicted flux after a block was accepted: at its fitting"
    " samples (sampled), or at 401 points across its interval (protected). A method that protects"
    " nothing is measured at the same places.",
    "summary": "A derivative error is the mean of the streams, and a drift the largest in any.",
    "intervals": f"{BOOTSTRAP} Streams are resampled.",
}
SEQUENTIAL_CHOICE = (
    "Sixty gradient steps on each block's fitting rows alone, of size 1 / (the largest eigenvalue"
    " of its Gram matrix), with no ridge and no validation."
)


def no_drift(rows: list[Row], method: str, metric: str) -> Check:
    return check(
        f"{method}_has_no_{metric}",
        column(where(rows, method=method), metric).max(),
        "<=",
        0,
        "The largest change of a prediction that had been promised to stay, in any stream.",
    )


def meets_gate(summary: Measures, method: str) -> Check:
    return check(
        f"{method}_meets_accuracy_gate",
        summary[method]["derivative_error"].value,
        "<=",
        ACCURACY_GATE,
        "The mean derivative error, against the paper's predeclared gate.",
    )


def error_chart(
    title: str, summary: Measures, metrics: Sequence[str], published: Figures
) -> Comparison:
    caption = "Lower is better. Bars are 95% intervals."
    axis = Axis("relative error", LEAST_ERROR_DRAWN)
    return Comparison(title, caption, axis, summary, metrics, published)


def curve_chart(title: str, law: Law, records: list[Piece]) -> Plot:
    """Plot the corrections of one stream's `records`, and the last one's protected intervals."""
    centres = np.array([centre for _, centre in VISITS])[records[-1]["arrays"]["accepted"]]
    return Plot(
        title,
        f"The flux less its carrier at the end of stream {records[-1]['row']['seed']}, learnt from"
        f" slopes alone. The protected intervals are those of {records[-1]['method']}.",
        Axis("u"),
        Axis("correction"),
        [
            Series("truth", DRAWN, correction(law, DRAWN), "reference"),
            *(Series(each["method"], DRAWN, each["arrays"]["correction"]) for each in records),
        ],
        shades=[Shade("protected", [(c - RADIUS, c + RADIUS) for c in np.unique(centres)])],
    )

"""Draws the worked example of spline-fits.md: `uv run python docs/spline_fits_plot.py`."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from retcert.spline.fitting.observations import Observations
from retcert.spline.learning import decide_observations
from retcert.spline.proof.uneven_grid import UnevenGrid
from retcert.spline.state import SplineState
from retcert.spline.support import support_at

BATCHES = [((0, 3), True), ((7, 10), False), ((2, 7.5), False)]
"""The range of each batch's rows, and whether it is protected."""

rng, everywhere = np.random.default_rng(0), np.linspace(0, 10, 1001)
state = SplineState.create(UnevenGrid.starting(0.0, 10.0))
figure = Figure(figsize=(8, 6), layout="constrained")
for axes, ((a, b), protect) in zip(figure.subplots(3, sharex=True), BATCHES, strict=True):
    x = rng.uniform(a, b, 150)
    y = 2 + np.sin(x) + np.exp(-8 * (x - 6) ** 2) + 0.05 * rng.normal(size=x.size)
    axes.plot(everywhere, state.predict(everywhere), "--", color="0.6", label="before")
    decision, state = decide_observations(
        state, Observations(x, y), protect=(a, b) if protect else None
    )
    axes.plot(x, y, ".", color="tab:orange", markersize=4, label="rows")
    curve, band = state.predict(everywhere), 2 * support_at(state, everywhere).uncertainty
    axes.plot(everywhere, curve, ":", color="tab:blue", label="guessed")
    axes.plot(everywhere, curve + 0 * band, color="tab:blue", label="measured")
    axes.fill_between(everywhere, curve - band, curve + band, color="tab:blue", alpha=0.3)
    axes.axvspan(*state.protection.intervals[0].interval, color="0.93", label="protected")
    errors = f"held-out error {decision.error_before:.2g} to {decision.error_after:.2g}"
    axes.set_title(f"Rows on [{a}, {b}]: {decision.reason}, {errors}", loc="left", fontsize=10)
    axes.set(xlim=(0, 10), ylim=(-0.2, 3.4), ylabel="y")
axes.set_xlabel("x")
figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=5)
figure.savefig(Path(__file__).with_name("spline-fits.png"), dpi=100)

"""The plot on a linear session's page: the share of the budget used at each version."""

import numpy as np

from retcert.linear.proof.certificate import certify_drift
from retcert.linear.state import LinearState
from retcert.sessions.reading import SessionReader
from retcert.studies.charts import Axis, Plot, Series

MOST_POINTS = 300


def bounds_by_version(session: SessionReader[LinearState], last: int) -> dict[int, float]:
    """Return the bound at up to `MOST_POINTS` versions, the first and the `last` among them."""
    start = session.state(0)
    versions = {round(version) for version in np.linspace(0, last, MOST_POINTS)}
    entries = session.entries_that_made(sorted(versions))
    first = certify_drift(start.budget, start.coefficients, start.baseline).bound
    return {0: first} | {entry["version"]: entry["certificate"]["bound"] for entry in entries}


def budget_used(state: LinearState, bound_by_version: dict[int, float]) -> Plot:
    versions, bounds = np.array(list(bound_by_version.items()), float).T
    thinned = f" At {MOST_POINTS} evenly spaced versions." * (state.version >= MOST_POINTS)
    return Plot(
        title="Budget used",
        caption=f"The bound on all change since the baseline, as a share of tau.{thinned}",
        x=Axis("version"),
        y=Axis("% of tau"),
        series=[
            Series("tau", np.array([0, max(state.version, 1)]), np.full(2, 100), "reference"),
            Series("bound", versions, 100 * (bounds / (state.budget.tau or 1)), "points"),
        ],
    )

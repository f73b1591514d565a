"""What a classifier session's page shows: its classes, and its margins before and after."""

from typing import NamedTuple

import numpy as np

from retcert.arrays import Floats
from retcert.classifier.proof.margins import leads, margins
from retcert.classifier.state import ClassifierState
from retcert.sessions.reading import SessionReader
from retcert.store.records import Record
from retcert.studies.charts import Axis, Plot, Series

_CLOSEST = 10
_MOST_POINTS = 300
_VERSIONS_SEARCHED = 20


class ClassRow(NamedTuple):
    name: str
    ball: int
    point: int
    not_held: int
    least_before: float | None
    least: float | None


class ExampleRow(NamedTuple):
    number: int
    label: str
    rival: str
    before: float | None
    margin: float
    floor: float


def variables(session: SessionReader[ClassifierState], at: int | None) -> Record:
    """Return the page's variables. Margins that do not exist are computed as infinity."""
    state = session.state(at)
    examples, earlier = state.examples, _before_the_last_head(session, state)
    before, after = np.full((2, len(examples)), np.inf)
    after[examples.retained] = margins(state.head, examples, np.flatnonzero(examples.retained))
    if earlier is not None:
        held = np.flatnonzero(earlier.examples.retained)
        before[held] = margins(earlier.head, examples, held)
    version = None if earlier is None else earlier.version
    return {
        "state": state,
        "earlier": version,
        "least": after.min(),
        "plots": [_plot(before, after, version)],
        "classes": _classes(state, before, after),
        "closest": _closest(state, before, after),
    }


def _before_the_last_head(
    session: SessionReader[ClassifierState], state: ClassifierState
) -> ClassifierState | None:
    """Return the latest version with another head or, after many without, version 0."""
    for version in [*range(state.version - 1, 0, -1)[:_VERSIONS_SEARCHED], 0]:
        if not (earlier := session.state(version)).head.same_as(state.head):
            return earlier
    return None


def _name(state: ClassifierState, row: int) -> str:
    return str(row) if state.classes is None else state.classes[row]


def _finite(margin: float) -> float | None:
    return float(margin) if np.isfinite(margin) else None


def _classes(state: ClassifierState, before: Floats, after: Floats) -> list[ClassRow]:
    examples, count = state.examples, state.head.classes
    whole = state.retention.on_whole_ball(examples)
    ways = whole, examples.retained & ~whole, ~examples.retained
    counts = np.array([np.bincount(examples.labels[way], minlength=count) for way in ways])
    least = np.full((count, 2), np.inf)
    np.minimum.at(least, examples.labels, np.column_stack([before, after]))
    return [
        ClassRow(
            _name(state, row), ball, point, none, _finite(least[row, 0]), _finite(least[row, 1])
        )
        for row, (ball, point, none) in enumerate(counts.T.tolist())
    ]


def _closest(state: ClassifierState, before: Floats, after: Floats) -> list[ExampleRow]:
    examples, rows = state.examples, []
    for number in np.argsort(after, kind="stable")[:_CLOSEST].tolist():
        if examples.retained[number]:
            (example,) = examples.take(np.array([number])).blocks
            rival = int(leads(state.head, example).margins.argmin())
            names = _name(state, int(example.labels[0])), _name(state, rival)
            margin, floor = after[number], examples.floors[number]
            rows.append(ExampleRow(number, *names, _finite(before[number]), margin, floor))
    return rows


def _plot(before: Floats, after: Floats, earlier: int | None) -> Plot:
    shares = np.linspace(0, 1, _MOST_POINTS)
    curves = {"now": after} if earlier is None else {f"version {earlier}": before, "now": after}
    series = [
        Series(label, 100 * shares, np.quantile(found[np.isfinite(found)], shares))
        for label, found in curves.items()
    ]
    return Plot(
        title="Margins",
        caption="The retained examples in the order of their margins. At 0 a label could flip.",
        x=Axis("% of retained examples"),
        y=Axis("margin"),
        series=[Series("flip", np.array([0.0, 100.0]), np.zeros(2), "reference"), *series],
    )

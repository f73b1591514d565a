"""From rows of results to the measures and checks that sum them up."""

import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

from retcert.arrays import Floats
from retcert.wire.studies import Check, Measure, Measures, Relation

Row: TypeAlias = dict[str, Any]
Statistic: TypeAlias = Callable[[Floats], Measure]

RESAMPLES = 2000
BOOTSTRAP = f"Percentile bootstrap, 95%, from {RESAMPLES} resamples with a fixed seed."

_RELATIONS = {"<=": operator.le, ">=": operator.ge, ">": operator.gt}


def column(rows: Iterable[Row], name: str) -> Floats:
    return np.array([row[name] for row in rows], float)


def where(rows: Iterable[Row], **wanted: object) -> list[Row]:
    return [row for row in rows if all(row[name] == value for name, value in wanted.items())]


def grouped(rows: Iterable[Row], name: str) -> dict[str, list[Row]]:
    """The groups, in the order in which they first appear."""
    groups: dict[str, list[Row]] = {}
    for row in rows:
        groups.setdefault(row[name], []).append(row)
    return groups


def mean(values: Floats) -> Measure:
    return _bootstrapped(values, np.mean)


def median(values: Floats) -> Measure:
    return _bootstrapped(values, np.median)


def maximum(values: Floats) -> Measure:
    return Measure(value=values.max())


def share(flags: Floats) -> Measure:
    return Measure(value=flags.mean())


def _bootstrapped(values: Floats, statistic: Callable[..., Any]) -> Measure:
    value = statistic(values)
    if len(values) == 1:
        return Measure(value=value)
    resamples = np.random.default_rng(0).choice(values, (RESAMPLES, len(values)))
    low, high = np.quantile(statistic(resamples, axis=1), [0.025, 0.975])
    return Measure(value=value, low=min(low, value), high=max(high, value))


def by_method(rows: Sequence[Row], metrics: Mapping[str, Statistic]) -> Measures:
    """Each metric is the statistic of the column of its name."""
    return {
        method: {name: statistic(column(group, name)) for name, statistic in metrics.items()}
        for method, group in grouped(rows, "method").items()
    }


def check(name: str, value: float, relation: Relation, threshold: float, description: str) -> Check:
    return Check(
        name=name,
        passed=bool(_RELATIONS[relation](value, threshold)),
        value=value,
        relation=relation,
        threshold=threshold,
        description=description,
    )


def excused(found: Check, why: str) -> Check:
    """The same verdict, marked as no fault if it is a failure."""
    return found.model_copy(update={"required": False, "note": None if found.passed else why})


def check_all(
    name: str, values: Floats, relation: Relation, threshold: float, description: str
) -> list[Check]:
    """The check on the worst of `values`, or none where there are none: it could not fail."""
    if not values.size:
        return []
    worst = values.max() if relation == "<=" else values.min()
    return [check(name, worst, relation, threshold, description)]

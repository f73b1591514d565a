"""Statistics over a study's rows of results, and pass-or-fail checks on them."""

import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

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
    """Group the rows by the column `name`, in the order in which its values first appear."""
    groups: dict[str, list[Row]] = {}
    for row in rows:
        groups.setdefault(row[name], []).append(row)
    return groups


def stacked_arrays(records: Iterable[Row], key: str) -> dict[str, NDArray[Any]]:
    """Group the records by `key`, and stack each of their `arrays` as `NAME_GROUP`."""
    return {
        f"{name}_{label.replace('/', '_')}": np.array([each["arrays"][name] for each in group])
        for label, group in grouped(records, key).items()
        for name in group[0]["arrays"]
    }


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
    """Return, for each method, each metric's statistic of the column of that name."""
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
    """Return the check as one that need not pass, with the note `why` if it does not."""
    return found.model_copy(update={"required": False, "note": None if found.passed else why})


def check_all(
    name: str, values: Floats, relation: Relation, threshold: float, description: str
) -> list[Check]:
    """Check the worst of `values`. With no values, return no check, as it could not fail."""
    if not values.size:
        return []
    worst = values.max() if relation == "<=" else values.min()
    return [check(name, worst, relation, threshold, description)]

"""What studies and their results look like on a terminal."""

import json
from collections.abc import Iterable
from typing import Any

from retcert.cli.terminal import Lines, bold, facts, indented, prose, table, verdict
from retcert.wire.jobs import Job, Study
from retcert.wire.studies import Measure, Result

_LONGEST_LIST = 4


def catalogue(studies: Iterable[Study]) -> Lines:
    for study in studies:
        yield bold(study.name)
        yield from indented(prose(" ".join(study.description.split())))
        defaults = {name: _as_typed(value) for name, value in study.parameters.items()}
        yield from indented(facts(defaults))
        yield ""
    yield "Change a default with `retcert study run NAME --set seeds=0,1`."


def jobs(found: Iterable[Job]) -> Lines:
    return table(
        ["id", "study", "status", "done", "created"],
        [
            (j.id, j.study, j.status, f"{j.progress.done}/{j.progress.total}", j.created_at)
            for j in found
        ],
    )


def result(found: Result) -> Lines:
    if found.summary:
        yield from _summary(found)
        yield ""
    failed = [check for check in found.checks if not check.passed]
    # A study without figures has only its checks to show.
    if listed := failed if found.summary else found.checks:
        yield from table(
            ["check", "passed", "value", "must be"],
            [(c.name, c.passed, c.value, f"{c.relation} {c.threshold}") for c in listed],
        )
        yield ""
    passed = len(found.checks) - len(failed)
    yield verdict(not found.faults, f"{passed} of {len(found.checks)} checks passed.")
    for check in failed:
        if not check.required:
            yield from prose(f"{check.name} is not required. {check.note or ''}")


def _summary(found: Result) -> Lines:
    metrics = list(dict.fromkeys(metric for row in found.summary.values() for metric in row))
    yield from table(
        ["method", *(metric.replace("_", " ") for metric in metrics)],
        [
            [method, *(_figure(row[metric]) if metric in row else None for metric in metrics)]
            for method, row in found.summary.items()
        ],
    )
    if found.protocol.as_published:
        yield "In brackets, the paper's figure; a ! marks one that is not reproduced."


def _figure(measure: Measure) -> str:
    published = "" if measure.published is None else f" ({measure.published:.3g})"
    return f"{measure.value:.3g}{published}{'!' if measure.agrees is False else ''}"


def _as_typed(value: Any) -> str:
    """Return the value as `--set` takes it, with `...` for the middle of a long list."""
    if not isinstance(value, list):
        return value if isinstance(value, str) else json.dumps(value)
    shown = value if len(value) <= _LONGEST_LIST else [*value[:2], "...", value[-1]]
    return ",".join(map(_as_typed, shown))

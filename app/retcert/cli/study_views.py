"""What studies and their results look like on a terminal."""

import json
from collections.abc import Iterable
from typing import Any

from rich.padding import Padding
from rich.text import Text

from retcert.cli.exits import printable
from retcert.cli.terminal import Parts, cell, facts, table, verdict, yes_or_no
from retcert.wire.jobs import Study
from retcert.wire.studies import Measure, Result

_LONGEST_LIST = 4


def catalogue(studies: Iterable[Study]) -> Parts:
    for study in studies:
        yield Text(printable(study.name), "bold")
        yield Padding.indent(cell(" ".join(study.description.split())), 2)
        defaults = {name: _as_typed(value) for name, value in study.parameters.items()}
        yield Padding.indent(facts(defaults), 2)
        yield ""
    yield "Change a default with `retcert study run NAME --set seeds=0,1`."


def result(found: Result) -> Parts:
    if found.summary:
        yield from _summary(found)
        yield ""
    failed = [check for check in found.checks if not check.passed]
    # A study without figures has only its checks to show.
    if listed := failed if found.summary else found.checks:
        yield table(
            ["check", "passed", "value", "must be"],
            [
                (c.name, yes_or_no(c.passed), c.value, f"{c.relation} {c.threshold:.6g}")
                for c in listed
            ],
        )
        yield ""
    passed = len(found.checks) - len(failed)
    yield verdict(not failed, f"{passed} of {len(found.checks)} checks passed.")


def _summary(found: Result) -> Parts:
    metrics = list(dict.fromkeys(metric for row in found.summary.values() for metric in row))
    yield table(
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
    """As `--set` takes it, but for the middle of a long list."""
    if not isinstance(value, list):
        return value if isinstance(value, str) else json.dumps(value)
    shown = value if len(value) <= _LONGEST_LIST else [*value[:2], "...", value[-1]]
    return ",".join(map(_as_typed, shown))

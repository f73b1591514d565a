"""Stores a spline's accepted batches of rows, passes them on to forks, and lists them by page."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from retcert.arrays import Indices
from retcert.spline.fitting.earlier_batches import batches_of
from retcert.spline.fitting.model.sites import Sites
from retcert.spline.kept import KeptBatch, KeptRows, Survey
from retcert.spline.proof.protection import Protection
from retcert.spline.state import SplineState
from retcert.spline.support import residuals
from retcert.store.records import Record
from retcert.wire.models import attributes
from retcert.wire.spline import answers

_PARTS = {"rows": KeptRows, "sites": Sites, "survey": Survey}


def record_of(batch: KeptBatch) -> Record:
    fields = attributes(batch)
    return fields | {name: attributes(fields[name]) for name in _PARTS if fields[name] is not None}


def batch_of(record: Record) -> KeptBatch:
    parts = {name: record[name] and part(**record[name]) for name, part in _PARTS.items()}
    return KeptBatch(**record | parts)


def inherited(state: SplineState, protection: Protection, *, forget: bool) -> tuple[KeptBatch, ...]:
    """Return the batches that a fork inherits.

    A fork of an earlier version has no statistics, so later fits do not use its batches' rows.
    """
    batches = (replace(batch, version=0) for batch in batches_of(state))
    if forget:
        return tuple(batch.forgotten(protection) for batch in batches)
    return tuple(b if state.statistics.rows else replace(b, sites=None) for b in batches)


def page_of_rows(state: SplineState, start: int, limit: int) -> answers.RowPage:
    """Return the rows from number `start` on, counting through all the batches."""
    items: list[answers.Row] = []
    total = 0
    kept = ((batch.version, batch.rows) for batch in state.batches if batch.rows is not None)
    for number, (version, rows) in enumerate(kept):
        chosen = np.arange(max(start - total, 0), min(start + limit - total, rows.x.size))
        items += (
            answers.Row.of(**row, batch=number, version=version)
            for row in _rows(state, rows, chosen)
        )
        total += rows.x.size
    following = str(start + limit) if start + limit < total else None
    return answers.RowPage(items=items, next=following, version=state.version)


def _rows(state: SplineState, rows: KeptRows, chosen: Indices) -> Iterator[Record]:
    if not chosen.size:
        return
    sent: Record = {name: None if c is None else c[chosen] for name, c in attributes(rows).items()}
    columns = sent | {"row": chosen, "residual": residuals(state, KeptRows(**sent))}
    defaults = {"derivative": False, "validation": False, "count": 1}
    lists = (
        [defaults.get(name)] * chosen.size if column is None else column.tolist()
        for name, column in columns.items()
    )
    for values in zip(*lists, strict=True):
        yield dict(zip(columns, values, strict=True))

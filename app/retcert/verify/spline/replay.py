"""Follows a spline session's coefficients and protected intervals through its decisions."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from retcert.verify.kind import Facts, Reissue, digests, same_bits
from retcert.verify.refutation import RefutedError, require
from retcert.verify.schema import Floats
from retcert.verify.spline.audit import SplineAudit
from retcert.verify.spline.cells import Cells, EvenCells, UnevenCells, starting_knots
from retcert.verify.spline.documents import (
    Decision,
    Definition,
    Entry,
    IntervalChange,
    KeptPromise,
    Manifest,
    Promise,
    Snapshot,
)
from retcert.verify.spline.monotone import Monotone


class SplineReplay:
    def __init__(self, manifest: Manifest, _reissue: Reissue | None) -> None:
        self._manifest, grid, start = manifest, manifest.definition, manifest.start
        for promise in start.protected:
            require(promise.version == 0, "An interval of version 0 claims a later version.")
            require(
                promise.reference is None or promise.tolerance > 0,
                f"The interval {promise.interval} cannot have this reference.",
            )
        monotone = None
        if grid.monotone is not None:
            monotone = Monotone(grid.monotone, grid.model_dump()["carrier"], grid.domain)
        self._audit = SplineAudit(
            _cells_of(grid, start), start.coefficients, map(dict, start.protected), monotone
        )
        self._labels = start.labels
        self._promises = list(start.protected)
        self._changes: Sequence[IntervalChange] = []
        self.starts_fresh = not (start.protected or grid.earlier_domains) and (
            start.knots is None or start.knots.tolist() == starting_knots(grid.domain)
        )

    @property
    def cells(self) -> Cells:
        return self._audit.cells

    def follow(self, entry: Entry) -> None:
        if entry.origin is None:
            confirm_decision(self._audit, entry)
        else:
            self._audit.confirm_certificate(dict(entry.update), entry.certificate.model_dump())
            released = set(map(tuple, entry.origin.released))
            require(
                entry.protected is None
                and released.isdisjoint(tuple(promise.interval) for promise in self._promises),
                "A fork neither protects an interval nor keeps one that it releases.",
            )
        if entry.accepted:
            self._changes = entry.certificate.intervals
        if entry.labels is not None:
            is_fit = entry.accepted and entry.action == "observations"
            require(is_fit and self._labels is None, "It cannot set the labels.")
            self._labels = entry.labels
        if (made := entry.protected) is not None:
            reference = np.array(self._audit.reaching(made.interval)) if made.tolerance else None
            self._promises.append(
                KeptPromise(**dict(made), version=entry.version, reference=reference)
            )

    def conclude(self) -> None:
        present, cells = self._manifest.present, self._audit.cells
        knots = None if present.knots is None else present.knots.tolist()
        require(
            knots == (cells.knots if isinstance(cells, UnevenCells) else None),
            "The history does not lead to the present knots.",
        )
        require(present.labels == self._labels, "The history does not lead to the present labels.")
        require(
            same_bits(np.array(self._audit.coefficients), present.coefficients),
            "The history does not lead to the present coefficients.",
        )
        require(
            list(map(_comparable, present.protected)) == list(map(_comparable, self._promises)),
            "The history does not lead to the present protected intervals.",
        )

    def describe(self) -> Facts:
        # An interval that the last version protected has not moved yet.
        promises = [*self._changes, *self._promises[len(self._changes) :]]
        cells, monotone = self._audit.cells, self._manifest.definition.monotone
        arrays = {"coefficients": np.array(self._audit.coefficients)}
        arrays |= {"knots": np.array(cells.knots)} if isinstance(cells, UnevenCells) else {}
        return describe(cells, monotone, promises, **arrays)

    def model(self) -> tuple[Facts, Facts]:
        knots, coefficients = np.array(self._audit.cells.knots), np.array(self._audit.coefficients)
        settings = self._manifest.definition.model_dump(include={"domain", "carrier"})
        return {"knots": knots, "coefficients": coefficients}, settings


def confirm_decision(audit: SplineAudit, decision: Decision) -> None:
    """Confirm the decision's certificate and `scale`, and follow it."""
    require(
        decision.reason != "protected" or decision.protected is not None,
        "Its reason is protected, but it protects nothing.",
    )
    require(
        decision.reason != "touches_protected" or bool(decision.certificate.blocked),
        "Its reason is touches_protected, but it touches no frozen coefficient.",
    )
    require(
        decision.reason != "not_monotone" or audit.monotone is not None,
        "Its reason is not_monotone, but the curve may turn.",
    )
    audit.confirm(decision.model_dump(exclude={"version"}))


def describe(
    cells: Cells, monotone: str | None, promises: Sequence[Promise], **arrays: Floats
) -> Facts:
    """Return the grid, each promise with the bound on its change, and the arrays' digests."""
    protected = [
        {
            "interval": promise.interval,
            "tolerance": promise.tolerance,
            "max_change": promise.max_change if isinstance(promise, IntervalChange) else 0.0,
        }
        for promise in promises
    ]
    bound = max((p.max_change for p in promises if isinstance(p, IntervalChange)), default=0.0)
    terms: Facts = {"domain": [cells.lo, cells.hi], "cells": cells.count}
    terms |= {"monotone": monotone} if monotone else {}
    return terms | {"protected": protected, "bound": bound} | digests(**arrays)


def _cells_of(grid: Definition, start: Snapshot) -> Cells:
    domains = [*grid.earlier_domains, grid.domain]
    require(
        all(lo <= a and b <= hi for (a, b), (lo, hi) in pairwise(domains)),
        "The domain does not hold the earlier ones.",
    )
    if grid.cells is not None and start.knots is None:
        return EvenCells(domains[0], grid.cells, grid.domain)
    if grid.cells is None and start.knots is not None:
        return UnevenCells(start.knots.tolist(), grid.domain)
    raise RefutedError("The grid is not given by exactly one of `cells` and `knots`.")


def _comparable(promise: KeptPromise) -> tuple[object, ...]:
    reference = promise.reference
    bits = None if reference is None else (reference.shape, reference.tobytes())
    return promise.interval, promise.tolerance, promise.version, bits

"""Follows a spline session's coefficients and protected intervals through its decisions."""

from collections.abc import Sequence

import numpy as np

from retcert.verify.kind import Facts, Reissue, digests, same_bits
from retcert.verify.refutation import require
from retcert.verify.schema import Floats
from retcert.verify.spline.audit import SplineAudit
from retcert.verify.spline.documents import (
    Decision,
    Definition,
    Entry,
    IntervalChange,
    KeptPromise,
    Manifest,
    Promise,
    Request,
)


class SplineReplay:
    def __init__(self, manifest: Manifest, _reissue: Reissue | None) -> None:
        self._manifest, grid, start = manifest, manifest.definition, manifest.start
        for promise in start.protected:
            require(promise.version == 0, "An interval of version 0 claims a later version.")
            reference = promise.reference
            require(
                reference is None or (reference.ndim == 1 and promise.tolerance > 0),
                f"The interval {promise.interval} cannot have this reference.",
            )
        require(start.coefficients.ndim == 1, "The coefficients are not a vector.")
        self._audit = SplineAudit(
            grid.domain, grid.cells, start.coefficients, map(dict, start.protected)
        )
        self._promises = list(start.protected)
        self._changes: Sequence[IntervalChange] = []
        self.starts_fresh = not start.protected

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
        if (made := entry.protected) is not None:
            reference = np.array(self._audit.reaching(made.interval)) if made.tolerance else None
            self._promises.append(
                KeptPromise(**dict(made), version=entry.version, reference=reference)
            )

    def conclude(self) -> None:
        present = self._manifest.present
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
        coefficients = np.array(self._audit.coefficients)
        return describe(self._manifest.definition, promises, coefficients=coefficients)

    def model(self) -> tuple[Facts, Facts]:
        definition = self._manifest.definition
        (lo, hi), cells = definition.domain, definition.cells
        knots = lo + (hi - lo) / cells * np.arange(-3.0, cells + 4)
        tensors = {"knots": knots, "coefficients": np.array(self._audit.coefficients)}
        return tensors, definition.model_dump(include={"domain", "carrier"})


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
    audit.confirm(decision.model_dump(exclude={"version"}))
    if not decision.certificate.certified and decision.scale > 0:
        audit.confirm_scale(dict(decision.update), decision.scale)


def describe(grid: Definition | Request, promises: Sequence[Promise], **arrays: Floats) -> Facts:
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
    terms = {"domain": grid.domain, "cells": grid.cells, "protected": protected, "bound": bound}
    return terms | digests(**arrays)


def _comparable(promise: KeptPromise) -> tuple[object, ...]:
    reference = promise.reference
    bits = None if reference is None else (reference.shape, reference.tobytes())
    return promise.interval, promise.tolerance, promise.version, bits

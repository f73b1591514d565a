"""Stores a certificate without the intervals that its decision did not touch, and restores them.

A short certificate has `count`, its number of intervals, and in `changed` the position and the
figures of each that differs from what is expected. That is the figures of the last accepted
decision for an interval with a tolerance, and no change at all for any other. At some versions,
the restarts, nothing is expected of any interval. So a reader never goes further back than that.
"""

from typing import TypeAlias

from retcert.sessions.reading import SessionReader
from retcert.spline.proof.update import Update
from retcert.spline.state import SplineState
from retcert.store.records import Record

Figures: TypeAlias = tuple[float, float, float]
"""An interval's `max_change`, `at` and `l2_squared`."""

FEW = 8
"""A certificate with no more intervals than this is stored whole."""


def shorten(entry: Record, before: SplineState) -> Record:
    """Return the stored form of a decision on the state `before`."""
    shortener, intervals = Shortener(), entry["certificate"]["intervals"]
    if len(intervals) > FEW and any(interval["tolerance"] for interval in intervals):
        present = before.candidate(Update.empty()).certificate().intervals
        shortener.drifts = {
            position: (found.max_change, found.at, found.l2_squared)
            for position, found in enumerate(present)
            if found.tolerance
        }
    return shortener(entry)


class Shortener:
    """Returns the stored form of each entry of a history in turn."""

    def __init__(self) -> None:
        self.drifts: dict[int, Figures] = {}

    def __call__(self, entry: Record) -> Record:
        certificate = dict(entry["certificate"])
        intervals = certificate.pop("intervals")
        expected = {} if _is_restart(entry, len(intervals)) else self.drifts
        if entry["accepted"]:
            self.drifts = _drifts_in(intervals)
        if len(intervals) <= FEW:
            return entry
        changed = [
            [position, *_figures(interval)]
            for position, interval in enumerate(intervals)
            if _figures(interval) != expected.get(position, _unchanged(interval["interval"]))
        ]
        return entry | {"certificate": certificate | {"count": len(intervals), "changed": changed}}


class Restorer:
    """Returns each of some consecutive stored entries as it was decided."""

    def __init__(self, session: SessionReader[SplineState]) -> None:
        self._session = session
        self._drifts: dict[int, Figures] = {}
        self._promises: list[Record] = []

    def __call__(self, entry: Record) -> Record:
        certificate, restored = dict(entry["certificate"]), entry
        if "count" in certificate:
            count, changed = certificate.pop("count"), certificate.pop("changed")
            if not self._promises:
                self._catch_up(entry["version"] - entry["accepted"], count)
            expected = {} if _is_restart(entry, count) else self._drifts
            known = expected | {position: (bound, at, l2) for position, bound, at, l2 in changed}
            certificate["intervals"] = [
                promise | _named(known.get(position, _unchanged(promise["interval"])))
                for position, promise in enumerate(self._promises[:count])
            ]
            restored = entry | {"certificate": certificate}
        if self._promises:
            self._follow(entry)
        return restored

    def _catch_up(self, version: int, count: int) -> None:
        """Find the figures at `version`, from the last restart before it."""
        # A session only ever adds intervals, so every certificate has the first of the present.
        self._promises = [
            {"interval": list(entry.interval), "tolerance": entry.tolerance}
            for entry in self._session.state().protection.intervals
        ]
        if version >= 0 and any(promise["tolerance"] for promise in self._promises[:count]):
            for entry in self._session.stored_changes(version - version % _period(count), version):
                self._follow(entry)

    def _follow(self, entry: Record) -> None:
        certificate = entry["certificate"]
        if not entry["accepted"]:
            return
        if "count" not in certificate:
            self._drifts = _drifts_in(certificate["intervals"])
            return
        if _is_restart(entry, certificate["count"]):
            self._drifts = {}
        for position, bound, at, l2 in certificate["changed"]:
            if self._promises[position]["tolerance"]:
                self._drifts[position] = bound, at, l2


def _is_restart(entry: Record, count: int) -> bool:
    return bool(entry["accepted"] and entry["version"] % _period(count) == 0)


def _period(count: int) -> int:
    """Return how many versions lie between restarts: enough that they cost one interval each.

    As a power of two it is a multiple of every earlier period, when there were fewer intervals.
    """
    return 1 << count.bit_length()


def _drifts_in(intervals: list[Record]) -> dict[int, Figures]:
    return {n: _figures(interval) for n, interval in enumerate(intervals) if interval["tolerance"]}


def _figures(interval: Record) -> Figures:
    return interval["max_change"], interval["at"], interval["l2_squared"]


def _named(figures: Figures) -> Record:
    return dict(zip(("max_change", "at", "l2_squared"), figures, strict=True))


def _unchanged(interval: list[float]) -> Figures:
    return 0.0, interval[0], 0.0

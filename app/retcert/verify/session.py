"""Replays a session's history, and confirms every certificate at every version."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from retcert.verify.dyadic import read_floats
from retcert.verify.linear import Checker
from retcert.verify.refutation import RefutedError
from retcert.verify.spline import SplineAudit

Fields: TypeAlias = Mapping[str, Any]
Voucher: TypeAlias = Callable[[NDArray[np.float64], Any], bool]
"""Says, of coefficients and their certificate, that the caller has confirmed it already."""

_ACCEPTED_WITH = {
    **dict.fromkeys(("within_budget", "retained", "scaled", "projected", "confirmed"), True),
    **dict.fromkeys(("over_budget", "touches_protected", "no_free_coefficients", "no_gain"), False),
}


class SessionAudit:
    """Takes the parts of an export: `confirm` each entry in turn, then `conclude`."""

    def __init__(
        self, kind: str, definition: Fields, start: Fields, voucher: Voucher | None = None
    ) -> None:
        self.entries = self.version = 0
        self._track = (
            _LinearTrack(definition, start, voucher)
            if kind == "linear"
            else _SplineTrack(definition, start)
        )

    def confirm(self, entry: Fields) -> None:
        self.entries += 1
        try:
            self._confirm(entry)
        except RefutedError as error:
            raise RefutedError(f"History entry {self.entries}: {error}") from None

    def conclude(self, present: Fields, version: int) -> None:
        if not self.entries:
            self._require_fresh_start()
        if version != self.version:
            raise RefutedError(f"The history leads to version {self.version}, not {version}.")
        coefficients = read_floats(present["coefficients"], "coefficients", (1, 2))
        if not np.array_equal(coefficients, self._track.coefficients):
            raise RefutedError("The history does not lead to the present coefficients.")
        if _promises(present) != self._track.promises:
            raise RefutedError("The history does not lead to the present protected intervals.")

    def _confirm(self, entry: Fields) -> None:
        forked = entry["action"] == "fork"
        if self.entries == 1 and not forked:
            self._require_fresh_start()
        if forked and self.entries > 1:
            raise RefutedError("Only the first entry can be a fork.")
        self.version += entry["accepted"] is True and not forked
        if (entry["number"], entry["version"]) != (self.entries, self.version):
            raise RefutedError(
                f"It has number {entry['number']} and version {entry['version']},"
                f" where version {self.version} is due."
            )
        if (entry["accepted"] or forked) and entry["certificate"]["certified"] is not True:
            raise RefutedError("It was accepted without being certified.")
        if _ACCEPTED_WITH.get(entry["reason"], entry["accepted"]) != entry["accepted"]:
            raise RefutedError(f"Its `accepted` contradicts its reason, {entry['reason']}.")
        if forked:
            self._track.confirm_start(entry["certificate"])
        else:
            self._track.follow(entry)

    def _require_fresh_start(self) -> None:
        if not self._track.starts_fresh:
            raise RefutedError("Version 0 inherits a change or a protection, but is not a fork.")


class _LinearTrack:
    def __init__(self, definition: Fields, start: Fields, voucher: Voucher | None) -> None:
        self._definition, self._voucher = definition, voucher
        self._baseline = read_floats(definition["coefficients"], "coefficients", (1, 2))
        self.coefficients = self._shaped(start["coefficients"], "coefficients")
        self.starts_fresh = np.array_equal(self.coefficients, self._baseline)
        self.promises: list[tuple[Any, ...]] = []

    def confirm_start(self, certificate: Fields) -> None:
        self._check(self.coefficients, certificate)

    def follow(self, decision: Fields) -> None:
        with np.errstate(over="ignore"):
            following = self.coefficients + self._shaped(decision["update"], "update")
        self._check(following, decision["certificate"])
        if decision["accepted"]:
            self.coefficients = following

    @cached_property
    def _checker(self) -> Checker:
        return Checker(self._definition)

    def _check(self, coefficients: NDArray[np.float64], certificate: Fields) -> None:
        if self._voucher is None or not self._voucher(coefficients, certificate):
            self._checker.check(coefficients, certificate, self._baseline)

    def _shaped(self, value: Any, name: str) -> NDArray[np.float64]:
        array = read_floats(value, name, (1, 2))
        if array.shape != self._baseline.shape:
            raise RefutedError(f"`{name}` is not shaped like the baseline.")
        return array


class _SplineTrack:
    def __init__(self, definition: Fields, start: Fields) -> None:
        self._audit = SplineAudit(
            definition["domain"], definition["cells"], start["coefficients"], start["protected"]
        )
        self.promises = _promises(start)
        self.starts_fresh = not self.promises

    @property
    def coefficients(self) -> list[float]:
        return self._audit.coefficients

    def confirm_start(self, certificate: Fields) -> None:
        self._audit.confirm_certificate({"indices": [], "values": []}, certificate)

    def follow(self, decision: Fields) -> None:
        self._audit.confirm(decision)
        if (promise := decision["protected"]) is not None:
            reference = self._audit.reaching(promise["interval"]) if promise["tolerance"] else None
            made = {**promise, "version": decision["version"], "reference": reference}
            self.promises += _promises({"protected": [made]})


def _promises(snapshot: Fields) -> list[tuple[Any, ...]]:
    return [
        (*p["interval"], p["tolerance"], p["version"], np.asarray(p["reference"]).tolist())
        for p in snapshot.get("protected", ())
    ]

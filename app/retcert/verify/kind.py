"""What the checker needs from each kind of session, and what it reports of a confirmed file."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, Protocol, TypeAlias

import numpy as np
from pydantic import field_validator

from retcert.verify.decisions import Certificate, Decision, Entry
from retcert.verify.schema import Closed, Fields, Floats, Name, Whole

Facts: TypeAlias = dict[str, Any]
Reissue: TypeAlias = Callable[[Floats], Fields | None]
"""Returns a certificate of these coefficients that the caller trusts, if it can make one.

An importing service trusts its own arithmetic, and so spares the exact check of what that repeats.
"""


@dataclass(frozen=True)
class Confirmation:
    """What was confirmed: a sentence, and the terms, bound and digests that it is about."""

    summary: str
    facts: Facts

    @classmethod
    def of_certificate(cls, certified: bool, facts: Facts, of: str = "update") -> "Confirmation":
        verdict = "certified" if certified else "not certified"
        summary = f"the certificate holds for this request, and the {of} is {verdict}"
        return cls(summary, {"certified": certified} | facts)

    @classmethod
    def of_decision(cls, decision: Decision, facts: Facts) -> "Confirmation":
        shortened = decision.reason in ("scaled", "projected")
        of = f"{decision.reason} update" if shortened else "update"
        outcome = {"accepted": decision.accepted, "reason": decision.reason}
        found = cls.of_certificate(decision.certificate.certified, outcome | facts, of)
        if decision.certificate.certified and not decision.accepted:
            summary = f"the certificate holds, but the update was rejected as {decision.reason}"
            return cls(summary, found.facts)
        return found


class Described(Closed):
    """The fields that every session's state has."""

    id: str | None = None
    kind: str | None = None
    name: Name | None = None
    version: Whole | None = None
    created_at: Any = None
    updated_at: Any = None


class Manifest(Closed):
    """An export's manifest. A kind adds `definition`, `start`, `present` and `statistics`."""

    format: Literal["retcert-session"]
    format_version: Whole
    kind: str
    name: Name | None
    version: Whole

    @field_validator("statistics", mode="before", check_fields=False)
    @classmethod
    def _none_if_empty(cls, statistics: Any) -> Any:
        if not isinstance(statistics, dict):
            raise ValueError("expected an object")
        return statistics or None


class Replay(Protocol):
    """A session's state, rebuilt from an export's `start` one history entry at a time."""

    @property
    def starts_fresh(self) -> bool:
        """Whether `start` inherits no change and no protection, as only a fork may."""

    def follow(self, entry: Any) -> None:
        """Confirm the entry's certificate, and apply it if it was accepted and is not a fork."""

    def conclude(self) -> None:
        """Confirm that the state reached is the export's `present`."""

    def describe(self) -> Facts:
        """Return the terms, the bound and the digests of the state reached."""

    def model(self) -> tuple[Facts, Facts]:
        """Return that state's tensors and settings, as its `model.safetensors` holds them."""


@dataclass(frozen=True)
class Kind:
    name: str
    marker: str
    """A field that the requests of this kind have, and those of no other."""
    request: type[Closed]
    certificate: type[Certificate]
    """The answer of `certify`."""
    confirm_answer: Callable[[Fields, Fields], Confirmation]
    """Takes a request and its answer, both as yet unread."""
    confirm_terms: Callable[[Fields, Fields], Facts]
    """Takes an attestation's `retained` and `certificate`, whose bound must keep to those terms."""
    manifest: type[Manifest]
    entry: type[Entry]
    replay: Callable[[Any, Reissue | None], Replay]
    """Takes the `manifest`."""


def digests(**arrays: Floats) -> Facts:
    """Return the SHA-256 of each array's entries, as little-endian float64 in row order."""
    hashes = {n: hashlib.sha256(np.ascontiguousarray(a, "<f8").data) for n, a in arrays.items()}
    return {"sha256": {name: found.hexdigest() for name, found in hashes.items()}}


def same_bits(first: Floats, second: Floats) -> bool:
    """Return whether the arrays have one shape and one digest, which tells -0.0 from 0.0."""
    return first.shape == second.shape and first.tobytes() == second.tobytes()

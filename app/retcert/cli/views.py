"""What each answer looks like on a terminal."""

from collections.abc import Iterable

from rich.text import Text

from retcert.cli.terminal import Parts, cell, facts, table, verdict, worded, yes_or_no
from retcert.wire import linear, spline
from retcert.wire.sessions import SessionSummary


def certificate(
    found: linear.ScaledLinearCertificate | spline.ScaledSplineCertificate, tau: float | None
) -> Parts:
    yield verdict(found.certified, "Certified" if found.certified else "Not certified")
    scale = {"safe scale": None if found.certified else repr(found.scale)}
    if isinstance(found, linear.LinearCertificate):
        terms = {"nominal": found.nominal, "triangle bound": found.triangle_bound}
        yield facts({"worst case": _share(found.bound, tau), **terms, **scale})
    else:
        yield facts({"frozen coefficients touched": len(found.blocked), **scale})
        yield from _changes(found)


def decision(found: linear.LinearDecision | spline.SplineDecision, *, dry_run: bool) -> Parts:
    word = "accepted" if found.accepted else "rejected"
    heading = verdict(found.accepted, f"Would be {word}" if dry_run else word.capitalize())
    yield Text.assemble(heading, cell(f" ({found.reason}). {found.message}"))
    fitted = found.error_before is not None and found.error_after is not None
    errors = f"{worded(found.error_before)} before, {worded(found.error_after)} after"
    common = {
        "version": found.version,
        "scale": found.scale if found.reason == "scaled" else None,
        "method": found.method,
        "rms error": errors if fitted else None,
    }
    if isinstance(found, linear.LinearDecision):
        yield facts(common | {"worst case": found.certificate.bound})
    else:
        yield facts(common | {"now protected": found.protected and found.protected.interval})


def protection(found: spline.Protection) -> Parts:
    yield facts(
        {
            "coefficients": f"{found.frozen} frozen, {found.free} free",
            "can still change": ", ".join(f"[{a:.6g}, {b:.6g}]" for a, b in found.open)
            or "nowhere",
        }
    )
    if found.intervals:
        yield ""
        yield table(
            ["protected", "tolerance", "drift", "since version"],
            [(i.interval, i.tolerance, i.drift, i.version) for i in found.intervals],
        )


def session(state: linear.LinearSession | spline.SplineSession) -> Parts:
    common = {
        "id": state.id,
        "kind": state.kind,
        "name": state.name,
        "version": state.version,
        "created": state.created_at,
        "changed": state.updated_at,
    }
    if isinstance(state, linear.LinearSession):
        particular = {
            "operators": " x ".join(map(str, state.shape)),
            "coefficients": " x ".join(map(str, state.coefficients.shape)),
            "rho": state.rho,
            "eta": state.eta or None,
            "worst case": _share(state.drift.bound, state.tau),
        }
    else:
        particular = {"domain": state.domain, "cells": state.cells, "carrier": _carrier(state)}
    yield facts(common | particular)


def sessions(found: Iterable[SessionSummary]) -> Parts:
    yield table(
        ["id", "kind", "version", "changed", "name"],
        [(s.id, s.kind, s.version, s.updated_at, s.name) for s in found],
        whole=4,
    )


def history(entries: Iterable[linear.LinearEntry | spline.SplineEntry]) -> Parts:
    yield table(
        ["#", "at", "action", "accepted", "reason", "version"],
        [(e.number, e.at, e.action, yes_or_no(e.accepted), e.reason, e.version) for e in entries],
    )


def _share(bound: float, tau: float | None) -> str:
    share = f" ({bound / tau:.1%} of tau = {worded(tau)})" if tau else " (tau = 0)"
    return worded(bound) + share


def _changes(found: spline.SplineCertificate) -> Parts:
    if found.intervals:
        yield ""
        yield table(
            ["protected", "tolerance", "largest change", "at"],
            [(i.interval, i.tolerance, i.max_change, i.at) for i in found.intervals],
        )


def _carrier(state: spline.SplineSession) -> str | None:
    match state.carrier:
        case spline.Carrier(table=spline.Table(x=x)):
            return f"a table of {len(x)} points"
        case spline.Carrier(polynomial=terms) if terms is not None:
            return f"the polynomial with coefficients {', '.join(map(worded, terms))}"
    return state.carrier.formula if state.carrier else None

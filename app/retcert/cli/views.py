"""What each answer looks like on a terminal."""

from collections.abc import Iterable

from retcert.cli.terminal import Lines, facts, prose, table, verdict, worded
from retcert.wire import linear, spline
from retcert.wire.advice import advised
from retcert.wire.sessions import SessionSummary


def certificate(
    found: linear.ScaledLinearCertificate | spline.ScaledSplineCertificate, tau: float | None
) -> Lines:
    yield verdict(found.certified, "Certified" if found.certified else "Not certified")
    scale = {"safe scale": None if found.certified else found.scale}
    if isinstance(found, linear.LinearCertificate):
        unshifted = f"{found.nominal:.6g}"
        yield from facts({"worst case": _against(found.bound, tau), "unshifted": unshifted} | scale)
        return
    yield from facts({"frozen coefficients touched": len(found.blocked)} | scale)
    if found.intervals:
        yield ""
        yield from table(
            ["protected", "tolerance", "largest change", "at"],
            [(i.interval, i.tolerance, i.max_change, i.at) for i in found.intervals],
        )


def decision(found: linear.LinearDecision | spline.SplineDecision, *, dry_run: bool) -> Lines:
    word = "accepted" if found.accepted else "rejected"
    heading = f"Would be {word}" if dry_run else word.capitalize()
    yield verdict(found.accepted, f"{heading}: {found.reason}")
    yield from prose(advised(found.finding or found.message, found.remedies or (), "command"))
    common = {
        "version": found.version,
        "scale": found.scale if found.reason == "scaled" else None,
        "method": found.method,
    }
    if found.error_before is not None and found.error_after is not None:
        common["rms error"] = f"{found.error_before:.6g} before, {found.error_after:.6g} after"
    if isinstance(found, linear.LinearDecision):
        yield from facts(common | {"worst case": found.certificate.bound})
    else:
        if found.outlier_lines is not None:
            common["outliers"] = f"on lines {', '.join(map(str, found.outlier_lines))} of the file"
        elif found.outliers is not None:
            common["outliers"] = f"rows {', '.join(map(str, found.outliers))}, counting from 0"
        protected = found.protected and found.protected.interval
        yield from facts(common | {"would protect" if dry_run else "now protected": protected})


def protection(found: spline.Protection) -> Lines:
    yield from facts(
        {
            "coefficients": f"{found.frozen} frozen, {found.free} free",
            "can still change": ", ".join(map(worded, found.open)) or "nowhere",
        }
    )
    if found.intervals:
        yield ""
        yield from table(
            ["protected", "tolerance", "drift", "since version"],
            [(i.interval, i.tolerance, i.drift, i.version) for i in found.intervals],
        )


def session(state: linear.LinearSession | spline.SplineSession) -> Lines:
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
            "worst case": _against(state.drift.bound, state.tau),
        }
    else:
        particular = {"domain": state.domain, "cells": state.cells, "carrier": _carrier(state)}
    return facts(common | particular)


def sessions(found: Iterable[SessionSummary]) -> Lines:
    return table(
        ["id", "kind", "version", "changed", "name"],
        [(s.id, s.kind, s.version, s.updated_at, s.name) for s in found],
    )


def history(entries: Iterable[linear.LinearEntry | spline.SplineEntry]) -> Lines:
    return table(
        ["#", "at", "action", "accepted", "reason", "version"],
        [(e.number, e.at, e.action, e.accepted, e.reason, e.version) for e in entries],
    )


def _against(bound: float, tau: float | None) -> str:
    if not tau:
        return f"{worded(bound)} (tau = 0)"
    share = f"{bound / tau:.1%} of" if bound <= tau else "over"
    return f"{worded(bound)} ({share} tau = {worded(float(tau))})"


def _carrier(state: spline.SplineSession) -> str | None:
    match state.carrier:
        case spline.Carrier(table=spline.Table(x=x)):
            return f"a table of {len(x)} points"
        case spline.Carrier(polynomial=terms) if terms is not None:
            return f"the polynomial with coefficients {', '.join(map(worded, terms))}"
    return state.carrier.formula if state.carrier else None

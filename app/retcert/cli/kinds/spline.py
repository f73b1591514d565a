"""The spline kind's options and output in the shared commands."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from retcert.cli import options
from retcert.cli.kinds import spline_commands, spline_lookup, spline_values
from retcert.cli.kinds.base import Fields, KindCommands
from retcert.cli.terminal import Lines, facts, table, worded

if TYPE_CHECKING:
    from retcert.arrays import Indices
    from retcert.client import SplineHandle
    from retcert.wire.spline import answers, requests

_MOST_LISTED = 20

Protect = Annotated[
    tuple[float, float] | None,
    typer.Option(metavar="A B", help="Spline: protect this interval if the change is accepted."),
]
MinGain = Annotated[
    float | None, typer.Option(help="Spline: the share of the square error that must go.")
]
Sigma = Annotated[float | None, typer.Option(help="Spline: the noise of every row.")]
Factor = Annotated[float | None, typer.Option(help="Spline: y is this times the curve.")]
Slope = Annotated[bool, typer.Option("--slope", help="Spline: y is the derivative.")]
MaxError = Annotated[float | None, typer.Option(help="Spline: the largest RMS error to accept.")]
KeepOutliers = Annotated[
    bool, typer.Option("--keep-outliers", help="Spline: take every row as real.")
]
Release = Annotated[
    list[tuple[float, float]] | None,
    typer.Option(metavar="A B", help="Spline: a protected interval to leave behind."),
]
Domain = Annotated[
    tuple[float, float] | None, typer.Option(metavar="LO HI", help="Spline: a wider domain.")
]


class SplineCommands(KindCommands):
    name = "spline"

    def certify_request(self, fields: Fields) -> Fields:
        return fields

    def update_request(
        self, file: Path | None, *, protect: Protect = None, min_gain: MinGain = None
    ) -> Fields:
        from retcert.cli import files

        return files.fields(file, protect=protect, min_gain=min_gain)

    def observe_options(
        self,
        *,
        protect: Protect = None,
        sigma: Sigma = None,
        factor: Factor = None,
        slope: Slope = False,
        min_gain: MinGain = None,
        max_error: MaxError = None,
        keep_outliers: KeepOutliers = False,
    ) -> Fields:
        return {
            "protect": protect,
            "sigma": sigma,
            "factor": factor,
            "derivative": 1 if slope else None,
            "min_gain": min_gain,
            "max_error": max_error,
            "keep_outliers": keep_outliers or None,
        }

    def fork_options(self, *, release: Release = None, domain: Domain = None) -> Fields:
        return {"release": release, "domain": domain}

    def save_model(
        self,
        state: "answers.SplineSession",
        overwrite: bool,
        *,
        save_coefficients: options.SaveCoefficients = None,
    ) -> None:
        from retcert.cli import files

        if save_coefficients is not None:
            files.save_array(save_coefficients, state.coefficients, overwrite)

    def add_commands(self, app: typer.Typer, create: typer.Typer) -> None:
        create.command(self.name)(spline_commands.create_spline)
        app.command(rich_help_panel="Curves")(spline_values.rows)
        for command in (spline_commands.protect, spline_values.predict):
            # Otherwise -1 is read as an option.
            settings = {"ignore_unknown_options": True}
            app.command(rich_help_panel="Curves", context_settings=settings)(command)
        app.command(rich_help_panel="Curves")(spline_lookup.check)
        app.command("table", rich_help_panel="Curves")(spline_lookup.make_table)

    def certificate_lines(
        self, certificate: "answers.ScaledSplineCertificate", request: Fields
    ) -> Lines:
        scale = None if certificate.certified else certificate.scale
        yield from facts(
            {"frozen coefficients touched": len(certificate.blocked), "safe scale": scale}
        )
        if certificate.intervals:
            yield ""
            yield from table(
                ["protected", "tolerance", "largest change", "at"],
                [(i.interval, i.tolerance, i.max_change, i.at) for i in certificate.intervals],
            )

    def decision_facts(self, decision: "answers.SplineDecision", *, dry_run: bool) -> Fields:
        outliers = None
        if decision.outlier_lines is not None:
            outliers = f"on lines {_listed(decision.outlier_lines)} of the file"
        elif decision.outliers is not None:
            outliers = f"rows {_listed(decision.outliers)}, counting from 0"
        protected = decision.protected and decision.protected.interval
        knots = (
            decision.refinement.knots.size if decision.refinement and decision.accepted else None
        )
        return {
            "rows": decision.rows and f"{decision.rows}, on {worded(decision.range)}",
            "outliers" if decision.reason == "outliers" else "in conflict": outliers,
            "new knots": knots,
            "would protect" if dry_run else "now protected": protected,
        }

    def state_facts(self, state: "answers.SplineSession") -> Fields:
        carrier = state.carrier and _carrier(state.carrier)
        return {
            "domain": state.domain,
            "cells": f"{state.cells}, self-refining" if state.refining else state.cells,
            "carrier": carrier,
            "monotone": state.monotone,
            "x": state.labels and state.labels.x,
            "y": state.labels and state.labels.y,
        }

    def present_lines(self, session: "SplineHandle") -> Lines:
        yield ""
        yield from spline_commands.protection_lines(session.protection())


def _listed(numbers: "Indices") -> str:
    more = f" and {len(numbers) - _MOST_LISTED} more" if len(numbers) > _MOST_LISTED else ""
    return ", ".join(map(str, numbers[:_MOST_LISTED])) + more


def _carrier(carrier: "requests.Carrier") -> str | None:
    if carrier.table is not None:
        return f"a table of {len(carrier.table.x)} points"
    if carrier.polynomial is not None:
        return f"the polynomial with coefficients {', '.join(map(worded, carrier.polynomial))}"
    return carrier.formula

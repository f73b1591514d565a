"""The linear kind's options and output, and `retcert create linear`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from retcert.cli import options
from retcert.cli.exits import fail
from retcert.cli.kinds.base import Fields, KindCommands
from retcert.cli.terminal import Lines, announce, facts, worded

if TYPE_CHECKING:
    from retcert.wire import linear as wire

Operators = Annotated[Path | None, typer.Option(help="B0..Bm, a file of shape (m + 1, r, p).")]
Tau = Annotated[float | None, typer.Option(help="How far the retained responses may move.")]
Layout = Annotated[
    Literal["in-out", "out-in"] | None,
    typer.Option(
        help="Linear: whether a matrix of weights is (p, k), as by default, or (k, p), as PyTorch"
        " and scikit-learn keep it. A square one must say."
    ),
]

_WEIGHTS = ("update", "baseline", "coefficients", "old", "new")


class LinearCommands(KindCommands):
    name = "linear"

    def certify_request(
        self,
        fields: Fields,
        *,
        operators: Operators = None,
        update: Annotated[
            Path | None, typer.Option(help="Linear: the increment, of shape (p,) or (p, k).")
        ] = None,
        old: options.Old = None,
        new: options.New = None,
        layout: Layout = None,
        rho: options.Rho = None,
        tau: Tau = None,
        eta: options.Eta = None,
    ) -> Fields:
        from retcert.cli import files

        if update and fields.get("baseline") is not None:
            fail("The request has a baseline, and --update is an increment. Give --old and --new.")
        fields |= files.fields(None, operators=operators, update=update, rho=rho, tau=tau, eta=eta)
        if old or new:
            if not (old and new) or update:
                fail("Give either --update, or both --old and --new.")
            weights = files.fields(None, old=old, new=new)
            fields |= {"update": weights["new"], "baseline": weights["old"]}
        return _features_first(fields, layout)

    def update_request(
        self,
        file: Path | None,
        *,
        old: options.Old = None,
        new: options.New = None,
        layout: Layout = None,
    ) -> Fields:
        from retcert.cli import files

        return _features_first(files.fields(file, "update", old=old, new=new), layout)

    def observe_options(
        self,
        *,
        ridge: Annotated[
            float | None, typer.Option(help="Linear: the penalty on the update.")
        ] = None,
    ) -> Fields:
        return {"ridge": ridge}

    def save_model(
        self,
        state: "wire.LinearSession",
        overwrite: bool,
        *,
        save_coefficients: options.SaveCoefficients = None,
        layout: Layout = None,
    ) -> None:
        from retcert.cli import files

        if save_coefficients is not None:
            weights = _in_layout("coefficients", state.coefficients, layout)
            files.save_array(save_coefficients, weights, overwrite)

    def add_commands(self, app: typer.Typer, create: typer.Typer) -> None:
        create.command(self.name)(create_linear)

    def certificate_lines(
        self, certificate: "wire.ScaledLinearCertificate", request: Fields
    ) -> Lines:
        return facts(
            {
                "worst case": _against(certificate.bound, float(request["tau"])),
                "unshifted": f"{certificate.nominal:.6g}",
                "safe scale": None if certificate.certified else certificate.scale,
            }
        )

    def decision_facts(self, decision: "wire.LinearDecision", *, dry_run: bool) -> Fields:
        return {"worst case": decision.certificate.bound}

    def state_facts(self, state: "wire.LinearSession") -> Fields:
        from retcert.wire.formats.table.origin import listed

        return {
            "operators": " x ".join(map(str, state.shape)),
            "coefficients": " x ".join(map(str, state.coefficients.shape)),
            "features": state.columns and listed(state.columns.x),
            "outputs": state.columns and listed(state.columns.y),
            "rho": state.rho,
            "eta": state.eta or None,
            "worst case": _against(state.drift.bound, state.tau),
        }


def create_linear(
    request: options.RequestFile = None,
    operators: Operators = None,
    rho: options.Rho = None,
    tau: Tau = None,
    eta: options.Eta = None,
    coefficients: options.Coefficients = None,
    layout: Layout = None,
    name: options.Name = None,
    idempotency_key: options.IdempotencyKey = None,
    as_json: options.AsJson = False,
    url: options.Url = None,
) -> None:
    """Create a session for a linear model, with a budget for all change to it."""
    from retcert.cli import files
    from retcert.wire.linear import Create

    budget = {"operators": operators, "rho": rho, "tau": tau, "eta": eta}
    fields = files.fields(request, **budget, coefficients=coefficients, name=name)
    fields = files.checked(Create, _features_first(fields, layout))
    with options.connect(url) as client:
        announce(client.linear.create(**fields, idempotency_key=idempotency_key), as_json)


def _features_first(fields: Fields, layout: str | None) -> Fields:
    """Return the fields with all weights as the API takes them: [p], or [p, k]."""
    from retcert.errors import InvalidInputError
    from retcert.wire.arrays import to_floats

    turned = {}
    for name in _WEIGHTS:
        if fields.get(name) is not None:
            try:
                weights = to_floats(fields[name], ("[p]", "[p, k]"))
            except InvalidInputError as error:
                raise error.under(name) from None
            turned[name] = _in_layout(name, weights, layout)
    return fields | turned


def _in_layout(name: str, weights: Any, layout: str | None) -> Any:
    if layout is None and weights.ndim == 2 and weights.shape[0] == weights.shape[1] > 1:
        fail(
            f"{name}: a square matrix can be read either way round. Give --layout in-out for a row"
            " to each feature, or --layout out-in for a row to each output, as in PyTorch."
        )
    return weights.T if layout == "out-in" else weights


def _against(bound: float, tau: float) -> str:
    if not tau:
        return f"{worded(bound)} (tau = 0)"
    share = f"{bound / tau:.1%} of" if bound <= tau else "over"
    return f"{worded(bound)} ({share} tau = {worded(tau)})"

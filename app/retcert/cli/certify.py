"""`retcert certify`."""

from pathlib import Path
from typing import Annotated

import typer

from retcert.cli import options
from retcert.cli.exits import REFUSED
from retcert.cli.terminal import show, show_json


def certify(
    request: options.RequestFile = None,
    operators: options.Operators = None,
    update: Annotated[Path | None, typer.Option(help="A file of shape (p,) or (p, k).")] = None,
    rho: options.Rho = None,
    tau: options.Tau = None,
    eta: options.Eta = None,
    save: Annotated[
        Path | None, typer.Option(help="Write the request and its certificate, for `verify`.")
    ] = None,
    overwrite: options.Overwrite = False,
    as_json: options.AsJson = False,
    url: options.Url = None,
) -> None:
    """Certify an update. Exits 0 if it is certified, 1 if not, 2 on an error.

    Give a linear or a spline request in one file, or a linear one as options.
    An option's array may be in an npy, npz or JSON file.
    """
    from retcert.cli import files, views
    from retcert.client.saving import saving
    from retcert.wire import linear, spline
    from retcert.wire.formats import json

    fields = files.fields(request, operators=operators, update=update, rho=rho, tau=tau, eta=eta)
    is_spline = "operators" not in fields and not fields.keys().isdisjoint(
        spline.Certify.model_fields
    )
    model = spline.Certify if is_spline else linear.Certify
    fields = files.checked(model, fields)
    with options.connect(url) as client:
        certificate = (client.spline if is_spline else client.linear).certify(**fields)
    if save is not None:
        asked = model.parse(fields).model_dump()
        with saving(save, overwrite) as stream:
            stream.write(json.encode({"request": asked, "certificate": certificate.model_dump()}))
    if as_json:
        show_json(certificate)
    else:
        show(*views.certificate(certificate, fields.get("tau")))
    if not certificate.certified:
        raise typer.Exit(REFUSED)

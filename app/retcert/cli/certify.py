"""`retcert certify`: one update of any kind, with no session."""

from pathlib import Path
from typing import Annotated, Any

import typer

from retcert.cli import options
from retcert.cli.exits import REFUSED, fail
from retcert.cli.kinds.registry import (
    KINDS,
    call_with_options,
    given_options,
    options_of,
    with_kind_options,
)
from retcert.cli.progress import working
from retcert.cli.terminal import show, show_json, verdict


@with_kind_options("certify_request")
def certify(
    request: options.RequestFile = None,
    save: Annotated[
        Path | None,
        typer.Option(
            help="Write the request and its certificate, for `verify`: as npz, or as JSON if"
            " the name ends in .json."
        ),
    ] = None,
    overwrite: options.Overwrite = False,
    as_json: options.AsJson = False,
    url: options.Url = None,
    **chosen: Any,
) -> None:
    """Certify an update. Exits 0 if it is certified, 1 if not, 2 on an error.

    Give the request in one file, or as options. Its fields tell which kind it is.
    An option's array may be in npy, npz, safetensors, JSON or text; FILE:NAME picks one of several.
    """
    from retcert.cli import files

    fields = files.fields(request)
    named = fields.keys() | given_options(chosen).keys()
    with working("Certifying"), options.connect(url) as client:

        def known_names(name: str) -> int:
            model = client.kinds[name].schemas.certify
            return len(named & {*model.model_fields, *options_of(KINDS[name], "certify_request")})

        most = max(map(known_names, KINDS))
        best, *tied = (name for name in KINDS if known_names(name) == most)
        if most and tied:
            kinds = " or a ".join([best, *tied])
            fail(f"This could be a {kinds} request. Add what is to be retained: see --help.")
        kind = KINDS[best]
        service = client.kinds[kind.name]
        fields = call_with_options(kind, "certify_request", chosen, fields)
        fields = files.checked(service.schemas.certify, fields)
        certificate = service.certify(**fields)
    if save is not None:
        asked = service.schemas.certify.parse(fields).model_dump()
        files.save_certificate(save, fields, asked, certificate.model_dump(), overwrite)
    if as_json:
        show_json(certificate)
    else:
        heading = "Certified" if certificate.certified else "Not certified"
        show(verdict(certificate.certified, heading), *kind.certificate_lines(certificate, fields))
    if not certificate.certified:
        raise typer.Exit(REFUSED)

"""The classifier kind's options and output, `retcert create classifier` and `retcert retain`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from retcert.cli import options
from retcert.cli.exits import fail
from retcert.cli.kinds.base import Fields, KindCommands
from retcert.cli.terminal import Lines, announce, facts, show, show_json, table

if TYPE_CHECKING:
    from retcert.wire import classifier as wire

_EXAMPLES = "a file of `features` (r, p), and perhaps `labels` (r,) and `views` (v, r, p)."
Examples = Annotated[Path | None, typer.Option(help=f"Classifier: {_EXAMPLES}")]
Margin = Annotated[
    float | None, typer.Option(help="Classifier: the margin to keep, or half of one that is small.")
]
Dtype = Annotated[
    Literal["float32", "float64", "float16", "bfloat16"] | None,
    typer.Option(help="Classifier: what the head ships as. By default float32."),
]

_WITNESSES_SHOWN = 10


class ClassifierCommands(KindCommands):
    name = "classifier"

    def certify_request(
        self,
        fields: Fields,
        *,
        old: options.Old = None,
        new: options.New = None,
        examples: Examples = None,
        rho: options.Rho = None,
        eta: options.Eta = None,
        margin: Margin = None,
        dtype: Dtype = None,
    ) -> Fields:
        from retcert.cli.kinds import head_files

        fields |= head_files.head(new, "new_") if new else {}
        return _request(fields, old, examples, rho=rho, eta=eta, margin=margin, dtype=dtype)

    def update_request(self, file: Path | None, *, new: options.New = None) -> Fields:
        from retcert.cli import files
        from retcert.cli.array_files import Entries
        from retcert.cli.kinds import head_files

        if (file is None) == (new is None):
            fail("Give the new head once: as FILE, or as --new.")
        given = file or new or Path()
        # A request for the API may say more than a head does.
        is_request = "on_excess" in (entries := Entries(given)).shapes | entries.metadata
        return files.fields(given) if is_request else head_files.head(given)

    def observe_rows(self, file: Path) -> Fields:
        from retcert.cli.kinds import head_files

        return head_files.rows(file, "x")

    def save_model(self, state: "wire.ClassifierSession", overwrite: bool) -> None:
        """Write nothing: `retcert model` saves the head."""

    def add_commands(self, app: typer.Typer, create: typer.Typer) -> None:
        create.command(self.name)(create_classifier)
        app.command(rich_help_panel="Classifiers")(retain)

    def certificate_lines(
        self, certificate: "wire.ScaledClassifierCertificate", request: Fields
    ) -> Lines:
        yield from facts(
            {
                "ships as": request.get("dtype", "float32"),
                **_certificate_facts(certificate, certificate.held),
                "safe scale": None if certificate.certified else certificate.scale,
            }
        )
        if witnesses := certificate.witnesses[:_WITNESSES_SHOWN]:
            known = request.get("classes") or map(str, range(max(len(request["weight"]), 2)))
            names = dict(enumerate(dict.fromkeys([*known, *request.get("new_classes", ())])))
            rows = [
                (
                    w.example,
                    names.get(w.label, w.label),
                    names.get(w.rival, w.rival),
                    w.margin,
                    _shift(w),
                )
                for w in witnesses
            ]
            yield ""
            yield from table(["example", "label", "rival", "margin", "shift"], rows)

    def decision_facts(self, decision: "wire.ClassifierDecision", *, dry_run: bool) -> Fields:
        shown = _certificate_facts(decision.certificate, decision.held)
        if decision.reason == "flips_retained":
            shown["safe scale"] = decision.scale
        return shown

    def state_facts(self, state: "wire.ClassifierSession") -> Fields:
        return {
            "weight": " x ".join(map(str, state.weight.shape)),
            "classes": state.classes and ", ".join(state.classes),
            "ships as": state.dtype,
            "inference in": state.arithmetic,
            "examples": _held(state.held),
            "rho": state.rho,
            "eta": state.eta or None,
            "margin": state.margin or None,
        }


def create_classifier(
    request: options.RequestFile = None,
    head: Annotated[
        Path | None,
        typer.Option(help="A file of the weight and bias; FILE:LAYER in a whole model."),
    ] = None,
    examples: Examples = None,
    rho: options.Rho = None,
    eta: options.Eta = None,
    margin: Margin = None,
    dtype: Dtype = None,
    name: options.Name = None,
    idempotency_key: options.IdempotencyKey = None,
    as_json: options.AsJson = False,
    url: options.Url = None,
) -> None:
    """Create a session for a classifier head, and examples whose labels it must keep."""
    from retcert.cli import files
    from retcert.wire.classifier import Create

    terms = {"rho": rho, "eta": eta, "margin": margin, "dtype": dtype, "name": name}
    fields = files.checked(Create, _request(files.fields(request), head, examples, **terms))
    with options.connect(url) as client:
        session = client.classifier.create(**fields, idempotency_key=idempotency_key)
        announce(session, as_json)
        if not as_json:
            # Standard output is the id alone.
            typer.echo(f"Examples: {_held(session.state(version=0).held)}.", err=True)


def retain(
    session_id: options.SessionId,
    file: Annotated[Path, typer.Argument(help=f"The examples: {_EXAMPLES}")],
    note: options.Note = None,
    dry_run: options.DryRun = False,
    if_match: options.IfMatch = None,
    idempotency_key: options.IdempotencyKey = None,
    as_json: options.AsJson = False,
    url: options.Url = None,
) -> None:
    """Retain the labels of more examples, as the present head gives them."""
    from retcert.cli import files
    from retcert.cli.kinds import head_files
    from retcert.client.bodies import given
    from retcert.wire import classifier as wire

    fields = files.checked(wire.AddExamples, head_files.rows(file, "features") | given(note=note))
    with options.connect(url) as client:
        protection = client.classifier.session(session_id).protect(
            **fields, dry_run=dry_run, if_match=if_match, idempotency_key=idempotency_key
        )
    if as_json:
        show_json(protection)
    else:
        added = {"would add" if dry_run else "added": _held(protection.added)}
        show(*facts(added | {"in all": _held(protection.held), "version": protection.version}))


def _request(fields: Fields, head: Path | None, examples: Path | None, **terms: Any) -> Fields:
    from retcert.cli.kinds import head_files
    from retcert.client.bodies import given

    fields |= head_files.rows(examples, "features") if examples else {}
    fields |= head_files.head(head) if head else {}
    return head_files.with_named_labels(fields | given(**terms))


def _certificate_facts(certificate: "wire.ClassifierCertificate", held: "wire.Held") -> Fields:
    return {
        "inference in": certificate.arithmetic,
        "examples": _held(held),
        "flipped": len(certificate.flipped),
        "least margin": certificate.least_margin,
    }


def _held(held: "wire.Held") -> str:
    on_ball = f"{held.ball} held on their ball"
    return f"{on_ball}, {held.point} at their point only, {held.not_held} not at all"


def _shift(witness: "wire.Witness") -> str:
    return " ".join(f"{share:.3g}" for share in witness.shift) if witness.shift.any() else "none"

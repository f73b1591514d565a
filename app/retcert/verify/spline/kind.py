"""The spline kind's entry in the checker's registry."""

from retcert.verify.kind import Kind
from retcert.verify.spline import documents
from retcert.verify.spline.answers import confirm_answer, confirm_terms
from retcert.verify.spline.replay import SplineReplay

SPLINE = Kind(
    name="spline",
    marker="domain",
    request=documents.Request,
    certificate=documents.ScaledCertificate,
    confirm_answer=confirm_answer,
    confirm_terms=confirm_terms,
    manifest=documents.Manifest,
    entry=documents.Entry,
    replay=SplineReplay,
)

"""The linear kind's entry in the checker's registry."""

from retcert.verify.kind import Kind
from retcert.verify.linear import documents
from retcert.verify.linear.answers import confirm_answer, confirm_terms
from retcert.verify.linear.replay import LinearReplay

LINEAR = Kind(
    name="linear",
    marker="operators",
    request=documents.Request,
    certificate=documents.ScaledCertificate,
    confirm_answer=confirm_answer,
    confirm_terms=confirm_terms,
    manifest=documents.Manifest,
    entry=documents.Entry,
    replay=LinearReplay,
)

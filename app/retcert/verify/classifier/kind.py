"""The classifier kind's entry in the checker's registry."""

from retcert.verify.classifier import documents
from retcert.verify.classifier.answers import confirm_answer, confirm_terms
from retcert.verify.classifier.replay import ClassifierReplay
from retcert.verify.kind import Kind

CLASSIFIER = Kind(
    name="classifier",
    marker="features",
    request=documents.Request,
    certificate=documents.ScaledCertificate,
    confirm_answer=confirm_answer,
    confirm_terms=confirm_terms,
    manifest=documents.Manifest,
    entry=documents.Entry,
    replay=ClassifierReplay,
)

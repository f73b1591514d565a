"""Confirms the answer to a classifier request: a certificate, or the state of a new session."""

import numpy as np

from retcert.verify.classifier import documents
from retcert.verify.classifier.certificate import RetainedSet
from retcert.verify.classifier.documents import Request, Terms
from retcert.verify.classifier.margins import Margins
from retcert.verify.classifier.model import Examples, Head, joined
from retcert.verify.kind import Confirmation, Facts, digests
from retcert.verify.refutation import MalformedError, require
from retcert.verify.schema import Fields


def confirm_answer(asked: Fields, answer: Fields) -> Confirmation:
    request = Request.read(asked, "request")
    if "accepted" in answer:
        raise MalformedError("a classifier's decision depends on its session, so verify the export")
    old = Head.rounded(joined(request.weight, request.bias), request.dtype)
    if request.new_weight is None:
        return _confirm_state(request, old, documents.State.read(answer, "state"))

    certificate = documents.ScaledCertificate.read(answer, "certificate")
    new = Head.rounded(joined(request.new_weight, request.new_bias), request.dtype)
    new.require_follows(old)
    if request.new_classes is not None:
        new = _in_order(new, request.new_classes, _names(request, old))
    retained = _held(request, old, certificate)
    require(certificate.margins.shape == (len(retained),), "`margins` is not one for each example.")
    require(
        certificate.scale == 1 if certificate.certified else certificate.scale < 1,
        "`scale` contradicts `certified`.",
    )
    retained.confirm(new, certificate, certificate.margins)
    retained.confirm_scale(old, new, certificate.scale, certificate.new_class_start)
    facts = {"flipped": len(certificate.flipped), "scale": certificate.scale}
    return Confirmation.of_certificate(
        certificate.certified, facts | describe(retained, new), "head"
    )


def confirm_terms(retained: Fields, claimed: Fields) -> Facts:
    terms = documents.Retained.read(retained, "retained")
    certificate = documents.Certificate.read(claimed)
    require(
        certificate.certified and not certificate.flipped,
        "Its certificate lets retained labels flip.",
    )
    require(certificate.arithmetic == terms.arithmetic, "It names two arithmetics.")
    return terms.model_dump()


def describe(retained: RetainedSet, head: Head) -> Facts:
    facts = retained.describe(head)
    facts["sha256"] |= digests(weight=head.matrix[:, :-1], bias=head.matrix[:, -1])["sha256"]
    return facts


def _confirm_state(request: Request, old: Head, state: documents.State) -> Confirmation:
    if len(state.retained) > len(request.features):
        raise MalformedError("this session has had examples added, so verify its export")
    for name in Terms.model_fields:
        is_same = getattr(state, name) == getattr(request, name)
        require(is_same, f"The state's `{name}` is not the request's.")
    head = Head.exact(state.weight, state.bias, state.dtype)
    head.require_follows(old)
    require(state.arithmetic == head.arithmetic, "It names another arithmetic.")
    retained = _held(request, old, state)
    retained.confirm_safe(head, "fails under the state's head")
    return Confirmation.of_certificate(True, describe(retained, head), "head")


def _held(request: Request, old: Head, holding: documents.Holding) -> RetainedSet:
    """Return the request's examples, once the answer is confirmed to hold them as it should."""
    features = request.features
    views = np.empty((0, *features.shape)) if request.views is None else request.views
    labels, is_held = np.array(holding.labels, np.int64), np.array(holding.retained, np.bool_)
    block = Examples(features, views, labels, is_held, holding.radius, holding.etas, holding.floors)
    retained = RetainedSet(Terms(**{name: getattr(request, name) for name in Terms.model_fields}))
    retained.add(block, old)
    require(retained.held == holding.held, "`held` does not count the examples.")
    if request.labels is None:
        # A retained example has been shown to have the baseline's label already.
        rest = block[~is_held]
        are_right = all(Margins(old, rest[span]).may_lead().all() for span in rest.spans(old))
    else:
        row_of = {name: row for row, name in enumerate(_names(request, old))}
        if not any(name.isdecimal() for name in row_of):
            row_of |= {str(row): row for row in range(len(old.rows))}
        rows = [row_of.get(label) if isinstance(label, str) else label for label in request.labels]
        are_right = rows == holding.labels
    require(are_right, "Its `labels` are not the request's, or the baseline's own.")
    return retained


def _names(request: Request, old: Head) -> list[str]:
    names = request.classes or [str(row) for row in range(len(old.rows))]
    require(len(set(names)) == len(names) == len(old.rows), "`classes` does not name each class.")
    return names


def _in_order(head: Head, given: list[str], first: list[str]) -> Head:
    """Return the head whose rows are called `given`, with those called `first` put first."""
    require(
        len(set(given)) == len(given) == len(head.rows) and set(first) <= set(given),
        "`new_classes` does not name each class.",
    )
    row_of = {name: row for row, name in enumerate(given)}
    rows = head.rows[[row_of[name] for name in dict.fromkeys(first + given)]]
    return Head(rows if len(head.matrix) > 1 else np.diff(rows, axis=0), head.dtype)

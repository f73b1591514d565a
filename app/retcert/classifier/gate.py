"""Certifies the head that a decision would store, whoever proposed it."""

from dataclasses import dataclass, replace
from typing import TypeAlias

from retcert.arrays import Floats
from retcert.classifier.proof.certificate import Certificate, certify
from retcert.classifier.proof.head import Head
from retcert.classifier.proof.holding import Held
from retcert.classifier.state import ClassifierState
from retcert.decision import Decision, Reason


@dataclass(frozen=True, eq=False, kw_only=True)
class ClassifierDecision(Decision[Certificate, Head | None]):
    """`update` is a whole head, or None if the decision is about the present one."""

    held: Held
    classes: tuple[str, ...] | None = None
    new_class_start: Floats | None = None
    """[p + 1]: the row and bias from which `scale` measures the step of each new class."""
    unseen: int | None = None
    accuracy_before: float | None = None
    accuracy_after: float | None = None
    negative_flips: int | None = None
    unseen_examples: int | None = None
    unseen_example_flips: int | None = None


Outcome: TypeAlias = tuple[ClassifierDecision, ClassifierState]


def judge(state: ClassifierState, head: Head, reason: Reason) -> ClassifierDecision:
    """Return a decision with this reason if the head is certified, and otherwise a rejection."""
    certificate, held = certify(head, state.examples), state.held
    count = held.ball + held.point
    if certificate.certified:
        finding = (
            f"No label of the {count} retained examples can flip in {head.arithmetic} inference."
        )
    else:
        reason, worst = Reason.FLIPS_RETAINED, certificate.witnesses[0]
        label, rival = (state.name_of(row) for row in (worst.label, worst.rival))
        finding = (
            f"{len(certificate.flipped)} of {count} retained examples could flip or fall below"
            f" their floors. The worst is example {worst.example}, where class {label} has a"
            f" margin of {worst.margin:.4g} over class {rival}."
        )
    return ClassifierDecision(
        reason=reason,
        finding=finding,
        update=head,
        certificate=certificate,
        held=held,
        classes=state.classes,
    )


def standing(state: ClassifierState, reason: Reason) -> ClassifierDecision:
    """Return a decision that keeps the present head. The write path refuses it if that fails."""
    return replace(judge(state, state.head, reason), reason=reason, update=None)

"""Decisions on a caller's head and examples: from a state and a request to the next state."""

from dataclasses import replace

from retcert.arrays import AnyFloats, Indices
from retcert.classifier.fitting.projection import project
from retcert.classifier.fitting.scale import largest_scale, step
from retcert.classifier.fitting.widening import widened
from retcert.classifier.gate import ClassifierDecision, Outcome, judge, standing
from retcert.classifier.inputs import examples_of
from retcert.classifier.proof.examples import ExampleSet
from retcert.classifier.proof.head import Head
from retcert.classifier.state import ClassifierState
from retcert.decision import OnExcess, Reason, Remedy


def decide_update(state: ClassifierState, head: Head, *, on_excess: OnExcess) -> Outcome:
    """Judge a whole head, which has at least the rows of the present one."""
    decision = judge(state, head, Reason.RETAINED)
    if not decision.accepted:
        if on_excess == "project":
            decision = _projected(state, head, decision)
        elif on_excess == "scale":
            decision = scaled(state, head, decision)
        else:
            decision, _ = _with_scale(state, head, decision)
            decision = replace(decision, remedies=(Remedy.PROJECT, Remedy.LEARN))
    return decision, state.with_head(decision.update or head) if decision.accepted else state


def decide_protection(
    state: ClassifierState, features: AnyFloats, labels: Indices | None, views: AnyFloats | None
) -> Outcome:
    """Add examples to the retained ones, each held as the present head allows."""
    added = examples_of(state.head, state.retention, features, labels, views)
    following, held = state.with_examples(added), state.retention.count(ExampleSet((added,)))
    finding = (
        f"Of {len(added)} more examples, {held.ball} are held on their ball, {held.point} at their"
        f" point only, and {held.not_held} not at all."
    )
    return replace(standing(following, Reason.PROTECTED), finding=finding), following


def scaled(state: ClassifierState, head: Head, rejection: ClassifierDecision) -> ClassifierDecision:
    """Return the decision on the largest safe step towards a rejected head, if that is a step."""
    rejection, start = _with_scale(state, head, rejection)
    reached = step(start, head, rejection.scale)
    if reached.same_as(start):
        finding = f"{rejection.finding} No step towards this head is safe."
        return replace(rejection, finding=finding, remedies=(Remedy.PROJECT, Remedy.LEARN))
    decision = judge(state, reached, Reason.SCALED)
    return replace(
        decision,
        finding=f"The head went {rejection.scale:.4g} of the way. {decision.finding}",
        scale=rejection.scale,
        new_class_start=rejection.new_class_start,
    )


def _with_scale(
    state: ClassifierState, head: Head, rejection: ClassifierDecision
) -> tuple[ClassifierDecision, Head]:
    """Return the rejection with its largest safe scale, and the head that is measured from."""
    start = widened(state.head, len(head.weight), state.examples)
    scale = largest_scale(start, head, state.examples, rejection.certificate.flipped)
    new_row = start.matrix[-1] if head.classes > state.head.classes else None
    return replace(rejection, scale=scale, new_class_start=new_row), start


def _projected(
    state: ClassifierState, head: Head, rejection: ClassifierDecision
) -> ClassifierDecision:
    nearest = project(head, state.examples)
    decision = judge(state, nearest, Reason.PROJECTED)
    if decision.accepted:
        flips = len(rejection.certificate.flipped)
        moved = f"The head failed on {flips} examples, and was moved to the nearest certified one."
        return replace(decision, finding=f"{moved} {decision.finding}")
    # The search ended short of the certified heads, which the present one leads into.
    shortened = scaled(state, nearest, decision)
    if not shortened.accepted:
        finding = f"{rejection.finding} No certified head near it was found."
        return replace(rejection, finding=finding, scale=0.0, remedies=(Remedy.LEARN,))
    finding = f"The nearest certified head was only approached. {shortened.finding}"
    return replace(shortened, reason=Reason.PROJECTED, finding=finding, new_class_start=None)

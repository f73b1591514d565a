"""Decisions on labelled rows: fit a head, certify it, and ask whether it has learnt anything."""

from dataclasses import dataclass, replace
from math import sqrt

import numpy as np

from retcert.arrays import AnyFloats, Indices, Mask
from retcert.classifier.decision import scaled
from retcert.classifier.fitting.fit import Fit, fit
from retcert.classifier.fitting.memory import Memory
from retcert.classifier.fitting.projection import project
from retcert.classifier.gate import ClassifierDecision, Outcome, judge
from retcert.classifier.inputs import classes_after, predict
from retcert.classifier.state import ClassifierState
from retcert.decision import Reason, Remedy

METHOD = "cross_entropy"
_CLASSES_NAMED = 5
_SIGMAS = 2
"""A difference of so many standard errors is not put down to chance."""


@dataclass(frozen=True, eq=False)
class _Comparison:
    """Which of some rows the present head gets right, and which the fitted one."""

    before: Mask
    after: Mask

    @property
    def won(self) -> int:
        return int((self.after & ~self.before).sum())

    @property
    def lost(self) -> int:
        return int((self.before & ~self.after).sum())


def decide_observations(
    state: ClassifierState, x: AnyFloats, labels: Indices, validation: Mask | None
) -> Outcome:
    """Fit these rows with the examples and the earlier batches. Rows in `validation` only judge."""
    classes = classes_after(state.head, x, labels, validation)
    validation = np.zeros(len(x), np.bool_) if validation is None else validation
    memory = state.memory or Memory.empty(state.head)
    memory = replace(memory, anchor=memory.anchor_for(state.head))
    memory = memory.with_rows(x[~validation] if validation.any() else x, labels[~validation])

    fitted = fit(state.head, state.examples, memory, classes, state.retention.rho)
    head = fitted.head
    if not (decision := judge(state, head, Reason.RETAINED)).accepted:
        decision = judge(state, head := project(head, state.examples), Reason.RETAINED)
    if not decision.accepted:
        decision = scaled(state, head, decision)
    head = decision.update or head

    before, after = (predict(each, x) == labels for each in (state.head, head))
    seen = _Comparison(before[~validation], after[~validation])
    if validation.any():
        unseen = _Comparison(before[validation], after[validation])
    else:
        held_out, forecast = fitted.held_out[-len(x) :], fitted.forecast[-len(x) :]
        unseen = _Comparison(before[held_out], (forecast == labels)[held_out])
    decision = _reported(state, decision, fitted, unseen)
    if decision.accepted and (why := _why_no_gain(seen, unseen, classes, bool(validation.any()))):
        decision = decision.overruled(Reason.NO_GAIN, why, Remedy.MORE_ROWS, Remedy.CORRECT_ROWS)
    if not decision.accepted:
        return decision, state
    memory = replace(memory.thinned(fitted.doubts), fitted=head.matrix)
    return decision, replace(state.with_head(head), memory=memory)


def _why_no_gain(seen: _Comparison, unseen: _Comparison, classes: int, strict: bool) -> str | None:
    """Return why the fit is no gain, if it is none.

    A late batch gains less than a few held-out rows can show, and must still count. So unless those
    rows are the caller's own (`strict`), only a clear loss or a result at chance speaks against it.
    """
    rows, right, gain = len(unseen.after), int(unseen.after.sum()), unseen.won - unseen.lost
    noise = 0 if strict else _SIGMAS * sqrt(unseen.won + unseen.lost)
    chance = rows / classes + _SIGMAS * sqrt(rows * (classes - 1)) / classes
    # Guessing is shown only by enough rows to rule out being halfway from chance to perfect.
    halfway = rows * (1 + 1 / classes) / 2 - _SIGMAS * sqrt(rows) / 2
    outcome = f"Of {rows} rows that it did not see, the fit gets {right} right"
    # A trial head's gain counts for nothing if the head that keeps every example has none.
    if gain > noise and (strict or seen.won > seen.lost):
        return None
    if gain < -noise:
        return f"{outcome}, and the present head {right - gain}."
    if seen.won <= seen.lost:
        return (
            f"The present head gets {seen.before.sum()} of the {len(seen.before)} rows right, and a"
            " head that keeps the retained labels gets no more."
        )
    is_guessing = right < min(chance, halfway)
    return f"{outcome}, which guessing would too." if is_guessing else None


def _reported(
    state: ClassifierState, decision: ClassifierDecision, fitted: Fit, unseen: _Comparison
) -> ClassifierDecision:
    """Return the decision with what the fit does on rows and on examples that it did not see."""
    examples = state.examples
    left_out = np.flatnonzero(fitted.held_out[: len(examples)] & examples.retained)
    flips = int((fitted.forecast[left_out] != examples.labels[left_out]).sum())
    decision = replace(
        decision,
        method=METHOD,
        unseen=len(unseen.after),
        unseen_examples=len(left_out),
        unseen_example_flips=flips,
    )
    if decision.update is not None and decision.update.classes > state.head.classes:
        added = range(state.head.classes, decision.update.classes)
        names = ", ".join(map(state.name_of, added[:_CLASSES_NAMED]))
        more = f" and {len(added) - _CLASSES_NAMED} more" * (len(added) > _CLASSES_NAMED)
        decision = replace(decision, finding=f"New classes: {names}{more}. {decision.finding}")
    if not len(unseen.after):
        return decision
    before, after = float(unseen.before.mean()), float(unseen.after.mean())
    finding = (
        f"{decision.finding} On {len(unseen.after)} rows that the fit did not see, accuracy goes"
        f" from {before:.1%} to {after:.1%}, and {unseen.lost} that were right flip."
    )
    return replace(
        decision,
        finding=finding,
        accuracy_before=before,
        accuracy_after=after,
        negative_flips=unseen.lost,
    )

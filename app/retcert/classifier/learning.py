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

    labels: Indices
    before: Mask
    after: Mask

    def __getitem__(self, rows: Mask) -> "_Comparison":
        return _Comparison(self.labels[rows], self.before[rows], self.after[rows])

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

    whole = _Comparison(labels, *(predict(each, x) == labels for each in (state.head, head)))
    unseen, is_strict = whole[validation], bool(validation.any())
    if not is_strict:
        trial = replace(whole, after=fitted.forecast[-len(x) :] == labels)
        unseen = trial[fitted.held_out[-len(x) :]]
    decision = _reported(state, decision, fitted, unseen)
    why = _why_no_gain(whole[~validation], unseen, state.head.classes, is_strict)
    if decision.accepted and why:
        decision = decision.overruled(Reason.NO_GAIN, why, Remedy.MORE_ROWS, Remedy.CORRECT_ROWS)
    if not decision.accepted:
        return decision, state
    memory = replace(memory.thinned(fitted.doubts), fitted=head.matrix)
    return decision, replace(state.with_head(head), memory=memory)


def _why_no_gain(seen: _Comparison, unseen: _Comparison, classes: int, strict: bool) -> str | None:
    """Return why the fit is no gain over a head of so many `classes`, if it is none.

    A late batch gains less than a few held-out rows can show, and must still count. So unless those
    rows are the caller's own (`strict`), only a clear loss or a result at chance speaks against it.
    """
    gain, noise = unseen.won - unseen.lost, _SIGMAS * sqrt(unseen.won + unseen.lost) * (not strict)
    # A trial head's gain counts for nothing if the head that keeps every example has none.
    if gain > noise and (strict or seen.won > seen.lost):
        return None
    if gain < -noise:
        return (
            f"Of {len(unseen.labels)} rows that it did not see, the fit gets {unseen.after.sum()}"
            f" right, and the present head {unseen.before.sum()}."
        )
    if seen.won <= seen.lost:
        return (
            f"The present head gets {seen.before.sum()} of the {len(seen.labels)} rows right, and a"
            " head that keeps the retained labels gets no more."
        )
    known = unseen.after[unseen.labels < classes]
    if _is_guessing(int(known.sum()), len(known), classes):
        return (
            f"Of {len(known)} rows that it did not see, the fit gets {known.sum()} right, which"
            " guessing would too."
        )
    return None


def _is_guessing(right: int, rows: int, classes: int) -> bool:
    """Say whether a score is within chance, on enough rows to rule out being halfway to perfect."""
    chance = (rows + _SIGMAS * sqrt(rows * (classes - 1))) / classes
    halfway = (rows + rows / classes - _SIGMAS * sqrt(rows)) / 2
    return right < min(chance, halfway)


def _reported(
    state: ClassifierState, decision: ClassifierDecision, fitted: Fit, unseen: _Comparison
) -> ClassifierDecision:
    """Return the decision with what the fit does on rows and on examples that it did not see."""
    examples, rows = state.examples, len(unseen.labels)
    left_out = np.flatnonzero(fitted.held_out[: len(examples)] & examples.retained)
    flips = int((fitted.forecast[left_out] != examples.labels[left_out]).sum())
    sentences = [decision.finding]
    if added := range(state.head.classes, fitted.head.classes):
        names = ", ".join(map(state.name_of, added[:_CLASSES_NAMED]))
        more = f" and {len(added) - _CLASSES_NAMED} more" * (len(added) > _CLASSES_NAMED)
        sentences.insert(0, f"New classes: {names}{more}.")
    if rows:
        before, after = float(unseen.before.mean()), float(unseen.after.mean())
        decision = replace(
            decision, accuracy_before=before, accuracy_after=after, negative_flips=unseen.lost
        )
        sentences.append(
            f"On {rows} rows that the fit did not see, accuracy goes from {before:.1%} to"
            f" {after:.1%}, and {unseen.lost} that were right flip."
        )
    if left_out.size:
        sentences.append(
            f"A trial fit without {len(left_out)} of the examples got {flips} of them wrong."
        )
    return replace(
        decision,
        finding=" ".join(sentences),
        method=METHOD,
        unseen=rows,
        unseen_examples=len(left_out),
        unseen_example_flips=flips,
    )

"""The wording of each remedy, for callers of the API and for users of the command."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from retcert.decision import Remedy


class Advice(NamedTuple):
    """A sentence, and what stands for its `{}` in each interface."""

    sentence: str
    api: str = ""
    command: str = ""


ADVICE = {
    Remedy.SCALE: Advice("Use {} to apply the safe part.", "on_excess scale", "--on-excess scale"),
    Remedy.PROJECT: Advice(
        "Use {} to apply the nearest safe change.", "on_excess project", "--on-excess project"
    ),
    Remedy.LARGER_BUDGET: Advice("A new session with a larger {} has room.", "tau", "--tau"),
    Remedy.RELEASE: Advice(
        "To reopen an interval, {}.", "fork with release", "run `retcert fork ID --release A B`"
    ),
    Remedy.FORGET: Advice(
        "If these rows are right and earlier ones are not, {} and send them to the fork.",
        "fork with forget",
        "run `retcert fork ID --forget`",
    ),
    Remedy.METHOD_OPTIMAL: Advice(
        "Use {} for the best fit that the budget allows.", "method optimal", "--method optimal"
    ),
    Remedy.METHOD_AUTO: Advice("Use {} to fit any shape.", "method auto", "--method auto"),
    Remedy.MORE_ROWS: Advice("Send more rows in one batch."),
    Remedy.OPEN_ROWS: Advice("Send rows from where the model is wrong and can still change."),
    Remedy.MORE_CELLS: Advice("A new session with more {} can draw more.", "cells", "--cells"),
    Remedy.CROSS_VALIDATE: Advice(
        "Send some rows of each sort, or {} to cross-validate.",
        "leave validation out",
        "give --column validation=",
    ),
    Remedy.LOWER_MIN_GAIN: Advice("Lower {} to take a gain this small.", "min_gain", "--min-gain"),
    Remedy.RAISE_MAX_ERROR: Advice(
        "Raise {} if the noise is this large.", "max_error", "--max-error"
    ),
    Remedy.CORRECT_ROWS: Advice("Correct or drop the rows that are wrong."),
    Remedy.KEEP_OUTLIERS: Advice("Give {} to fit every row as it is.", "max_error", "--max-error"),
    Remedy.NARROW_PROTECT: Advice("Send rows from there, or narrow {}.", "protect", "--protect"),
    Remedy.PROTECT_UNMEASURED: Advice(
        "To freeze a stretch unseen, {}.", "POST it to protection", "run `retcert protect`"
    ),
}


def advised(finding: str, remedies: Iterable[Remedy], interface: Literal["api", "command"]) -> str:
    """Return the finding, followed by a sentence for each remedy."""
    advice = (ADVICE[remedy] for remedy in remedies)
    return " ".join([finding, *(a.sentence.format(getattr(a, interface)) for a in advice)])

"""The wording of each remedy, for the API, for the command and for the pages."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

from retcert.decision import Remedy


class Advice(NamedTuple):
    """A sentence, and what stands for its `{}` in each interface.

    `command` is an option to send the same file with, or "run `retcert ...`".
    """

    sentence: str
    api: str = ""
    command: str = ""


ADVICE = {
    Remedy.SCALE: Advice("Use {} to apply the safe part.", "on_excess scale", "--on-excess scale"),
    Remedy.PROJECT: Advice(
        "Use {} to apply the nearest safe change.", "on_excess project", "--on-excess project"
    ),
    Remedy.LEARN: Advice(
        "To fit within what is retained, {}.",
        "send rows to observations",
        "run `retcert observe ID FILE`",
    ),
    Remedy.LARGER_BUDGET: Advice(
        "For more room, {}.",
        "create a session with a larger tau",
        "run `retcert create linear --tau LARGER ...`",
    ),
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
    Remedy.MORE_CELLS: Advice(
        "To draw finer detail, {}.",
        "create a session with more cells",
        "run `retcert create spline --cells MORE ...`",
    ),
    Remedy.CROSS_VALIDATE: Advice(
        "Send some rows of each sort, or use {} to cross-validate.",
        "no validation",
        "--column validation=",
    ),
    Remedy.LOWER_MIN_GAIN: Advice(
        "Use {} to take a gain this small.", "a lower min_gain", "--min-gain LOWER"
    ),
    Remedy.RAISE_MAX_ERROR: Advice(
        "Use {} if the noise is this large.", "a higher max_error", "--max-error HIGHER"
    ),
    Remedy.CORRECT_ROWS: Advice("Correct or drop the rows that are wrong."),
    Remedy.KEEP_OUTLIERS: Advice(
        "Use {} to take every row as real.", "keep_outliers", "--keep-outliers"
    ),
    Remedy.NARROW_PROTECT: Advice(
        "Send rows from there, or use {} for less.", "protect", "--protect A B"
    ),
    Remedy.PROTECT_UNMEASURED: Advice(
        "To freeze a stretch unseen, {}.",
        "POST it to protection with unmeasured",
        "run `retcert protect ID A B --unmeasured`",
    ),
}


def advised(finding: str, remedies: Iterable[Remedy], interface: Literal["api", "command"]) -> str:
    """Return the finding, followed by a sentence for each remedy."""
    advice = (ADVICE[remedy] for remedy in remedies)
    return " ".join([finding, *(a.sentence.format(getattr(a, interface)) for a in advice)])


def with_command(code: str, session_id: str, action: str) -> tuple[str, str]:
    """Return a remedy's sentence for a page, and the whole command to run if there is one."""
    sentence, _, command = ADVICE[Remedy(code)]
    if command.startswith("--"):
        verb = "observe" if action == "observations" else "update"
        return f"{sentence.format('this')[:-1]}:", f"retcert {verb} {session_id} FILE {command}"
    if whole := re.fullmatch("run `(.*)`", command):
        return f"{sentence.format('run this')[:-1]}:", whole[1].replace(" ID", f" {session_id}")
    return sentence.format(command), ""

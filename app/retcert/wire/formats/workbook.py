"""Turns the first sheet of an .xlsx workbook into CSV, with a line for each of its rows.

A few bytes of a workbook can ask for any amount of memory, with two cells far apart or one long
text used many times, and calamine ends the process when it gets none. So it runs in a process of
its own, `workbook_process`, which is held to the memory that was reserved.
"""

import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from retcert.errors import TooLargeError, UnreadableError
from retcert.wire.formats import npz

MEDIA_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

_PROGRAM = Path(__file__).with_name("workbook_process.py")
_BYTES_TO_START = 48 * 2**20
_BYTES_PER_BYTE = 8
_SECONDS = 120


def is_workbook(body: bytes) -> bool:
    return body.startswith(b"PK\x03\x04")


def as_csv(
    body: bytes, decimal_mark: str, reserve: Callable[[int], None], admit: Callable[[int], None]
) -> bytes:
    """Return the sheet as UTF-8 with commas. `admit` is told of its size once unpacked."""
    try:
        unpacked = npz.unpacked_bytes(body)
    except UnreadableError:
        raise _unreadable("it is damaged or cut short") from None
    admit(unpacked)
    memory = _BYTES_TO_START + _BYTES_PER_BYTE * unpacked
    # What the process writes is at most half of what it may hold.
    reserve(memory + memory // 2)
    command = [sys.executable, "-P", str(_PROGRAM), str(memory), decimal_mark]
    try:
        done = subprocess.run(command, input=body, capture_output=True, timeout=_SECONDS)
    except subprocess.TimeoutExpired:
        raise TooLargeError(f"The workbook takes over {_SECONDS} s. Save it as CSV.") from None
    if done.returncode == 0:
        return done.stdout
    complaint = done.stderr.decode(errors="replace")
    if done.returncode < 0 or "MemoryError" in complaint or "limit exceeded" in complaint:
        raise TooLargeError(
            "The first sheet takes far more memory than its size suggests."
            " Delete any cells far from the table, or save it as CSV."
        )
    if done.returncode == 2 or "PanicException" in complaint:
        raise _unreadable(complaint.splitlines()[-1])
    raise RuntimeError(complaint)


def _unreadable(cause: str) -> UnreadableError:
    return UnreadableError(
        f"The body is no readable workbook: {cause:.200}. Save the table as CSV."
    )

"""Asks CleverCSV what stands between the cells, showing it the table and nothing else."""

import re
import threading
from itertools import groupby

import clevercsv

from retcert.wire.formats.table.form import DELIMITERS
from retcert.wire.formats.table.values import is_number

_SAMPLE_LINES = 100
_SAMPLE_WIDTH = 300
# CleverCSV changes a global limit while it works.
_DETECTING = threading.Lock()


def find_delimiter(text: str) -> str:
    with _DETECTING:
        dialect = clevercsv.Detector().detect(_sample(text), delimiters=list(DELIMITERS.values()))
    return "," if dialect is None else dialect.delimiter or " "


def _sample(text: str) -> str:
    """The longest run of rows of numbers near the end: a preamble may be of any kind."""
    end = text.rstrip("".join(DELIMITERS.values()) + "\r\n")[-(2**18) :]
    lines = [line for line in end.splitlines() if line.strip() and not line.startswith("#")]
    outlines = list(map(_outline, lines[-_SAMPLE_LINES:]))
    runs = [list(run) for numeric, run in groupby(outlines, _has_numbers) if numeric]
    longest = max(reversed(runs), key=len, default=outlines)
    return "\n".join(longest)


def _has_numbers(outline: str) -> bool:
    return outline.count("1") > 1


def _outline(line: str) -> str:
    """With 1 for a number and `a` for other text, whose spaces would pass for delimiters."""
    unpadded = re.sub(r" *([,;\t| ]) *", r"\1", line.strip(" ")[:_SAMPLE_WIDTH])
    # A comma that opens a number, as in `,591`, is no evidence of a delimiter.
    bare = re.sub(r"(?<![^;\t|])[-+]?,(?=\d)", "", unpadded)
    outline = re.sub(r'[^,;\t| "]+', lambda word: "1" if is_number(word[0]) else "a", bare)
    is_spaced_row = _has_numbers(outline) and not re.search("[,;\t|]", outline)
    return outline if is_spaced_row else re.sub(r"(1 )?a( [a1])*", "a", outline)

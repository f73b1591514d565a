"""Reads a lookup table out of its C form, which must hold the known code and nothing else."""

import re
from string import Template
from typing import Any

import numpy as np

from retcert.verify.formats import decoding, read_object
from retcert.verify.refutation import MalformedError, require

_CODE = Template("""
    $type $name($type x);
    $type $name($type x) {
        /* The size is negative, which stops the compiler, if the type is too short. */
        static const $type points[sizeof($type) >= $size ? $count : -1][2] = { $points };
        unsigned long low = 0, high = $last;
        if (x <= points[low][0]) { return points[low][1]; }
        if (x >= points[high][0]) { return points[high][1]; }
        while (high - low > 1) {
            const unsigned long middle = (low + high) / 2;
            if (x < points[middle][0]) { high = middle; } else { low = middle; }
        }
        return points[low][1]
            + (x - points[low][0]) / (points[high][0] - points[low][0])
            * (points[high][1] - points[low][1]);
    }
""")
"""The function whose rounding `table.py` bounds. Only its white space may differ."""

_CLAIM = re.compile(r"^ \* (version|inverse|interval|bound): +(.+?)\s*$", re.MULTILINE)
_SIGNATURE = re.compile(r"\s*(float|double)\s+([A-Za-z]\w*)\(", re.ASCII)
_NUMBER = r"(-?\d\.\d+e[-+]\d+)f?"
_POINT = re.compile(rf"\{{{_NUMBER},\s+{_NUMBER}\}}", re.ASCII)
# A compiler joins such lines first, and so could end the comment earlier than it seems to end.
_JOINED_LINES = re.compile(r"(\\|\?\?/)[\s\0]*[\r\n]")


def read_source(source: bytes) -> tuple[str, dict[str, Any]]:
    """Return the name of the function, and the fields that the table would have in JSON."""
    with decoding("the C file"):
        comment, _, code = source.decode().removeprefix("/*").partition("*/")
    claims = _CLAIM.findall(comment)
    if len(claims) != 4 or not (signature := _SIGNATURE.match(code)):
        raise MalformedError("this is not a C file that `retcert table` wrote")
    members = ", ".join(f'"{name}": {value}' for name, value in claims)
    fields = read_object(f"{{{members}}}".encode(), "the C file's first comment")
    c_type, name = signature.groups()
    dtype, constant = ("float32", "{:.8e}f") if c_type == "float" else ("float64", "{:.16e}")
    with np.errstate(all="ignore"):
        points = np.array(_POINT.findall(code), np.float64).reshape(-1, 2).astype(dtype)
    expected = _CODE.substitute(
        type=c_type,
        name=name,
        size=points.itemsize,
        count=len(points),
        last=len(points) - 1,
        points=" ".join(f"{{{', '.join(map(constant.format, row))}}}," for row in points.tolist()),
    )
    require(
        code.encode().split() == expected.encode().split() and not _JOINED_LINES.search(comment),
        "The C code is not that of a lookup table, so no bound is known to hold for it.",
    )
    return name, fields | {"x": points[:, 0], "y": points[:, 1], "dtype": dtype}

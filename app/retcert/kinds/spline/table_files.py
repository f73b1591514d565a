"""Writes a lookup table as CSV or as C, with users' labels as harmless text.

`evaluation_error` bounds the arithmetic of the C function, and the checker holds a copy of its
code. Files in the field must still verify, so the code may gain a new form but never change.
"""

import codecs
import re
from string import Template

from retcert.kinds.base import Document
from retcert.wire.formats.spreadsheet import csv_lines
from retcert.wire.spline.lookup import LookupTable

CSV, C = "text/csv", "text/x-c"

_SOURCE = Template("""\
/* A lookup table made by retcert. `retcert verify` checks this file against the session's export.
 *
 * input:    "$input"
 * output:   "$output"
 * version:  $version
 * inverse:  $inverse
 * interval: $interval
 * bound:    $bound
 *
 * The result is within the bound of $what, where the curve's x is in the interval.
 * That includes this code's rounding in IEEE 754 arithmetic, but not under -ffast-math.
 * An input outside [$first, $last] gives the result at the nearer end. NaN gives NaN.$caveat
 */

$type $name($type x);

$type $name($type x)
{
    /* The size is negative, which stops the compiler, if the type is too short. */
    static const $type points[sizeof($type) >= $size ? $count : -1][2] = {
$points
    };
    unsigned long low = 0, high = $last_index;

    if (x <= points[low][0]) {
        return points[low][1];
    }
    if (x >= points[high][0]) {
        return points[high][1];
    }
    while (high - low > 1) {
        const unsigned long middle = (low + high) / 2;
        if (x < points[middle][0]) {
            high = middle;
        } else {
            low = middle;
        }
    }
    return points[low][1]
        + (x - points[low][0]) / (points[high][0] - points[low][0])
        * (points[high][1] - points[low][1]);
}
""")
_GUESS = "\n * Part of the interval was never measured: there the curve is only a guess."
# Between the characters that would open or close a comment, or begin a trigraph.
_IN_C_TOKEN = re.compile(r"(?<=\*)(?=/)|(?<=/)(?=\*)|(?<=\?)(?=\?)")


def as_csv(table: LookupTable, name: str) -> Document:
    """Return a row of headings and the points, each of which reads back bit for bit."""
    head = csv_lines([(table.labels.x, table.labels.y)]) if table.labels else b"x,y\r\n"
    # Without the mark, Excel reads UTF-8 as its local code page.
    mark = b"" if head.isascii() else codecs.BOM_UTF8
    points = csv_lines(zip(table.x.tolist(), table.y.tolist(), strict=True))
    return Document(mark + head + points, CSV, f"{name}.csv")


def as_c(table: LookupTable, name: str) -> Document:
    single = table.dtype == "float32"
    # With so many digits, a constant is the same number even if a compiler rounds it twice.
    x, y = (
        [f"{value:.8e}f" if single else f"{value:.16e}" for value in column.tolist()]
        for column in (table.x, table.y)
    )
    plain = ("y", "x") if table.inverse else ("x", "y")
    labels = (table.labels.x, table.labels.y) if table.labels else plain
    source = _SOURCE.substitute(
        input=_in_comment(labels[0]),
        output=_in_comment(labels[1]),
        version=table.version,
        inverse=str(table.inverse).lower(),
        interval=list(table.interval),
        bound=table.bound,
        what="the inverse" if table.inverse else "the curve",
        first=f"{table.x[0]:.9g}",
        last=f"{table.x[-1]:.9g}",
        caveat="" if table.supported else _GUESS,
        type="float" if single else "double",
        size=4 if single else 8,
        name=name,
        count=len(x),
        last_index=len(x) - 1,
        points="\n".join(f"        {{{a}, {b}}}," for a, b in zip(x, y, strict=True)),
    )
    return Document(source.encode(), C, f"{name}.c")


def _in_comment(text: str) -> str:
    """Return one printable line. The quotes around it keep a backslash from joining two lines."""
    return _IN_C_TOKEN.sub(" ", "".join(c if c.isprintable() else " " for c in text))

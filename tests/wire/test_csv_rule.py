"""The rule for rows, header and other lines, on files as instruments and programs write them."""

import pytest

from retcert.errors import InvalidInputError
from retcert.wire import linear
from tests.wire.tables import X, Y, read, rows

FIRST_TWO = "column.x=column1&column.y=column2"
NEXT_TWO = "column.x=column2&column.y=column3"
CHANNELS = (
    "Channels\t2\t\t\nSamples\t5\t5\t\nStep\t0.5\t0.5\t\n***End***\t\t\t\nT\tx\ty\tComment\n"
    + rows("\t{x}\t{y}")
)
FILES = {
    "settings under spare names": (
        "x,y,Start,Step,\nIndex,Volt,-1e-3,1e-4,\n" + rows("{x},{y},"), "", [2]),
    "numbers in the preamble": (CHANNELS, "", [1, 2, 3, 4]),
    "the same by position": (CHANNELS, NEXT_TWO, [1, 2, 3, 4]),
    "the same heading twice": ("t,U,U\n" + rows("{x},{y},9"), FIRST_TWO, []),
    "a blank heading": (",U\ns,V\n" + rows("{x},{y}, "), "column.x=column1&column.y=U", [2]),
    "a label before the names": ("Data:  x  y\n" + rows(" {x} {y}"), FIRST_TWO, [1]),
    "spaces above tabs": (
        "Points: 5\n\nNo.   Raw Units    Level (K)\n\n" + rows("{n}\t{x}\t{y}"),
        "column.x=raw units&column.y=level", [1]),
    "units after a bare slash": ("n\tx/s\ty/(mW/mg)\n" + rows("1\t{x}\t{y}"), "", []),
    "a heading that starts with a digit": ("Range,1,8\n2Theta,I\n" + rows(), FIRST_TWO, [1]),
    "numbers for headings": ("nm,400,500\n" + rows("{n},{x},{y}"), NEXT_TWO, [1]),
    "settings beside the rows": (
        rows(",,{x},{y}").replace(",,", "Length,5,", 1), "column.x=column3&column.y=column4", []),
    "markers and no header": (
        "POINTS\t5\nDATA\n" + rows("{x}\t{y}") + "\nSpeed\t400\n", FIRST_TWO, [1, 2, 9]),
    "overloads first": ("x,y\nOL,OL\nOL,OL\nOL,OL\n" + rows(), "", [2, 3, 4]),
    "an overload first, and no header": ("OL,OL\n" + rows(), FIRST_TWO, [1]),
    "a gap in another column": (rows("{x},{y},1").replace(",1\n", ",\n", 1), FIRST_TWO, []),
    "a gap in the first column": (rows("1,{x},{y}").removeprefix("1"), NEXT_TWO, []),
    "pandas' names by position": (",0,1\n" + rows("{i},{x},{y}"), NEXT_TWO, [1]),
    "all quoted, and a spare cell": ('"x","y","z"\n' + rows('"{x}","{y}","9",'), "", []),
    "results under an empty row": ("x,y\n" + rows() + ",\nSlope,0.04\nR2,0.99\n", "", [8, 9]),
    "R with an empty note": ('"x" "y" "note"\n' + rows('"{n}" {x} {y} ""'), "", []),
    "R with commas": ('"x","y","note"\n' + rows('"{n}",{x},{y},""'), "", []),
    "a counter and a spare cell": ("n,x,y\n" + rows("{n},{x},{y},"), "", []),
    "two runs of savetxt": ("# x y\n" + rows("{x} {y}").replace("\n", "\n# x y\n", 1), "", [3]),
    "MATLAB": ("% x y\n" + rows("{x} {y}"), "", []),
    "Markdown": ("| x | y |\n|---|---|\n" + rows("| {x} | {y} |"), "", [2]),
    "a NUL in a note": ("x,y,note\n" + rows("{x},{y},a long note") + "# \0\n", "", [7]),
}  # fmt: skip


@pytest.mark.parametrize(("text", "query", "skipped"), FILES.values(), ids=FILES)
def test_the_rows_are_read_and_every_other_line_is_reported(text, query, skipped):
    request, origin = read(text, query)
    assert (request.x.tolist(), request.y.tolist()) == (X, Y)
    assert origin.skipped_lines.tolist() == skipped


@pytest.mark.parametrize(
    ("text", "query", "line", "cause"),
    [
        ("x\ty\tz\n" + rows("{n}\t{x}\t{y}\t"), "", 2, "row name"),
        ("x,y,note\n" + rows("{i},{x},{y},"), "", 2, "row name"),
        ('"x" "y" "z"\n' + rows('"{n}" {x} {y} '), "", 2, "row name"),
        ("x y z\n" + rows("{n} {x} {y} "), "", 2, "row name"),
        ("   x  y note\n" + rows("{i}  {x}  {y}"), "", 2, "row name"),
        ("x,y,Comment\n1,2,5\n2,3,5\n", "", 2, "stray delimiter"),
        ("x,y,sigma,z\n" + rows("{n},{x},{y},9,"), NEXT_TWO, 2, "row name"),
        ("# x y\n" + rows("{x} {y}") + "# y x\n" + rows("{y} {x}"), "", 7, "second header"),
        ("id,x,y\nUpper limit,9,9\n" + rows("{n},{x},{y}") * 30, "", 2, "may sum up"),
        (",x,y\n" + rows("{i},{x},{y}") + "All,1,2\n", "", 7, "may sum up"),
        ("x;y\n0;1\n1.000;2\n2.000;3\n", "", 3, "thousands"),
        ("x,y,sigma\ns,V,mV\n1,2,3\n", "", 1, "in the unit of y"),
        ("x (K),y,sigma (K)\n1,2,3\n", "", 1, "in the unit of y"),
        ("x,y,sigma (percent)\n1,2,3\n", "", 1, "in the unit of y"),
        ("x, K,y,z\n" + rows("{x},{y},9"), "", 2, "column.y=column2"),
        ("Data: y x\n" + rows("{y} {x}"), "", 2, "column.y=column2"),
        ('"x,y"\n' + rows('"{x},{y}"'), "", 2, "each line is one quoted cell"),
        ("x,y,y\n" + rows("{x},{y},9"), "", 1, "by position"),
        ("n,column1,column2\n" + rows("{n},{x},{y}"), FIRST_TWO, 1, "only one column"),
        (rows() + "Run 2\n" + rows("{x},{y},9") * 2, FIRST_TWO, 1, "like a row"),
        ("n/a,n/a\n" + rows(), FIRST_TWO, 1, "n/a"),
        (",id,x,y\n" + rows(",a{n},{x},{y}") + ",Total,1,2\n", "", 7, "may sum up"),
        ("x,y\n" + rows() + "Slope,0.04\n", "", 7, '"Slope"'),
        ("x,y\n01/02/2026,1\n", "", 2, "2026-01-31T08:30:00"),
        ("x,y\n2026-01-01,1\n20260102,2\n", "", 3, "2026-01-31T08:30:00"),
        ("x,y\n1,1\n2,2\n2026-01-01,3\n", "", 4, "expected a number"),
        ("x,y,Factor (batch)\n1,2,3\n", "", 1, "ambiguous as factor"),
        ("x,y,derivative [V/s]\n1,2,1\n", "", 1, "ambiguous as derivative"),
        ("x,y,Validation (lab)\n1,2,1\n", "", 1, "ambiguous as validation"),
        ("x,y,sigma (%)\n1,2,3\n", "", 1, "in the unit of y"),
        ("x,y (V),sigma (mV)\n1,2,3\n", "", 1, "in the unit of y"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_what_could_be_misread_is_refused(text, query, line, cause):
    try:
        _, origin = read(text, query)
    except InvalidInputError as error:
        message = str(error)
    else:
        pytest.fail(f"read lines {origin.lines}")
    assert f"line {line}" in message
    assert cause in message


@pytest.mark.parametrize(
    ("header", "query", "field"),
    [
        ("x,y,sigma (mV)", "", "sigma"),
        ("x,y / mV,Sigma [mV]", "", "sigma"),
        ("x,y (V),sigma\ns,,[V]", "", "sigma"),
        ("x,y,factor\ns,V,-", "", "factor"),
        ("x,y,FACTOR", "", "factor"),
        ("x,y,Factor (batch)", "column.factor=factor", "factor"),
        ("t,u,sigma", FIRST_TWO, "sigma"),
    ],
)
def test_an_optional_column_is_taken_where_its_meaning_is_plain(header, query, field):
    assert getattr(read(f"{header}\n1,2,3\n", query)[0], field).tolist() == [3]


def test_a_row_name_does_not_shift_an_optional_column_beside_positions():
    text = '"t" "u" "gain" "sigma" "note"\n' + rows('"{n}" {x} {y} 7 0.5 ""')
    request, origin = read(text, NEXT_TWO)
    assert (request.sigma.tolist(), origin.headings["y"]) == ([0.5] * len(X), ["u"])


def test_times_are_seconds_in_utc_unless_they_say_otherwise():
    times = ["1970-01-02", "1970-01-02 00:00:01", "1970-01-02T01:00:02.25+01:00", "19691231T2359Z"]
    request, _ = read("x;y\n" + "".join(f"{time};1,5\n" for time in times))
    assert request.x.tolist() == [86400, 86401, 86402.25, -60]


def test_a_time_is_a_feature_only_if_it_is_asked_for():
    text = "at,a,y\n1970-01-02,1,2\n"
    assert read(text, model=linear.Observe)[0].x.tolist() == [[1]]
    assert read(text, "column.x=at,a", model=linear.Observe)[0].x.tolist() == [[86400, 1]]


def test_the_headings_come_back_as_written():
    _, origin = read("t (s),,U\n1,2,3\n", "column.x=T&column.y=column2")
    assert origin.headings == {"x": ["t (s)"], "y": ["column2"]}


def test_endless_lines_without_a_row_are_refused():
    with pytest.raises(InvalidInputError, match="too many lines"):
        read("x,y\n1,2\n" + "\n" * 2**20 + "3,4\n")

"""What cannot be read with certainty is refused by its line, and no row goes missing."""

import tracemalloc
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from retcert.errors import InvalidInputError, RetcertError, UnreadableError
from retcert.wire import linear
from retcert.wire.spline import requests
from tests.wire.tables import read

GOOD = "1.5,2.5,ok\n"
BAD_ROWS = {
    "1.5,,ok": "an empty cell",
    ",2.5,ok": "an empty cell",
    "1.5,n/a,ok": '"n/a"',
    "NA,NA,": '"NA"',
    "1.5,OVLD,ok": '"OVLD"',
    "1.5 V,2.5 V,ok": '"1.5 V"',
    "1_5,2.5,ok": '"1_5"',
    "#N/A,2.5,ok": '"#N/A"',
    "#DIV/0!,#DIV/0!,": '"#DIV/0!"',
    "1.5": "1 cell",
    "1,5,2.5,ok": "4 cells",
    "1,5,2.5,": "4 cells",
    "1.5;2.5;ok": "1 cell",
    '"1,234",2.5,ok': "decimal=comma",
}


def refusal(text, query="", **options):
    with pytest.raises(InvalidInputError) as caught:
        read(text, query, **options)
    return str(caught.value)


@pytest.mark.parametrize(("above", "below"), [(0, 30), (700, 700), (30, 0)])
@pytest.mark.parametrize(("row", "cause"), BAD_ROWS.items())
def test_a_bad_row_is_named_by_its_line_wherever_it_stands(row, cause, above, below):
    message = refusal(f"Run 7\n\nx,y,note\n{GOOD * above}{row}\n{GOOD * below}")
    assert f"line {4 + above}" in message
    assert cause in message


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("temp,emf\nK,mV\n1,2\n", 1, '"temp", "emf", expected one named "x"'),
        ("# temp emf\n1 2\n", 1, "column.x=NAME"),
        ("0,1\n0.5,2.5\n", 1, "names or the first row"),
        ("1,2,3\n4,5,6\n", 1, "column.y=column2"),
        ("x,y,y\n1,2,3\n", 1, "only one column"),
        ("x,y\n", 1, "no numbers"),
        ("x\n1\n2\n", 2, "a name for each column"),
        ("1,2\nx,y\n3,4\n", 1, "above the header"),
        ("x,y\n1,2\nx,y\n3,4\n", 3, '"x"'),
        ("x,y\n1,2\nprobe changed\n3,4\n", 3, "among the rows"),
        ("x,y\n1,2\n3,4\nbad,bad\n", 4, '"bad", expected a number'),
        ("x,y\nOVLD,OVLD\n1,2\n", 2, '"OVLD"'),
        ("# x against y\ntime,temp,emf\n1,2,3\n", 2, "column.x=NAME"),
        ("x,y\n1,2\n3.54.5\n", 3, "1 cell"),
        ("x,y,note1,2\n3,4\n", 2, "2 cells"),
        ('"","x","y"\n"1,1,2\n"2",3,4\n', 2, "still open"),
        ("x,y\n1,5,2\n2,5,3\n", 2, "3 cells"),
        ("id x y z\na 1 2 3\n1 2 3\nc 1 2 3\n", 3, "3 cells"),
        ('x,y,note\n1,2,"open\n3,4,b\n5,6,c"\n', 2, "still open on line 3"),
        ('x,y,note\n1,2,a\n1,2,"open\n' + "no number\n" * 20_000 + "3,4,b\n", 3, "left open"),
        ("id,x,y\na,1,2\nb,3,4\nTotal,4,6\n", 4, "may sum up"),
        ("id,x,y\n#1,1,2\n#2,3,4\n", 2, '"#1"'),
        ("at,x,y\n10:00,ERR,ERR\n10:01,1,2\n", 2, '"ERR"'),
        ("at,x,y\nS-1,1,2\nS-2,,\n", 3, "an empty cell"),
        ("metal,x,y\ncopper,1,2\ncopper,,\n", 3, "an empty cell"),
        ("metal,x,y\ncopper,,\ncopper,1,2\n", 2, "an empty cell"),
        ("x;y\n1,5;2\n2.5;3\n", 3, '"2.5"'),
        ("x;y\n950;2\n1.050;3\n", 3, "decimal=comma"),
        ("x\ty\n1,250\t2\n", 2, "decimal=comma"),
        ("x,y,validation\n1,2,maybe\n", 2, "true or false"),
    ],
    ids=lambda value: repr(value)[:40],
)
def test_a_doubtful_file_is_refused_with_the_cause_and_the_line(text, line, cause):
    message = refusal(text)
    assert f"line {line}" in message
    assert cause in message


def test_many_bad_cells_make_one_short_message():
    assert refusal("x,y\n" + "1,n/a\n" * 2000).endswith("(2000 faults in all)")


def test_a_feature_with_a_bad_cell_is_not_left_out():
    message = refusal("a,b,y\n1,?,3\n4,5,6\n", model=linear.Observe)
    assert message.startswith('/x/0/1: line 2, column "b"')


def test_a_workbook_is_told_from_text():
    with pytest.raises(UnreadableError, match="as CSV"):
        read(b"PK\x03\x04\x14\x00\x06\x00\x08\x00\x00\x00!\x00[Content_Types].xml")


@pytest.mark.parametrize(
    "text",
    [
        "x,y\n" + "1,2\n" * 20_000,
        "x,y\n" + "10," * 300_000,
        "x,y,\U0001f600\n" + "0.123456,2,\n" * 20_000,
    ],
    ids=["short rows", "one long row", "wide characters"],
)
def test_no_more_memory_is_spent_than_was_reserved(text):
    body, reserved = text.encode(), []
    read("x,y,°\n1,2,\n")
    tracemalloc.start()
    with suppress(InvalidInputError):
        read(body, reserve=reserved.append)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < sum(reserved)


FLOATS = st.floats(allow_nan=False, allow_infinity=False)


@settings(max_examples=60)
@given(
    st.lists(st.tuples(FLOATS, FLOATS, st.sampled_from(["", "\n", "# a, b\n"])), min_size=1),
    st.sampled_from([",.", ";.", ";,", "\t.", " ."]),
)
def test_every_row_is_read_bit_for_bit_and_traced_to_its_line(table, dialect):
    delimiter, mark = dialect
    text, lines = f"x{delimiter}y\n", []
    for x, y, before in table:
        text += before + f"{x!r}{delimiter}{y!r}\n".replace(".", mark)
        lines.append(text.count("\n"))
    request, origin = read(text)
    assert list(zip(request.x, request.y, strict=True)) == [row[:2] for row in table]
    assert origin.lines.tolist() == lines


PIECES = [
    *"xy12,,;.\t |\"'#-e\n\n\r\\\x1c\xa0\u0663\u00b2",
    "x,y\n",
    "1,2\n",
    "1,234",
    "Total",
    "y1",
]


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from(PIECES), max_size=30).map("".join) | st.binary(max_size=30),
    st.sampled_from([requests.Observe, linear.Observe]),
    st.sampled_from(["", "decimal=comma", "delimiter=space", "column.y=column2", "column.x=1,2"]),
)
def test_any_body_is_read_or_refused(body, model, query):
    with suppress(RetcertError):
        request, origin = read(body, query, model=model)
        assert len(request.x) == len(request.y) == len(origin.lines)

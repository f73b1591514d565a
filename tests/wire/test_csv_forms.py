"""Files as people and programs save them are read as the clean one is."""

import io

import numpy as np
import pytest

from retcert.wire import linear
from tests.wire.tables import X, Y, read, rows

PREAMBLE = (
    "Dilatometer DL-4, firmware 2.1\nOperator: Lab 3; night shift\nDate,2024-03-01\nGain,5\n"
    'Range,0,10\n"Probe ""B"", 3 mm"\n\n[Data]\n'
)
FORMS = {
    "clean": "x,y\n" + rows(),
    "no last line end": "x,y\n" + rows().rstrip(),
    "CRLF": "x,y\r\n" + rows(end="\r\n"),
    "CR": "x,y\r" + rows(end="\r"),
    "doubled line ends": "x,y\r\r\n" + rows(end="\r\r\n"),
    "Ctrl-Z": "x,y\n" + rows() + "\x1a",
    "capitals, y first": "Y,X\n" + rows("{y},{x}"),
    "padded": " x , y \n" + rows("{x:10} , {y:10} "),
    "space after comma": '"x", "y", "note"\n' + rows('{x}, {y}, "a, b"'),
    "all quoted": '"x","y"\n' + rows('"{x}","{y}"'),
    "semicolons": "x;y\n" + rows("{x};{y}"),
    "German": "x;y\n" + rows("{x};{y}", ","),
    "German with a date": "Zeit;x;y\n" + rows("0{n}/03/2024 10:00;{x};{y}", ","),
    "German exponents": "x;y\n" + rows("{x:.6E};{y:.6E}", ","),
    "tabs": "x\ty\n" + rows("{x}\t{y}"),
    "tabs, decimal commas": "x\ty\n" + rows("{x}\t{y}", ","),
    "bars": "x | y\n" + rows("{x} | {y}"),
    "aligned": "     x (K)     y [mV]\n" + rows("{x:10} {y:10}  "),
    "aligned with tabs": "x\t\ty\n" + rows("{x}\t\t{y}"),
    "LibreOffice, German": "x,y\n" + rows('"{x}","{y}"', ","),
    "sep line": "sep=;\nx;y\n" + rows("{x};{y}", ","),
    "thousands commas": "x,y\n" + rows('"{x:,}","{y:,}"'),
    "thousands points": "x;y\n" + rows("{x:_};{y:_}", ",").replace("_", "."),
    "thousands spaces": "x;y\n" + rows("{x:_};{y:_}", ",").replace("_", "\u202f"),
    "thousands apostrophes": "x;y\n" + rows("{x:_};{y:_}").replace("_", "'"),
    "typographic minus": "x,y\n" + rows().replace("-", "\u2212"),
    "Fortran": "x y\n" + rows("{x:+.6E} {y}").replace("E", "D").replace("0.591", ".591E0"),
    "trailing delimiters": "x,y,\n" + rows("{x},{y},"),
    "trailing delimiters under the header": "x;y\n" + rows("{x};{y};"),
    "trailing delimiter in the header": "x,y,\n" + rows(),
    "empty first column": ",,\n,x,y\n" + rows(",{x},{y}") + ",,\n" * 3,
    "pandas": ",x,y\n" + rows("{i},{x},{y}"),
    "R write.csv": '"","x","y"\n' + rows('"{n}",{x},{y}'),
    "R write.csv2": '"";"x";"y"\n' + rows('"{n}";{x};{y}', ","),
    "R write.table": '"x" "y"\n' + rows('"{n}" {x} {y}'),
    "column named #": "#,x,y\n" + rows("{n},{x},{y}"),
    "units in the names": "x (°C),Y [µV]\n" + rows(),
    "units after a slash": "x / K,y / mV\n" + rows(),
    "row of units": "x,y\n°C,1e-6/K\n" + rows(),
    "group names": "Input,Output\nx,y\n(K),(m/s2)\n" + rows(),
    "title": "Run 7\n\nx,y\n" + rows(),
    "padded title": "Run 7 of x, y and z;;\n;;\nx;y;note\n" + rows("{x};{y};", ","),
    "preamble": PREAMBLE + "x,y\n" + rows(),
    "long preamble, tabs": PREAMBLE * 20 + "x\ty\n" + rows("{x}\t{y}", ","),
    "comments": '# x,y, by the 5" gauge\nx,y\n# first\n' + rows(end="\n#9,9\n# fine\n"),
    "empty rows": "\n\nx,y\n\n" + rows(end="\n,\n  \n"),
    "footer": "x,y\n" + rows() + "\nMean,403.8\n5 rows\nEnd of data\n",
    "notes": "x,y,note\n" + rows('{x},{y},"a, b;\nsaid ""c"""'),
    "notes left out": "x,y,note\n" + rows().replace("7.0", "7.0,it's 5\" off"),
    "words between": "when,x,who,y\n" + rows("1 Mar 2024 10:00,{x},lab of the day,{y}"),
}


def assert_is_the_table(request):
    assert (request.x.tolist(), request.y.tolist()) == (X, Y)


@pytest.mark.parametrize("text", FORMS.values(), ids=FORMS)
def test_every_form_of_the_table_gives_the_same_numbers(text):
    assert_is_the_table(read(text)[0])


@pytest.mark.parametrize("delimiter", " ,\t;")
@pytest.mark.parametrize("header", ["", "y,x", "y x", "y, x", "y\tx", "made today\ny;x"])
def test_whatever_savetxt_writes_is_read(delimiter, header):
    file = io.BytesIO()
    np.savetxt(file, np.transpose([Y, X] if header else [X, Y]), delimiter=delimiter, header=header)
    assert_is_the_table(read(file.getvalue())[0])


@pytest.mark.parametrize("charset", ["", "utf-8", "iso-8859-1", "nonsense"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"]
)
def test_names_are_found_in_any_usual_encoding_whatever_is_declared(encoding, charset):
    text = "Température °C;Durée (µs)\r\n" + rows("{x:_};{y}", ",", "\r\n").replace("_", "\xa0")
    query = "column.x=température °C&column.y=Durée"
    assert_is_the_table(read(text.encode(encoding), query, charset=charset)[0])


@pytest.mark.parametrize(
    ("charset", "x", "y"), [("windows-1251", "Температура", "Ток"), ("shift_jis", "温度", "電圧")]
)
def test_another_encoding_is_read_when_declared(charset, x, y):
    body = f"{x},{y}\n{rows()}".encode(charset)
    assert_is_the_table(read(body, f"column.x={x}&column.y={y}", charset=charset)[0])


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("Temp K,x,EMF\n" + rows("{x},9,{y}"), "column.x=temp_k&column.y=emf"),
        ("x,y\n" + rows("{y},{x}"), "column.x=y&column.y=x"),
        ("x y\n" + rows("{x} {y}", ","), "delimiter=space"),
        ("t,T\n" + rows(), "column.x=t&column.y=T"),
        ('"a, b",y\n' + rows(), "column.x=a, b"),
        (",0,1\n" + rows("{i},{x},{y}"), "column.x=0&column.y=1"),
        (rows("10:0{i},{y},{x}"), "column.x=column3&column.y=column2"),
        ("x,y,sigma\n" + rows("{x},{y},wide"), "column.sigma="),
    ],
)
def test_the_query_names_the_columns(text, query):
    assert_is_the_table(read(text, query)[0])


def test_optional_columns_and_the_query_fill_the_other_fields():
    text = "Validation;y;x;Sigma\nWAHR;1;2;0,5\nfalse;3;4;1\n"
    request, _ = read(text, "protect=0,1.5&derivative=1&method=smooth")
    assert (request.validation.tolist(), request.sigma.tolist()) == ([True, False], [0.5, 1])
    assert (request.protect, request.derivative, request.method) == ((0, 1.5), True, "smooth")


@pytest.mark.parametrize(
    ("text", "query", "x"),
    [
        ("x;y\n1,250;1\n2,500;2\n", "", [1.25, 2.5]),
        ("x\ty\n,591E0\t24,41E0\n-,5\t1,5\n1,5\t,25\n", "", [0.591, -0.5, 1.5]),
        ("x;y\n1.250;1\n2.500;2\n", "", [1.25, 2.5]),
        ("x;y\n1,250;1\n2,500;2\n", "decimal=point", [1250, 2500]),
        ("x;y\n950;1\n2.500;2\n", "decimal=comma", [950, 2500]),
        ('x,y\n950,0.5\n"2,500",2\n', "", [950, 2500]),
        ("x;y\n950;1.000,5\n2.500;2\n", "", [950, 2500]),
        ('x,y\n"1,250",1\n"2,500","0,5"\n', "", [1.25, 2.5]),
    ],
)
def test_the_other_cells_or_the_query_settle_the_decimal_mark(text, query, x):
    assert read(text, query)[0].x.tolist() == x


@pytest.mark.parametrize(
    ("text", "query", "y"),
    [
        ("a,b,y\n1,2,3\n4,5,6\n", "", [3, 6]),
        ("Y,b,a\n3,1,2\n6,4,5\n", "", [3, 6]),
        ("x_10,y,X2\n2,3,1\n5,6,4\n", "", [3, 6]),
        (",Unnamed: 0,day,a,tag,b,y\n0,0,01.03.2024,1,p,2,3\n1,1,02.03.2024,4,q,5,6\n", "", [3, 6]),
        ("id,b,a,out\n7,2,1,3\n8,5,4,6\n", "column.x=a,b&column.y=out", [3, 6]),
        ("a,q,b,p\n1,7,2,3\n4,8,5,6\n", "column.y=p,q", [[3, 7], [6, 8]]),
        ("a,y2,b,y1\n1,7,2,3\n4,8,5,6\n", "", [[3, 7], [6, 8]]),
        ("0,1,y\n1,2,3\n4,5,6\n", "", [3, 6]),
        ("1 2 3\n4 5 6\n", "column.y=column3", [3, 6]),
    ],
)
def test_features_are_the_other_columns_of_numbers_or_those_listed(text, query, y):
    request, _ = read(text, query, model=linear.Observe)
    assert (request.x.tolist(), request.y.tolist()) == ([[1, 2], [4, 5]], y)


@pytest.mark.parametrize("delimiter", ",;\t ")
def test_thousands_of_columns_are_read_bit_for_bit(delimiter):
    table, file = np.random.default_rng(0).normal(size=(8, 3001)), io.BytesIO()
    names = delimiter.join(["y", *(f"f{i}" for i in range(3000))])
    np.savetxt(file, table, delimiter=delimiter, header=names, comments="")
    request, _ = read(file.getvalue(), model=linear.Observe)
    assert np.array_equal(np.column_stack([request.y, request.x]), table)

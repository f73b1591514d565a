"""One small table, and the means to write it in many ways and to read it back."""

import io
from string import ascii_uppercase
from urllib.parse import parse_qsl
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile

from retcert.wire import linear
from retcert.wire.formats.table import reader
from retcert.wire.formats.table.form import Form
from retcert.wire.spline import requests

X = [-2.5, 0.125, 3.0, 1250.75, 40.0]
Y = [0.591, -1.25, 7.0, 12.5, 2000.25]
_FORMS = {model: Form(model) for model in (requests.Observe, linear.Observe)}


def rows(pattern="{x},{y}", mark=".", end="\n"):
    """`pattern` may use the row's index i and its number n too."""
    lines = (
        pattern.format(x=x, y=y, i=i, n=i + 1) for i, (x, y) in enumerate(zip(X, Y, strict=True))
    )
    return "".join(line.replace(".", mark) + end for line in lines)


def read(text, query="", *, model=requests.Observe, charset="", reserve=lambda size: None):
    """The request, and where its rows came from."""
    body = text if isinstance(text, bytes) else text.encode()
    asked = _FORMS[model].read(dict(parse_qsl(query, keep_blank_values=True)), charset)
    fields, origin = reader.decode(body, asked, reserve)
    return model.parse(fields), origin


def workbook(cells, *, texts=()):
    """An .xlsx file of `cells` by address. A tuple is a cell's type and its stored value."""
    by_row = {}
    for address, value in cells.items():
        kind, stored = value if isinstance(value, tuple) else ("n", value)
        if isinstance(value, str):
            kind, stored = "str", escape(value)
        cell = f'<c r="{address}" t="{kind}"><v>{stored}</v></c>'
        by_row.setdefault(int(address.lstrip(ascii_uppercase)), []).append(cell)
    lines = "".join(f'<row r="{row}">{"".join(own)}</row>' for row, own in sorted(by_row.items()))
    office = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    members = {
        "_rels/.rels": f'<Relationships><Relationship Id="a" Type="{office}/officeDocument"'
        ' Target="xl/workbook.xml"/></Relationships>',
        "xl/workbook.xml": f'<workbook xmlns:r="{office}"><sheets>'
        '<sheet name="Old" sheetId="1" state="hidden" r:id="b"/>'
        '<sheet name="Run" sheetId="2" r:id="a"/></sheets></workbook>',
        "xl/_rels/workbook.xml.rels": "<Relationships>"
        f'<Relationship Id="a" Type="{office}/worksheet" Target="worksheets/sheet1.xml"/>'
        f'<Relationship Id="b" Type="{office}/worksheet" Target="worksheets/sheet2.xml"/>'
        "</Relationships>",
        "xl/worksheets/sheet1.xml": f"<worksheet><sheetData>{lines}</sheetData></worksheet>",
        "xl/worksheets/sheet2.xml": "<worksheet><sheetData/></worksheet>",
        "xl/sharedStrings.xml": f"<sst>{''.join(f'<si><t>{t}</t></si>' for t in texts)}</sst>",
    }
    file = io.BytesIO()
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def column(letter, first_row, *values):
    return {f"{letter}{row}": value for row, value in enumerate(values, first_row)}

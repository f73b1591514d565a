"""One small table, and the means to write it in many ways and to read it back."""

from urllib.parse import parse_qsl

from retcert.wire import linear, spline
from retcert.wire.formats.table import reader
from retcert.wire.formats.table.form import Form

X = [-2.5, 0.125, 3.0, 1250.75, 40.0]
Y = [0.591, -1.25, 7.0, 12.5, 2000.25]
_FORMS = {model: Form(model) for model in (spline.Observe, linear.Observe)}


def rows(pattern="{x},{y}", mark=".", end="\n"):
    """`pattern` may use the row's index i and its number n too."""
    lines = (
        pattern.format(x=x, y=y, i=i, n=i + 1) for i, (x, y) in enumerate(zip(X, Y, strict=True))
    )
    return "".join(line.replace(".", mark) + end for line in lines)


def read(text, query="", *, model=spline.Observe, charset="", reserve=lambda size: None):
    """The request, and where its rows came from."""
    body = text if isinstance(text, bytes) else text.encode()
    asked = _FORMS[model].read(dict(parse_qsl(query, keep_blank_values=True)), charset)
    fields, origin = reader.decode(body, asked, reserve)
    return model.parse(fields), origin

"""Reads the docstrings of a model's fields from its source, when a schema needs them.

Pydantic's `use_attribute_docstrings` reads them as each class is defined, at every command's start.
"""

import ast
import inspect
import sys
from functools import cache
from itertools import pairwise


def field_docstrings(model: type) -> dict[str, str | None]:
    """Return each field's docstring, if any, from the class that last declared the field."""
    found: dict[str, str | None] = {}
    for base in reversed(model.__mro__):
        if base.__module__.startswith("retcert."):
            body = _class_bodies(base.__module__).get(base.__name__, [])
            for field, following in pairwise([*body, ast.Pass()]):
                if isinstance(field, ast.AnnAssign):
                    docstring = ast.get_docstring(ast.Module([following], []))
                    found[ast.unparse(field.target)] = docstring
    return found


@cache
def _class_bodies(module: str) -> dict[str, list[ast.stmt]]:
    statements = ast.parse(inspect.getsource(sys.modules[module])).body
    return {each.name: each.body for each in statements if isinstance(each, ast.ClassDef)}

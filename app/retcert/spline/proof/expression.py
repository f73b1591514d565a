"""Reads a formula's text into a tree of known operations. Nothing here runs the text."""

import ast
import re
import sys
import threading
from typing import NamedTuple, TypeAlias

import numpy as np

from retcert.errors import InvalidInputError
from retcert.spline.proof.formula_functions import (
    FUNCTIONS,
    NEGATION,
    OPERATORS,
    SYNONYMS,
    Function,
    Operator,
)

ARGUMENT = ("carrier", "formula")
MAX_LENGTH = 2000
MAX_OPERATIONS = 200
"""Bounds the work for each x, and with it the depth of the tree."""

CONSTANTS = {"pi": np.float64(np.pi), "e": np.float64(np.e)}

_TOKEN = re.compile(
    r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|[-+*/() ]|(?P<name>[A-Za-z_]\w*)|(?P<other>.)", re.ASCII
)
_HINTS = {"^": "** for a power", ",": "a decimal point, and functions of one argument"}
# Before Python 3.11.8, two threads in `ast.parse` at once can raise SystemError.
_PARSING = threading.Lock()


class Variable:
    """The x of a formula."""


class Call(NamedTuple):
    function: Function
    argument: "Expression"


class Binary(NamedTuple):
    operator: Operator
    left: "Expression"
    right: "Expression"


Expression: TypeAlias = Variable | np.float64 | Call | Binary


def parse(text: str) -> Expression:
    """Return the tree of `text`, with each part that does not depend on x worked out."""
    if len(text) > MAX_LENGTH:
        raise _refusal(f"{len(text)} characters", f"at most {MAX_LENGTH}")
    line = re.sub(r"\s", " ", text)
    _require_known_tokens(line)
    source = line.strip()
    try:
        with _PARSING:
            tree = ast.parse(source, mode="eval").body
    except SyntaxError as error:
        expected = "an expression such as 2*x**2 + sin(x), with every * written out"
        raise _refusal(f"{_excerpt(source)} ({error.msg})", expected) from None
    except (RecursionError, MemoryError):
        raise _refusal("too deep a nesting", f"at most {MAX_OPERATIONS} operations") from None
    operations = sum(isinstance(n, ast.BinOp | ast.UnaryOp | ast.Call) for n in ast.walk(tree))
    if operations > MAX_OPERATIONS:
        raise _refusal(f"{operations} operations", f"at most {MAX_OPERATIONS}")
    with np.errstate(all="ignore"):
        return _translate(tree, source)


def _require_known_tokens(line: str) -> None:
    """Refuse keywords, strings and the like, about some of which Python's parser would warn."""
    known = {"x", *CONSTANTS, *FUNCTIONS, *SYNONYMS}
    for token in _TOKEN.finditer(line):
        found = f"{_excerpt(token[0])} at character {token.start() + 1}"
        if token["other"]:
            raise _refusal(found, _HINTS.get(token[0], "a number, a name, + - * / ** or ( )"))
        if token["name"] and token[0] not in known:
            raise _refusal(found, f"x, {', '.join(CONSTANTS)} or one of {', '.join(FUNCTIONS)}")


def _translate(node: ast.expr, source: str) -> Expression:
    result: Expression
    match node:
        case ast.Name("x"):
            result = Variable()
        case ast.Name(name) if name in CONSTANTS:
            result = CONSTANTS[name]
        case ast.Constant(int(number) | float(number)):
            result = np.float64(number if number <= sys.float_info.max else np.inf)
        case ast.UnaryOp(ast.UAdd(), operand):
            result = _translate(operand, source)
        case ast.UnaryOp(ast.USub(), operand):
            result = _call(NEGATION, _translate(operand, source))
        case ast.Call(ast.Name(name), [argument], []) if SYNONYMS.get(name, name) in FUNCTIONS:
            result = _call(FUNCTIONS[SYNONYMS.get(name, name)], _translate(argument, source))
        case ast.BinOp(left, op, right) if type(op).__name__ in OPERATORS:
            operator = OPERATORS[type(op).__name__]
            result = _binary(operator, _translate(left, source), _translate(right, source))
        case _:
            expected = "a number, x, + - * / **, or a function with one argument such as sin(x)"
            raise _refusal(_excerpt(source[node.col_offset : node.end_col_offset]), expected)
    if isinstance(result, np.float64) and not np.isfinite(result):
        part = _excerpt(source[node.col_offset : node.end_col_offset])
        raise _refusal(f"{part}, which is {result}", "a finite number")
    return result


def _call(function: Function, argument: Expression) -> Expression:
    if isinstance(argument, np.float64):
        return np.float64(function.value(argument))
    return Call(function, argument)


def _binary(operator: Operator, left: Expression, right: Expression) -> Expression:
    if isinstance(left, np.float64) and isinstance(right, np.float64):
        return np.float64(operator.value(left, right))
    return Binary(operator, left, right)


def _excerpt(text: str) -> str:
    return ascii(text if len(text) <= 60 else f"{text[:57]}...")


def _refusal(found: str, expected: str) -> InvalidInputError:
    return InvalidInputError.at(ARGUMENT, f"found {found}, expected {expected}")

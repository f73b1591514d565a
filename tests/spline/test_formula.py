from contextlib import suppress

import mpmath
import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from retcert.errors import InvalidInputError
from retcert.spline.proof.expression import MAX_OPERATIONS
from retcert.spline.proof.formula import Formula
from retcert.spline.proof.formula_functions import FUNCTIONS

X = np.array([0.11, 0.37, 0.5, 0.93])
ORACLES = {
    "abs": abs,
    "log2": lambda u: mpmath.log(u, 2),
}

formulas = st.recursive(
    st.sampled_from(["x", "x", "x", "pi", "0", "1", "2", "3", "0.5", "(-1)", "(-2)", "1e300"]),
    lambda inner: st.one_of(
        st.builds("{}({})".format, st.sampled_from([*FUNCTIONS, "-"]), inner),
        st.builds("({}{}{})".format, inner, st.sampled_from(["+", "-", "*", "/", "**"]), inner),
    ),
    max_leaves=6,
)
fragments = st.sampled_from(
    [*"x()+-*/^,.e_j[]'\\#=: \n\0²", "**", "sin", "1", "0x", "if", "or", "1e999", "lambda", "True"]
)


def assert_matches(text, oracle, x=X):
    with mpmath.workdps(40):
        values = [float(oracle(mpmath.mpf(point))) for point in x]
        slopes = [float(mpmath.diff(oracle, point)) for point in x]
    assert Formula(text).evaluate(x) == pytest.approx(values, rel=1e-13)
    assert Formula(text).evaluate(x, True) == pytest.approx(slopes, rel=1e-13)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_function_has_mpmaths_value_and_slope(name):
    oracle = ORACLES.get(name) or getattr(mpmath, name)
    shift = {"acosh": 1, "abs": -0.2}.get(name, 0)

    assert_matches(f"{name}(x*x + {shift})", lambda x: oracle(x * x + shift))


@pytest.mark.parametrize(
    ("text", "oracle"),
    [
        ("-x**2 + 2**-x", lambda x: -(x**2) + 2 ** (-x)),
        ("x**x**2", lambda x: x ** (x**2)),
        ("(x - 3)**3 / (x - 2)**-2", lambda x: (x - 3) ** 3 * (x - 2) ** 2),
        ("1 - x - 1/2/x", lambda x: 1 - x - 1 / (2 * x)),
        ("\n ln(+x) *\tarctan(pi*e)", lambda x: mpmath.log(x) * mpmath.atan(mpmath.pi * mpmath.e)),
    ],
)
def test_operators_bind_and_differentiate_as_in_mathematics(text, oracle):
    assert_matches(text, oracle)


@pytest.mark.parametrize(
    ("text", "value", "slope"),
    [
        ("x**0", 1, 0),
        ("x**1", 0, 1),
        ("x**2", 0, 0),
        ("x**1.5", 0, 0),
        ("0**(x + 1)", 0, 0),
        ("x*sqrt(x)", 0, 0),
        ("sqrt(x)*sin(x)", 0, 0),
        ("abs(-x)", 0, 1),
        ("x*abs(x)", 0, 0),
        ("x + sqrt(0)", 0, 1),
        ("7", 7, 0),
    ],
)
def test_awkward_slopes_at_zero_are_the_true_ones(text, value, slope):
    assert Formula(text).evaluate(np.zeros(2), np.array([False, True])).tolist() == [value, slope]


@pytest.mark.parametrize("text", ["sqrt(x)*sqrt(x)", "sqrt(x**2)", "cos(sqrt(x))", "log(x - 1)"])
def test_a_slope_that_the_chain_rule_cannot_give_is_not_made_up(text):
    assert not np.isfinite(Formula(text).evaluate(np.zeros(1), True)[0])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x^2", r"'\^' at character 2, expected \*\* for a power"),
        ("2*y", "'y' at character 3, expected x, pi"),
        ("__import__('os')", "'__import__' at character 1"),
        ("x.real", r"'\.' at character 2"),
        ("1,5*x", "a decimal point"),
        ("2x", r"with every \* written out"),
        ("", "expected an expression"),
        ("x//2", "found 'x//2'"),
        ("sin + 1", "found 'sin'"),
        ("x(2)", r"found 'x\(2\)'"),
        ("x + 9**9**9", r"'9\*\*9\*\*9', which is inf"),
        ("9" * 400, "which is inf"),
        ("x+" * 300 + "x", "300 operations"),
        ("-" * 1999 + "x", "at most 200"),
        ("(" * 900 + "x" + ")" * 900, "nested"),
        ("x" * 3000, "3000 characters"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_formula_is_refused_with_its_cause(text, message):
    with pytest.raises(InvalidInputError, match=f"^/carrier/formula: .*{message}"):
        Formula(text)


def test_the_deepest_formula_allowed_is_evaluated():
    formula = Formula("+".join("x" * (MAX_OPERATIONS + 1)))

    assert formula.evaluate(X, True).tolist() == [MAX_OPERATIONS + 1] * 4


@settings(max_examples=300)
@given(st.text(max_size=20) | st.lists(fragments, max_size=8).map("".join) | formulas)
def test_any_text_is_refused_or_gives_one_number_for_each_x(text):
    with suppress(InvalidInputError):
        assert Formula(text).evaluate(X, True).shape == X.shape


@settings(max_examples=200)
@given(formulas)
@example("1/(x - 0.95)")
@example("(x - 0.95)**-2")
@example("tan(x)")
@example("exp(-cosh(x - 1))")
@example("exp(-(x**(x + 38)))")
@example("exp(-((x - 1.1)**(x + 2)))")
def test_the_magnitude_bounds_every_finite_value(text):
    edges = np.array([-40, -3, -1.6, -1.5, -1, -0.25, 0, 1e-9, 0.9, 1.1, 2, 700])
    x = np.linspace(edges[:-1], edges[1:], 33)
    with suppress(InvalidInputError):
        formula = Formula(text)
        sizes = np.nan_to_num(np.abs(formula.evaluate(x.ravel())), posinf=0).reshape(x.shape)

        assert (sizes <= formula.magnitude(edges[:-1], edges[1:])).all()

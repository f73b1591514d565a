from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from retcert import rounding
from tests.linear.problems import exact

UNIT = Fraction(1, 2**53)
moderate = st.floats(1e-100, 1e100)


@given(moderate, st.integers(0, 300))
def test_above_and_below_cover_roundings_that_all_go_one_way(value, count):
    assert rounding.above(value, count) >= Fraction(value) / (1 - UNIT) ** count
    assert rounding.below(value, count) <= Fraction(value) / (1 + UNIT) ** count


@given(st.floats(0, 4), st.integers(-1200, 0))
def test_scaling_by_a_power_of_two_is_enclosed_through_underflow(value, exponent):
    truth = Fraction(value) * Fraction(2) ** exponent
    assert rounding.ldexp_below(value, exponent) <= truth <= rounding.ldexp_above(value, exponent)


@pytest.mark.parametrize("length", [1, rounding.RUN, 3 * rounding.RUN + 1])
def test_a_gram_matrix_is_within_its_count_of_roundings(length):
    rows = np.random.default_rng(0).uniform(size=(2, length))
    truth = exact(rows) @ exact(rows).T
    error = abs(exact(rounding.gram(rows)) - truth) / truth
    assert error.max() <= rounding.roundoff(rounding.gram_roundings(length))

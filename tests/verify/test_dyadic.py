"""Arithmetic on limbs against Python's fractions."""

import sys
from fractions import Fraction

import numpy as np
import pytest

from retcert.verify.linear import dyadic
from retcert.verify.linear.dyadic import LIMB_BITS, LONGEST_SUM, Dyadic, product

fractions = np.vectorize(Fraction, otypes=[object])

FAMILIES = {
    "gaussian": lambda rng, shape: rng.normal(size=shape),
    "zeros": lambda rng, shape: np.zeros(shape),
    "whole": lambda rng, shape: rng.integers(-3, 4, shape) * 2.0**70,
    "every size": lambda rng, shape: np.ldexp(rng.random(shape), rng.integers(-1074, 1024, shape)),
    "extremes": lambda rng, shape: rng.choice([5e-324, -sys.float_info.max, 1, -1e-310], shape),
}


def values(array):
    assert np.abs(array.limbs).max(initial=0) < 2**LIMB_BITS
    return array.integers(array.lowest) * Fraction(2) ** (LIMB_BITS * array.lowest)


@pytest.mark.parametrize("left", FAMILIES)
@pytest.mark.parametrize("right", FAMILIES)
def test_differences_products_and_norms_are_exact(left, right, monkeypatch):
    monkeypatch.setattr(dyadic, "BLOCK", 8)
    rng = np.random.default_rng(0)
    matrix, old = FAMILIES[left](rng, (5, 4)), -FAMILIES[left](rng, (4, 3))
    new = FAMILIES[right](rng, (4, 3))
    change, exact = Dyadic.of(new) - Dyadic.of(old), fractions(new) - fractions(old)
    assert np.array_equal(values(change), exact)
    responses, expected = product(matrix, change), fractions(matrix) @ exact
    assert np.array_equal(values(responses), expected)
    assert responses.squared_norm == (expected**2).sum()


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("bits", [-2000, -22, 0, 20, 1100])
def test_a_shift_is_exact(family, bits):
    floats = FAMILIES[family](np.random.default_rng(0), (5, 4))
    for shifted in Dyadic.of(floats, bits), Dyadic.of(floats).shifted(bits):
        assert np.array_equal(values(shifted), fractions(floats) * Fraction(2) ** bits)


@pytest.mark.parametrize("length", [LONGEST_SUM, LONGEST_SUM + 1, 1500 * LONGEST_SUM + 1])
@pytest.mark.parametrize("sign", [-1, 1])
def test_long_sums_of_the_largest_limbs_neither_round_nor_overflow(length, sign):
    largest = 2**LIMB_BITS - 1
    row = Dyadic.of(np.full((1, length), float(largest)))
    signed = row.with_signs(np.array(sign))
    assert values(row @ signed.T).item() == sign * length * largest**2

"""A slow, obvious oracle: margins in rationals, and inference rounded one operation at a time."""

from fractions import Fraction
from math import isqrt

import numpy as np

FORMATS = {"float32": (24, -149), "float64": (53, -1074)}
FORMATS |= {"float16": (11, -24), "bfloat16": (8, -133)}


def exact(array):
    return np.vectorize(Fraction, otypes=[object])(np.asarray(array, float))


def root_above(square):
    square = Fraction(square)
    scaled = square.numerator * square.denominator << 400
    return Fraction(isqrt(scaled) + (square > 0), square.denominator << 200)


def rounded(value, dtype):
    """To nearest, ties to even, with gradual underflow."""
    bits, lowest = FORMATS[dtype]
    exponent = abs(value).numerator.bit_length() - value.denominator.bit_length()
    exponent -= Fraction(2) ** exponent > abs(value)
    unit = Fraction(2) ** max(exponent - bits + 1, lowest)
    return round(value / unit) * unit


def margin_bounds(head, block, row):
    """The least lead less the textbook bound on rounding, and less eight times the bound."""
    rows, label = exact(head.by_class.matrix), block.labels[row]
    x, views = exact(block.features[row]), exact(block.views[:, row])
    radius, eta = Fraction(block.radius[row]), Fraction(block.etas[row])
    bits, lowest = FORMATS[head.arithmetic]
    terms = head.width + 2
    reach = abs(x) + radius * np.array([root_above(c @ c) for c in (views - x).T])

    def error(row):
        w = row[:-1]
        size = abs(w) @ reach + eta * root_above(w @ w) + abs(row[-1])
        underflow = Fraction(2) ** lowest * (abs(w).sum() + head.width)
        return Fraction(terms, 2**bits - terms) * size + underflow

    pairs = []
    for rival in set(range(len(rows))) - {label}:
        d = (rows[label] - rows[rival])[:-1]
        slopes = (views - x) @ d
        lead = x @ d + rows[label, -1] - rows[rival, -1]
        lead -= radius * root_above(slopes @ slopes) + eta * root_above(d @ d)
        pairs.append((lead, error(rows[label]) + error(rows[rival])))
    specks = 32 * Fraction(2) ** lowest + 400 * Fraction(2) ** -1074
    return min(lead - e for lead, e in pairs), min(lead - 8 * e for lead, e in pairs) - specks


def score(row, point, order, arithmetic, *, fused):
    """One class's score, with the features rounded and the terms added in this order."""
    total, features = Fraction(0), [*(rounded(entry, arithmetic) for entry in point), 1]
    for place in order:
        product = Fraction(row[place]) * features[place]
        total = rounded(total + (product if fused else rounded(product, arithmetic)), arithmetic)
    return total

"""Symmetric matrices in LAPACK's lower band form: `band[k, j]` is the entry at (j + k, j)."""

from retcert.arrays import Floats


def multiply(band: Floats, vector: Floats) -> Floats:
    product: Floats = band[0] * vector
    for offset in range(1, len(band)):
        diagonal = band[offset, :-offset]
        product[offset:] += diagonal * vector[:-offset]
        product[:-offset] += diagonal * vector[offset:]
    return product

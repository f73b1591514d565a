"""The quick sort by several columns, against NumPy's own."""

import numpy as np
import pytest

from retcert.spline.sorting import rising_order


@pytest.mark.parametrize("size", [0, 1, 2, 7, 8, 3000])
@pytest.mark.parametrize(
    "pool",
    [
        [0.0, -0.0, 5e-324, -5e-324, 1e-310],
        [-1.7e308, 1.7e308, 0, 1, 1 + 2**-52],
        1.7e9 + np.arange(500) * 2.0**-22,
        np.append(1 + np.arange(500) * 2.0**-52, -1e9),
        np.random.default_rng(0).normal(size=10_000),
    ],
    ids=["tiny", "huge", "timestamps", "an ulp apart", "few ties"],
)
def test_the_order_is_that_of_lexsort(size, pool):
    rng = np.random.default_rng(size)
    columns = [rng.choice(pool, size), rng.random(size) < 0.5, rng.integers(3, size=size) / 2]
    columns += [np.broadcast_to(1.0, size), rng.normal(size=size)]
    assert np.array_equal(rising_order(*columns), np.lexsort(columns[::-1]))


def test_a_nan_among_tied_rows_leaves_the_others_in_order():
    # A row with y and factor both 0 has such a value.
    assert rising_order(np.zeros(3), np.array([3, np.nan, 1])).tolist() == [2, 0, 1]

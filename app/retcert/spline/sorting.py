"""Sorts rows by several columns, many times faster than `np.lexsort`."""

import numpy as np

from retcert.arrays import Floats, Indices, Mask


def rising_order(first: Floats, *others: Floats | Mask) -> Indices:
    """Return the order that sorts rows by the finite `first` column, and its ties by the `others`.

    NumPy sorts numbers three times as fast as it finds their order. So each row's position rides in
    the lowest bits of its number, and only the rows that those bits would have told apart are tied.
    """
    low_bits = (1 << first.size.bit_length()) - 1
    # Halved so that nothing overflows. Floats that are not negative sort as their bits do.
    shifted = first / 2
    shifted -= shifted.min(initial=np.inf)
    keys, order = shifted.view(np.int64), np.arange(first.size)
    keys &= np.iinfo(np.int64).max - low_bits
    keys |= order
    keys.sort()
    np.bitwise_and(keys, low_bits, out=order)
    keys -= order
    is_tied = keys[1:] == keys[:-1]
    (tied,) = np.nonzero(np.append(is_tied, False) | np.append(False, is_tied))
    rows, is_tied = order[tied], is_tied[tied[:-1]]
    for column in (first, *others):
        values = column[rows]
        if (is_tied & ~(values[1:] >= values[:-1])).any():  # A NaN may hide a fall.
            within = _order_within(np.append(0, np.cumsum(~is_tied)), values)
            rows, values = rows[within], values[within]
        is_tied &= values[1:] == values[:-1]
    order[tied] = rows
    return order


def _order_within(group: Indices, values: Floats | Mask) -> Indices:
    """Return the order that sorts the values of each group. `group` is rising already."""
    by_value, bits = np.argsort(values), values.size.bit_length()
    ranks = np.sort(group[by_value] << bits | np.arange(values.size)) & (1 << bits) - 1
    order: Indices = by_value[ranks]
    return order

"""Rank without rounding."""

from fractions import Fraction


def exact_rank(matrix):
    rows, rank = [[Fraction(value) for value in row] for row in matrix], 0
    while rows:
        row = rows.pop()
        pivot = next((j for j, value in enumerate(row) if value), None)
        if pivot is not None:
            rank += 1
            rows = [
                [a - b * other[pivot] / row[pivot] for a, b in zip(other, row, strict=True)]
                for other in rows
            ]
    return rank

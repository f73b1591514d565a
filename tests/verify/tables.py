"""Hands a curve and a table of the mathematics to the exact checker."""

from retcert.spline.proof.carrier import Formula, Polynomial, Table
from retcert.verify.spline import table as checker
from retcert.verify.spline.carrier import Lines
from retcert.verify.spline.smooth_carrier import Smooth
from tests.spline.builders import cells_of


def confirm(curve, table, *, is_code=True, **changes):
    grid, domain = curve.grid, [curve.grid.lo, curve.grid.hi]
    match curve.carrier:
        case Formula():
            carrier = Smooth.of_formula(curve.carrier.text)
        case Polynomial():
            carrier = Smooth.of_polynomial(curve.carrier.coefficients)
        case Table():
            carrier = Lines(curve.carrier.x.tolist(), curve.carrier.y.tolist())
        case _:
            carrier = Lines(domain, [0.0, 0.0])
    exact = checker.ExactCurve(cells_of(grid), curve.coefficients.tolist(), carrier)
    claim = checker.Table.read(vars(table) | {"interval": list(table.interval)} | changes)
    return checker.confirm_table(claim, exact, is_code=is_code)

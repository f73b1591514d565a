"""Reads what a lookup table claims, from JSON or C, and checks it against a replayed session."""

from collections.abc import Sequence

from retcert.verify.kind import Confirmation, Replay, digests
from retcert.verify.refutation import MalformedError
from retcert.verify.schema import Fields
from retcert.verify.spline.c_source import read_source
from retcert.verify.spline.carrier import Carrier, Lines, table_points
from retcert.verify.spline.replay import SplineReplay
from retcert.verify.spline.smooth_carrier import Smooth
from retcert.verify.spline.table import ExactCurve, Table, confirm_table


class TableClaim:
    """Takes the fields of a table's JSON form, or the text of its C form."""

    def __init__(self, content: Fields | bytes) -> None:
        self._function: str | None = None
        if isinstance(content, bytes):
            self._function, content = read_source(content)
        self._table = Table.read(content)
        self.version = self._table.version

    def confirm(self, replay: Replay, version: int) -> Confirmation:
        """Confirm the table against a replay that has reached its `version`."""
        if not isinstance(replay, SplineReplay):
            raise MalformedError("a lookup table goes with the export of a spline session")
        table, (tensors, settings) = self._table, replay.model()
        carrier = _carrier_of(settings["carrier"], settings["domain"])
        curve = ExactCurve(replay.cells, tensors["coefficients"].tolist(), carrier)
        interval = confirm_table(table, curve, is_code=self._function is not None)
        subject = "this table is"
        if self._function is not None:
            subject = f"the C function {self._function}, rounding included, is"
        target = "the inverse of the curve" if table.inverse else "the curve"
        facts = {
            "version": version,
            "points": table.x.size,
            "dtype": table.dtype,
            "inverse": table.inverse,
            "interval": interval,
            "bound": table.bound,
        }
        return Confirmation(
            f"{subject} within {table.bound} of {target} of version {version},"
            f" for every x in {interval}",
            facts | digests(x=table.x, y=table.y, coefficients=tensors["coefficients"]),
        )


def _carrier_of(carrier: Fields | None, domain: Sequence[float]) -> Carrier:
    match carrier:
        case {"formula": text}:
            return Smooth.of_formula(text)
        case {"polynomial": powers}:
            return Smooth.of_polynomial(powers)
        case {"table": table}:
            return Lines(*table_points(table, domain))
    return Lines(domain, [0.0, 0.0])

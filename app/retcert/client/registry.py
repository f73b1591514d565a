"""Every kind of session that the client knows, each as an attribute of `Client`."""

from typing import TypeAlias

from retcert.client.connection import Connection
from retcert.client.linear import Linear, LinearHandle
from retcert.client.spline import Spline, SplineHandle

AnyHandle: TypeAlias = LinearHandle | SplineHandle


class Kinds:
    def __init__(self, connection: Connection) -> None:
        self.linear = Linear(connection)
        self.spline = Spline(connection)
        self.kinds: dict[str, Linear | Spline] = {"linear": self.linear, "spline": self.spline}

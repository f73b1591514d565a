"""Every kind of session that the client knows, each as an attribute of `Client`."""

from typing import TypeAlias

from retcert.client.classifier import Classifier, ClassifierHandle
from retcert.client.connection import Connection
from retcert.client.linear import Linear, LinearHandle
from retcert.client.spline import Spline, SplineHandle

AnyHandle: TypeAlias = LinearHandle | SplineHandle | ClassifierHandle


class Kinds:
    def __init__(self, connection: Connection) -> None:
        self.linear = Linear(connection)
        self.spline = Spline(connection)
        self.classifier = Classifier(connection)
        self.kinds: dict[str, Linear | Spline | Classifier] = {
            "linear": self.linear,
            "spline": self.spline,
            "classifier": self.classifier,
        }

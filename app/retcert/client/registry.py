"""Every kind of session that the client knows, each as an attribute of `Client`.

A kind is imported when it is first used: defining all their models takes a fifth of a command.
"""

from functools import cached_property
from typing import TYPE_CHECKING, TypeAlias

from retcert.client.connection import Connection

if TYPE_CHECKING:
    from retcert.client.classifier import Classifier, ClassifierHandle
    from retcert.client.linear import Linear, LinearHandle
    from retcert.client.spline import Spline, SplineHandle

AnyKind: TypeAlias = "Linear | Spline | Classifier"
AnyHandle: TypeAlias = "LinearHandle | SplineHandle | ClassifierHandle"

KIND_NAMES = ("linear", "spline", "classifier")


class Kinds:
    _connection: Connection

    @cached_property
    def linear(self) -> "Linear":
        from retcert.client.linear import Linear

        return Linear(self._connection)

    @cached_property
    def spline(self) -> "Spline":
        from retcert.client.spline import Spline

        return Spline(self._connection)

    @cached_property
    def classifier(self) -> "Classifier":
        from retcert.client.classifier import Classifier

        return Classifier(self._connection)

    @cached_property
    def kinds(self) -> dict[str, AnyKind]:
        return {name: getattr(self, name) for name in KIND_NAMES}

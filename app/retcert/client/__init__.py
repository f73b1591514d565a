"""A typed client for the whole API: NumPy arrays in, answers with NumPy arrays out.

with Client() as retcert:
    head = retcert.linear.create(operators, rho=0.25, tau=0.03)
    decision = head.update(step, on_excess="scale")
"""

from importlib import import_module
from typing import TYPE_CHECKING

from retcert.client.service import Client
from retcert.errors import (
    AccessError,
    BusyError,
    ConflictError,
    InvalidRequestError,
    JobError,
    NotFoundError,
    OccupiedError,
    ProblemError,
    RetcertError,
    UnreachableError,
)

if TYPE_CHECKING:
    from retcert.client.classifier import ClassifierHandle
    from retcert.client.jobs import JobHandle
    from retcert.client.linear import LinearHandle
    from retcert.client.spline import SplineHandle

_HANDLE_MODULES = {
    "ClassifierHandle": "classifier",
    "JobHandle": "jobs",
    "LinearHandle": "linear",
    "SplineHandle": "spline",
}

__all__ = [
    "AccessError",
    "BusyError",
    "ClassifierHandle",
    "Client",
    "ConflictError",
    "InvalidRequestError",
    "JobError",
    "JobHandle",
    "LinearHandle",
    "NotFoundError",
    "OccupiedError",
    "ProblemError",
    "RetcertError",
    "SplineHandle",
    "UnreachableError",
]


def __getattr__(name: str) -> object:
    """Import a handle's class, and its models with it, only for a program that names it."""
    if name not in _HANDLE_MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HANDLE_MODULES[name]}"), name)

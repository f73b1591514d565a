"""A typed client for the whole API: NumPy arrays in, answers with NumPy arrays out.

with Client() as retcert:
    head = retcert.linear.create(operators, rho=0.25, tau=0.03)
    decision = head.update(step, on_excess="scale")
"""

from retcert.client.classifier import ClassifierHandle
from retcert.client.jobs import JobHandle
from retcert.client.linear import LinearHandle
from retcert.client.service import Client
from retcert.client.spline import SplineHandle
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

"""The exact checker of spline certificates."""

from retcert.verify.refutation import RefutedError
from retcert.verify.spline.audit import SplineAudit, check_certificate

__all__ = ["RefutedError", "SplineAudit", "check_certificate"]

"""The exact checker of linear certificates."""

from retcert.verify.linear.certificate import Checker, check_certificate
from retcert.verify.refutation import RefutedError

__all__ = ["Checker", "RefutedError", "check_certificate"]

"""The kinds of session that the checker knows."""

from retcert.verify.classifier.kind import CLASSIFIER
from retcert.verify.linear.kind import LINEAR
from retcert.verify.spline.kind import SPLINE

KINDS = {kind.name: kind for kind in (LINEAR, SPLINE, CLASSIFIER)}

"""Every kind of session that the service serves. Routes and pages follow from this list."""

from typing import Any

from retcert.kinds.base import Kind
from retcert.kinds.classifier.kind import Classifier
from retcert.kinds.linear.kind import Linear
from retcert.kinds.spline.kind import Spline

KINDS: dict[str, Kind[Any]] = {kind.name: kind for kind in (Linear(), Spline(), Classifier())}

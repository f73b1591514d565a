"""The registry of studies, by name."""

from typing import Any

from retcert.studies.classifier.study import CLASSIFIER_UPDATE
from retcert.studies.counterexamples.study import COUNTEREXAMPLES
from retcert.studies.shift.study import STRUCTURED_SHIFT
from retcert.studies.stream.confirmation import SPLINE_CONFIRMATION
from retcert.studies.stream.development import SPLINE_DEVELOPMENT
from retcert.studies.stream.mismatch import SPLINE_MISMATCH
from retcert.studies.study import Study

_ALL: tuple[Study[Any], ...] = (
    STRUCTURED_SHIFT,
    SPLINE_DEVELOPMENT,
    SPLINE_CONFIRMATION,
    SPLINE_MISMATCH,
    COUNTEREXAMPLES,
    CLASSIFIER_UPDATE,
)

STUDIES: dict[str, Study[Any]] = {study.name: study for study in _ALL}

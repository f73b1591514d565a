"""Every study, by name."""

from typing import Any

from retcert.studies.counterexamples import COUNTEREXAMPLES
from retcert.studies.shift.study import STRUCTURED_SHIFT
from retcert.studies.study import Study

_ALL: tuple[Study[Any], ...] = (STRUCTURED_SHIFT, COUNTEREXAMPLES)

STUDIES: dict[str, Study[Any]] = {study.name: study for study in _ALL}

"""Follows a classifier session's head and examples through its decisions."""

from itertools import islice

import numpy as np

from retcert.verify.classifier.answers import describe
from retcert.verify.classifier.certificate import RetainedSet
from retcert.verify.classifier.documents import Entry, Manifest, StoredExamples, Terms
from retcert.verify.classifier.model import Examples, Head, joined
from retcert.verify.kind import Facts, Reissue, same_bits
from retcert.verify.refutation import require


class ClassifierReplay:
    """Replays a classifier session. Each accepted protection adds the export's next attachment."""

    def __init__(self, manifest: Manifest, _reissue: Reissue | None) -> None:
        definition, start = manifest.definition, manifest.start
        self._present, self._waiting = manifest.present, iter(manifest.attachments)
        baseline = Head.exact(definition.weight, definition.bias, definition.dtype)
        terms = {name: getattr(definition, name) for name in Terms.model_fields}
        self._retained = RetainedSet(Terms(**terms))
        self._retained.add(_examples(definition), baseline)

        self._head = Head.exact(start.weight, start.bias, definition.dtype)
        self._head.require_follows(baseline)
        self._classes = _named(self._head, start.classes)
        for _ in range(start.additions):
            self._retained.inherit(self._next_examples(), self._head)
        self.starts_fresh = same_bits(self._head.matrix, baseline.matrix) and not start.additions

    def follow(self, entry: Entry) -> None:
        head, retained = self._head, self._retained
        if entry.action in ("update", "observations"):
            require(entry.update is not None, "It has no head.")
        if entry.action == "protection":
            retained.add(self._next_examples(), head)
        if entry.update is not None:
            head = Head.exact(entry.update.weight, entry.update.bias, entry.update.dtype)
            head.require_follows(self._head)
        retained.confirm(head, entry.certificate)
        require(entry.held == retained.held, "`held` does not count the examples.")
        require(not (entry.origin and entry.origin.released), "It has no intervals to release.")
        if entry.reason == "flips_retained":
            retained.confirm_scale(self._head, head, entry.scale, entry.new_class_start)
        if entry.accepted:
            before, after = (
                names or [str(row) for row in range(len(each.rows))]
                for each, names in (
                    (self._head, self._classes),
                    (head, _named(head, entry.classes)),
                )
            )
            require(after[: len(before)] == before, "It renames a class.")
            self._head, self._classes = head, entry.classes

    def conclude(self) -> None:
        present = self._present
        require(
            same_bits(joined(present.weight, present.bias), self._head.matrix)
            and present.classes == self._classes,
            "The history does not lead to the present head.",
        )
        require(
            present.additions == len(self._retained.blocks) - 1 and not any(self._waiting),
            "The history does not lead to the present examples.",
        )

    def describe(self) -> Facts:
        return describe(self._retained, self._head)

    def model(self) -> tuple[Facts, Facts]:
        if self._head.dtype == "bfloat16":
            import ml_dtypes  # noqa: F401  It makes the name known to NumPy.

        matrix = self._head.matrix.astype(np.dtype(self._head.dtype))
        return {"weight": matrix[:, :-1], "bias": matrix[:, -1]}, {"classes": self._classes}

    def _next_examples(self) -> Examples:
        stored = [*islice(self._waiting, 1)]
        require(bool(stored), "The export lacks examples that were added.")
        return _examples(stored[0])


def _examples(stored: StoredExamples) -> Examples:
    return Examples(**{name: getattr(stored, name) for name in StoredExamples.model_fields})


def _named(head: Head, names: list[str] | None) -> list[str] | None:
    fits = names is None or len(set(names)) == len(names) == len(head.rows)
    require(fits, "`classes` does not name each class.")
    return names

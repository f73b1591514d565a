"""Replays an export's history, and confirms every certificate at every version."""

from retcert.verify.decisions import Entry, Origin
from retcert.verify.export import Export
from retcert.verify.kind import Confirmation, Reissue
from retcert.verify.refutation import RefutedError, require
from retcert.verify.schema import Fields


class HistoryAudit:
    """Call `confirm` with each entry of the export's history in turn, and then `conclude`."""

    def __init__(self, export: Export, reissue: Reissue | None = None) -> None:
        self.entries = self.version = 0
        self._export = export
        self.replay = export.kind.replay(export.manifest, reissue)
        self._origin: Origin | None = None

    def confirm(self, fields: Fields) -> None:
        entry = self._export.kind.entry.read(fields, "history", self.entries)
        self.entries += 1
        try:
            self._confirm(entry)
        except RefutedError as error:
            raise RefutedError(f"History entry {self.entries}: {error}") from None

    def conclude(self) -> Confirmation:
        self._require_explained_start()
        kind, version = self._export.kind.name, self._export.manifest.version
        require(
            version == self.version, f"The history leads to version {self.version}, not {version}."
        )
        self.replay.conclude()
        facts = {
            "certified": True,
            "decisions": self.entries,
            "version": version,
            "origin": self._origin and self._origin.model_dump(),
        }
        return Confirmation(
            f"all {self.entries} decisions of this {kind} session hold,"
            f" and lead to its version {version}",
            facts | self.replay.describe(),
        )

    def _confirm(self, entry: Entry) -> None:
        entry.require_consistent()
        if entry.origin is None:
            self._require_explained_start()
            self.version += entry.accepted
        else:
            require(self.entries == 1, "Only the first entry can be a fork.")
            self._origin = entry.origin
        require(
            (entry.number, entry.version) == (self.entries, self.version),
            f"It has number {entry.number} and version {entry.version},"
            f" where version {self.version} is due.",
        )
        self.replay.follow(entry)

    def _require_explained_start(self) -> None:
        require(
            self._origin is not None or self.replay.starts_fresh,
            "Version 0 inherits a change or a protection, but is not a fork.",
        )

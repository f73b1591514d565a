"""Charges the reading and checking of an export to the quota of the request that imports it."""

from zipfile import ZipFile

from retcert.errors import InvalidInputError, TooLargeError
from retcert.sessions.limits import Cost, Quota
from retcert.verify.export import Limits
from retcert.verify.metering import MICROSECOND
from retcert.wire.formats import json

# An update that came as float64 in a body of the largest size is this much longer as text.
_GROWTH = 4
_LINE_OPERATIONS, _BYTE_OPERATIONS = 500 * MICROSECOND, MICROSECOND / 30
"""What it takes to parse, validate, replay and store a line of history, and each byte of it."""
_LINE_BYTES = 160
"""What stays in memory of each line: its place in the temporary file."""


class ImportLimits(Limits):
    """The limits of one import: operations add up over its history, and memory is at its peak."""

    def __init__(self, quota: Quota) -> None:
        self.quota = quota
        self.longest_line = _GROWTH * quota.limits.max_body_bytes
        self._for_json = 0
        self._operations = 0.0

    def admit_archive(self, archive: ZipFile) -> None:
        most = self.quota.limits.max_import_bytes
        if sum(member.file_size for member in archive.infolist()) > most:
            raise TooLargeError(f"The export unpacks to more than the limit of {most:d} bytes")

    def reserve(self, size: int) -> None:
        self.quota.reserve(size)

    def admit_json(self, text: bytes) -> None:
        if len(text) >= self.longest_line:
            raise TooLargeError(f"The export has a line of {self.longest_line:d} bytes or more")
        self.spend(_LINE_OPERATIONS + _BYTE_OPERATIONS * len(text))
        self.reserve(_LINE_BYTES)
        # Texts are decoded one after another, so only the largest is reserved for.
        if (needed := 2 * json.decoded_bytes(text)) > self._for_json:
            self.reserve(needed - self._for_json)
            self._for_json = needed

    def spend(self, operations: float, peak_bytes: float = 0) -> None:
        """Admit one more step. The results of earlier ones may hold as much again as it does."""
        self._operations += operations
        if self._operations > (most := self.quota.limits.max_operations):
            raise InvalidInputError.at(
                (),
                f"found a history that takes over {most:.1e} operations to check and store,"
                " expected at most that (RETCERT_MAX_OPERATIONS)",
            )
        self.quota.charge(Cost(2 * peak_bytes / 8, self._operations))

"""The one reader of exported sessions, for `retcert verify` and for import alike."""

import io
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeAlias, cast
from zipfile import ZipFile

from retcert.verify.formats import decoding, read_array, read_object
from retcert.verify.refutation import DamagedError, MalformedError, RefutedError
from retcert.verify.registry import KINDS
from retcert.verify.signatures import EXPORT, SIGNATURE, member_digests, open_envelope

FORMAT_VERSION = 2
MANIFEST, HISTORY = "manifest.json", "history.jsonl"
TEXT_MEMBERS = (MANIFEST, HISTORY, SIGNATURE)
"""Every other member is an array that the manifest has a null for."""

Progress: TypeAlias = Callable[[int, int], object]
"""Takes how many bytes of the history have been dealt with, and how many it has."""


class Limits:
    """Limits on the memory that reading takes. These allow anything; the service overrides them."""

    longest_line = -1

    def reserve(self, size: int) -> None:
        """Allow `size` more bytes to be held."""

    def admit_json(self, text: bytes) -> None:
        """Allow the manifest, or one line of history, to be decoded."""


class Export:
    """An export with only known members and fields. Its claims are not yet checked.

    `fields` is the manifest with each array in the place of its null; `manifest` is their model.
    """

    def __init__(
        self,
        archive: ZipFile,
        limits: Limits,
        key_file: Path | None = None,
        progress: Progress | None = None,
    ) -> None:
        self._archive, self._limits, self._progress = archive, limits, progress
        names = archive.namelist()
        if missing := [name for name in (MANIFEST, HISTORY) if name not in names]:
            raise DamagedError(f"the zip archive has no {missing[0]}")
        self.is_signed = SIGNATURE in names
        if self.is_signed:
            self._check_signature(key_file)
        elif key_file is not None:
            raise RefutedError("The export is not signed.")
        self.fields = self._read_manifest()
        self.kind = KINDS[self.fields["kind"]]
        for name in names:
            if name not in TEXT_MEMBERS:
                place_array(self.fields, archive, name, limits)
        self.manifest = self.kind.manifest.read(self.fields)

    def history(self) -> Iterator[dict[str, Any]]:
        """Yield the fields of each entry, oldest first."""
        with decoding(HISTORY):
            stream = io.BufferedReader(cast(Any, self._archive.open(HISTORY)))
        with stream:
            while True:
                with decoding(HISTORY):
                    line = stream.readline(self._limits.longest_line)
                if not line:
                    return
                self._limits.admit_json(line)
                yield read_object(line, f"a line of {HISTORY}")
                if self._progress:
                    self._progress(stream.tell(), self._archive.getinfo(HISTORY).file_size)

    def _check_signature(self, key_file: Path | None) -> None:
        """Refuse a member that differs from its signed digest. This much needs no key."""
        statement = open_envelope(self._read_json(SIGNATURE), EXPORT, key_file)
        if changed := member_digests(self._archive).items() ^ set(statement.digests):
            raise RefutedError(
                f"The member {min(changed)[0]!r:.80} is not the one that was signed."
            )

    def _read_json(self, name: str) -> dict[str, Any]:
        size = self._archive.getinfo(name).file_size
        self._limits.reserve(size)
        with decoding(name), self._archive.open(name) as stream:
            text = stream.read(size)
        self._limits.admit_json(text)
        return read_object(text, name)

    def _read_manifest(self) -> dict[str, Any]:
        fields = self._read_json(MANIFEST)
        if (version := fields.get("format_version")) not in range(1, FORMAT_VERSION + 1):
            newer = isinstance(version, int) and version > FORMAT_VERSION
            raise MalformedError(
                f"found {version!r:.40}, expected 1 to {FORMAT_VERSION}"
                + newer * ": a newer release of retcert wrote this file",
                "format_version",
            )
        if fields.get("kind") not in list(KINDS):
            raise MalformedError(f"expected one of: {', '.join(KINDS)}", "kind")
        return fields


def place_array(fields: dict[str, Any], archive: ZipFile, member: str, limits: Limits) -> None:
    """Put `a/0/b.npy` in the place of the null at fields["a"][0]["b"]."""
    holder: Any = None
    value: Any = fields
    for step in member.removesuffix(".npy").split("/"):
        holder, key = value, _key(value, step)
        if key is None:
            raise MalformedError("found an unknown member", member)
        value = holder[key]
    if value is not None:
        raise MalformedError("found this member beside a value in the manifest", member)
    holder[key] = read_array(archive, member, limits.reserve)
    if not holder[key].ndim:
        raise MalformedError("found a single value, which belongs in the manifest", member)


def _key(holder: Any, step: str) -> str | int | None:
    """Return the key of `holder` that is spelled `step`. A position has one spelling: not 01."""
    if isinstance(holder, list) and step.isdecimal() and len(step) < 20:
        return int(step) if str(int(step)) == step and int(step) < len(holder) else None
    return step if isinstance(holder, dict) and step in holder else None

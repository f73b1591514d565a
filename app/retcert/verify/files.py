"""Confirms what is in files: a request with its certificate, or an exported session."""

import json
from pathlib import Path
from typing import Any
from zipfile import ZipFile, is_zipfile

import numpy as np

from retcert.verify.answers import confirm_answer
from retcert.verify.arithmetic import require_standard_floats
from retcert.verify.session import SessionAudit

FORMATS = (("retcert-session", 1),)


def confirm(path: Path, certificate_path: Path | None = None) -> str:
    """Say what was confirmed, or raise `RefutedError`.

    A lone JSON file holds `request` and `certificate`, or the fields of both side by side.
    """
    require_standard_floats()
    if certificate_path is None and is_zipfile(path):
        with ZipFile(path) as archive:
            if "manifest.json" in archive.namelist():
                return _confirm_export(archive)
    document = _read(path)
    answer = document if certificate_path is None else _read(certificate_path)
    if "request" in answer:
        answer = answer.get("certificate", answer)
    certified = confirm_answer(document.get("request", document), answer)
    verdict = "certified" if certified else "not certified"
    return f"the certificate holds for this request, and the update is {verdict}"


def _read(path: Path) -> Any:
    if not is_zipfile(path):
        return json.loads(path.read_bytes())
    with np.load(path, allow_pickle=False) as arrays:
        return dict(arrays)


def _confirm_export(archive: ZipFile) -> str:
    manifest = json.loads(archive.read("manifest.json"))
    if (manifest["format"], manifest["format_version"]) not in FORMATS:
        raise ValueError(f"format version {manifest['format_version']} needs a newer retcert")

    for member in archive.namelist():
        *steps, name = member.split("/")
        if steps and steps[0] in ("definition", "start", "present"):
            place = manifest
            for step in steps:
                place = place[int(step) if isinstance(place, list) else step]
            with archive.open(member) as stream:
                place[name.removesuffix(".npy")] = np.load(stream, allow_pickle=False)

    audit = SessionAudit(manifest["kind"], manifest["definition"], manifest["start"])
    with archive.open("history.jsonl") as lines:
        for line in lines:
            audit.confirm(json.loads(line))
    audit.conclude(manifest["present"], manifest["version"])
    return (
        f"all {audit.entries} decisions of this {manifest['kind']} session hold,"
        f" and lead to its version {audit.version}"
    )

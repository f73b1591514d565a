"""The routes and commands that all kinds of session share."""

import io
import json
from collections.abc import Iterator
from zipfile import ZipFile

import numpy as np
from cryptography.hazmat.primitives.asymmetric.ec import ECDSA
from cryptography.hazmat.primitives.hashes import SHA256
from matplotlib.figure import Figure

from benchmarks import inputs
from benchmarks.servers import Body, as_json
from benchmarks.wide.bench import SIGNING_KEY, Bench, Contender, Pair, afresh, id_of, peer
from retcert.arrays import Floats

ALL_PAGES = "?limit=1000"


def creation(bench: Bench, kind: str, body: Body, options: str) -> Iterator[Pair]:
    """`options` make the command send what `body` holds."""
    path = f"/v1/{kind}/sessions"
    yield Pair(bench.route(path, body), bench.stored("/files", body))
    yield Pair(bench.command(f"create {kind} {options}"), bench.script(path, body=body))


def shared(bench: Bench, session: str, drawing: Contender) -> Iterator[Pair]:
    """`drawing` draws what the session's page plots."""
    yield from _reads(bench, session, drawing)
    yield from _copies(bench, session)
    yield from _commands(bench, session)


def long_history(bench: Bench, versions: int) -> Iterator[Pair]:
    session = bench.server.create("linear", **inputs.budget(3, 2, 16, tau=1e9))
    body = as_json(update=inputs.updates(16))
    for _ in range(versions):
        bench.server.call(f"{session}/updates", body)
    yield bench.beside_read(f"{session}?version={versions // 2}", "an earlier version")
    yield from shared(bench, session, plots([(np.arange(versions), inputs.updates(versions))]))
    yield Pair(bench.accepted(f"{session}/updates", body), bench.stored("/files", body), "a commit")


def plots(*figures: list[tuple[Floats, Floats]]) -> Contender:
    """Return Matplotlib with its defaults, which draws one SVG for each list of lines."""

    def draw() -> None:
        for lines in figures:
            figure = Figure()
            axes = figure.add_subplot()
            for x, y in lines:
                axes.plot(x, y)
            figure.savefig(io.StringIO(), format="svg")

    return peer("Matplotlib, the plots alone", draw)


def _reads(bench: Bench, session: str, drawing: Contender) -> Iterator[Pair]:
    page = session.removeprefix("/v1")
    for path in ("", "/history", "/model.safetensors"):
        yield bench.beside_read(session + path)
    yield bench.beside_read(f"{page}/decisions.csv")
    model = bench.server.call(f"{session}/model.safetensors")
    signing = peer("floor: signing the model", SIGNING_KEY.sign, model, ECDSA(SHA256()))
    yield Pair(bench.route(f"{session}/attestation"), signing)
    for path in (page, f"{session}/report"):
        yield Pair(bench.route(path), drawing)


def _copies(bench: Bench, session: str) -> Iterator[Pair]:
    export = Body(bench.server.call(f"{session}/export"), "application/zip")
    members, kept = _unzipped(export.content), bench.keep(export.content)
    copy = bench.stored(f"{kept}/copy", method="POST")
    yield Pair(bench.route(f"{session}/fork", as_json()), copy)
    yield Pair(
        afresh(lambda: bench.route(_fork(bench, session), method="DELETE")),
        afresh(lambda: bench.stored(bench.keep(export.content), method="DELETE")),
        "a fork",
    )
    yield Pair(bench.route(f"{session}/export"), peer("floor: `zipfile`", _zipped, members))
    yield Pair(bench.route(_import_path(session), export), bench.stored("/files", export))


def _commands(bench: Bench, session: str) -> Iterator[Pair]:
    name = id_of(session)
    for line, path in (
        (f"show {name}", ""),
        (f"history {name}", f"/history{ALL_PAGES}"),
        (f"model {name} model.safetensors --overwrite", "/model.safetensors"),
        (f"report {name} report.html --overwrite", "/report"),
        (f"export {name} session.zip --overwrite", "/export"),
    ):
        yield Pair(bench.command(line), bench.script(session + path))
    export = Body((bench.server.folder / "session.zip").read_bytes(), "application/zip")
    testing = bench.python("floor: `python -m zipfile -t`", "-m", "zipfile", "-t", "session.zip")
    yield Pair(bench.local_command("verify session.zip"), testing, "an export")
    importing = bench.script(_import_path(session), body=export)
    yield Pair(bench.command("import session.zip"), importing)
    yield Pair(bench.command(f"fork {name}"), bench.script(f"{session}/fork", body=as_json()))
    deleting = bench.script(_fork(bench, session), method="DELETE")
    yield Pair(bench.command(f"delete {id_of(_fork(bench, session))} --yes"), deleting)


def _fork(bench: Bench, session: str) -> str:
    answer = json.loads(bench.server.call(f"{session}/fork", as_json()))
    return session.replace(id_of(session), answer["id"])


def _import_path(session: str) -> str:
    return session.replace(id_of(session), "import")


def _unzipped(content: bytes) -> dict[str, bytes]:
    with ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def _zipped(members: dict[str, bytes]) -> None:
    with ZipFile(io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)

"""The commands, each from start to finish."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial

import numpy as np

from benchmarks import inputs
from benchmarks.servers import RETCERT, Server
from benchmarks.targets import as_long, verdict
from benchmarks.timing import Row, Work, medians


def rows(server: Server) -> Iterator[Row]:
    imports = _command(server, sys.executable, "-c", "import httpx, numpy, pydantic, typer")
    times = medians(_command(server, RETCERT, "list", "--url", server.url), imports)
    yield as_long("`retcert list`", "importing httpx, NumPy, pydantic and Typer", times, 1.3)
    yield _verify(server, (4, 1500, 400), 20, "float64")
    yield _verify(server, (5, 2000, 769), 100, "float64")
    yield _verify(server, (5, 2000, 769), 100, "float32")
    saved, *given = (
        (server.folder / name).stat().st_size / 1e6
        for name in ("saved.npz", "operators.npy", "update.npy")
    )
    sizes, ratio = (f"{saved:.1f} MB", f"{sum(given):.1f} MB"), saved / sum(given)
    met = verdict("at most 1.2x", ratio <= 1.2)
    yield "The file of `certify --save`", "that input", *sizes, f"{ratio:.2f}x as large", met


def _verify(server: Server, shape: tuple[int, int, int], outputs: int, dtype: str) -> Row:
    np.save(server.folder / "operators.npy", inputs.rng.normal(size=shape).astype(dtype))
    np.save(server.folder / "update.npy", inputs.rng.normal(size=(shape[2], outputs)).astype(dtype))
    certify = (
        "certify --operators operators.npy --update update.npy --rho 0.25 --tau 1e9"
        f" --save saved.npz --overwrite --url {server.url}"
    )
    certifying, verifying = medians(
        _command(server, RETCERT, *certify.split()),
        _command(server, RETCERT, "verify", "saved.npz"),
        turns=3,
    )
    work = f"`retcert verify`, {inputs.worded(shape)}, {outputs} outputs, {dtype}"
    return as_long(work, "`retcert certify --save`", (verifying, certifying), 2)


def _command(server: Server, *words: str) -> Work:
    return partial(subprocess.run, words, cwd=server.folder, check=True, capture_output=True)

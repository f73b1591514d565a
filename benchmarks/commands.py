"""`retcert verify` beside the `retcert certify` that it checks, each from start to finish."""

import subprocess
from collections.abc import Iterator
from functools import partial

import numpy as np

from benchmarks.servers import RETCERT, Server, running
from benchmarks.timing import Row, duration, medians

COLUMNS = ("Operators", "Outputs", "`verify`", "`certify --save`", "Times as long")


def rows() -> Iterator[Row]:
    with running(RETCERT, "serve") as server:
        yield _verify(server, (4, 1500, 400), 20)
        yield _verify(server, (5, 2000, 769), 100)


def _verify(server: Server, shape: tuple[int, int, int], outputs: int) -> Row:
    rng = np.random.default_rng(0)
    np.save(server.folder / "operators.npy", rng.normal(size=shape))
    np.save(server.folder / "update.npy", rng.normal(size=(shape[2], outputs)))
    run = partial(subprocess.run, cwd=server.folder, check=True, capture_output=True)
    certify = (
        "certify --operators operators.npy --update update.npy --rho 0.25 --tau 1e9"
        f" --save saved.json --overwrite --url {server.url}"
    )
    certifying, verifying = medians(
        partial(run, [RETCERT, *certify.split()]),
        partial(run, [RETCERT, "verify", "saved.json"]),
        turns=5,
    )
    times = duration(verifying), duration(certifying), f"{verifying / certifying:.1f}"
    return " x ".join(f"{length:,}" for length in shape), str(outputs), *times

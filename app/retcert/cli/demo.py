"""`retcert demo`: four short examples, run against a temporary service."""

import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import uvicorn

from retcert.api.app import create_app
from retcert.arrays import Floats
from retcert.cli.decisions import decision_lines
from retcert.cli.terminal import bold, indented, prose, show, table
from retcert.client import Client
from retcert.settings import Settings


def run() -> None:
    with _temporary_service() as client:
        _budget(client)
        _curve(client)
    show("Nothing was kept. `retcert serve` starts a service of your own.")


def _budget(client: Client) -> None:
    random = np.random.default_rng(0)
    operators = random.normal(size=(4, 2, 16)) / 4
    # Nothing of this update shows in the retained responses, until they shift.
    update = random.normal(size=16) / 4
    update -= np.linalg.pinv(operators[0]) @ operators[0] @ update
    model = client.linear.create(operators, rho=0.25, tau=0.03)

    rejected = model.update(update)
    _tell(
        "1. An update that looks harmless",
        "A model with 16 weights has two responses to retain, which may move by 0.03 in all. This"
        f" update moves them by {rejected.certificate.nominal:.0e} today, but inputs may shift.",
        *decision_lines("linear", rejected),
    )
    _tell(
        "2. The same update, scaled to fit",
        "Asked to, the service applies as much of it as is safe under every shift.",
        *decision_lines("linear", model.update(update, on_excess="scale")),
    )


def _curve(client: Client) -> None:
    random = np.random.default_rng(0)
    curve = client.spline.create((0, 10), cells=200)

    def measure(low: float, high: float) -> tuple[Floats, Floats]:
        x = np.linspace(low, high, 200)
        return x, np.sin(x) + random.normal(scale=0.02, size=x.size)

    first = curve.observe(*measure(0, 4), protect=(0, 4))
    _tell(
        "3. A curve, learnt and protected",
        "200 noisy readings of sin x on [0, 4], which is to be protected if they are accepted.",
        *decision_lines("spline", first),
    )

    x = np.linspace(0, 10, 1001)
    before = curve.predict(x)
    second = curve.observe(*measure(4, 10))
    after = curve.predict(x)
    moved = np.count_nonzero(before.y[before.protected] != after.y[before.protected])
    rows = np.column_stack([x, np.sin(x), before.y, after.y])[100::200].round(4).tolist()
    _tell(
        "4. Learning more, forgetting nothing",
        "200 more readings, on [4, 10].",
        *decision_lines("spline", second),
        "",
        *table(["x", "sin x", "before", "after"], rows),
        "",
        f"Of {before.protected.sum()} predictions on [0, 4], {moved} changed in any bit.",
    )


def _tell(title: str, story: str, *lines: str) -> None:
    show(bold(title), *indented([*prose(story), *lines]), "")


@contextmanager
def _temporary_service() -> Iterator[Client]:
    with (
        TemporaryDirectory(prefix="retcert-demo-") as folder,
        socket.create_server(("127.0.0.1", 0)) as listener,
    ):
        # Unlike the constructor, this does not read the environment.
        settings = Settings.model_construct(
            database_url=f"sqlite:///{Path(folder, 'demo.sqlite3')}"
        )
        server = uvicorn.Server(uvicorn.Config(create_app(settings), log_config=None, ws="none"))
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"

        def serve() -> None:
            # Requests wait at the socket while the service starts, and fail if it cannot.
            with listener:
                server.run([listener])

        thread = threading.Thread(target=serve)
        thread.start()
        try:
            with Client(url, api_key="", retries=0) as client:
                yield client
        finally:
            server.should_exit = True
            thread.join()

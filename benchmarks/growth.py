"""How time and memory grow when an input is ten times the usual size."""

from collections.abc import Callable, Iterator

from benchmarks import inputs
from benchmarks.servers import RETCERT, Body, Server, as_csv, as_json, as_npz, running
from benchmarks.timing import Row, Work, duration, medians

COLUMNS = ("Work", "Usual size", "Time", "At ten times", "Memory", "At ten times")


def rows() -> Iterator[Row]:
    for name, usual, prepare in (
        ("`certify`, features", 2000, certify),
        ("`project`, features", 1000, _project),
        ("`screen`, candidates", 10_000, _screen),
        ("`optimal`, rows", 20_000, _optimal),
        ("spline fit, rows as npz", 500_000, _fit(as_npz)),
        ("spline fit, rows as JSON", 300_000, _fit(as_json)),
        ("spline fit, rows as CSV", 300_000, _fit(as_csv)),
        ("spline fit, cells", 50_000, _fit_cells),
    ):
        (time, memory), (more_time, more_memory) = (cost(prepare, n) for n in (usual, 10 * usual))
        growth = f"{more_time / time:.1f}x", f"{more_memory / memory:.1f}x"
        yield name, f"{usual:,}", duration(time), growth[0], f"{memory:.0f} MB", growth[1]


def cost(prepare: Callable[[Server, int], Work], size: int) -> tuple[float, float]:
    """In a new process, as an old one would reuse memory that it already holds."""
    with running(RETCERT, "serve") as server:
        prepare(server, 200)()
        idle = server.megabytes("VmRSS")
        server.forget_peak()
        (time,) = medians(prepare(server, size), turns=3)
        return time, server.megabytes("VmHWM") - idle


def certify(server: Server, features: int) -> Work:
    body = as_npz(**inputs.budget(5, 200, features), update=inputs.updates(features))
    return server.caller("/v1/linear/certify", body)


def _project(server: Server, features: int) -> Work:
    session = server.create("linear", **inputs.budget(4, 100, features))
    body = as_npz(update=inputs.updates(features), on_excess="project")
    return server.accepting(f"{session}/updates?dry_run=true", body)


def _screen(server: Server, candidates: int) -> Work:
    session = server.create("linear", **inputs.budget(5, 4, 128))
    return server.caller(f"{session}/screen", as_npz(updates=inputs.updates(candidates, 128)))


def _optimal(server: Server, count: int) -> Work:
    session = server.create("linear", **inputs.budget(5, 4, 128))
    body = as_npz(**inputs.regression(count, 128))
    return server.accepting(f"{session}/observations?dry_run=true", body)


def _fit(encode: Callable[..., Body]) -> Callable[[Server, int], Work]:
    def prepare(server: Server, count: int) -> Work:
        session = server.create("spline", domain=[0, 10])
        body = encode(**inputs.curve(count))
        return server.accepting(f"{session}/observations?dry_run=true", body)

    return prepare


def _fit_cells(server: Server, cells: int) -> Work:
    session = server.create("spline", domain=[0, 10], cells=cells)
    body = as_npz(**inputs.curve(20_000))
    return server.accepting(f"{session}/observations?dry_run=true", body)

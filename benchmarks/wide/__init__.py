"""Every route and command beside a peer, on a small input and on a large one.

A peer is what an engineer would otherwise run, in process unless it is named as a route or a
script. Where nothing else does the job it is a floor, which moves the same bytes and no more.
The ratio is retcert's time over the peer's. Commands and slow routes are timed only once.
"""

import statistics
from collections.abc import Callable, Iterator
from itertools import zip_longest
from typing import NamedTuple

from typer.main import get_command

from benchmarks import inputs
from benchmarks.timing import Row, duration
from benchmarks.wide import classifier, jobs, linear, service, sessions, spline
from benchmarks.wide.bench import Bench, Pair, started
from retcert.api.app import create_app
from retcert.cli.main import app
from retcert.settings import Settings

COLUMNS = ("Work", "Beside", "Small", "The other", "Ratio", "Large", "The other", "Ratio")

_SLOW_SECONDS = 2.0
_ENOUGH_SECONDS = 0.4
_MOST_TURNS = 9


class Part(NamedTuple):
    pairs: Callable[..., Iterator[Pair]]
    dimensions: str
    sizes: list[tuple[int, ...]]


PARTS = {
    "linear": Part(linear.pairs, "operators x rows x features", [(3, 8, 64), (4, 300, 3072)]),
    "spline": Part(spline.pairs, "rows x cells of a grid", [(500, 256), (1_000_000, 100_000)]),
    "classifier": Part(
        classifier.pairs, "examples x features x classes", [(300, 32, 4), (20_000, 512, 20)]
    ),
    "history": Part(sessions.long_history, "versions", [(20,), (3000,)]),
    "listing": Part(service.listing, "sessions", [(10,), (2000,)]),
    "jobs": Part(jobs.pairs, "seeds of `structured_shift`", [(1,), (10,)]),
    "service": Part(service.pairs, "no input", [()]),
}


def rows(*names: str) -> Iterator[Row]:
    """Yield the rows of the named parts, or of all, and then any route or command they left out."""
    timed = set()
    for name in names or PARTS:
        pairs, dimensions, sizes = PARTS[name]
        headings = (cell for size in sizes for cell in (f"**{inputs.worded(size)}**", "", ""))
        yield _padded(f"**{name}**", dimensions, *(headings if any(sizes) else ()))
        with started() as bench:
            columns = [_measured(bench, pairs, size) for size in sizes]
        for found in zip(*columns, strict=True):
            ours, theirs, detail = found[0][0]
            timed.add(ours.name)
            work = f"`{ours.name}`{', ' * bool(detail)}{detail}"
            yield _padded(work, theirs.name, *(cell for _, cells in found for cell in cells))
    for name in () if names else sorted(_offered() - timed):
        yield _padded(f"`{name}`", "**not measured**")


def _measured(
    bench: Bench, pairs: Callable[..., Iterator[Pair]], size: tuple[int, ...]
) -> list[tuple[Pair, Row]]:
    return [(pair, _cells(pair)) for pair in pairs(bench, *size)]


def _cells(pair: Pair) -> Row:
    """The two take turns. A route's first turn is only a warm-up, unless it is slow."""
    turns = [(pair.ours.seconds(), pair.theirs.seconds())]
    if not pair.ours.name.startswith("retcert") and sum(turns[0]) < _SLOW_SECONDS:
        turns.clear()
        while sum(map(sum, turns)) < _ENOUGH_SECONDS and len(turns) < _MOST_TURNS:
            turns.append((pair.ours.seconds(), pair.theirs.seconds()))
    ours, theirs = map(statistics.median, zip(*turns, strict=True))
    return duration(ours), duration(theirs), f"{float(f'{ours / theirs:.2g}'):,g}"


def _padded(*cells: str) -> Row:
    return tuple(cell for cell, _ in zip_longest(cells, COLUMNS, fillvalue=""))


def _offered() -> set[str]:
    """Return the names of all routes in the API's description, and of all commands."""
    paths = create_app(Settings.model_construct()).openapi()["paths"]
    routes = {f"{method.upper()} {path}" for path in paths for method in paths[path]}
    return routes | set(_commands("retcert", get_command(app)))


def _commands(name: str, command: object) -> Iterator[str]:
    if not hasattr(command, "list_commands"):
        yield name
        return
    context = command.make_context(name, [], resilient_parsing=True)
    for word in command.list_commands(context):
        yield from _commands(f"{name} {word}", command.get_command(context, word))

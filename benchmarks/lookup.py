"""Lookup tables and inverses through HTTP, beside what SciPy offers for them."""

import json
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from scipy.interpolate import BSpline, make_lsq_spline
from scipy.optimize.elementwise import find_root

from benchmarks.servers import RETCERT, Server, as_json, as_npz, running
from benchmarks.timing import Row, Work, duration, medians
from retcert.arrays import Floats

COLUMNS = ("Work", "Points", "Longest chords", "Share", "retcert", "The peer", "Ratio")

CELLS = 1024
SAMPLES_PER_POINT = 64
"""The peer's chords end on samples, which cuts them short by 1 to 3 percent."""


def thermistor(celsius: Floats) -> Floats:
    return 1e4 * np.exp(3950 * (1 / (celsius + 273.15) - 1 / 298.15))


def rows() -> Iterator[Row]:
    with running(RETCERT, "serve") as server:
        ohms, wave = _curve(server, thermistor, -40, 125), _curve(server, np.sin, 0, 10)
        yield _table(server, "Thermistor, inverse, 0.01 K", *ohms, 0.01, inverse=True)
        yield _table(server, "Thermistor, 1 ohm", *ohms, 1.0)
        yield _table(server, "sin x on [0, 10], 1e-3", *wave, 1e-3)
        yield _table(server, "sin x on [0, 10], 1e-7", *wave, 1e-7)
        for count in (1, 100_000):
            yield _inverse(server, *ohms, count)


def longest_chords(spline: BSpline, samples: int, error: float, inverse: bool) -> int:
    """Count the points of a table of chords. It is judged on the samples, and proves nothing."""
    x = np.linspace(spline.t[3], spline.t[-4], samples)
    x, y = (spline(x), x) if inverse else (x, spline(x))

    def fits(start: int, end: int) -> bool:
        run, rise = x[start : end + 1] - x[start], y[start : end + 1] - y[start]
        return np.abs(rise - run * (rise[-1] / run[-1])).max() <= error

    start, length, points = 0, 1, 1
    while start < samples - 1:
        good, bad = start + 1, min(start + 2 * length, samples)
        while bad < samples and fits(start, bad):
            good, bad = bad, min(2 * bad - start, samples)
        while bad - good > 1:
            middle = (good + bad) // 2
            good, bad = (middle, bad) if fits(start, middle) else (good, middle)
        start, length, points = good, good - start, points + 1
    return points


def _curve(
    server: Server, function: Callable[[Floats], Floats], lo: float, hi: float
) -> tuple[str, BSpline]:
    knots, x = lo + (hi - lo) / CELLS * np.arange(-3, CELLS + 4), np.linspace(lo, hi, 4 * CELLS)
    spline = make_lsq_spline(x, function(x), knots)
    return server.create("spline", domain=[lo, hi], coefficients=spline.c), spline


def _table(
    server: Server, work: str, session: str, spline: BSpline, error: float, inverse: bool = False
) -> Row:
    ours = server.caller(f"{session}/table", as_json(max_error=error, inverse=inverse))
    points = len(json.loads(ours())["x"])
    theirs = partial(longest_chords, spline, SAMPLES_PER_POINT * points, error, inverse)
    chords = theirs()
    return (
        f"`table`: {work}",
        f"{points:,}",
        f"{chords:,}",
        f"{points / chords:.2f}",
        *_times(ours, theirs),
    )


def _inverse(server: Server, session: str, spline: BSpline, count: int) -> Row:
    ends = spline.t[3], spline.t[-4]
    y = spline(np.random.default_rng(0).uniform(*ends, count))
    ours = server.caller(f"{session}/inverse", as_npz(y=y))
    theirs = partial(find_root, lambda x, y: spline(x) - y, ends, args=(y,))
    return f"`inverse`, {count:,} y", "", "", "", *_times(ours, theirs)


def _times(ours: Work, theirs: Work) -> Row:
    our_time, their_time = medians(ours, theirs)
    return duration(our_time), duration(their_time), f"{their_time / our_time:.1f}x"

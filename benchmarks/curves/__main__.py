"""Measures the spline fits in process, with default settings, and prints Markdown tables."""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
from scipy.interpolate import PchipInterpolator, make_smoothing_spline
from tests.spline import paper_stream
from tests.spline.lessons import blank, learn, refining, rms

from benchmarks.curves.data import LAWS, Table, real_curves, real_tables
from benchmarks.timing import Row
from retcert.arrays import Floats
from retcert.spline.proof.carrier import Formula
from retcert.spline.support import support_at

SIZES = (6, 8, 11, 15, 20, 25)
EVERYWHERE = np.linspace(0, 1, 301)


def smoothing_spline(x: Floats, y: Floats, at: Floats) -> Floats:
    """SciPy takes no repeated x, and its search for the penalty suits x that are about 1 apart."""
    x, site, count = np.unique(x, return_inverse=True, return_counts=True)
    scale = x.size / np.ptp(x)
    return make_smoothing_spline(scale * x, np.bincount(site, y) / count, count)(scale * at)


def thinned() -> Iterator[tuple[Table, Table]]:
    for x, y in real_tables():
        for size in (size for size in SIZES if size <= 0.7 * x.size):
            sent = np.isin(np.arange(x.size), np.linspace(0, x.size - 1, size).round())
            yield (x[sent], y[sent]), (x[~sent], y[~sent])


def tabulated() -> Iterator[tuple[Table, Table]]:
    """Yield each law at uneven x, rounded to between four and seven digits."""
    rng = np.random.default_rng(0)
    for law in LAWS.values():
        for size in SIZES:
            jitter = np.pad(rng.uniform(-0.3, 0.3, size - 2), 1) * rng.integers(2)
            x, digits = law.at((np.arange(size) + jitter) / (size - 1)), rng.integers(4, 8)
            y = np.array([float(f"{value:.{digits}g}") for value in law.curve(x)])
            yield (x, y), (law.at(EVERYWHERE), law.curve(law.at(EVERYWHERE)))


def tables() -> Iterator[Row]:
    yield "Rows from", "Tables", "Geometric mean", "Worst", "Refused"
    for name, cases in (("Real tables", thinned()), ("Physical laws", tabulated())):
        ratios, refused = [], 0
        for (x, y), (at, truth) in cases:
            decision, state = learn(refining(x[0], x[-1]), x, y, protect=(x[0], x[-1]))
            peers = [PchipInterpolator(x, y)(at)]
            with suppress(ValueError):  # SciPy finds some rows over decades ill-posed.
                peers.append(smoothing_spline(x, y, at))
            ratios.append(rms(state.predict(at) - truth) / min(rms(p - truth) for p in peers))
            refused += not decision.accepted
        mean = np.exp(np.log(ratios).mean())
        yield name, str(len(ratios)), f"{mean:.2g}", f"{max(ratios):.2g}", str(refused)


def long() -> Iterator[Row]:
    yield "Sent as", "Curves", "Median", "Worst", "Refused"
    for name, stages in (("One batch", 1), ("Four protected ranges", 4)):
        ratios, refused = [], 0
        for x, y in real_curves():
            held = np.random.default_rng(0).permutation(x.size) % 5 == 0
            held &= (x > x[0]) & (x < x[-1])
            state = refining(x[0], x[-1])
            for part in np.array_split(np.flatnonzero(~held), stages):
                decision, state = learn(state, x[part], y[part], protect=tuple(x[part[[0, -1]]]))
                refused += not decision.accepted
            theirs = smoothing_spline(x[~held], y[~held], x[held])
            ratios.append(rms(state.predict(x[held]) - y[held]) / rms(theirs - y[held]))
        yield name, str(len(ratios)), f"{np.median(ratios):.2f}", f"{max(ratios):.2f}", str(refused)


def uncertainty() -> Iterator[Row]:
    yield "Rows", "Truth within two uncertainties", "With sigma", "Uncertainty over error"
    rng = np.random.default_rng(0)
    for size in (10, 25, 100, 1000):
        found: dict[bool, list[Floats]] = {False: [], True: []}
        for law in [*LAWS.values()] * 2:
            x, at = law.at(np.linspace(0, 1, size)), law.at(EVERYWHERE)
            noise = law.curve(x).std() * 10 ** rng.uniform(-3, -1)
            y = law.curve(x) + noise * rng.normal(size=size)
            for stated, results in found.items():
                state = learn(refining(x[0], x[-1]), x, y, sigma=noise if stated else None)[1]
                error = np.abs(state.predict(at) - law.curve(at))
                results.append(np.array([error, support_at(state, at).uncertainty]))
        covered = (np.mean([e <= 2 * u for e, u in results]) for results in found.values())
        width = np.median([rms(u) / rms(e) for e, u in found[False]])
        yield str(size), *(f"{share:.0%}" for share in covered), f"{width:.2f}"


def alarms() -> Iterator[Row]:
    yield "Batches", "Sent", "Refused", "Reasons"
    rng = np.random.default_rng(0)

    def stretches(curves: Iterable[Table], each: int, least: int = 8) -> Iterator[Table]:
        for x, y in curves:
            for _ in range(each):
                size = round(np.exp(rng.uniform(*np.log([least, np.clip(x.size, least, 500)]))))
                start, step = (
                    rng.integers(max(x.size - size, 0) + 1),
                    rng.integers(1, max(x.size // size, 2)),
                )
                yield x[start::step][:size], y[start::step][:size]

    def halves(x: Floats, y: Floats) -> Any:
        first = rng.permutation(x.size) % 2 == 0
        decision, state = learn(refining(x[0], x[-1]), x[first], y[first])
        return learn(state, x[~first], y[~first])[0] if decision.accepted else decision

    def whole(x: Floats, y: Floats) -> Any:
        return learn(refining(x[0], x[-1]), x, y, protect=(x[0], x[-1]))[0]

    for name, send, batches in (
        ("Stretches of real tables", whole, stretches(real_tables(), 25)),
        ("Stretches of real curves", whole, stretches(real_curves(), 25)),
        (
            "A random half after the other",
            halves,
            stretches([*real_tables(), *real_curves()], 10, 20),
        ),
    ):
        decisions = [send(x, y) for x, y in batches if np.ptp(x)]
        reasons = Counter(decision.reason for decision in decisions if not decision.accepted)
        listed = ", ".join(f"{count} `{reason}`" for reason, count in reasons.most_common())
        yield name, str(len(decisions)), str(reasons.total()), listed


def slips() -> Iterator[Row]:
    yield "Wrong row", "Off by", "Tables", "Accepted"
    rng, accepted = np.random.default_rng(0), defaultdict(list)
    for (x, y), _ in (*thinned(), *tabulated()):
        for row in (0, rng.integers(1, x.size - 1), x.size - 1) if x.size >= 8 else ():
            for value in rng.choice([10 * y[row], y[row] / 10, -y[row], 0, -999], 2, replace=False):
                if (size := abs(value - y[row]) / np.ptp(y)) > 0.05:
                    sent = np.where(np.arange(x.size) == row, value, y)
                    place = "Inner" if 0 < row < x.size - 1 else "First or last"
                    key = place, "over 80% of the range" if size > 0.8 else "5 to 80%"
                    accepted[key].append(learn(refining(x[0], x[-1]), x, sent)[0].accepted)
    for key, each in sorted(accepted.items()):
        yield *key, str(len(each)), str(sum(each))


def noise() -> Iterator[Row]:
    yield "Rows", "Batches", "Changed", "Refused"
    rng, state = np.random.default_rng(0), refining(0, 10)
    for size in (8, 12, 30, 100, 500):
        outcomes = (
            learn(state, rng.uniform(0, 10, size), rng.normal(size=size)) for _ in range(400)
        )
        counts = np.sum([(s.coefficients.any(), not d.accepted) for d, s in outcomes], axis=0)
        yield str(size), "400", *map(str, counts)


def stream() -> Iterator[Row]:
    yield "Defects", "Mean", "Worst"
    for defects in paper_stream.DEFECTS:
        errors = []
        for seed in range(6):
            state = blank(*paper_stream.DOMAIN, 944, carrier=Formula(paper_stream.CARRIER))
            for block in paper_stream.blocks(seed, defects):
                columns = vars(block) | ({"validation": None} if seed % 2 else {})
                state = learn(state, **columns, derivative=True)[1]
            slope = partial(state.predict, derivative=True)
            errors.append(paper_stream.relative_derivative_error(slope, defects))
        yield defects, f"{np.mean(errors):.2g}", f"{max(errors):.2g}"


TABLES = {
    table.__name__: table for table in (tables, long, uncertainty, alarms, slips, noise, stream)
}

if __name__ == "__main__":
    for name in sys.argv[1:] or TABLES:
        for number, row in enumerate(TABLES[name]()):
            print(f"| {' | '.join(row)} |" + (f"\n{'|---' * len(row)}|" if not number else ""))
        print(flush=True)

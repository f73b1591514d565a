"""The axes for x and the scales for y on which a curve may be simple."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from math import hypot, inf, log
from typing import Self, TypeAlias

import numpy as np

from retcert.arrays import Floats, Mask
from retcert.spline.fitting.model.sites import Sites

Curve: TypeAlias = Callable[[Floats, bool | Mask], Floats]
"""Values at x, or slopes where the second argument says so."""

POLES = (0.05, 0.5)
"""How far beyond an end of the rows the curve may have a pole, as shares of their range."""
LEAST_RATIO = 1.2
"""A logarithm of numbers that are closer together than this is as good as a line."""

# Prior odds against an axis or a scale, in nats.
POLE_COST = 2.0
ORIGIN_COST = 0.05
"""For each site. A logarithm depends on the origin, so it must predict rows 5% better."""
GAP_COST = 0.2
"""For each site, times the log of the axis's widest gap over that on the best axis. Evidence
rewards an axis that crowds the rows, and does not see the curve swing in the gap that is left."""


@dataclass(frozen=True, eq=False)
class Axis:
    """u = (warp(x) - origin) / length, which runs from 0 to 1 over the rows."""

    warp: Curve
    origin: float
    length: float
    cost: float = 0.0
    has_pole: bool = False
    holds: tuple[float, float] = (-inf, inf)
    """The x between which the warp follows its law. Beyond them it is only carried on."""

    @classmethod
    def over(cls, x: Floats, warp: Curve) -> Self:
        warped = warp(x, False)
        return cls(warp, float(warped.min()), float(np.ptp(warped)) or 1.0)

    def place(self, x: Floats) -> Floats:
        return (self.warp(x, False) - self.origin) / self.length

    def stretch(self, x: Floats) -> Floats:
        """Return du/dx."""
        return self.warp(x, True) / self.length


def plain_axis(x: Floats) -> Axis:
    return Axis.over(x, lambda x, slope: np.where(slope, 1.0, x))


def axes_for(x: Floats, given: Curve | None) -> list[Axis]:
    """Return x itself, logarithms of the distance to 0 or to a pole, and the `given` curve.

    A line on that last axis is an offset and a gain. Two rows get that axis alone, or else x.
    """
    axes = [plain_axis(x)]
    if given is not None and _spans_its_range(given, x):
        axes.append(Axis.over(x, given))
    if (distinct := np.unique(x)).size <= 2:
        return axes[-1:]
    if _suits_logarithm(x):
        axes.append(replace(_logarithmic_axis(x, (0.0,)), cost=ORIGIN_COST * x.size))
    with_poles = (_logarithmic_axis(x, poles) for poles in _poles(distinct))
    axes += [replace(axis, cost=POLE_COST, has_pole=True) for axis in with_poles]
    gaps = [np.diff(np.sort(axis.place(x))).max() for axis in axes]
    return [
        replace(axis, cost=axis.cost + GAP_COST * x.size * log(gap / min(gaps)))
        for axis, gap in zip(axes, gaps, strict=True)
    ]


def _logarithmic_axis(x: Floats, poles: tuple[float, ...]) -> Axis:
    a, b = float(x[0]), float(x[-1])
    lo = max(((a + pole) / 2 for pole in poles if pole <= a), default=-inf)
    hi = min(((b + pole) / 2 for pole in poles if pole > a), default=inf)
    return replace(Axis.over(x, partial(_logarithms, poles, a, b)), holds=(lo, hi))


def _poles(x: Floats) -> Iterator[tuple[float, ...]]:
    """Yield the places of one pole or two beyond these distinct ascending x."""
    a, b = x[0], x[-1]
    near = POLES[0] * (b - a)
    yield a - near, b + near
    for share in POLES:
        yield from ((a - share * (b - a),), (b + share * (b - a),))
    # Rows may cover decades from an end on, as a series of standards does from its blank.
    for end, neighbour in ((a, x[1]), (b, x[-2])):
        if abs(np.median(x) - end) < near:
            yield (end + (end - neighbour) / 2,)


def _spans_its_range(given: Curve, x: Floats) -> bool:
    """Whether the rows see most of the values that the curve takes between them."""
    between = given(np.linspace(x[0], x[-1], 65), False)
    return bool(np.isfinite(between).all() and np.ptp(given(x, False)) > np.ptp(between) / 2)


def _suits_logarithm(numbers: Floats) -> bool:
    least, most = np.abs(numbers).min(), np.abs(numbers).max()
    return bool((numbers.min() > 0 or numbers.max() < 0) and most > LEAST_RATIO * least)


def _logarithms(
    poles: tuple[float, ...], a: float, b: float, x: Floats, slope: bool | Mask
) -> Floats:
    """Return the sum of +-log|x - pole|, each carried on straight from half way to its pole."""
    total = np.zeros(x.shape)
    for pole in poles:
        side, nearest = (1, a - pole) if pole <= a else (-1, pole - b)
        distance = side * (x - pole)
        held = np.maximum(distance, nearest / 2 or np.finfo(float).tiny)
        total += np.where(slope, 1 / held, side * (np.log(held) + distance / held - 1))
    return total


@dataclass(frozen=True, eq=False)
class Scale:
    """The sites' values as z = (g(value) - centre) / size, where g is itself or log(sign * value).

    `weight` and `scatter` are those of z. `log_factor` turns the evidence for z into that for the
    values, and holds the prior of the level.
    """

    sign: int
    relative: bool
    centre: float
    size: float
    z: Floats
    weight: Floats
    scatter: Floats
    log_factor: float

    @classmethod
    def of(cls, sites: Sites, sign: int = 0, *, relative: bool = False) -> Self:
        """With `relative`, the noise is in proportion to the value."""
        g, weight, scatter, log_factor = sites.value, sites.weight, sites.scatter, 0.0
        if sign:
            g, log_factor = np.log(sign * sites.value), -ORIGIN_COST * len(sites)
        if relative:
            scatter, log_factor = (
                scatter / sites.value**2,
                log_factor - float((1 + sites.repeats) @ g),
            )
        elif sign:
            weight = weight * sites.value**2
        # A row that says next to nothing may be any size.
        says = sites.weight / sites.spans**2
        says = np.minimum(says / np.median(says), 1)
        is_value = ~sites.slope
        centre = float(np.average(g[is_value], weights=says[is_value])) if is_value.any() else 0.0
        z = g - centre * is_value
        heights = z * sites.spans
        size = float(np.sqrt(np.average(heights**2, weights=says))) or abs(centre) or 1.0
        log_factor += log(size / hypot(size, 1 if sign else centre))
        return cls(sign, relative, centre, size, z / size, weight * size**2, scatter, log_factor)

    def misses(self, residual: Floats) -> Floats:
        """Return residuals of z in terms of the noise, which a logarithm understates if large."""
        if not self.sign or self.relative:
            return residual
        return np.maximum(np.expm1(np.minimum(-self.size * residual, 50)) / self.size, residual)

    def restore(self, z: Floats, rise: Floats, slope: bool | Mask) -> tuple[Floats, Floats]:
        """Return values or slopes from z and dz/dx, and their derivative by whichever that is."""
        value, gain = self.centre + self.size * z, np.full(z.shape, self.size)
        if self.sign:
            value = self.sign * np.exp(np.minimum(value, self.centre + 10 * self.size + 10))
            gain *= value
        return np.where(slope, gain * rise, value), gain


def scales_for(sites: Sites, *, has_sigma: bool) -> list[Scale]:
    """Return y itself, then log y with the same noise, and with noise in proportion to y."""
    scales = [Scale.of(sites)]
    if len(sites) > 2 and not sites.slope.any() and _suits_logarithm(sites.value):
        sign = int(np.sign(sites.value[0]))
        scales.append(Scale.of(sites, sign))
        scales += [] if has_sigma else [Scale.of(sites, sign, relative=True)]
    return scales

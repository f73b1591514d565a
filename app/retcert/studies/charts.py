"""Descriptions of charts as plain data, which `report.drawing` turns into SVG."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from retcert.arrays import Floats
from retcert.studies.published import Figures
from retcert.wire.studies import Measures


@dataclass(frozen=True)
class Axis:
    """An axis with a `floor` is logarithmic, and smaller values are drawn at the floor."""

    label: str
    floor: float | None = None
    limits: tuple[float, float] | None = None


@dataclass(frozen=True, eq=False)
class Series:
    label: str
    x: Floats
    y: Floats
    style: Literal["points", "readings", "cloud", "line", "guess", "reference", "band"] = "line"
    """A cloud is many points, with their mean marked. A band reaches `spread` either side of y."""
    spread: Floats | float = 0.0


@dataclass(frozen=True)
class Shade:
    """Ranges of x that are shaded, under one label."""

    label: str
    ranges: Sequence[tuple[float, float]]
    style: Literal["plain", "hatched", "warning"] = "plain"


@dataclass(frozen=True, eq=False)
class Plot:
    """Series in the plane, with shaded ranges of x and labelled vertical `limits`."""

    title: str
    caption: str
    x: Axis
    y: Axis
    series: Sequence[Series]
    shades: Sequence[Shade] = ()
    limits: Mapping[str, float] | None = None


@dataclass(frozen=True, eq=False)
class Comparison:
    """A line for each row of `measures`, with dots for its `columns` and rings for the paper."""

    title: str
    caption: str
    x: Axis
    measures: Measures
    columns: Sequence[str]
    published: Figures


Chart: TypeAlias = Plot | Comparison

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


@dataclass(frozen=True, eq=False)
class Series:
    label: str
    x: Floats
    y: Floats
    style: Literal["points", "cloud", "line", "reference"] = "line"
    """A cloud is many points, with their mean marked."""


@dataclass(frozen=True, eq=False)
class Plot:
    """Series in the plane, with labelled shaded `spans` of x and vertical `limits`."""

    title: str
    caption: str
    x: Axis
    y: Axis
    series: Sequence[Series]
    spans: Mapping[str, Sequence[tuple[float, float]]] | None = None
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

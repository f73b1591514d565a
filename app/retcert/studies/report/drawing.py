"""Draws charts as SVG elements with Matplotlib."""

import io
import math
import re
import threading
from collections.abc import Iterator
from functools import partial
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib import rc_context, style
from matplotlib.axes import Axes
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter
from matplotlib.transforms import Bbox
from numpy.typing import ArrayLike

from retcert.arrays import Floats
from retcert.studies.charts import Axis, Chart, Comparison, Plot
from retcert.studies.report.numbers import number

WIDTHS = {"wide": 9.0, "narrow": 4.6}
"""In inches. Shrunk to a phone, the text of a wide drawing could not be read."""
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
"""Okabe and Ito's, which colour-blind readers can tell apart."""
INK = "#30343a"
LINES: dict[str, dict[str, Any]] = {
    "points": {"marker": "o", "ls": ""},
    "readings": {"marker": "o", "ls": "", "ms": 4, "mew": 0, "c": "#858c96", "zorder": 1.95},
    "line": {"lw": 1.4},
    "guess": {"lw": 1.2, "ls": "--", "c": "#b3261e"},
    "reference": {"lw": 4.5, "c": "#c4c8ce", "zorder": 1.9},
}
SHADES: dict[str, dict[str, Any]] = {
    "plain": {"fc": "#e9f2fa", "ec": "#b9d3e8"},
    "hatched": {"fc": "#fdf6e3", "ec": "#e5cd8e", "hatch": "//"},
    "warning": {"fc": "none", "ec": "#efb9b4", "hatch": "xx"},
}
STYLE = {
    "svg.fonttype": "none",
    "text.parse_math": False,
    "font.size": 10,
    "axes.edgecolor": "#9aa0a8",
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "grid.color": "#e8eaed",
    "legend.frameon": False,
}

_PAD, _LINE, _OVERHANG = 0.05, 0.21, 0.25
"""In inches: around a drawing, of a line of its legend, and for the last label of the x axis."""
_STYLE_LOCK = threading.Lock()
"""Matplotlib's settings are global."""


def draw(chart: Chart) -> str:
    """Return two drawings, of the classes `wide` and `narrow`, for a page to choose between."""
    with _STYLE_LOCK, style.context(["default", STYLE]):
        figure = Figure(figsize=(WIDTHS["wide"], _height(chart)))
        FigureCanvasSVG(figure)
        axes = figure.add_axes((0, 0, 1, 1))
        if isinstance(chart, Plot):
            _plot(axes, chart)
        else:
            _compare(axes, chart)
        return "".join(_svg(figure, name, chart.title) for name in _arrangements(figure, axes))


def _height(chart: Chart) -> float:
    """Return the height of the axes, without their labels, in inches."""
    if isinstance(chart, Plot):
        return 3.3
    return 0.3 + len(chart.measures) * (0.22 + 0.06 * len(chart.columns))


def _arrangements(figure: Figure, axes: Axes) -> Iterator[str]:
    """Arrange a figure, which the axes fill, for each width in turn, and yield that one's name.

    The axes keep their height, so their labels are measured once. Matplotlib's layout engines
    measure them many times for each drawing, which takes longer than all the rest.
    """
    height, labels = figure.get_figheight(), axes.get_legend_handles_labels()[1]
    boxes = (axis.get_tightbbox(for_layout_only=True) for axis in (axes.xaxis, axes.yaxis))
    corner = Bbox.union([axes.bbox, *filter(None, boxes)]).min
    left, bottom = _PAD - np.divide(corner, figure.dpi)
    for name, width in WIDTHS.items():
        columns = max(int(width / (0.7 + 0.08 * max(map(len, labels), default=0))), 1)
        top = _PAD + _LINE * (1 + math.ceil(len(labels) / columns))
        figure.set_size_inches(width, bottom + height + top)
        place = Bbox.from_bounds(left, bottom, width - left - _OVERHANG, height)
        axes.set_position(place.transformed(figure.dpi_scale_trans - figure.transFigure))
        legend = figure.legend(loc="upper center", ncols=columns)
        yield name
        legend.remove()


def _svg(figure: Figure, css_class: str, title: str) -> str:
    document, metadata = io.StringIO(), dict.fromkeys(("Creator", "Date", "Format", "Type"))
    # The salt keeps one drawing's ids the same on every run, and apart from the next drawing's.
    with rc_context({"svg.hashsalt": title + css_class}):
        figure.savefig(document, format="svg", metadata=metadata)
    # HTML needs no prologue and no namespaces, and the ids of groups would repeat.
    element = f'<svg class="{css_class}"' + document.getvalue().partition("<svg")[2]
    return re.sub(r' xmlns(:\w+)?="[^"]*"|(?<=<g) id="[^"]*"', "", element)


def _plot(axes: Axes, plot: Plot) -> None:
    colours = cycle(COLOURS)
    for series in plot.series:
        x, y = _floored(series.x, plot.x), _floored(series.y, plot.y)
        if series.style == "band":
            low, high = (_floored(y + sign * series.spread, plot.y) for sign in (-1, 1))
            axes.fill_between(x, low, high, color=COLOURS[0], alpha=0.2, lw=0, label=series.label)
        elif series.style == "cloud":
            colour, centre = next(colours), (x.mean(), y.mean())
            axes.plot(x, y, "o", ms=4, mew=0, alpha=0.35, c=colour)
            axes.plot(*centre, "D", ms=9, mec=INK, c=colour, zorder=3, label=series.label)
        else:
            look = LINES[series.style]
            axes.plot(
                x, y, label=series.label, **look if "c" in look else look | {"c": next(colours)}
            )
    for shade in plot.shades:
        for position, (a, b) in enumerate(shade.ranges):
            name = None if position else shade.label
            ends = _floored([a, b], plot.x)
            axes.axvspan(*ends, lw=0.8, zorder=0, label=name, **SHADES[shade.style])
    for label, limit in (plot.limits or {}).items():
        axes.axvline(float(_floored(limit, plot.x)), ls="--", lw=1, c=INK, zorder=1, label=label)
    _scale(axes, plot.x, plot.y)


def _compare(axes: Axes, chart: Comparison) -> None:
    count = len(chart.columns)
    offsets = (np.arange(count) - (count - 1) / 2) * 0.7 / count
    for column, offset, colour in zip(chart.columns, offsets, cycle(COLOURS)):
        measures = [row[column] for row in chart.measures.values()]
        places = np.arange(len(measures)) + offset
        values = _floored([measure.value for measure in measures], chart.x)
        axes.plot(values, places, "o", ms=5, c=colour, label=column)
        for name, measure, place in zip(chart.measures, measures, places, strict=True):
            if measure.low is not None and measure.high is not None:
                axes.plot(_floored([measure.low, measure.high], chart.x), [place] * 2, c=colour)
            if figure := chart.published.get(name, {}).get(column):
                axes.plot(_floored(figure.value, chart.x), place, "o", ms=9, c=colour, mfc="none")
    if chart.published:
        axes.plot([], [], "o", ms=9, c=INK, mfc="none", label="published")
    _scale(axes, chart.x, Axis(""))
    lines = len(chart.measures)
    axes.set_yticks(range(lines), list(chart.measures))
    axes.set_ylim(lines - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    axes.grid(visible=False, axis="y")
    for line in range(0, lines, 2):
        axes.axhspan(line - 0.5, line + 0.5, color="#f6f7f9", lw=0, zorder=0)


def _floored(values: ArrayLike, axis: Axis) -> Floats:
    return np.asarray(values if axis.floor is None else np.maximum(values, axis.floor), float)


def _scale(axes: Axes, x: Axis, y: Axis) -> None:
    for name, axis, drawn in (("x", x, axes.xaxis), ("y", y, axes.yaxis)):
        drawn.set_label_text(axis.label)
        if axis.limits is not None:
            axes.set(**{f"{name}lim": axis.limits})
        if axis.floor is None:
            continue
        low, high = axis.limits or drawn.get_data_interval()
        if axis.limits is None:
            # Matplotlib's own limits collapse when every value is the same power of ten.
            margin = max((high / low) ** 0.05, 1.5)
            axes.set(**{f"{name}lim": (low / margin, high * margin)})
        axes.set(**{f"{name}scale": "log"})
        drawn.set_major_locator(LogLocator(subs=(1,) if high > 1000 * low else (1, 2, 5)))
        drawn.set_major_formatter(FuncFormatter(partial(_tick, floor=axis.floor)))
        drawn.set_minor_formatter(NullFormatter())


def _tick(value: float, _position: int, floor: float) -> str:
    if math.isclose(value, floor):
        return f"\N{LESS-THAN OR EQUAL TO} {number(floor)}"
    return number(value) if value > floor else ""

"""Names a curve's axes after the headings of its first accepted table, if they have no names."""

import re
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from retcert.spline.state import Labels, SplineState
from retcert.wire.spline import requests

_LONGEST = 200
_POSITION = re.compile(r"column\d+")


def label_from_headings(
    state: SplineState, request: requests.Observe, headings: Mapping[str, list[str]]
) -> SplineState:
    """Return the state with the headings of x and y as labels, if they name the curve's axes."""
    names = [headings[axis][0].replace("\0", "").strip()[:_LONGEST] for axis in ("x", "y")]
    is_named = all(name and not _POSITION.fullmatch(name) for name in names)
    # The heading of a slope, or of a multiple of the curve, has another unit.
    is_curve = request.factor is None and not np.any(request.derivative)
    if state.labels is None and is_named and is_curve:
        return replace(state, labels=Labels(*names))
    return state

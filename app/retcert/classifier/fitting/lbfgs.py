"""Limited-memory BFGS with a preconditioner, for short runs from a good start.

SciPy's takes no preconditioner, and its first step has length 1, which throws a good start away.
"""

from collections import deque
from collections.abc import Callable

import numpy as np

from retcert.arrays import Singles

_MEMORY = 8
_SUFFICIENT_DECREASE = 1e-4
_BACKTRACKS = 12


def minimise(
    objective: Callable[[Singles], tuple[float, Singles]],
    start: Singles,
    precondition: Callable[[Singles], Singles],
    *,
    steps: int,
    tolerance: float,
) -> tuple[Singles, bool]:
    """Return the last point, and whether it came in under `steps`, with little left to gain.

    `objective` gives the value and the gradient. `precondition` applies a rough inverse Hessian.
    Little is less than `tolerance`.
    """
    point, (value, gradient) = start, objective(start)
    pairs: deque[tuple[Singles, Singles, float]] = deque(maxlen=_MEMORY)
    stretch = 1.0
    for _ in range(steps):
        direction, shares = -gradient, []
        for move, change, curvature in reversed(pairs):
            shares.append(np.vdot(move, direction) / curvature)
            direction -= shares[-1] * change
        direction = precondition(direction) * stretch
        for move, change, curvature in pairs:
            direction += (shares.pop() - np.vdot(change, direction) / curvature) * move

        slope = float(np.vdot(gradient, direction))
        if not -slope > tolerance * (len(pairs) > 1):
            return point, True
        for _ in range(_BACKTRACKS):
            reached, new_gradient = objective(trial := point + direction)
            if reached <= value + _SUFFICIENT_DECREASE * slope:
                break
            # The minimum of the parabola through what is known, kept within reason.
            shorter = min(0.5, max(0.02, -slope / (2 * (reached - value - slope))))
            direction, slope = direction * shorter, slope * shorter
        else:
            return point, True

        change = new_gradient - gradient
        if (curvature := float(np.vdot(direction, change))) > 0:
            pairs.append((direction, change, curvature))
            stretch = curvature / float(np.vdot(change, precondition(change)))
        point, value, gradient = trial, reached, new_gradient
    return point, False

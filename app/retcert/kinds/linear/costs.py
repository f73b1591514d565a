"""The memory and arithmetic of each linear request, estimated from its shapes.

The factors are rounded up from measured peaks, and tests/kinds/test_costs.py holds them to that.
"""

from retcert.arrays import Floats
from retcert.linear.fitting.projection import is_tractable
from retcert.linear.state import LinearState
from retcert.sessions.limits import Cost
from retcert.wire import linear as wire


def footprint(state: LinearState) -> int:
    evidence = 0 if state.evidence is None else state.evidence.factor.nbytes
    # The budget keeps arrays derived from the operators.
    return 3 * state.budget.operators.nbytes + 4 * state.coefficients.nbytes + evidence


def certify(request: wire.Certify) -> Cost:
    return _certificates(request.operators, request.update.size)


def drift(state: LinearState, candidates: int = 1) -> Cost:
    """Return the cost of certifying the state's change since the baseline, for each candidate."""
    return _certificates(state.budget.operators, state.coefficients.size, candidates)


def screen(state: LinearState, request: wire.Screen) -> Cost:
    return drift(state, len(request.updates))


def update(state: LinearState, request: wire.Update) -> Cost:
    return _projection(state) if request.on_excess == "project" else drift(state)


def fit(state: LinearState, request: wire.Observe) -> Cost:
    features = state.budget.features
    width = features + state.coefficients.size // features
    height = len(request.x) + (0 if state.evidence is None else len(state.evidence.factor))
    rank = min(height, width)
    regression = Cost(6 * height * width + 12 * rank * width, 20 * height * width * rank)
    return _projection(state).plus(regression)


def analyze(request: wire.Analyze) -> Cost:
    count, rows, features = request.operators.shape
    size, rank = request.operators.size, min(count * rows, features)
    basis = features**2 if request.basis else 0
    return Cost(24 * size + 8 * basis, 40 * rank * (size + basis))


def close(request: wire.Close) -> Cost:
    count, features, _ = request.transitions.shape
    outputs = 0 if request.update is None else request.update.size // features
    size = (count * features + len(request.baseline)) * max(features, outputs)
    return Cost(12 * size, 40 * size * features)


def _certificates(operators: Floats, numbers: int, candidates: int = 1) -> Cost:
    """Return the cost of certifying and scaling updates that have `numbers` entries each."""
    count, rows, features = operators.shape
    outputs = -(-numbers // features)
    responses = count * rows * outputs
    one = 40 * responses * (features + min(count, rows * outputs)) + 100_000
    at_once = max(responses + numbers, min(candidates * (responses + numbers), 2**18))
    return Cost(3 * operators.size + 24 * (at_once + candidates), candidates * one)


def _projection(state: LinearState) -> Cost:
    budget = state.budget
    count, rows, features = budget.operators.shape
    outputs = state.coefficients.size // features
    if not is_tractable(budget, outputs):
        return drift(state)
    rank = features if budget.eta else min(count * rows, features)
    pairs, width = count * (count + 1) // 2, rank * outputs
    floats = 10 * budget.operators.size + 6 * rank**2 + 6 * pairs * width + 40 * count**2
    step = (
        count * rows * rank**2
        + pairs * width * (rank + min(pairs, width))
        + count**2 * (rows * width + 50 * count)
    )
    return drift(state).plus(Cost(floats, 25 * step))

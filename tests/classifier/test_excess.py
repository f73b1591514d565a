import cvxpy
import daqp
import numpy as np
import pytest

from retcert.classifier.decision import decide_update
from retcert.classifier.fitting import cuts
from retcert.classifier.inputs import head_of
from retcert.classifier.proof.certificate import certify
from tests.classifier.problems import DTYPES, disturbed, random_state, state_of


def is_certified(state, matrix):
    head = head_of(matrix[:, :-1], matrix[:, -1], state.head.dtype)
    return certify(head, state.examples).certified


def projected(state, target):
    decision, following = decide_update(state, target, on_excess="project")
    assert (decision.reason, decision.scale) == ("projected", 1), decision.finding
    assert is_certified(state, following.head.matrix)
    return following.head.matrix


def nearest_by_daqp(state, target):
    (block,), classes = state.blocks, np.eye(target.classes)
    points = np.column_stack([block.features, np.ones(len(block))])
    pairs = [(i, j) for i, y in enumerate(block.labels) for j in range(len(classes)) if j != y]
    rows = np.array([np.outer(classes[block.labels[i]] - classes[j], points[i]) for i, j in pairs])
    rows = rows[:, -len(target.weight) :].reshape(len(pairs), -1)
    floors, size = block.floors[[i for i, _ in pairs]], rows.shape[1]
    found = daqp.solve(np.eye(size), -target.matrix.ravel(), rows, floors + 1e30, floors)
    assert found[2] == 1
    return found[0].reshape(target.matrix.shape)


@pytest.mark.parametrize(
    ("examples", "width", "classes", "more_rows", "size"),
    [
        (150, 30, 5, 0, 0.3),
        (400, 3, 4, 0, 0.5),
        (80, 6, 1, 0, 0.6),
        (60, 9, 1, 2, 0.6),
        (90, 9, 3, 1, 3),
    ],
)
def test_the_projection_is_the_nearest_head(examples, width, classes, more_rows, size):
    rng = np.random.default_rng(width)
    state = random_state(rng, examples, width, classes, dtype="float64", margin=0.2)
    target = disturbed(rng, state.head, size, more_rows)
    best = nearest_by_daqp(state, target)
    distance = np.linalg.norm(best - target.matrix)
    assert np.linalg.norm(projected(state, target) - best) < 1e-3 * distance


def test_many_cuts_are_solved_without_their_gram_matrix(monkeypatch):
    monkeypatch.setattr(cuts, "MOST_DENSE", 10)
    rng = np.random.default_rng(0)
    state = random_state(rng, 150, 30, 5)
    target = disturbed(rng, state.head, 0.5)
    best = np.linalg.norm(nearest_by_daqp(state, target) - target.matrix)
    assert np.linalg.norm(projected(state, target) - target.matrix) == pytest.approx(best, 2e-3)


@pytest.mark.parametrize("eta", [0, 0.05])
def test_the_projection_on_balls_is_that_of_a_cone_solver(eta):
    rng = np.random.default_rng(2)
    state = random_state(rng, 25, 6, 3, views=3, margin=0.1, eta=eta)
    target, (block,) = disturbed(rng, state.head, 0.7), state.blocks
    head, constraints = cvxpy.Variable((3, 7)), []
    for i, label in enumerate(block.labels):
        for rival in {0, 1, 2} - {label}:
            d, x = head[label] - head[rival], block.features[i].astype(float)
            worst = block.radius[i] * cvxpy.norm((block.views[:, i] - x) @ d[:-1])
            worst += block.etas[i] * cvxpy.norm(d[:-1])
            constraints.append(x @ d[:-1] + d[-1] - worst >= block.floors[i])
    best = cvxpy.Problem(cvxpy.Minimize(cvxpy.norm(head - target.matrix, "fro")), constraints)
    distance = np.linalg.norm(projected(state, target) - target.matrix)
    assert distance == pytest.approx(best.solve(cvxpy.CLARABEL), 2e-4)


@pytest.mark.parametrize(("dtype", "slack"), [("float16", 0.02), ("bfloat16", 0.15)])
def test_a_narrow_dtype_costs_the_projection_little(dtype, slack):
    rng = np.random.default_rng(3)
    state = random_state(rng, 150, 30, 5, dtype=dtype)
    target = disturbed(rng, state.head, 0.4)
    best = np.linalg.norm(nearest_by_daqp(state, target) - target.matrix)
    assert best <= np.linalg.norm(projected(state, target) - target.matrix) < best * (1 + slack)


@pytest.mark.parametrize("factor", [0, -1])
@pytest.mark.parametrize("scale", [1e-12, 1, 1e12])
def test_a_head_that_is_wholly_wrong_is_projected_at_any_scale(factor, scale):
    rng = np.random.default_rng(4)
    weight, x = rng.normal(size=(3, 5)) / scale, rng.normal(size=(40, 5)) * scale
    state = state_of(weight, None, x)
    assert projected(state, head_of(factor * weight, None, "float32")).any()


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("seed", range(6))
def test_the_scale_is_safe_as_rounded_and_the_largest(dtype, seed):
    rng = np.random.default_rng(seed)
    classes, more_rows = [(4, 0), (1, 0), (1, 1), (3, 2), (4, 0), (2, 1)][seed]
    terms = {"views": seed % 3, "eta": 0.01 * (seed % 2), "margin": 0.3 * (seed > 2)}
    state = random_state(rng, 40, 8, classes, dtype=dtype, **terms)
    target = disturbed(rng, state.head, 1.5, more_rows)
    decision, following = decide_update(state, target, on_excess="scale")
    assert decision.reason == "scaled"
    assert decide_update(state, target, on_excess="reject")[0].scale == decision.scale

    start = (state.head.by_class if more_rows else state.head).matrix
    start = np.vstack([start, *[decision.new_class_start] * more_rows])
    step = decision.scale * (target.matrix - start)
    assert is_certified(state, start + step)
    assert head_of((start + step)[:, :-1], (start + step)[:, -1], dtype).same_as(following.head)
    beyond = {"float16": 1.2, "bfloat16": 3}.get(dtype, 1.002)
    assert not is_certified(state, start + beyond * step)


def test_a_head_at_its_floor_can_step_away_from_it_but_not_further_in():
    rng = np.random.default_rng(5)
    first = random_state(rng, dtype="float64")
    target = disturbed(rng, first.head, 1)
    _, state = decide_update(first, target, on_excess="scale")
    assert decide_update(state, target, on_excess="reject")[0].scale < 1e-5
    back = 2 * first.head.matrix - target.matrix
    decision, _ = decide_update(
        state, head_of(back[:, :-1], back[:, -1], "float64"), on_excess="scale"
    )
    assert decision.scale > decide_update(first, target, on_excess="reject")[0].scale / 2

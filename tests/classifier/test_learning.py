import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from retcert.classifier.fitting import memory
from retcert.classifier.inputs import predict
from retcert.classifier.learning import decide_observations
from retcert.classifier.proof.certificate import certify
from tests.classifier.problems import Task, state_of


def regression(*batches):
    x, labels = map(np.concatenate, zip(*batches, strict=True))
    return LogisticRegression(max_iter=500).fit(x.astype(float), labels)


def started(task, classes, count=400, scale=1.0, **options):
    """A state whose head was trained on its examples, and those."""
    x, labels = examples = task.draw(count, classes)
    model = regression(examples)
    x = x if scale == 1 else x.astype(float) * scale
    return state_of(model.coef_ / scale, model.intercept_, x, labels, **options), examples


def learnt(state, x, labels, validation=None):
    decision, following = decide_observations(state, x, labels, validation)
    assert decision.reason == "retained", decision.finding
    assert certify(following.head, state.examples).certified
    return decision, following


def accuracy(state, x, labels):
    return (predict(state.head, x) == labels).mean()


@pytest.mark.parametrize("dtype", ["float32", "float16", "bfloat16"])
@pytest.mark.parametrize("batch_classes", [None, [5]], ids=["mixed", "only_new"])
def test_a_new_class_is_learnt_as_well_as_without_constraints(dtype, batch_classes):
    task = Task(0)
    state, examples = started(task, range(5), dtype=dtype)
    batch, fresh = task.draw(100 if batch_classes else 500, batch_classes), task.draw(4000)
    decision, state = learnt(state, *batch)
    assert accuracy(state, *fresh) > regression(examples, batch).score(*fresh) - 0.01
    assert decision.accuracy_after > decision.accuracy_before + 0.1
    assert decision.unseen == pytest.approx(len(batch[0]) / 5, 0.2)


@pytest.mark.parametrize(
    "options",
    [
        {"scale": 1e-15},
        {"scale": 1e15},
        {"scale": 1e150, "dtype": "float64"},
        {"margin": 50},
        {"eta": 0.2},
    ],
    ids=str,
)
def test_scale_and_terms_cost_no_accuracy(options):
    task, scale = Task(1), options.get("scale", 1)
    state, examples = started(task, range(5), **options)
    (x, labels), (fresh, truth) = batch, test = task.draw(500), task.draw(4000)
    _, state = learnt(state, x.astype(float) * scale, labels)
    found = accuracy(state, fresh.astype(float) * scale, truth)
    assert found > regression(examples, batch).score(*test) - 0.015


def test_the_views_are_kept_and_trained_on():
    task = Task(2)
    x, labels = task.draw(300, range(5))
    views = (x + 0.25 * task.rng.normal(size=(3, *x.shape))).astype(np.float32)
    model, batch, fresh = regression((x, labels)), task.draw(500), task.draw(4000)
    _, state = learnt(state_of(model.coef_, model.intercept_, x, labels, views), *batch)
    on_ball = state.blocks[0].radius == 1
    assert all((predict(state.head, view) == labels)[on_ball].all() for view in views)
    assert accuracy(state, *fresh) > regression((x, labels), batch).score(*fresh) - 0.01


@pytest.mark.parametrize(("classes", "rows"), [(2, 1), (3, 3)])
def test_one_row_stays_one_until_a_class_is_added(classes, rows):
    task = Task(3, classes, separation=0.6)
    state, examples = started(task, range(2), count=30)
    batch, fresh = task.draw(600), task.draw(4000)
    _, state = learnt(state, *batch)
    assert len(state.head.weight) == rows
    assert accuracy(state, *fresh) > regression(examples, batch).score(*fresh) - 0.015


@pytest.mark.parametrize("guarded", [range(5), range(3)], ids=["all", "three"])
def test_a_head_keeps_what_it_knows_beyond_a_few_examples(guarded):
    task = Task(9, latent=40, separation=0.55)
    model, examples = regression(task.draw(3000, range(5))), task.draw(80, guarded)
    batch, old = task.draw(15, [5]), task.draw(3000, range(5))
    _, state = learnt(state_of(model.coef_, model.intercept_, *examples), *batch)
    assert accuracy(state, *old) > regression(examples, batch).score(*old) + 0.05


@pytest.mark.parametrize("room", [10**6, 300])
@pytest.mark.parametrize("one_class_each", [False, True])
def test_five_batches_count_together_in_bounded_room(monkeypatch, room, one_class_each):
    monkeypatch.setattr(memory, "MOST_ROWS", room)
    task = Task(5, classes=8)
    state, examples = started(task, range(3), count=300)
    batches = [task.draw(*((120, [3 + n]) if one_class_each else (250,))) for n in range(5)]
    for batch in batches:
        _, state = learnt(state, *batch)
    fresh, rows = task.draw(4000), sum(len(x) for x, _ in batches)
    assert accuracy(state, *fresh) > regression(examples, *batches).score(*fresh) - 0.02
    assert len(state.memory.x) == pytest.approx(min(room, rows), abs=1)
    assert state.memory.weights.sum() == pytest.approx(rows, 0.15)
    assert state.memory.x.dtype == np.float32


def test_validation_rows_judge_the_very_head_and_are_not_fitted():
    task = Task(6)
    state, _ = started(task, range(5))
    (x, labels), validation = task.draw(600), np.arange(600) % 3 == 0
    decision, following = learnt(state, x, labels, validation)
    assert following.head.same_as(learnt(state, x[~validation], labels[~validation])[1].head)
    before, after = ((predict(s.head, x) == labels)[validation] for s in (state, following))
    assert (decision.accuracy_before, decision.accuracy_after) == (before.mean(), after.mean())
    assert decision.negative_flips == (before & ~after).sum() > 0
    assert len(following.memory.x) == 400


@pytest.mark.parametrize("fault", ["known", "random", "contradicts"])
def test_rows_that_teach_nothing_are_no_gain(fault):
    task = Task(7)
    state, (features, truth) = started(task, None)
    x, _ = task.draw(300)
    right = predict(state.head, features) == truth
    batch = {
        "known": (x, predict(state.head, x)),
        "random": (x, task.rng.integers(6, size=300)),
        "contradicts": (features[right], (truth[right] + 1) % 6),
    }[fault]
    decision, following = decide_observations(state, *batch, None)
    assert (decision.reason, following) == ("no_gain", state)


def test_a_single_row_can_add_a_class():
    task = Task(8, separation=3)
    state, _ = started(task, range(5), count=50)
    x, labels = task.draw(1, [5])
    decision, state = learnt(state, x, labels)
    assert (predict(state.head, x), decision.accuracy_after) == (5, None)

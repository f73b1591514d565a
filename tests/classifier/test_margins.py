from dataclasses import replace
from fractions import Fraction

import ml_dtypes
import numpy as np
import pytest

from retcert.classifier.inputs import head_of
from retcert.classifier.proof.certificate import certify
from retcert.classifier.proof.examples import Examples, ExampleSet, without_float16
from retcert.classifier.proof.head import round_to
from retcert.classifier.proof.holding import Retention
from retcert.classifier.proof.margins import LOWEST, SPARE_ROUNDINGS, margins
from retcert.classifier.proof.screen import screen
from retcert.errors import InvalidInputError
from retcert.verify.classifier import model
from retcert.verify.classifier.margins import Margins
from tests.classifier.exact import exact, margin_bounds, rounded, score
from tests.classifier.problems import DTYPES, disturbed, random_state, state_of

# Of the weights and of the features: ordinary, mixed, underflowing and nearly overflowing.
SCALES = {
    "float32": [(1, 1), (1e-9, 1e9), (1e-22, 1e-22), (1e20, 1e-43), (1e17, 1e17)],
    "float64": [(1, 1), (1e-200, 1e200), (1e-160, 1e-160), (1e200, 1e-320), (1e150, 1e150)],
    "float16": [(1, 1), (1e-6, 1e6), (1e2, 1e-44)],
    "bfloat16": [(1, 1), (1e-39, 1e30)],
}
CASES = [(dtype, *scales) for dtype, each in SCALES.items() for scales in each]


def near_a_flip(seed, dtype, weight_scale, feature_scale):
    """Examples that are slid along a line until their margins are within a rounding of 0."""
    rng = np.random.default_rng(seed)
    rows, width, views, count = rng.choice([1, 2, 4]), rng.choice([1, 5, 17]), seed % 3, 6
    spread = 2.0 ** rng.integers(-4, 5, width)
    weight = rng.normal(size=(rows, width)) * spread * weight_scale
    head = head_of(weight, rng.normal(size=rows) * weight_scale * feature_scale, dtype)
    start, end = rng.normal(size=(2, count, width)) / spread * feature_scale
    offsets = 0.02 * rng.normal(size=(views, count, width)) / spread * feature_scale
    held = {
        "retained": np.ones(count, bool),
        "radius": rng.choice([0, 0.3, 1, 2.5], count),
        "etas": rng.choice([0, 1e-3], count) * feature_scale,
        "floors": np.zeros(count),
    }
    labels = (start @ head.by_class.weight.T + head.by_class.bias).argmax(axis=1)

    def at(share, kept=float):
        x = start + share[:, None] * (end - start)
        return ExampleSet(
            (Examples.of(x.astype(kept), (x + offsets).astype(kept), labels, **held),)
        )

    share = np.zeros(count)
    for step in 0.5 ** np.arange(1, 54 if dtype == "float64" else 25):
        share += step * (margins(head, at(share + step)) > 0)
    share += step * rng.normal(size=count) * 20 * (np.arange(count) % 2)
    return head, at(share, np.float32 if dtype != "float64" and seed % 2 else float)


@pytest.mark.parametrize(("dtype", "weight_scale", "feature_scale"), CASES)
def test_margins_near_a_flip_are_sound_and_tight(dtype, weight_scale, feature_scale):
    for seed in range(6):
        head, examples = near_a_flip(seed, dtype, weight_scale, feature_scale)
        (block,), found, brackets = examples.blocks, margins(head, examples), screen(head, examples)
        for row, margin in enumerate(found):
            true, loose = margin_bounds(head, block, row)
            assert loose <= margin <= true
        assert (brackets.low <= margins(head, examples, None, SPARE_ROUNDINGS)).all()
        assert (found <= brackets.high).all()
        assert np.array_equal(certify(head, examples).flipped, np.flatnonzero(found <= 0))

        fields = {name: getattr(block, name) for name in model.Examples.__dataclass_fields__}
        checker = Margins(model.Head(head.matrix, dtype), model.Examples(**fields))
        assert checker.at_least(found).all()
        assert checker.may_be_at_most(found).all()


@pytest.mark.parametrize(("dtype", "weight_scale", "feature_scale"), CASES[::2])
def test_no_order_of_summation_takes_a_lead_below_its_margin(dtype, weight_scale, feature_scale):
    rng = np.random.default_rng(0)
    for seed in range(4):
        head, examples = near_a_flip(seed, dtype, weight_scale, feature_scale)
        (block,), rows = examples.blocks, head.by_class.matrix
        failing = replace(examples, blocks=(replace(block, floors=np.full(len(block), np.inf)),))
        for witness in certify(head, failing).witnesses:
            x = exact(block.features[witness.example])
            point = x + exact(witness.shift) @ (exact(block.views[:, witness.example]) - x)
            sizes = np.abs(rows[witness.label]) * np.append(np.abs(point).astype(float), 1)
            for order in (np.argsort(-sizes), rng.permutation(len(sizes))):
                for fused in (False, True):
                    own, other = (
                        score(rows[c], point, order, head.arithmetic, fused=fused)
                        for c in (witness.label, witness.rival)
                    )
                    assert own - other >= witness.margin


def test_the_worst_order_loses_nearly_all_that_is_allowed_for():
    """After a leading 1, float32 drops each of 1,000 terms of half a unit in the last place."""
    x = np.array([[1.0, *[2.0**-24] * 1000]], np.float32)
    state = state_of([[1.0] * 1001, [0.0] * 1001], None, x)
    assert np.cumsum(x[0])[-1] == 1
    assert 1 - 4 * 2.0**-24 < margins(state.head, state.examples)[0] <= 1


@pytest.mark.parametrize(("weight", "x"), [(1e30, 1e9), (1e-20, 1e39)])
def test_an_inference_that_may_overflow_is_not_certified(weight, x):
    features = np.array([[x, x], [1, 1]])
    state = state_of([[2, -1], [0, 0]], None, features, dtype="float64")
    narrow = head_of(np.array([[2, -1], [0, 0]]) * weight, None, "float32")
    certificate = certify(narrow, state.examples)
    assert certificate.flipped.tolist() == [0]
    assert certificate.least_margin == certificate.witnesses[0].margin == LOWEST


@pytest.mark.parametrize("dtype", ["float32", "float16", "bfloat16"])
def test_weights_are_rounded_once(dtype):
    limits, rng = ml_dtypes.finfo(np.dtype(dtype)), np.random.default_rng(0)
    grid = (rng.normal(size=200) * 2.0 ** rng.uniform(limits.minexp - 12, 12, 200)).astype(dtype)
    ties = (grid.astype(float) + np.nextafter(grid, np.array(np.inf, dtype)).astype(float)) / 2
    values = np.concatenate([ties, ties * (1 + 2.0**-40), ties * (1 - 2.0**-40)])
    expected = [rounded(Fraction(value), dtype) for value in values]
    assert round_to(values, dtype).tolist() == expected
    assert model.Head.rounded(values[None], dtype).matrix[0].tolist() == expected


def test_a_weight_beyond_its_dtype_is_named():
    assert head_of(np.array([[65519.0]]), None, "float16").weight == 65504
    with pytest.raises(InvalidInputError, match=r"/weight/0/1: found 65520\.0, .* float16"):
        head_of(np.array([[1, 65520.0]]), None, "float16")


def test_every_finite_float16_is_widened_as_numpy_casts_it():
    halves = np.arange(2**16, dtype=np.uint16).view(np.float16)
    halves = halves[np.isfinite(halves)].reshape(2, -1).T
    assert without_float16(halves).tobytes() == halves.astype(np.float32).tobytes()


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("margin", [0, 0.3])
def test_the_screen_changes_no_holding_even_near_a_flip(dtype, margin):
    head, examples = near_a_flip(1, dtype, 1, 1)
    (block,), rng = examples.blocks, np.random.default_rng(0)
    x = np.vstack([block.features, rng.normal(size=(200, head.width))]).astype(block.features.dtype)
    labels = np.append(block.labels, rng.integers(head.classes, size=200))
    held = Retention(margin=margin).hold(head, x, np.empty((0, *x.shape), x.dtype), labels)

    found = margins(head, ExampleSet((held,)), None, SPARE_ROUNDINGS)
    assert np.array_equal(held.retained, found > 0)
    assert held.floors == pytest.approx(np.clip(found / 2, 0, margin), abs=1e-14)


def test_each_example_is_held_on_as_much_as_the_head_allows():
    """The score is x. With eta 1: clear, a far view, too near for eta, both, and wrong."""
    x, views = np.array([[5, 5, 0.5, 0.5, -1]]).T, np.array([[4, -1, 0.6, 2, -1]]).T[None]
    state = state_of([[1]], None, x, np.ones(5, int), views, eta=1, margin=1)
    (block,) = state.blocks
    assert block.retained.tolist() == [True, True, True, True, False]
    assert block.radius.tolist() == [1, 0, 1, 0, 0]
    assert block.etas.tolist() == [1, 1, 0, 0, 0]
    assert block.floors == pytest.approx([1, 1, 0.2, 0.25, 0], abs=1e-5)
    assert (state.held.ball, state.held.point, state.held.not_held) == (1, 3, 1)


@pytest.mark.parametrize("dtype", DTYPES)
def test_witnesses_show_the_worst_failures_across_blocks_and_chunks(dtype):
    rng = np.random.default_rng(1)
    state = random_state(rng, 700, 300, views=2, dtype=dtype, margin=0.5)
    more = rng.normal(size=(50, 300)).astype(np.float16)
    state = state.with_examples(state_of(state.head.weight, state.head.bias, more).blocks[0])
    head, examples = disturbed(rng, state.head, 0.8), state.examples
    certificate, slack = certify(head, examples), margins(head, examples) - examples.floors
    assert certificate.flipped.tolist() == np.flatnonzero(examples.retained & (slack < 0)).tolist()
    assert len(certificate.witnesses) == 100 < len(certificate.flipped)
    assert certificate.witnesses[0].example == slack.argmin()
    for witness in certificate.witnesses:
        (example,) = examples.take(np.array([witness.example])).blocks
        x = example.features[0].astype(float)
        scores = head.weight @ (x + witness.shift @ (example.views[:, 0] - x)) + head.bias
        assert np.linalg.norm(witness.shift) <= example.radius[0]
        lead = scores[witness.label] - scores[witness.rival]
        assert lead == pytest.approx(witness.margin, abs=0.02)

import numpy as np
import pytest

from retcert.errors import InvalidInputError
from retcert.linear.fitting.closure import Violation, close
from tests.linear.rational import exact_rank


def by_all_words(baseline, transitions, update):
    """The exact ranks by depth, and the change under each of the shortest words that cause any."""
    level, rows, ranks, changes = {(): baseline}, baseline, [], {}
    while (rank := exact_rank(np.unique(rows, axis=0))) not in ranks:
        ranks.append(rank)
        changes = changes or {
            word: np.linalg.norm(seen @ update)
            for word, seen in level.items()
            if (seen @ update).any()
        }
        level = {
            (*word, letter): seen @ transition
            for word, seen in level.items()
            for letter, transition in enumerate(transitions, start=1)
        }
        rows = np.vstack([rows, *level.values()])
    return tuple(ranks), changes


@pytest.mark.parametrize("coordinates", ["own", "rotated", "rescaled"])
def test_ranks_and_words_are_those_of_trying_every_word(coordinates):
    rng = np.random.default_rng(0)
    for _ in range(60):
        size, count = rng.integers(2, 7), rng.integers(1, 3)
        shape = (count, size, size)
        transitions = rng.integers(-2, 3, shape) * (rng.random(shape) < 0.35) * 1.0
        baseline, update = np.eye(size)[:1], np.eye(size)[rng.integers(size)]
        ranks, changes = by_all_words(baseline, transitions, update)

        basis = {
            "own": np.eye(size),
            "rotated": np.linalg.qr(rng.normal(size=(size, size))).Q,
            "rescaled": np.diag(2.0 ** rng.integers(-8, 8, size)),
        }[coordinates]
        back = np.linalg.inv(basis)
        closure = close(baseline @ back, basis @ transitions @ back, basis @ update)
        assert (closure.ranks, closure.nullity) == (ranks, size - ranks[-1])
        assert (closure.violation is None) == (not changes)
        if changes:
            assert closure.violation.change == pytest.approx(changes[closure.violation.word])


def test_a_composition_moves_what_no_single_shift_does():
    e1, e2, e3 = np.eye(3)
    closure = close(e1[None], np.array([np.outer(e1, e2), np.outer(e2, e3)]), e3)
    assert closure.ranks == (1, 2, 3)
    assert closure.violation == Violation((1, 2), 1.0)


@pytest.mark.parametrize("size", [12, 100])
def test_directions_that_matrix_powers_lose_are_kept(size):
    assert close(np.ones((1, size)), np.diag(np.arange(1.0, size + 1))[None], None).rank == size


@pytest.mark.parametrize("diagonal", [0, 1])
def test_a_chain_of_weak_couplings_is_followed_to_its_end(diagonal):
    transition = diagonal * np.eye(4) + 1e-6 * np.eye(4, k=1)
    closure = close(np.eye(4)[:1], transition[None], np.eye(4)[3])
    assert closure.rank == 4
    assert closure.violation.change == pytest.approx(1e-18, rel=1e-12, abs=0)


def test_rounding_along_a_long_chain_is_not_taken_for_a_direction():
    rng = np.random.default_rng(0)
    transition, rotation = rng.normal(size=(40, 40)), np.linalg.qr(rng.normal(size=(40, 40))).Q
    transition[:20, 20:] = 0
    closure = close(rotation.T[:1], (rotation @ transition @ rotation.T)[None], rotation[:, -1])
    assert (closure.rank, closure.violation) == (20, None)


def test_an_update_with_several_outputs_is_measured_as_a_whole():
    update = np.array([[0.0, 0.0], [3.0, 4.0]])
    assert close(np.eye(2)[:1], np.eye(2, k=1)[None], update).violation == Violation((1,), 5.0)


def test_a_zero_baseline_retains_nothing():
    closure = close(np.zeros((1, 3)), np.ones((1, 3, 3)), np.ones(3))
    assert (closure.ranks, closure.nullity, closure.violation) == ((0,), 3, None)


def test_only_a_change_that_itself_overflows_is_refused():
    shift, update = 1e200 * np.eye(3, k=1)[None], np.eye(3)[2]
    assert close(1e-300 * np.eye(3)[:1], shift, update).violation.change == pytest.approx(1e100)
    with pytest.raises(InvalidInputError, match="overflows"):
        close(np.eye(3)[:1], shift, update)


@pytest.mark.parametrize(
    ("shape", "length", "message"),
    [
        ((1, 2, 3), 3, r"/transitions: .*\[1, 2, 3\].*\[q, 3, 3\]"),
        ((1, 3, 3), 2, r"/update: .*\[2\]"),
    ],
)
def test_shapes_that_disagree_are_refused(shape, length, message):
    with pytest.raises(InvalidInputError, match=message):
        close(np.ones((1, 3)), np.ones(shape), np.ones(length))

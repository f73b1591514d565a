"""Whole weights, given as --old and --new, and the layout of a matrix of them."""

import json
from fractions import Fraction
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

BUDGET = "--operators operators.npy --rho 0.25 --tau 1"
PAIR = "--old old.npy --new new.npy"


def save(**arrays):
    for name, array in arrays.items():
        np.save(f"{name}.npy", array)


def test_a_difference_that_float32_would_round_into_the_budget_is_not_certified(cli):
    old, new = np.float32([-(2**-26), 0, 0]), np.float32([1, 0, 0])
    save(old=old, new=new, rounded=new - old)
    budget = f"--operators operators.npy --rho 0 --tau {1 + 2**-27!r}"
    cli(f"certify {budget} --update rounded.npy")
    certificate = cli.json(f"certify {budget} {PAIR}", status=1)
    assert Fraction(certificate["bound"]) >= 1 + Fraction(1, 2**26)
    cli(f"update {cli.id(f'create linear {budget}')} {PAIR}", status=1)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_session_holds_the_very_weights_that_ship(cli, dtype):
    rng = np.random.default_rng(0)
    releases = (rng.normal(size=(6, 3, 2)) * 10.0 ** rng.integers(-30, 0, (6, 3, 2))).astype(dtype)
    releases[2, 0, 0] = -0.0
    save(old=releases[0])
    head = cli.id(f"create linear {BUDGET} --coefficients old.npy")
    for old, new in pairwise(releases):
        save(old=old, new=new)
        cli(f"update {head} {PAIR}")
    cli(f"export {head} head.zip")
    cli("verify head.zip")
    for session in (head, cli.id("import head.zip")):
        for version, release in enumerate(releases):
            held = cli.json(f"show {session} --version {version}")["coefficients"]
            assert np.array(held).tobytes() == release.astype(float).tobytes()


def test_an_increment_is_not_measured_from_the_baseline_of_a_request_file(cli):
    save(step=[9.0, 0, 0])
    np.savez("request.npz", baseline=[9.0, 0, 0], update=[9.0, 0, 0])
    assert "baseline" in cli(f"certify request.npz {BUDGET} --update step.npy", status=2).stderr


def test_old_weights_that_the_session_does_not_hold_are_refused_but_a_rerun_is_not(cli):
    save(start=[5.0, 0, 0], old=[7.0, 0, 0], new=[7.5, 0, 0], near=[5.5, 0, 0])
    head = cli.id(f"create linear {BUDGET} --coefficients start.npy")
    assert "old/0: found 7.0" in cli.error(f"update {head} {PAIR}")
    cli(f"update {head} --new new.npy", status=1)
    release = f"update {head} --old start.npy --new near.npy --idempotency-key first"
    assert cli.json(release) == cli.json(release)


def test_a_decision_on_whole_weights_is_confirmed_for_those_weights_alone(cli):
    save(old=[1.0, 0, 0], new=[1e-20, 0, 0])
    head = cli.id("create linear --operators operators.npy --rho 0 --tau 2 --coefficients old.npy")
    decision = cli.json(f"update {head} {PAIR}")
    assert (decision["update"], decision["coefficients"]) == ([-1, 0, 0], [1e-20, 0, 0])
    Path("decision.json").write_text(json.dumps(decision))
    session = {"operators": np.load("operators.npy"), "rho": 0, "tau": 2, "coefficients": [1, 0, 0]}
    for status, asked in [
        (0, {"new": [1e-20, 0, 0], "old": [1, 0, 0]}),
        (1, {"new": [2e-20, 0, 0]}),
        (1, {"new": [1e-20, 0, 0], "old": [2, 0, 0]}),
        (1, {"update": [-1, 0, 0]}),
    ]:
        np.savez("request.npz", **session, **asked)
        cli("verify request.npz decision.json", status=status)


def test_a_session_that_started_from_zeros_adds_the_difference(cli, head):
    save(old=[7.0, 0, 0], new=[7.5, 0, 2])
    assert cli.json(f"update {head} {PAIR}")["update"] == [0.5, 0, 2]


def test_the_safe_scale_is_a_step_from_the_old_weights(cli):
    save(old=[100.0, 0, 0], new=[104.0, 0, 0])
    scale = cli.json(f"certify {BUDGET} {PAIR} --save kept.json", status=1)["scale"]
    assert scale == pytest.approx(0.25)
    assert cli.json("verify kept.json")["confirmed"]
    save(new=[100 + scale * 4, 0, 0])
    cli(f"certify {BUDGET} {PAIR}")


def test_a_square_matrix_must_say_which_way_round_it_is(cli):
    # The last feature is free, so this is safe with a row to each feature, and only then.
    weights = np.array([[0, 0, 0], [0, 0, 0], [9.0, 9, 9]])
    save(old=np.zeros((3, 3)), new=weights, turned=weights.T)
    head = cli.id(f"create linear {BUDGET} --coefficients old.npy --layout out-in")
    for command in (
        f"certify {BUDGET} {PAIR}",
        f"certify {BUDGET} --update new.npy",
        f"create linear {BUDGET} --coefficients new.npy",
        f"update {head} new.npy",
        f"show {head} --save-coefficients kept.npy",
    ):
        assert "--layout" in cli.error(command)
    cli(f"certify {BUDGET} {PAIR} --layout in-out")
    cli(f"certify {BUDGET} {PAIR} --layout out-in", status=1)
    cli(f"update {head} --new turned.npy --layout out-in")
    cli(f"show {head} --save-coefficients kept.npy --layout out-in")
    assert np.load("kept.npy").tolist() == weights.T.tolist()


def test_a_matrix_that_would_fit_if_transposed_says_so(cli, head):
    save(row=[[0.5, 1, 9]])
    assert "transpose" in cli.error(f"certify {BUDGET} --update row.npy")
    assert "transpose" in cli.error(f"update {head} row.npy")
    cli(f"certify {BUDGET} --update row.npy --layout out-in")


def test_an_increment_and_whole_weights_exclude_each_other(cli, head):
    save(old=[0, 0, 0], new=[0, 0, 1])
    assert "--old and --new" in cli.error(f"certify {BUDGET} --new new.npy")
    assert "--old and --new" in cli.error(f"certify {BUDGET} {PAIR} --update small.npy")
    assert "expected it alone" in cli.error(f"update {head} small.npy {PAIR}")
    assert "found nothing" in cli.error(f"update {head}")

import pickle
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
from safetensors.numpy import load_file, save_file
from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.svm import SVC

from retcert.client import Client, RetcertError
from tests.classifier.problems import Task

WEIGHT, BIAS = np.eye(2, 3, dtype="f4"), np.array([1, 0], "f4")
GATE = "certify --old old.safetensors --examples golden.npz --new"
NAMES = np.array(["cat", "dog", "emu", "ant"])


@pytest.fixture
def cli(cli):
    """The second example leads only by the bias."""
    save_file({"weight": WEIGHT, "bias": BIAS}, "old.safetensors", {"format": "pt"})
    np.savez("golden.npz", features=np.array([[2, 0, 0], [0.1, 0.7, 0], [0, 3, 0]], "f4"))
    return cli


def test_one_command_gates_a_head_and_the_checker_confirms_it(cli):
    save_file({"weight": WEIGHT}, "unbiased.safetensors")
    passed = cli(f"{GATE} old.safetensors --dtype float16 --save passed.json").stdout
    assert "3 held on their ball, 0 at their point only, 0 not at all" in passed
    assert {"Certified", "float16", "float32"} <= set(passed.split())
    failed = cli(f"{GATE} unbiased.safetensors --save failed.npz", status=1).stdout
    assert failed.splitlines()[-1].split()[:3] == ["1", "0", "1"]
    assert "head is certified" in cli("verify passed.json").stdout
    assert "head is not certified" in cli("verify failed.npz").stdout


def test_labels_are_matched_to_the_classes_that_a_file_names(cli):
    np.savez("signs", coef_=[[1.0, -1]], intercept_=[0.0], classes_=[-1, 1])
    np.savez("rows", X=np.array([[2, 1], [1, 2], [5, 1]], "u1"), y=[1, -1, -1])
    found = cli.json("certify --old signs.npz --new signs.npz --examples rows.npz --save saved.npz")
    assert (found["labels"], found["retained"]) == ([1, 0, 0], [True, True, False])
    cli("verify saved.npz")
    session = cli.id("create classifier --head signs.npz --examples rows.npz")
    assert cli.json("retain", session, "rows.npz")["labels"] == [1, 0, 0]


def test_two_heads_alone_do_not_say_what_is_retained(cli):
    assert "linear or a classifier" in cli.error("certify --old old.safetensors --new golden.npz")


def whole_model():
    body = {"body.0.weight": np.ones((3, 3), "f4"), "body.0.bias": np.ones(3, "f4")}
    head = {"fc.weight": WEIGHT, "fc.bias": BIAS}
    save_file({n: t.astype(ml_dtypes.bfloat16) for n, t in (body | head).items()}, "new")


@pytest.mark.parametrize(
    ("write", "given"),
    [
        (whole_model, "new:fc"),
        (whole_model, "new:fc.weight"),
        (lambda: save_file({"head.weight": WEIGHT, "head.bias": BIAS}, "new"), "new"),
        (lambda: np.savez("new", coef_=WEIGHT, intercept_=BIAS), "new.npz"),
        (lambda: np.savez("new", W=WEIGHT, b=BIAS), "new.npz:W,b"),
        (
            lambda: np.savez("new", coef_=WEIGHT[::-1], intercept_=BIAS[::-1], classes_=[1, 0]),
            "new.npz",
        ),
        (
            lambda: Path("new").write_text('{"weight": [[1, 0, 0], [0, 1, 0]], "bias": [1, 0]}'),
            "new",
        ),
    ],
)
def test_a_head_is_found_with_its_bias_however_it_was_saved(cli, write, given):
    write()
    assert cli.json(f"{GATE} {given}") == cli.json(f"{GATE} old.safetensors")


@pytest.mark.parametrize(
    ("write", "given", "words"),
    [
        (whole_model, "new", "found fc.weight, body.0.weight, expected one matrix"),
        (whole_model, "new:head", "expected one named head"),
        (lambda: np.savez("new", W=WEIGHT, b=BIAS), "new.npz", "found b, which may be the bias"),
        (lambda: np.save("new", WEIGHT.T), "new.npy", "transpose it"),
        (lambda: np.save("new", [[1, 0, 0], [0, 1, np.nan]]), "new.npy", "weight/1/2: found NaN"),
        (lambda: Path("new").write_bytes(pickle.dumps(WEIGHT)), "new", "pickle"),
    ],
)
def test_a_head_in_doubt_is_an_error(cli, write, given, words):
    write()
    assert words in cli.error(f"{GATE} {given}")


def test_a_session_from_files_to_the_file_that_ships(cli):
    session = cli.id(
        "create classifier --head old.safetensors --examples golden.npz --dtype float16"
    )
    np.save("flips.npy", WEIGHT)
    assert "--on-excess project" in cli("update", session, "flips.npy", status=1).stdout
    cli("update --on-excess project", session, "flips.npy")
    np.savez("batch.npz", X=np.random.default_rng(0).normal(size=(30, 3)) - 4, y=np.full(30, 2))
    assert "from 0.0% to 100.0%" in cli("observe", session, "batch.npz").stdout
    assert "33 held on their ball" in cli("retain", session, "batch.npz").stdout
    assert "3 x 3" in cli("show", session).stdout
    assert ".npz" in cli.error("observe", session, "batch.csv")
    cli("model", session, "head.safetensors")
    assert load_file("head.safetensors")["weight"].dtype == np.float16
    cli(f"{GATE} head.safetensors")


@pytest.mark.parametrize("names", [NAMES, np.array([5, 7, 8, 1])], ids=["text", "numbers"])
@pytest.mark.parametrize("estimator", [LogisticRegression, RidgeClassifier])
def test_the_client_maps_labels_through_the_classes_of_a_model(server, names, estimator):
    """The two-class model grows to four, and the last class sorts first."""
    task = Task(0, classes=4, separation=3)
    (x, rows), (more, more_rows) = task.draw(60, range(2)), task.draw(200)
    x, more = x[:, 2:].astype(float), more[:, 2:].astype(float)
    old, new = estimator().fit(x, names[rows]), estimator().fit(more, names[more_rows])
    with Client(server.url) as client:
        assert client.classifier.certify(old, new, x, names[rows]).certified
        head = client.classifier.create(old, x, names[rows])
        assert head.observe(more[more_rows == 2], names[[2]].repeat(sum(more_rows == 2))).accepted
        assert head.update(new).accepted
        assert head.protect(more, names[more_rows]).added.ball == 200
        state = head.state()
    assert state.classes == tuple(map(str, names))
    assert np.array_equal((more @ state.weight.T + state.bias).argmax(axis=1), more_rows)


def test_the_client_refuses_what_would_be_misread(server):
    x, labels = Task(0, classes=3).draw(60)
    with Client(server.url) as client:
        with pytest.raises(RetcertError, match="pair of classes"):
            client.classifier.create(SVC(kernel="linear").fit(x, labels), x)
        with pytest.raises(RetcertError, match="no `weight` or `coef_`"):
            client.classifier.create(LogisticRegression(), x)
        with pytest.raises(RetcertError, match="/labels/1: found NaN"):
            client.classifier.create(WEIGHT, WEIGHT, [0, np.nan])

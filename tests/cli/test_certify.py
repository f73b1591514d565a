import json
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
from safetensors.numpy import save, save_file

from tests.cli.conftest import OPERATORS
from tests.cli.test_verify import CURVE
from tests.client.services import nobody_listening

GATE = "certify --operators operators.npy --rho 0.25 --tau 1 --update"
STEP = np.array([0.5, 1, 9])
REQUEST = {"operators": OPERATORS.tolist(), "update": STEP.tolist(), "rho": 0.25, "tau": 1}


def test_the_exit_status_is_the_verdict(cli):
    assert cli(f"{GATE} small.npy").stdout.startswith("Certified")
    assert cli(f"{GATE} large.npy", status=1).stdout.startswith("Not certified")
    assert cli.json(f"{GATE} large.npy", status=1)["scale"] == pytest.approx(0.25)


def test_the_bound_and_the_scale_are_shown_to_the_last_digit(cli):
    certificate = cli.json(f"{GATE} large.npy", status=1)
    words = cli(f"{GATE} large.npy", status=1).stdout.split()
    assert {repr(certificate["bound"]), repr(certificate["scale"])} <= set(words)


@pytest.mark.parametrize(
    "write",
    [
        lambda file: np.save(file, STEP.astype(">f4")),
        lambda file: np.savez(file, STEP),
        lambda file: np.savez_compressed(file, delta=STEP),
        lambda file: np.savez(file, loss=0.1, update=STEP),
        lambda file: file.write(save({"delta": STEP}, {"format": "pt"})),
        lambda file: file.write(save({"update": STEP.astype(ml_dtypes.bfloat16), "loss": STEP})),
        lambda file: np.savetxt(file, STEP, header="the update"),
        lambda file: np.savetxt(file, [STEP], delimiter=","),
        lambda file: file.write(b"[0.5, 1, 9]"),
        lambda file: file.write(b'\xef\xbb\xbf{"update": [0.5, 1, 9]}'),
    ],
)
def test_an_array_is_read_however_it_was_saved(cli, write):
    with Path("saved").open("wb") as file:
        write(file)
    assert cli.json(f"{GATE} saved") == cli.json(f"{GATE} small.npy")


def test_a_whole_request_is_read_and_options_overrule_it(cli):
    np.savez("request.npz", **REQUEST)
    Path("request.json").write_text(json.dumps(REQUEST))
    for file in ("request.npz", "request.json"):
        assert cli.json("certify", file) == cli.json(f"{GATE} small.npy")
        cli("certify --tau 0", file, status=1)
        cli("certify --eta 1", file, status=1)


def test_a_spline_request_is_told_by_its_fields(cli):
    Path("curve.json").write_text(json.dumps(CURVE))
    assert "largest change" in cli("certify curve.json --save kept.json").stdout
    assert cli.json("verify kept.json")["confirmed"]
    cli("certify curve.json --save kept")
    assert cli.json("verify kept") == cli.json("verify kept.json")


def test_the_binary_form_is_as_small_as_its_input_and_is_told_by_content(cli):
    rng = np.random.default_rng(0)
    operators, update = rng.normal(size=(3, 20, 100)), rng.normal(size=(100, 2))
    np.savez("in.npz", operators=operators.astype("f4"), update=update.astype("f2"))
    for name in ("kept.json", "kept.cert"):
        cli(f"certify in.npz --rho 0.25 --tau 1 --save {name}", status=1)
    assert Path("kept.cert").stat().st_size < 1.1 * Path("in.npz").stat().st_size
    Path("kept.cert").rename("binary.json")
    assert cli.json("verify binary.json") == cli.json("verify kept.json")


@pytest.mark.parametrize(
    ("changes", "status", "said"),
    [
        ({}, 0, "Confirmed"),
        ({"request/update": 2 * STEP}, 1, "Refuted"),
        ({"request/tau": np.ones(1)}, 2, "beside a value"),
        ({"request/extra": STEP}, 2, "unknown member"),
        ({"manifest": np.ones(3)}, 2, "expected JSON"),
    ],
)
def test_an_edit_to_the_binary_form_is_noticed(cli, changes, status, said):
    cli(f"{GATE} small.npy --save kept.npz")
    with np.load("kept.npz") as kept:
        np.savez("edited.npz", **{**kept, **changes})
    done = cli("verify edited.npz", status=status)
    assert said in done.stdout + done.stderr


@pytest.mark.parametrize(
    ("write", "said"),
    [
        (lambda file: None, "not valid JSON"),
        (lambda file: file.write(Path("small.npy").read_bytes()[:-1]), "damaged"),
        (lambda file: np.save(file, np.array([{}, 1, 2])), "npy file of numbers"),
        (lambda file: np.savez(file, a=STEP, b=STEP), "found a, b"),
        (lambda file: np.save(file, [0, np.inf, 0]), "update/1"),
        (lambda file: np.save(file, [0, 0]), "shape [2]"),
        (lambda file: file.write(b"[0, true, 0]"), "update/1"),
    ],
)
def test_a_bad_file_is_an_error_and_not_a_verdict(cli, write, said):
    with Path("saved").open("wb") as file:
        write(file)
    assert said in cli.error(f"{GATE} saved")


def test_what_is_missing_is_named(cli):
    assert "absent.npy: No such file" in cli.error(f"{GATE} absent.npy")
    assert "rho, tau" in cli.error("certify --operators operators.npy --update small.npy")
    assert "bare array" in cli.error("certify small.npy")
    with nobody_listening() as url:
        assert f"No answer from {url}" in cli.error(f"{GATE} small.npy --url {url}")


def test_a_saved_certificate_can_be_verified_and_is_not_replaced_unasked(cli):
    cli(f"{GATE} small.npy --save kept.json")
    assert "--overwrite" in cli.error(f"{GATE} large.npy --save kept.json")
    assert "update is certified" in cli("verify kept.json").stdout
    cli(f"{GATE} large.npy --save kept.json --overwrite", status=1)
    assert "update is not certified" in cli("verify kept.json").stdout
    assert "folder that exists" in cli.error(f"{GATE} small.npy --save absent/kept.json")


def test_one_tensor_of_a_whole_model_is_named_after_a_colon(cli):
    save_file({"head.step": STEP, "body.step": 9 * STEP, "row": STEP[None]}, "model.safetensors")
    assert cli.json(f"{GATE} model.safetensors:head.step") == cli.json(f"{GATE} small.npy")
    assert "found body.step, head.step, row" in cli.error(f"{GATE} model.safetensors")
    assert "transpos" in cli.error(f"{GATE} model.safetensors:row")


def test_a_decimal_comma_is_not_taken_for_two_columns(cli):
    Path("step.txt").write_text("0,5\n1,0\n9,0\n")
    assert "a table of bare numbers" in cli.error(f"{GATE} step.txt")

import json
import math
from pathlib import Path

import numpy as np
import pytest


@pytest.fixture
def probe(cli):
    """exp(x/2) on [-2, 2] at version 0, and one more than that at version 1."""
    session = cli.id("create spline --domain -2 2 --cells 2 --formula exp(x/2)")
    Path("up.json").write_text(json.dumps({"indices": [0, 1, 2, 3, 4], "values": [1] * 5}))
    cli(f"update {session} up.json")
    return session


def test_predict_turns_readings_back_into_x(cli, probe):
    assert cli.json(f"predict {probe} --inverse 2 3")["x"] == pytest.approx([0, 2 * math.log(2)])
    Path("log.csv").write_text("time,volts\n0,1\n")
    printed = cli(f"predict {probe} --inverse --file log.csv -y volts --version 0 --csv").stdout
    assert printed == "y,x,uncertainty\n1.0,0.0,\n"
    assert "no solution for 2.0" in cli.error(f"predict {probe} --inverse 2 --interval 1 2")
    assert "only with --inverse" in cli.error(f"predict {probe} 2 --interval 1 2")


def test_check_exits_with_1_and_names_the_lines_that_fail(cli, probe):
    Path("run.csv").write_text("kelvin,volts\n0,2.001\n\n2,3.8\n")
    command = f"check {probe} run.csv -x kelvin -y volts --tolerance"
    assert cli(command, 0.1).stdout.startswith("Passed: all 2 rows")
    lines = cli(command, 0.01, status=1).stdout.splitlines()
    assert lines[0].startswith("Failed: 1 of 2 rows")
    assert [line.split() for line in lines[-2:]] == [["line", "residual"], ["4", "+0.0817182"]]
    assert "tolerance" in cli.error(command, -1)

    np.savez("run.npz", x=[0, 0], y=[1, 2])
    assert cli.json(f"check {probe} run.npz --tolerance 0.5", status=1)["failed"] == [0]
    assert cli.json(f"check {probe} run.npz --tolerance 0.5 --version 0", status=1)["failed"] == [1]


def test_a_table_goes_to_a_file_in_the_format_of_its_ending(cli, probe):
    command = f"table {probe} --max-error 0.001 --interval -1 1"
    made = json.loads(cli(command).stdout)
    assert f"Wrote {len(made['x'])} points to t.csv." in cli(command, "t.csv").stdout
    assert Path("t.csv").read_bytes() == cli(f"{command} --format csv").stdout_bytes
    assert np.loadtxt("t.csv", delimiter=",", skiprows=1).T.tolist() == [made["x"], made["y"]]
    assert "exists already" in cli.error(command, "t.csv")
    assert "--format" in cli.error(command, "t.txt")
    assert "max_error" in cli.error(f"table {probe} t.c --max-error 1e-9 --dtype float32")
    assert not Path("t.c").exists()


@pytest.mark.parametrize("file", ["t.json", "t.c"])
def test_verify_confirms_a_table_at_its_own_version(cli, probe, file):
    made = cli.json(f"table {probe} {file} --max-error 0.01 --inverse --dtype float32 --version 0")
    cli(f"export {probe} probe.zip")
    found = cli.json(f"verify {file} probe.zip")
    assert found == cli.json(f"verify probe.zip {file}")
    assert (found["version"], found["bound"], found["points"]) == (0, made["bound"], len(made["x"]))
    assert f"within {made['bound']} of the inverse of the curve of version 0" in found["message"]
    assert ("rounding included" in found["message"]) == (file == "t.c")
    assert "goes with its session's export" in cli.error(f"verify {file}")


def test_verify_refutes_a_table_that_is_not_of_this_export(cli, probe, head):
    made = cli.json(f"table {probe} --max-error 0.01")
    cli(f"export {probe} probe.zip")
    raised = [*made["y"][:2], made["y"][2] + 1e-3, *made["y"][3:]]
    for change in ({"version": 0}, {"version": 2}, {"y": raised}, {"bound": 0.009}):
        Path("t.json").write_text(json.dumps(made | change))
        cli("verify t.json probe.zip", status=1)

    Path("t.json").write_text(json.dumps({name: made[name] for name in ("x", "y", "bound")}))
    assert cli.json("verify t.json probe.zip")["interval"] == [-2, 2]
    cli(f"export {head} head.zip")
    assert "spline session" in cli.error("verify t.json head.zip")


def test_verify_takes_no_c_but_the_code_that_the_bound_is_about(cli, probe):
    cli(f"table {probe} t.c --max-error 0.01")
    cli(f"export {probe} probe.zip")
    source = Path("t.c").read_text()
    Path("t.c").write_text(source.replace("\n    ", "\n\t"), newline="\r\n")
    cli("verify t.c probe.zip")
    for old, new, status in (
        ("x < points[middle]", "x > points[middle]", 1),
        ("e+00},", "e+01},", 1),
        ("version:  1", "version:  0", 1),
        ("bound:    0.00", "bound:    0.000", 1),
        ("\n */", "\n *\\\n/ int hidden; /*\n */", 1),
        ("\n}\n", "\n}\nint more;\n", 1),
        (" * bound", " * bound: 1\n * bound", 2),
    ):
        assert old in source
        Path("t.c").write_text(source.replace(old, new, 1))
        cli("verify t.c probe.zip", status=status)

import csv
import json
from pathlib import Path

import numpy as np
import pytest

X = np.linspace(-4, 0, 41)


def write_table(header, *columns, delimiter=",", decimal="."):
    rows = (delimiter.join(f"{v:.3f}" for v in row) for row in zip(*columns, strict=True))
    Path("rows.txt").write_text(f"{header}\n" + "\n".join(rows).replace(".", decimal))
    return "rows.txt"


def test_a_linear_session_spends_one_budget(cli, head):
    assert "Would be accepted" in cli(f"update {head} small.npy --dry-run").stdout
    assert cli.json(f"update {head} small.npy --if-match 0")["version"] == 1
    assert "over_budget" in cli(f"update {head} small.npy", status=1).stdout
    cli.error(f"update {head} small.npy --if-match 0")
    assert cli.json(f"update {head} small.npy --on-excess scale")["reason"] == "scaled"
    assert [entry["accepted"] for entry in cli.json("history", head)] == [True, False, True]
    assert len(cli("history", head).stdout.splitlines()) == 1 + 3

    assert "75.0% of tau = 1" in cli(f"show {head} --version 1 --save-coefficients now").stdout
    assert np.load("now").tolist() == [0.5, 1, 9]
    assert "--overwrite" in cli.error(f"show {head} --save-coefficients now")


def test_an_array_with_another_name_is_not_taken_for_an_update(cli, head):
    np.savez("weights.npz", coefficients=[0, 0, 1])
    assert "update" in cli.error(f"update {head} weights.npz")
    np.savez("unnamed.npz", [0, 0, 1])
    assert cli.json(f"update {head} unnamed.npz")["update"] == [0, 0, 1]


def test_a_rerun_with_its_key_changes_nothing_more(cli, head, curve):
    for words in (
        f"update {head} small.npy",
        f"protect {curve} -2 -1",
        f"fork {head}",
        "create spline --domain 0 1 --cells 4",
    ):
        first, again = (cli.json(words, "--idempotency-key", head) for _ in range(2))
        assert first == again


def test_rows_give_one_decision_in_every_kind_of_file(cli, curve):
    x, y = X.round(3), np.sin(X).round(3)
    np.savez("rows.npz", x=x, y=y)
    Path("rows.json").write_text(json.dumps({"x": x.tolist(), "y": y.tolist()}))
    table = write_table("U;T", y, x, delimiter=";", decimal=",")
    words = f"observe {curve} --dry-run --sigma 0.01 --protect -4 -1"
    expected = cli.json(words, "rows.npz")
    assert expected["protected"]["interval"] == [-4, -1]
    assert cli.json(words, "rows.json") == expected
    assert cli.json(f"{words} -x T --column y=U --decimal comma", table) == expected


def test_slopes_and_factors_reach_the_fit(cli, curve):
    cli(f"observe {curve} --slope --factor 2", write_table("x,y", X, 2 * np.cos(X)))
    assert cli.json(f"predict {curve} -2 --slope")["y"] == pytest.approx([np.cos(2)], abs=0.01)


def test_linear_features_are_taken_in_the_order_given(cli, head):
    a, b, c = np.random.default_rng(0).normal(size=(3, 40))
    decision = cli.json(f"observe {head} -x a -x b -x c", write_table("c,y,b,a", c, 3 * c, b, a))
    assert decision["update"] == pytest.approx([0, 0, 3], abs=0.05)


def test_advice_is_given_in_options(cli, head, curve):
    table = write_table("T,U", X, X)
    assert "--column x=" in cli.error(f"observe {curve} {table}")
    assert "--protect does not apply" in cli.error(f"observe {head} {table} --protect 0 1")
    assert "--protect does not apply" in cli.error(f"update {head} small.npy --protect 0 1")
    assert "--on-excess" in cli(f"update {head} large.npy", status=1).stdout
    assert "only to a CSV" in cli.error(f"observe {curve} rows.npz -x T")
    assert "--release does not apply" in cli.error(f"fork {head} --release 0 1")
    assert "exactly one way" in cli.error(f"predict {curve}")
    assert "no session" in cli.error("show unknown")


def test_outliers_are_listed(cli, curve):
    y = np.sin(X) + np.random.default_rng(0).normal(scale=0.01, size=X.size)
    y[17] = 50
    assert "on lines 19 of" in cli(f"observe {curve}", write_table("x,y", X, y), status=1).stdout
    np.savez("rows.npz", x=X, y=y)
    assert "rows 17, counting" in cli(f"observe {curve} rows.npz", status=1).stdout


def test_a_protected_interval_refuses_updates_until_a_fork_releases_it(cli, curve):
    Path("bump.json").write_text('{"indices": [15], "values": [1]}')
    assert "Protected [-2.5, -1]" in cli(f"protect {curve} -2.5 -1").stdout
    assert "[-2.5, -1]" in cli("show", curve).stdout
    assert "touches_protected" in cli(f"update {curve} bump.json", status=1).stdout
    cli("update", cli.id(f"fork {curve} --release -2.5 -1"), "bump.json")


def test_predictions_keep_every_digit_in_every_form(cli):
    curve = cli.id("create spline --domain 1800000000 1800000010 --cells 4 --formula x/3")
    x = [1800000002.5, 1800000003.5]
    np.save("x.npy", x)
    answer = cli.json("predict", curve, *x)
    assert (answer["x"], answer["y"]) == (x, [value / 3 for value in x])
    for where in ("--file x.npy", f"--grid {x[0]} {x[1]} 2"):
        assert cli.json(f"predict {curve} {where}") == answer
    for table in (("n,T", [1, 2], x), ("T", x), ("T (s)", x)):
        assert cli.json(f"predict {curve} -x T --file", write_table(*table)) == answer
    np.savetxt("x.txt", x)
    assert cli.json(f"predict {curve} --file x.txt") == answer

    expected = list(zip(x, answer["y"], strict=True))
    as_csv = list(csv.reader(cli("predict --csv", curve, *x).stdout.splitlines()))
    as_table = [line.split() for line in cli("predict", curve, *x).stdout.splitlines()]
    for rows in (as_csv, as_table):
        assert [(float(row[0]), float(row[1])) for row in rows[1:]] == expected


def test_a_session_survives_export_deletion_and_import(cli, head):
    cli(f"update {head} small.npy")
    cli(f"export {head} head.zip")
    assert "--overwrite" in cli.error(f"export {head} head.zip")
    assert "--yes" in cli.error("delete", head)
    cli("delete --yes", head)
    copy = cli.id("import head.zip")
    listed = [session["id"] for session in cli.json("list")]
    assert (head in listed, copy in listed) == (False, True)
    cli(f"update {copy} small.npy", status=1)
    assert "not an exported session" in cli.error("import small.npy")


def test_a_curve_starts_from_a_table_and_a_fork_widens_it_within_that(cli):
    Path("cell.csv").write_text("volts;soc\n4,2;100\n3,7;50\n3,0;0\n")
    create = "create spline --table cell.csv -x soc -y volts"

    whole = cli.json(f"{create} --monotone increasing --labels SOC V")
    part = cli.id(f"{create} --domain 20 80")

    assert (whole["domain"], whole["monotone"]) == ([0, 100], "increasing")
    assert whole["carrier"]["table"] == {"x": [0, 50, 100], "y": [3.0, 3.7, 4.2]}
    assert (whole["labels"], whole["refining"]) == ({"x": "SOC", "y": "V"}, True)
    assert cli.json(f"fork {part} --domain 0 90")["domain"] == [0, 90]
    assert "cover" in cli.error(f"fork {part} --domain -1 90")
    assert "cannot be proved decreasing" in cli.error(f"{create} --monotone decreasing")
    assert "one of" in cli.error(f"{create} --formula x")


def test_every_deciding_command_leaves_its_note_in_history(cli, curve):
    Path("rows.csv").write_text("x,y\n" + "".join(f"{x / 10},{x}\n" for x in range(20)))
    Path("bump.json").write_text(json.dumps({"indices": [2], "values": [1]}))
    commands = {"a, b": f"observe {curve} rows.csv", "007": f"update {curve} bump.json"}
    for note, command in (commands | {"°C": f"protect {curve} 0 1"}).items():
        cli(command, "--note", note)
    assert [entry["note"] for entry in cli.json("history", curve)] == ["a, b", "007", "°C"]
    assert "again" in cli("history", cli.id("fork", curve, "--note", "again")).stdout

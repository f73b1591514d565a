import csv
from pathlib import Path


def test_a_table_with_a_bad_line_is_learnt_read_and_protected(cli):
    lines = ["x,y", *(f"{v / 4},{100 + 3 * v + v * v / 50:.3f}" for v in range(20))]
    Path("good.csv").write_text("\n".join(lines))
    Path("bad.csv").write_text("\n".join([*lines[:8], "1.75,-9999", *lines[9:]]))
    curve = cli.id("create spline --domain 0 10")
    refusal = cli("observe", curve, "bad.csv", "--max-error", 1e6, status=1).stdout
    assert "on lines 9 of the file" in refusal
    assert "--keep-outliers" in refusal
    assert (
        "outliers"
        not in cli.json("observe", curve, "bad.csv", "--keep-outliers", "--dry-run")["reason"]
    )
    assert cli.json("observe", curve, "good.csv")["range"] == [0, 4.75]

    assert cli.json("predict", curve, 1)["measured"] == [True]
    guess = cli("predict", curve, 1, 5.8, "--csv", status=1)
    assert "first at 5.8" in guess.stderr
    assert guess.stdout.splitlines()[2].endswith(",False,,False,False")
    assert cli("predict", curve, 1, 5.8, "--csv", "--unmeasured").stdout == guess.stdout
    cli("predict", curve, 1, "--version", 0, status=1)

    rows = list(csv.DictReader(cli("rows", curve, "--csv").stdout.splitlines()))
    assert (len(rows), rows[2]["x"], rows[2]["y"]) == (20, "0.5", "106.08")
    assert "unmeasured" in cli.error("protect", curve, 0, 6)
    cli("protect", curve, 0, 6, "--unmeasured")

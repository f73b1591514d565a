import csv
import io
import math
import re

import numpy as np
import pytest

from tests.compiler import compiled
from tests.harness import create, npz, ok, problem
from tests.spline.curves import mp

NASTY = '=1*/ int x; /* ??/\n#error "\u202e °C \\'


@pytest.fixture(scope="module")
def growth(server):
    """exp(x) on [0, 3]."""
    return create(server.api, "spline", domain=[0, 3], carrier={"formula": "exp(x)"})


def wavy(x):
    return 5 * x + np.sin(4 * x) / (1 + x / 4)


@pytest.fixture(scope="module")
def measured(server):
    """`wavy` on [0, 10], from noisy rows on [1, 3] and then on [7, 9]."""
    session = create(server.api, "spline", domain=[0, 10])
    noise = np.random.default_rng(0).normal(0, 0.01, 41)
    for x in (np.linspace(1, 3, 41), np.linspace(7, 9, 41)):
        rows = npz(x=x, y=wavy(x) + noise, sigma=0.01)
        assert ok(server.api.post(f"{session}/observations", **rows))["accepted"]
    return session


def table(api, session, **fields):
    return api.post(f"{session}/table", json={"max_error": 1e-3} | fields)


def test_an_inverse_gives_x_or_names_what_it_found(api):
    bowl = create(api, "spline", domain=[-2, 3], carrier={"polynomial": [0, 0, 1]})
    answer = ok(api.post(f"{bowl}/inverse", json={"y": [9, 6.25]}))
    assert answer == {"x": [3, 2.5], "uncertainty": [None, None], "version": 0}
    assert ok(api.post(f"{bowl}/inverse", json={"y": [1], "interval": [-2, 0]}))["x"] == [-1]

    (fault,) = problem(api.post(f"{bowl}/inverse", json={"y": [9, 1]}), 422)["errors"]
    assert fault["pointer"] == "/y/1"
    assert "several solutions for 1.0 (x = -1, 1)" in fault["detail"]
    outside = problem(api.post(f"{bowl}/inverse", json={"y": [1], "interval": [0, 4]}), 422)
    assert outside["errors"][0]["pointer"] == "/interval"


def test_an_inverse_searches_what_is_measured_and_carries_its_uncertainty_over(api, measured):
    def inverse(*x, **fields):
        return api.post(f"{measured}/inverse", json={"y": wavy(np.array(x)).tolist()} | fields)

    answer = ok(inverse(2, 8))
    assert answer["x"] == pytest.approx([2, 8], abs=5e-3)
    value, slope = (
        ok(api.post(f"{measured}/predict", json={"x": answer["x"], "derivative": order}))
        for order in (0, 1)
    )
    assert answer["uncertainty"] == pytest.approx(np.divide(value["uncertainty"], slope["y"]))

    for response in (inverse(5), inverse(8, version=1), inverse(8, interval=[0, 6])):
        assert "no solution" in problem(response, 422)["detail"]
    for response in (inverse(5, interval=[4.9, 5.1]), inverse(2, version=0)):
        assert "not supported" in problem(response, 422)["detail"]


def test_a_table_spans_what_is_supported_and_a_guess_only_if_told_to(api, measured):
    first = ok(table(api, measured, version=1))
    a, b = first["x"][0], first["x"][-1]
    x = [math.nextafter(a, 0), a, b, math.nextafter(b, 10)]
    supported = ok(api.post(f"{measured}/predict", json={"x": x, "version": 1}))["supported"]
    assert (supported, first["supported"]) == ([False, True, True, False], True)

    for interval, guess in ((None, r"3\S* to [67]"), ([0, 2], "0 to"), ([8, 10], r"9\S* to 10")):
        refusal = problem(table(api, measured, interval=interval), 422)
        assert re.search(f"only a guess from {guess}", refusal["detail"])
    assert "not supported" in problem(table(api, measured, version=0), 422)["detail"]

    bridged = ok(table(api, measured, unmeasured=True))
    assert (bridged["interval"], bridged["supported"]) == (pytest.approx([1, 9], abs=0.2), False)
    assert "only a guess" in table(api, measured, unmeasured=True, format="c").text


def test_a_check_names_the_rows_that_it_compares_with_a_guess(api, measured):
    rows = {"x": [2, 5, 8, 9.9], "y": [0] * 4, "tolerance": 100}
    assert ok(api.post(f"{measured}/check", json=rows))["unsupported"] == [1, 3]


def test_a_check_fails_the_rows_beyond_the_tolerance_and_stores_nothing(api):
    line = create(api, "spline", domain=[0, 8], carrier={"polynomial": [1, 2]})
    rows = {"x": [0, 1, 2, 3], "y": [1.25, 5.5, 4, 2.5], "factor": [1, 2, 1, 1]}
    rows |= {"derivative": [0, 0, 0, 1], "sigma": 100}
    assert ok(api.post(f"{line}/check", json=rows | {"tolerance": 0.5})) == {
        "passed": False,
        "residuals": [0.25, -0.5, -1, 0.5],
        "failed": [2],
        "worst": 1,
        "worst_row": 2,
        "unsupported": [],
        "version": 0,
    }
    assert ok(api.post(f"{line}/check", json=rows | {"tolerance": 1}))["passed"]
    for wrong in (-1, [1, 1], None):
        refusal = problem(api.post(f"{line}/check", json=rows | {"tolerance": wrong}), 422)
        assert refusal["errors"][0]["pointer"] == "/tolerance"
    assert ok(api.get(f"{line}/history"))["items"] == []


def test_a_check_of_a_file_names_its_lines(api, growth):
    def send(text):
        query = {"tolerance": 0.01, "column.x": "t", "column.y": "u", "version": 0}
        headers = {"Content-Type": "text/csv"}
        return api.post(f"{growth}/check", params=query, content=text, headers=headers)

    answer = ok(send("# bench 3\nt;u\n0;1,001\n\n1;2,8\n2;7,389\n3;20,0\n"))
    assert (answer["failed"], answer["failed_lines"], answer["worst_line"]) == ([1, 3], [5, 7], 7)
    assert "line 3" in problem(send("t,u\n0,1\n4,54.6\n"), 422)["detail"]


def test_each_route_answers_for_an_earlier_version(api):
    session = create(api, "spline", domain=[0, 1], cells=1, carrier={"polynomial": [0, 1]})
    ok(api.post(f"{session}/updates", json={"indices": [0, 1, 2, 3], "values": [0.25] * 4}))
    for version, offset in ((0, 0), (1, 0.25), (None, 0.25)):
        asked = {"version": version}
        solved = ok(api.post(f"{session}/inverse", json={"y": [0.5]} | asked))
        checked = ok(
            api.post(f"{session}/check", json={"x": [0], "y": [0], "tolerance": 1} | asked)
        )
        made = ok(table(api, session, **asked))
        found = [0.5 - solved["x"][0], checked["worst"], made["y"][0]]
        assert found == pytest.approx([offset] * 3, abs=1e-15)
        assert solved["version"] == checked["version"] == made["version"] == (version != 0)
    problem(table(api, session, version=2), 404)


@pytest.mark.parametrize("dtype", ["float64", "float32"])
def test_csv_holds_the_same_numbers_as_json(api, growth, dtype):
    made, response = (table(api, growth, dtype=dtype, format=form) for form in ("json", "csv"))
    assert response.headers["content-type"].startswith("text/csv")
    assert response.text.splitlines()[0] == "x,y"
    points = np.loadtxt(io.StringIO(response.text), delimiter=",", skiprows=1)
    assert points.T.tolist() == [ok(made)["x"], ok(made)["y"]]


@pytest.mark.parametrize(
    ("dtype", "inverse", "error", "options"),
    [
        ("float32", False, 6e-6, ["-O0", "-ffp-contract=off"]),
        ("float32", False, 6e-6, ["-O2", "-ffp-contract=fast", "-march=native"]),
        ("float32", True, 1e-6, ["-O2"]),
        ("float64", False, 1e-4, ["-O2", "-ffp-contract=fast", "-march=native"]),
        ("float64", True, 1e-3, ["-Os"]),
    ],
)
def test_the_c_compiles_cleanly_keeps_its_bound_and_clamps(
    api, growth, tmp_path, dtype, inverse, error, options
):
    asked = {"max_error": error, "dtype": dtype, "inverse": inverse}
    made, source = ok(table(api, growth, **asked)), tmp_path / "table.c"
    source.write_bytes(table(api, growth, format="c", **asked).content)
    lookup = compiled(source, "lookup", dtype, *options)

    x = np.array(made["x"], dtype)
    inputs = np.concatenate([x, np.nextafter(x[1:], 0), x[:-1] / 2 + x[1:] / 2]).tolist()
    true = mp.log if inverse else mp.exp
    worst = max(abs(lookup(value) - true(value)) for value in inputs)
    assert error / 2 < worst <= made["bound"] <= error
    assert [lookup(value) for value in (-math.inf, -1, x[0])] == [made["y"][0]] * 3
    assert [lookup(value) for value in (math.inf, 1e30, x[-1])] == [made["y"][-1]] * 3
    assert math.isnan(lookup(math.nan))


def test_labels_stay_text_in_c_and_in_a_spreadsheet(api, tmp_path):
    labels = {"x": NASTY, "y": "volts;=2"}
    session = create(api, "spline", domain=[0, 1], carrier={"formula": "2*x"}, labels=labels)
    source = tmp_path / "table.c"
    source.write_bytes(table(api, session, format="c", name="volts_2").content)
    assert compiled(source, "volts_2", "float64")(0.25) == pytest.approx(0.5)
    assert "°C" in source.read_text("utf-8")

    text = table(api, session, format="csv", inverse=True).content.decode("utf-8-sig")
    assert text.startswith('"volts;=2",')
    assert next(csv.reader(io.StringIO(text))) == ["volts;=2", f"'{NASTY}"]


@pytest.mark.parametrize("name", ["x", "points", "low", "strain", "torque"])
def test_a_function_may_share_its_name_with_its_own_variables(api, growth, tmp_path, name):
    source = tmp_path / "table.c"
    source.write_bytes(table(api, growth, format="c", name=name).content)
    assert compiled(source, name, "float64")(1) == pytest.approx(math.e, abs=1e-3)


@pytest.mark.parametrize(
    ("field", "value"),
    [
        *(("name", name) for name in ("int", "main", "expf", "_Bool", "2x", "f()", "f\n", "é", "")),
        *(("max_error", error) for error in (0, -1, 1e-300, None)),
        ("interval", [1, 4]),
        ("dtype", "float16"),
    ],
)
def test_a_table_that_cannot_be_made_is_refused_at_its_field(api, growth, field, value):
    refusal = problem(table(api, growth, format="c", **{field: value}), 422)
    assert refusal["errors"][0]["pointer"] == f"/{field}"

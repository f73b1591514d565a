"""A table gives the same decision in whichever form it reaches a real server."""

import json
import re

import numpy as np
import pytest

from tests.harness import create, npz, ok, problem
from tests.manual import blocks, shell
from tests.wire.tables import column, workbook

WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
X = np.linspace(0, 6, 61)
Y = np.round(np.sin(X) + np.random.default_rng(0).normal(0, 0.01, X.size), 4)


def table(header, *columns, delimiter=",", end="\n"):
    rows = [delimiter.join(map(str, row)) for row in zip(*columns, strict=True)]
    return end.join([header, *rows, ""])


def send(api, session, body, query="dry_run=true", media_type="text/csv", **headers):
    headers["Content-Type"] = media_type
    return api.post(f"{session}/observations?{query}", content=body, headers=headers)


def dry_run(api, session, **request):
    return ok(api.post(f"{session}/observations?dry_run=true", **request))


@pytest.fixture
def curve(api):
    return create(api, "spline", domain=[0, 6], cells=12)


def model(api, *shape):
    zeros = np.zeros(shape).tolist()
    return create(api, "linear", operators=[[[1, 0, 0]]], rho=0, tau=0.5, coefficients=zeros)


def test_a_curve_learns_the_same_from_csv_json_and_npz(api, curve):
    fields = {"x": X.tolist(), "y": Y.tolist(), "sigma": 0.01, "protect": [1, 2]}
    expected = dry_run(api, curve, json=fields)
    assert expected["accepted"]
    assert dry_run(api, curve, **npz(**fields | {"x": X.astype(">f8")})) == expected
    for encoding in ("utf-8-sig", "utf-16"):
        body = json.dumps(fields).encode(encoding)
        assert ok(send(api, curve, body, media_type="application/json")) == expected

    german = "Prüfstand 4\r\n\r\n" + table("U (µV);T °C", Y, X, delimiter=";", end="\r\n")
    query = "dry_run=true&column.x=T °C&column.y=u&sigma=0.01&protect=1,2"
    assert ok(send(api, curve, german.replace(".", ",").encode("cp1252"), query)) == expected | {
        "skipped_lines": [1]
    }


@pytest.mark.parametrize(
    "media_type",
    [
        "text/csv; charset=UTF-8",
        'Text/CSV;header=present;charset="iso-8859-1"',
        "text/csv; charset=",
        "application/vnd.ms-excel",
        "text/tab-separated-values",
    ],
)
def test_the_usual_names_for_csv_are_understood(api, curve, media_type):
    assert ok(send(api, curve, table("x,y", X, Y), media_type=media_type))["accepted"]


@pytest.mark.parametrize("outputs", [(), (2,)])
def test_a_linear_model_learns_the_same_from_csv_as_from_json(api, outputs):
    rng = np.random.default_rng(1)
    x = rng.normal(size=(20, 3))
    y = x @ rng.normal(size=(3, *outputs))
    session = model(api, 3, *outputs)
    expected = dry_run(api, session, json={"x": x.tolist(), "y": y.tolist()})
    assert expected["accepted"]
    names = "y1,y2" if outputs else "y"
    text = table(f",{names},a,b,c", range(20), *y.reshape(20, -1).T, *x.T)
    assert ok(send(api, session, text)) == expected


def test_too_many_features_are_listed_with_the_way_to_choose(api):
    detail = problem(send(api, model(api, 3), "id,a,b,c,y\n1,2,3,4,5\n"), 422)["detail"]
    assert 'read from "id", "a", "b", "c"; column.x=' in detail


def test_outliers_are_traced_to_the_lines_of_the_file(api, curve):
    text = "Run 7\n" + table("x,y", X, np.where(np.arange(61) == 40, 9.0, Y), end="\n\n")
    response = send(api, curve, text)
    decision = ok(response)
    assert (decision["reason"], decision["outliers"]) == ("outliers", [40])
    assert [text.split("\n")[line - 1] for line in decision["outlier_lines"]] == ["4.0,9.0"]
    assert response.headers["etag"] == '"0"'
    assert response.headers["content-type"] == "application/json"


def test_the_answer_says_which_lines_were_read(api, curve):
    response = send(api, curve, "x,y\nK,mV\n1,2\n2,3\n# moved\n3,4\n\n4,5\n5,6\nEnd\n")
    assert response.headers["csv-data-lines"] == "3-4,6,8-9"
    assert ok(response)["skipped_lines"] == [2, 5, 10]


@pytest.mark.parametrize(
    ("text", "query", "start"),
    [
        ("x,y\n1,1\n\n2,3\n3,NaN\n", "", '/y/2: line 5, column "y": found NaN'),
        ("x,y\n1,1\n2,1e999\n", "", '/y/1: line 3, column "y"'),
        ("# a\nT (°C),y\n1,1\n150,2\n", "column.x=T", '/x/1: line 4, column "T (°C)": found 150'),
        ("x,y,sigma\n1,1,1\n2,2,0\n", "", '/sigma/1: line 3, column "sigma"'),
        ("x,y\n1,1\n", "protect=2,1", "/query/protect"),
        ("x,y\n1,1\n", "sigma=0", "/query/sigma"),
        ("x,y,sigma\n1,1,1\n", "sigma=2", "/query/sigma"),
        ("x,y\n1,1\n", "colum.x=a", "/query/colum.x"),
        ("x,y\n1,1\n", "delimiter=colon", "/query/delimiter"),
        ("", "", "found an empty file"),
    ],
)
def test_a_fault_points_into_the_file_or_the_query(api, curve, text, query, start):
    assert problem(send(api, curve, text, query), 422)["detail"].startswith(start)
    assert ok(api.get(curve))["version"] == 0


def test_fields_in_the_query_are_not_ignored_beside_json(api, curve):
    response = send(api, curve, '{"x": [1], "y": [1]}', "protect=0,1", "application/json")
    assert problem(response, 422)["detail"].startswith("/query/protect")


def test_a_file_sent_again_with_its_key_is_counted_once(api, curve):
    key = {"Idempotency-Key": curve}
    first, again = (send(api, curve, table("x,y", X, Y), "", **key) for _ in range(2))
    assert ok(first) == ok(again)
    assert ok(api.get(f"{curve}/statistics"))["rows"] == X.size


@pytest.mark.parametrize("row", ["," * 60_000, "1" * 200_000], ids=["cells", "characters"])
def test_a_row_of_a_hostile_size_is_refused_by_its_line(api, curve, row):
    assert problem(send(api, curve, f"x,y\n1,2\n{row}\n1,2\n"), 422)["detail"].startswith("line 3")


def test_a_table_too_large_for_memory_is_refused_before_it_is_read(launch):
    api = launch(memory_bytes="256MiB").ready().api
    curve = create(api, "spline", domain=[0, 6], cells=12)
    assert "RETCERT_MEMORY_BYTES" in problem(send(api, curve, "x,y\n" + "," * 2**22), 413)["detail"]
    inflating = workbook({"A1": " " * 2**25})
    assert "RETCERT_MEMORY_BYTES" in problem(send(api, curve, inflating), 413)["detail"]
    assert ok(send(api, curve, table("x,y", X, Y)))["accepted"]


def test_the_command_in_the_docs_teaches_and_protects_a_curve(server, curve, tmp_path):
    (tmp_path / "bench.csv").write_text(table("Temperature (K),EMF", X, Y))
    (command,) = blocks("docs/input-forms.md", "CSV")
    script = f"ID={curve.rpartition('/')[2]}\n{command}"
    assert json.loads(shell(script, tmp_path, url=server.url))["accepted"]
    assert ok(server.api.get(f"{curve}/protection"))["intervals"][0]["interval"] == [0, 4]


def test_one_column_serves_a_model_with_a_matrix_of_one_output(api):
    session = create(api, "linear", operators=[[[0]]], rho=0, tau=1, coefficients=[[0]])
    request = {"content": "a,y\n1,2\n2,4\n3,6\n", "headers": {"Content-Type": "text/csv"}}
    decision = ok(api.post(f"{session}/observations", **request))
    assert decision["update"] == [[pytest.approx(2, rel=1e-3)]]


def test_a_workbook_gives_the_decision_of_its_csv_through_the_api_and_the_command(
    api, server, curve, tmp_path
):
    book = workbook({"A1": "Run 7"} | column("A", 2, "x", *X) | column("B", 2, "y", *Y))
    expected = ok(send(api, curve, "Run 7\n" + table("x,y", X, Y)))
    assert ok(send(api, curve, book, media_type=WORKBOOK)) == expected
    (tmp_path / "run.xlsx").write_bytes(book)
    script = f"retcert observe {curve.rpartition('/')[2]} run.xlsx --dry-run"
    output = shell(script, tmp_path, url=server.url)
    assert re.search(r"(?s)Would be accepted.*skipped lines +1\n", output)

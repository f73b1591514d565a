import csv
import io
import json
import re
from zipfile import ZipFile

import pytest

from tests.harness import create, ok, problem
from tests.sessions.kinds import LINEAR

BROWSER = {"Accept": "text/html,application/xhtml+xml,*/*;q=0.8", "User-Agent": "Mozilla/5.0"}


def page_of(api, session):
    response = api.get(session.removeprefix("/v1"))
    assert response.status_code == 200, response.text
    return response.text


def test_the_overview_reaches_every_session(stored_api):
    made = [LINEAR.create(stored_api).removeprefix("/v1") for _ in range(51)]
    first = stored_api.get("/").text
    second = stored_api.get("/" + re.search(r"\?before=\d+", first)[0]).text
    assert re.findall(r"/\w+/sessions/\w+", first + second)[:51] == made[::-1]


def test_a_search_takes_wildcards_as_text(stored_api):
    for name in ("probe 5%_a", "probe 50xa"):
        create(stored_api, "linear", **LINEAR.definition, name=name)
    found = stored_api.get("/", params={"name": "PROBE 5%_"}).text
    assert re.findall("<bdi>(.*?)</bdi>", found) == ["probe 5%_a"]
    problem(stored_api.get("/", params={"name": "\0"}), 422)


@pytest.mark.parametrize(
    ("kind", "fields"),
    [
        ("linear", {"operators": [[[1]]], "rho": 0, "tau": 0}),
        ("linear", {"operators": [[[1]]], "rho": 0, "tau": 1e308, "coefficients": [[1, 2]]}),
        ("classifier", {"weight": [[1]], "features": [[1], [0]], "classes": ["<b>", "b"]}),
        ("classifier", {"weight": [[1e150], [0]], "features": [[1e155]], "dtype": "float64"}),
        ("spline", {"domain": [0, 1e-200], "cells": 1}),
        ("spline", {"domain": [1.8e9, 1.8e9 + 1], "name": " "}),
        ("spline", {"domain": [0, 1], "cells": 1, "coefficients": [1e308, -1e308, 1e308, 0]}),
        (
            "spline",
            {"domain": [0, 1], "cells": 3, "carrier": {"table": {"x": [0, 1], "y": [5, 5]}}},
        ),
    ],
)
def test_a_session_at_the_extremes_has_a_page(stored_api, kind, fields):
    assert "Decisions" in page_of(stored_api, create(stored_api, kind, **fields))


def test_a_fork_starts_its_plot_at_the_budget_that_it_inherited(api):
    session = LINEAR.create(api)
    ok(api.post(f"{session}/updates", json={"update": [0.75] + [0] * 299}))
    assert "<dd>0.75</dd>" in page_of(api, api.post(f"{session}/fork").headers["location"])


@pytest.mark.parametrize(
    "name", ["=1+1", "+1", "-1", "@A1", "\t=1", " =1", "007", "1-2", "\uff1d1"]
)
def test_no_name_is_a_formula_or_a_number_in_the_download(api, name):
    session = create(api, "linear", **LINEAR.definition, name=name)
    ok(api.post(f"{session}/updates", json=LINEAR.harmful))
    (row,) = csv.reader(io.StringIO(page_of(api, f"{session}/decisions.csv").split("\n", 1)[1]))
    assert row[0] == f"'{name}"


@pytest.mark.parametrize(
    "path", ["/linear/sessions/none", "/spline/sessions/none/decisions.csv", "/v1/sessions/none"]
)
def test_a_page_that_is_not_there_is_404(api, path):
    problem(api.get(path), 404)
    page = api.get(path, headers=BROWSER)
    assert (page.status_code, "<h1>Not Found</h1>" in page.text) == (404, True)


def test_a_program_that_lists_html_first_still_gets_a_problem_document(api):
    java = {"Accept": "text/html, image/gif, image/jpeg, *; q=.2", "User-Agent": "Java/17"}
    problem(api.get("/v1/linear/sessions/none", headers=java), 404)


def test_text_from_an_imported_history_stays_text(api):
    session = LINEAR.create(api)
    ok(api.post(f"{session}/updates", json=LINEAR.harmful))
    texts = {"caller": "@SUM(1)<b>", "message": '=1+1\r\n",=2<b>'}
    edited = io.BytesIO()
    with (
        ZipFile(io.BytesIO(api.get(f"{session}/export").content)) as old,
        ZipFile(edited, "w") as new,
    ):
        for name in old.namelist():
            data = old.read(name)
            new.writestr(name, json.dumps(json.loads(data) | texts) if "history" in name else data)
    imported = ok(api.post("/v1/linear/sessions/import", content=edited.getvalue()), 201)
    path = f"/linear/sessions/{imported['id']}"
    (row,) = csv.DictReader(io.StringIO(page_of(api, f"{path}/decisions.csv")))
    assert {column: row[column] for column in texts} == {c: f"'{t}" for c, t in texts.items()}
    assert "<b>" not in page_of(api, path)

"""A linear session matches every table to the columns of the first that it accepted."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from tests.api.test_csv import send, table
from tests.harness import create, ok, problem, whole_history

A, B, C = np.random.default_rng(0).normal(size=(3, 20))
NAMES = {"x": ["a (K)", "b", "Top_c"], "y": ["y"]}
FIRST = table("a (K),b,Top_c,y", A, B, C, 2 * C)
LATER = A + 3 * B + 2 * C


def new(api, *outputs):
    zeros = np.zeros((3, *outputs)).tolist()
    return create(api, "linear", operators=[[[1, 0, 0]]], rho=0, tau=9, coefficients=zeros)


def names(api, session):
    return ok(api.get(session))["columns"]


@pytest.fixture
def named(api):
    session = new(api)
    assert ok(send(api, session, FIRST, ""))["accepted"]
    return session


@pytest.mark.parametrize(
    ("text", "query"),
    [
        (table("Top_c,y,b,a (K)", C, LATER, B, A), ""),
        (table("top c (mm),Y,B,A", C, LATER, B, A), ""),
        (table("id,b,a [K],Top_c,y", range(20), B, A, C, LATER), ""),
        (table("r,q,p,out", C, B, A, LATER), "column.x=p,q,r&column.y=out"),
        (table("", LATER, C, B, A), "column.x=column4,column3,column2&column.y=column1"),
        (table("a (°R),b,Top_c,y", A, B, C, LATER), "column.x=a (°R),b,Top_c"),
    ],
    ids=["reordered", "case and units", "one more", "renamed", "no header", "another unit"],
)
def test_a_later_table_gives_the_decision_of_its_rows_in_the_first_order(api, named, text, query):
    rows = {"x": np.transpose([A, B, C]).tolist(), "y": LATER.tolist()}
    expected = ok(api.post(f"{named}/observations?dry_run=true", json=rows))
    assert ok(send(api, named, text, f"dry_run=true&{query}")) == expected


@pytest.mark.parametrize(
    ("header", "query", "cause"),
    [
        ("a (K),b,d,y", "", 'numbers named "Top_c"'),
        ("a (°C),b,Top_c,y", "", 'numbers named "a (K)"'),
        ("a (°C),b,Top_c,y", "column.x=a,b,Top_c", "in another unit"),
        ("a (K),b,Top_c,y", "column.x=b,a,Top_c", "in another place"),
        ("b,a (K),Top_c,y", "column.x=column1,column2,column3", "in another place"),
        ("a (K),b,Top_c,y", "column.x=a,b,y&column.y=Top_c", "in another place"),
        ("", "column.y=column4", "column.x="),
    ],
)
def test_a_table_that_does_not_match_is_refused(api, named, header, query, cause):
    detail = problem(send(api, named, table(header, A, B, C, LATER), query), 422)["detail"]
    assert cause in detail
    assert '"a (K)", "b", "Top_c"' in detail


def test_milli_is_not_mega(api):
    session = new(api)
    ok(send(api, session, table("a (mW),b,c,y", A, B, C, C), ""))
    ok(send(api, session, table("A (mw),b,c,y", A, B, C, LATER), ""))
    problem(send(api, session, table("a (MW),b,c,y", A, B, C, LATER), ""), 422)


def test_outputs_are_matched_too(api):
    session = new(api, 2)
    ok(send(api, session, table("a,b,c,p,q", A, B, C, A, B), "column.y=p,q"))
    later = table("q,c,b,a,p", B, C, B, A, A)
    assert "in another place" in problem(send(api, session, later, "column.y=q,p"), 422)["detail"]
    assert ok(send(api, session, later, "column.y=p,q"))["error_before"] < 0.01


def test_only_an_accepted_table_with_a_header_gives_names(api):
    session = new(api)
    assert ok(send(api, session, FIRST))["accepted"]
    assert not ok(send(api, session, table("p,q,r,y", A, B, C, 0 * A), ""))["accepted"]
    assert ok(send(api, session, table("", A, B, C, A), "column.y=column4"))["accepted"]
    assert names(api, session) is None
    assert ok(send(api, session, FIRST, ""))["accepted"]
    assert names(api, session) == NAMES


def test_of_two_first_tables_at_once_one_is_matched_to_the_other(api):
    session, texts = new(api), [FIRST, table("Top_c,b,a (K),y", C, B, A, 2 * C)]
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda text: ok(send(api, session, text, "")), texts))
    assert ["columns" in entry for entry in whole_history(api, session)] == [True, False]
    state = ok(api.get(session))
    weights = dict(zip(state["columns"]["x"], state["coefficients"], strict=True))
    assert weights == pytest.approx({"a (K)": 0, "b": 0, "Top_c": 2}, abs=1e-3)


@pytest.mark.parametrize("fork", [None, {}, {"version": 0}, {"forget": True}])
def test_names_outlast_forks_exports_and_imports(api, named, fork):
    session = named
    if fork is not None:
        session = f"/v1/linear/sessions/{ok(api.post(f'{named}/fork', json=fork), 201)['id']}"
    assert names(api, session) == NAMES
    export = {"content": api.get(f"{session}/export").content}
    headers = {"Content-Type": "application/zip"}
    copy = ok(api.post("/v1/linear/sessions/import", **export, headers=headers), 201)
    assert copy["columns"] == NAMES


def test_names_are_replayed_from_history_after_a_restart(launch):
    first = launch().ready()
    session = new(first.api)
    ok(send(first.api, session, FIRST, ""))
    first.stop()
    api = launch().ready().api
    assert names(api, session) == NAMES
    assert ok(api.get(f"{session}?version=0"))["columns"] is None

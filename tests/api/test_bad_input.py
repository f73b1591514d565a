import io

import numpy as np
import pytest

from tests.harness import create, npz, ok, problem, whole_history

JSON = {"Content-Type": "application/json"}
CERTIFY = {"operators": [[[1, 0, 0]]], "update": [1, 2, 3], "rho": 1, "tau": 1}


@pytest.fixture
def curve(api):
    """A spline session that the test's bad input must leave as it was."""
    session = create(api, "spline", domain=[0, 100], cells=10)
    yield session
    assert ok(api.get(session))["version"] == 0
    assert whole_history(api, session) == []


def first_fault(response):
    fault = problem(response, 422)["errors"][0]
    return fault["pointer"], fault["detail"]


@pytest.mark.parametrize(
    ("entry", "found"),
    [
        ("NaN", "NaN"),
        ("1e999", "Infinity"),
        ("-Infinity", "-Infinity"),
        ('"2"', '"2"'),
        ("true", "true"),
        ("null", "null"),
        ("{}", "an object"),
        ("[5]", "an array of shape [1]"),
        ("9" * 400, "9" * 40 + "..."),
    ],
)
def test_what_is_not_a_finite_number_is_named_with_its_place(api, curve, entry, found):
    body = f'{{"x": [0, 1, 2, 3], "y": [1, 3, {entry}, 7]}}'
    response = api.post(f"{curve}/observations", content=body, headers=JSON)
    assert first_fault(response) == ("/y/2", f"found {found}, expected a finite number")


def test_an_npz_is_held_to_the_same_rules(api, curve):
    response = api.post(f"{curve}/observations", **npz(x=np.arange(4), y=[1, 3, np.nan, 7]))
    assert first_fault(response) == ("/y/2", "found NaN, expected a finite number")


@pytest.mark.parametrize(
    ("fields", "pointer"),
    [
        ({"sigma": 0}, "/sigma"),
        ({"sigma": [1, 1, -1]}, "/sigma/2"),
        ({"y": [1, 2]}, "/y"),
        ({"y": []}, "/y"),
        ({"y": 3}, "/y"),
        ({"x": [1, 2, 101]}, "/x/2"),
        ({"derivative": 2}, "/derivative"),
        ({"derivative": True}, "/derivative"),
        ({"validation": [True, 0, False]}, "/validation/1"),
        ({"method": "magic"}, "/method"),
        ({"protect": [2, 1]}, "/protect"),
        ({"protect": [1, 2, 3]}, "/protect"),
        ({"protect": [1, 200]}, "/protect"),
        ({"min_gain": "0.1"}, "/min_gain"),
        ({"protection": [1, 2]}, "/protection"),
    ],
)
def test_a_wrong_field_is_named(api, curve, fields, pointer):
    response = api.post(f"{curve}/observations", json={"x": [1, 2, 3], "y": [1, 2, 3]} | fields)
    assert first_fault(response)[0].startswith(pointer)


@pytest.mark.parametrize(
    ("fields", "pointer"),
    [
        ({"indices": [1, 1]}, "/indices/1"),
        ({"indices": [1, 13]}, "/indices/1"),
        ({"indices": [1, -1]}, "/indices/1"),
        ({"indices": [1, 2.5]}, "/indices/1"),
        ({"values": [1]}, "/values"),
        ({"protect": [0, 1], "on_excess": "scale"}, "/protect"),
        ({"x": [1, 2]}, "/y"),
        ({"sigma": 1}, "/x"),
    ],
)
def test_a_wrong_candidate_is_named(api, curve, fields, pointer):
    response = api.post(f"{curve}/updates", json={"indices": [1, 2], "values": [1, 1]} | fields)
    assert first_fault(response)[0] == pointer


def test_a_point_outside_the_domain_is_named_with_its_value_and_the_domain(api, curve):
    assert first_fault(api.post(f"{curve}/predict", json={"x": [50, 150]})) == (
        "/x/1",
        "found 150.0, expected a value in the domain [0.0, 100.0]",
    )


def test_operators_of_two_shapes_are_refused_with_both(api):
    request = CERTIFY | {"operators": [[[1, 0, 0]], [[0], [1], [0]]]}
    assert first_fault(api.post("/v1/linear/certify", json=request)) == (
        "/operators/1",
        "found an array of shape [3, 1], expected shape [1, 3], like the first",
    )


def test_thousands_of_faults_make_one_short_answer(api, curve):
    response = api.post(f"{curve}/observations", json={"x": [1] * 2000, "y": ["1,5"] * 2000})
    document = problem(response, 422)
    assert [fault["pointer"] for fault in document["errors"]] == [f"/y/{i}" for i in range(5)]
    assert document["error_count"] == 2000
    assert "2000" in document["detail"]


@pytest.mark.parametrize("character", ["a", '"', "\0", "\U0001f600"])
def test_a_problem_stays_short_whatever_it_quotes(api, character):
    unknown = {character * 5000 + str(i): 0 for i in range(50)}
    assert problem(api.post("/v1/linear/certify", json=CERTIFY | unknown), 422)["error_count"] == 50


@pytest.mark.parametrize("body", [b"{", b"\xff\xfe", b'{"tau": 1, "tau": 9}', b"[" * 100_000])
def test_what_is_not_json_is_unreadable(api, body):
    response = api.post("/v1/linear/certify", content=body, headers=JSON)
    assert "JSON" in problem(response, 400)["detail"]


def test_a_byte_order_mark_changes_nothing(api):
    plain = api.post("/v1/linear/certify", json=CERTIFY)
    marked = b"\xef\xbb\xbf" + plain.request.content
    assert ok(api.post("/v1/linear/certify", content=marked, headers=JSON)) == ok(plain)


def test_a_pickle_is_never_read(api):
    buffer = io.BytesIO()
    np.savez(buffer, **CERTIFY | {"update": np.array([1, None, 3])})
    headers = {"Content-Type": "application/x-npz"}
    response = api.post("/v1/linear/certify", content=buffer.getvalue(), headers=headers)
    assert first_fault(response)[0] == "/update"


def test_curls_default_content_type_is_told_what_to_send(api):
    response = api.post("/v1/linear/certify", data={"tau": 1})
    assert "application/json" in problem(response, 415)["detail"]


@pytest.mark.parametrize(
    "query", ["dryrun=true", "dry-run=1", "dry_run=maybe", "dry_run=", "dry_run=true&dry_run=false"]
)
def test_a_misspelt_dry_run_commits_nothing(api, curve, query):
    response = api.post(f"{curve}/updates?{query}", json={"indices": [1], "values": [1]})
    assert first_fault(response)[0].startswith("/query/dry")


@pytest.mark.parametrize(
    "carrier",
    [
        {},
        {"formula": "x", "polynomial": [1]},
        {"formula": "__import__('os').getpid()"},
        {"formula": "log(x - 1)"},
        {"table": {"x": [0, 1], "y": [0, 1]}},
        {"table": {"x": [0, 2, 2], "y": [0, 1, 2]}},
    ],
)
def test_an_unusable_carrier_is_refused_at_creation(api, carrier):
    response = api.post("/v1/spline/sessions", json={"domain": [0, 2], "carrier": carrier})
    assert first_fault(response)[0].startswith("/carrier")


@pytest.mark.parametrize(
    ("method", "path", "status"),
    [
        ("GET", "/v1/nothing", 404),
        ("GET", "/v1/linear/sessions/unknown", 404),
        ("GET", "/v1/linear/sessions/a%00b", 404),
        ("PUT", "/v1/linear/certify", 405),
        ("POST", "/v1/linear/certify", 422),
        ("GET", "/v1/linear/sessions?cursor=x", 422),
    ],
)
def test_every_error_is_a_problem_document(stored_api, method, path, status):
    assert problem(stored_api.request(method, path), status)["detail"]


def test_a_wrong_method_is_told_all_the_right_ones(api, curve):
    response = api.put(curve)
    problem(response, 405)
    assert response.headers["allow"] == "DELETE, GET"

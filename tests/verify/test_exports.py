"""An export has one value for each thing, and `verify` and import refuse the same files."""

import io
import re
from collections import Counter
from zipfile import ZIP_BZIP2

import numpy as np
import pytest

from retcert.verify.files import confirm
from retcert.verify.refutation import RefutedError
from tests.harness import create, ok
from tests.verify import edits
from tests.verify.edits import export_of, members_of, npy, unzipped, zipped
from tests.verify.test_answers import BUDGET, FAR, FREE, FROZEN, GRID, HELD, LARGE, SMALL

KINDS = ["linear", "spline"]


@pytest.fixture(scope="module")
def exports(server):
    """Short histories with a fork, rejections, a scaled update and a fit."""
    api, x = server.api, np.linspace(5, 8, 40)

    def send(session, *requests):
        for route, body in requests:
            ok(api.post(f"{session}/{route}", json=body))

    head = create(api, "linear", **BUDGET, coefficients=[4, 5, 6])
    send(head, ("updates", SMALL))
    head = api.post(f"{head}/fork").headers["location"]
    send(head, ("updates", LARGE), ("updates", LARGE | {"on_excess": "scale"}))
    send(head, ("observations", {"x": [[0, 0, 1], [0, 0, 2]], "y": [1, 2], "ridge": 0}))

    curve = create(api, "spline", **GRID, carrier={"table": {"x": [0, 8], "y": [0, 1]}})
    send(curve, *(("protection", promise) for promise in HELD["protected"]), ("updates", FREE))
    curve = api.post(f"{curve}/fork").headers["location"]
    send(curve, ("updates", FROZEN), ("updates", FAR), ("updates", FAR | {"on_excess": "scale"}))
    send(curve, ("protection", {"interval": [1, 2], "tolerance": 0.1}))
    send(curve, ("observations", {"x": x.tolist(), "y": ((x - 5) ** 3).tolist()}))
    return {
        "linear": api.get(f"{head}/export").content,
        "spline": api.get(f"{curve}/export").content,
    }


@pytest.fixture
def verdicts(api, tmp_path):
    """Return what `verify` refuses the export with, if it does, and the answer to its import."""

    def judge(kind, export):
        response = api.post(f"/v1/{kind}/sessions/import", content=export)
        assert response.status_code in (201, 400, 422), response.text
        (file := tmp_path / "session.zip").write_bytes(export)
        try:
            confirm(file)
        except RefutedError as error:
            return error, response
        return None, response

    return judge


def edited(export, rng, donors):
    members = members_of(export)
    texts = {name: members.pop(name) for name in ("manifest", "history")}
    name, other = rng.choice([name for name, array in members.items() if array.size], 2)
    match rng.integers(10):
        case 0:
            members[name].flat[rng.integers(members[name].size)] += rng.choice([-1, 1, 1000])
        case 1:
            members[name] = rng.choice([np.ravel, np.flip, np.atleast_3d])(members[other])
        case 2:
            pairs = unzipped(export)
            del pairs[rng.integers(len(pairs))]
            return zipped(pairs)
        case 3:
            texts["history"].insert(0, texts["history"].pop(rng.integers(len(texts["history"]))))
        case 4 | 5:
            texts["manifest"] = edits.edit(texts["manifest"], rng, donors)
        case _:
            texts["history"] = edits.edit(texts["history"], rng, donors)
    return export_of(members | texts)


@pytest.mark.parametrize("kind", KINDS)
def test_no_edit_that_makes_a_claim_false_is_confirmed_or_imported(api, exports, verdicts, kind):
    rng, outcomes = np.random.default_rng(0), Counter()
    donors = [members_of(e)[part] for e in exports.values() for part in ("manifest", "history")]
    for _ in range(200):
        export = edited(exports[kind], rng, donors)
        refusal, response = verdicts(kind, export)
        outcomes[response.is_success] += 1
        assert refusal is None or not response.is_success, refusal
        if refusal is None:
            with np.errstate(all="ignore"):
                edits.require_true_export(export)
        if response.is_success:
            stored = api.get(f"{response.headers['location']}/export").content
            edits.require_true_export(stored)
            sent, kept = members_of(export), members_of(stored)
            assert sent["manifest"]["definition"] == kept["manifest"]["definition"]
            assert all(np.array_equal(sent[name], kept[name]) for name in sent if "/" in name)
    assert outcomes[False] > outcomes[True] > 10


def with_member(name, content):
    return lambda export: zipped([*unzipped(export), (name, content)])


def with_text(old, new):
    def replace(export):
        assert old in export
        return zipped((name, content.replace(old, new, 1)) for name, content in unzipped(export))

    return replace


def with_array(name, change):
    return lambda export: zipped(
        (n, npy(change(np.load(io.BytesIO(content)))) if n == f"{name}.npy" else content)
        for n, content in unzipped(export)
    )


def with_entry(place, **fields):
    def change(export):
        members = members_of(export)
        members["history"][place] |= fields
        return export_of(members)

    return change


def both(first, second):
    return lambda export: second(first(export))


ONES, ORIGIN = npy(np.ones(3)), {"session": "a", "version": 1, "statistics_kept": True}
TAU, NULL = b'"tau":0.2', b'"present":{"coefficients":null'
FORGERIES = {
    "linear": [
        (with_member("present/coefficients", ONES), "beside a value"),
        (with_member("present/coefficients.npy", ONES), "duplicate"),
        (with_member("manifest.json", b"{}"), "duplicate"),
        (with_member("history.jsonl.npy", ONES), "unknown member"),
        (with_member("./present/coefficients.npy", ONES), "unknown member"),
        (with_member("notes.txt", b"approved"), "unknown member"),
        (with_member("definition/tau.npy", npy(1e9)), "beside a value"),
        (with_member("name.npy", npy("other")), "single value"),
        (
            both(with_text(TAU, b'"tau":null'), with_member("definition/tau.npy", npy(0.2))),
            "single",
        ),
        (with_text(NULL, b'"present":{"coefficients":[1,2,3]'), "beside a value"),
        (with_text(TAU, b'"tau":1e-9,' + TAU), "duplicate"),
        (with_text(b'"accepted":true', b'"accepted":false,"accepted":true'), "duplicate"),
        (with_text(TAU, b'"tau":"0.2"'), "expected a number"),
        (with_text(b'"eta":0.0', b'"eta":false'), "expected a number"),
        (with_text(TAU, b'"tau":NaN'), "not finite"),
        (with_text(b'"kind":"linear"', b'"kind":"cubic"'), "expected one of"),
        (with_array("definition/operators", lambda a: a.astype(np.float32)), "finite float64"),
        (with_array("definition/operators", lambda a: a.astype(object)), "damaged|claims shape"),
        (with_array("statistics/factor", lambda a: a * np.nan), "finite float64"),
        (with_entry(-1, reason="outliers"), "`accepted` contradicts"),
        (with_entry(-1, reason="approved"), "unknown"),
        (with_entry(-1, reason="retained"), "action, observations, contradicts"),
        (with_entry(-1, action="update"), "`method` contradicts"),
        (with_entry(-1, origin=ORIGIN | {"released": []}), "`origin` contradicts"),
        (with_entry(-1, approved_by="nobody"), "unknown field"),
        (with_entry(0, origin=None), "`origin` contradicts"),
        (with_entry(0, update=[0, 0, 1]), "`update` contradicts"),
        (with_entry(1, scale=0.9), "exceeds tau"),
        (with_entry(2, scale=1), "`scale` contradicts"),
        (lambda export: zipped([("a", "b")]) + export, "does not begin"),
        (lambda export: zipped(unzipped(export), ZIP_BZIP2), "stored or deflated"),
        (lambda e: zipped((n, c + b"\0" * ("npy" in n)) for n, c in unzipped(e)), "but holds"),
    ],
    "spline": [
        (with_text(b'"cells":8', b'"cells":8,"coefficients":[1]'), "unknown field"),
        (with_text(b'{"table"', b'{"formula":"x","table"'), "carrier"),
        (with_array("definition/carrier/table/x", np.atleast_2d), "carrier"),
        (with_text(b'"reference":null', b'"reference":[0,0,0,0]'), "expected null"),
        (with_member("start/protected/0/reference.npy", npy(np.zeros(4))), "this reference"),
        (with_member("start/protected/01/reference.npy", npy(np.ones(4))), "unknown member"),
        (with_member("start/protected/-1/reference.npy", npy(np.ones(4))), "unknown member"),
        (with_entry(0, origin=ORIGIN | {"released": [[0, 1]]}), "that it releases"),
        (with_entry(0, protected={"interval": [7, 8], "tolerance": 0}), "neither protects"),
        (with_entry(2, reason="touches_protected"), "no frozen coefficient"),
        (with_entry(2, scale=0.9), "at the scale"),
        (with_entry(4, protected=None), "protects nothing"),
    ],
}


@pytest.mark.parametrize(
    ("kind", "forge", "complaint"), [(kind, *case) for kind in KINDS for case in FORGERIES[kind]]
)
def test_a_forgery_is_refused_by_both_with_its_cause(exports, verdicts, kind, forge, complaint):
    refusal, response = verdicts(kind, forge(exports[kind]))
    assert not response.is_success
    for said in str(refusal), response.json()["detail"]:
        assert re.search(complaint, said), said

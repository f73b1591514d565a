import io
import sqlite3
from contextlib import closing
from zipfile import ZipFile

import ml_dtypes
import numpy as np
import pytest
from safetensors import deserialize
from safetensors.numpy import save

from retcert.verify.files import confirm
from tests.harness import create, npz, ok, problem, whole_history

WEIGHT = [[1, 0, 0], [0, 1, 0]]
FEATURES = [[2, 0, 0], [0, 2, 0], [3, 1, 0], [1, 0.5, 0]]
REQUEST = {"weight": WEIGHT, "features": FEATURES}


def certify(api, **fields):
    return api.post("/v1/classifier/certify", json=REQUEST | {"new_weight": WEIGHT} | fields)


def test_a_certificate_names_the_example_its_rival_and_the_shift(api):
    views = [[[2, 1, 0], [0, 2, 0], [3, 4, 0], [1, 0.5, 0]]]
    found = ok(certify(api, new_weight=[[1, 0, 0], [0, 2.5, 0]], views=views, labels=[0, 1, 0, 1]))
    assert (found["certified"], found["flipped"], found["arithmetic"]) == (False, [0], "float32")
    assert (found["retained"], found["radius"]) == ([True, True, True, False], [1, 1, 0, 0])
    assert found["held"] == {"ball": 2, "point": 1, "not_held": 1}
    assert found["margins"] == pytest.approx([-0.5, 5, 0.5, 0.25], abs=1e-5)
    (witness,) = found["witnesses"]
    assert (witness["example"], witness["rival"], witness["shift"]) == (0, 1, pytest.approx([1]))
    assert found["scale"] == pytest.approx(2 / 3, 1e-5)


def test_a_head_is_judged_as_its_dtype_rounds_it(api):
    fields = {"features": [[1, 1, 0]], "weight": [[2, 0, 0], [0, 1, 0]]}
    fields["new_weight"] = [[1.0001, 0, 0], [0, 1, 0]]
    assert ok(certify(api, **fields))["certified"]
    assert not ok(certify(api, **fields, dtype="float16"))["certified"]


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        (
            {"weight": np.transpose(WEIGHT).tolist()},
            "/features: found shape [4, 3], expected [n, 2]",
        ),
        ({"weight": np.transpose(WEIGHT).tolist()}, "transpose the weight"),
        ({"weight": np.transpose(WEIGHT).tolist(), "bias": [0, 0]}, "transpose weight"),
        ({"new_weight": np.transpose(WEIGHT).tolist()}, "/new_weight: found shape [3, 2]"),
        ({"new_weight": np.transpose(WEIGHT).tolist()}, "transpose it"),
        ({"features": np.transpose(FEATURES).tolist()}, "transpose it"),
        ({"views": [[row] for row in FEATURES]}, "transpose its first two axes"),
        ({"new_weight": WEIGHT[:1]}, "k >= 2"),
        ({"new_bias": [0]}, "/new_bias"),
        ({"labels": [0, 1, 2, 0]}, "/labels/2: found 2, expected a class from 0 to 1"),
        ({"labels": [0, -1, 0, 0]}, "/labels/1"),
        ({"labels": [0, 1]}, "found 2 labels, expected 4"),
        ({"labels": ["a", "b", "a", "a"]}, "no `classes` were given"),
        ({"labels": ["a", "c", "a", "a"], "classes": ["a", "b"]}, '/labels/1: found "c"'),
        ({"classes": ["a", "a"]}, "a name twice"),
        ({"classes": ["a", "b"], "new_classes": ["a", "c"]}, "found no class 'b'"),
        ({"labels": [1, 0, 1, 1]}, "expected at least one to retain"),
        ({"new_bias": [0, 1e5], "dtype": "float16"}, "/new_bias/1"),
    ],
)
def test_a_fault_is_named(api, fields, words):
    assert words in problem(certify(api, **fields), 422)["detail"]


def test_a_nan_is_named_in_any_dtype(api):
    features = np.array(FEATURES, np.float16)
    features[2, 1] = np.nan
    response = api.post("/v1/classifier/sessions", **npz(weight=WEIGHT, features=features))
    assert problem(response, 422)["errors"][0]["pointer"] == "/features/2/1"


def test_a_session_through_every_sort_of_decision(api, tmp_path):
    session = create(api, "classifier", **REQUEST, classes=["cat", "dog"], dtype="bfloat16")

    def post(route, **fields):
        return ok(api.post(f"{session}/{route}", json=fields))

    flipping = [[1, 0, 0], [0, 2.5, 0]]
    rejection = post("updates", weight=flipping)
    assert (rejection["reason"], rejection["certificate"]["flipped"]) == ("flips_retained", [3])
    assert "class 'cat'" in rejection["message"]
    assert post("updates", weight=flipping, on_excess="scale")["reason"] == "scaled"
    assert post("updates", weight=flipping, on_excess="project")["reason"] == "projected"
    birds = np.random.default_rng(0).normal(size=(30, 3)) / 3 + [0, 0, 3]
    learnt = post("observations", x=birds.tolist(), labels=["bird"] * 30)
    assert (learnt["accuracy_before"], learnt["accuracy_after"]) == (0, 1)
    assert learnt["classes"] == ["cat", "dog", "bird"]
    added = post("protection", features=[[0, 0, 3], [0, 0, 4]], labels=["bird", "cat"])
    assert added["added"] == {"ball": 1, "point": 0, "not_held": 1}
    assert added["held"] == {"ball": 5, "point": 0, "not_held": 1}

    forgets = post("updates", weight=[*WEIGHT, [0, 0, -1]])
    assert forgets["certificate"]["flipped"] == [4]
    sorted_rows = {
        "weight": [[0, 0, 0], [0, 0, 1], *WEIGHT],
        "classes": ["ant", "bird", "cat", "dog"],
    }
    assert post("updates", **sorted_rows)["accepted"]
    state = ok(api.get(session))
    assert state["classes"] == ["cat", "dog", "bird", "ant"]
    assert state["weight"] == [*WEIGHT, [0, 0, 1], [0, 0, 0]]
    earlier = ok(api.get(session, params={"version": 2}))
    assert (earlier["classes"], len(earlier["retained"])) == (["cat", "dog"], 4)

    model = api.get(f"{session}/model.safetensors").content
    assert {tensor["dtype"] for _, tensor in deserialize(model)} == {"BF16"}
    (tmp_path / "model").write_bytes(model)
    (tmp_path / "export").write_bytes(api.get(f"{session}/export").content)
    assert confirm(tmp_path / "export", model=tmp_path / "model").facts["held"] == added["held"]
    assert "bird" in api.get(session.removeprefix("/v1")).text

    branch = api.post(f"{session}/fork", json={"version": 2}).headers["location"]
    assert len(ok(api.post(f"{branch}/protection", json={"features": [[5, 0, 0]]}))["labels"]) == 1
    assert ok(api.get(branch))["labels"] == [0, 1, 0, 0, 0]


def test_a_new_class_must_follow_on(api):
    session = create(api, "classifier", **REQUEST)
    response = api.post(f"{session}/observations", json={"x": FEATURES, "labels": [2, 2, 40, 0]})
    assert "/labels/2: found 40, expected a class from 0 to 2" in problem(response, 422)["detail"]


def test_features_are_stored_once_in_their_dtype_and_counted_so(launch, tmp_path):
    """As float64, the features would be past the limit on a body."""
    first, second = launch(max_body_bytes="1MB"), launch()
    api, rng = first.ready().api, np.random.default_rng(0)
    weight, features = rng.normal(size=(4, 200)), rng.normal(size=(3, 2000, 200))
    created = api.post(
        "/v1/classifier/sessions", **npz(weight=weight, features=features[0].astype("f2"))
    )
    session = created.headers["location"]
    assert ok(second.ready().api.get(session))["version"] == 0
    body = save({"features": features[1].astype(ml_dtypes.bfloat16)})
    headers = {"Content-Type": "application/x-safetensors"}
    ok(api.post(f"{session}/protection", content=body, headers=headers))
    ok(api.post(f"{session}/protection", **npz(features=features[2, :1000].astype("f4"))))
    problem(api.post(f"{session}/protection", **npz(features=features[2].astype("f4"))), 413)
    for factor in range(1, 13):
        assert ok(api.post(f"{session}/updates", **npz(weight=weight * 2**factor)))["accepted"]

    with closing(sqlite3.connect(tmp_path / "retcert.sqlite3")) as database:
        tables = {"pages": "data", "history": "record", "checkpoints": "record"}
        size = sum(
            database.execute(f"SELECT sum(length({column})) FROM {table}").fetchone()[0]
            for table, column in tables.items()
        )
    assert 2.4e6 < size < 2.8e6
    assert len(str(whole_history(api, session))) < 4e5
    assert ok(second.api.get(session)) == ok(api.get(session))
    with ZipFile(io.BytesIO(second.api.get(f"{session}/export").content)) as export:
        stored = np.load(export.open("attachments/0/features.npy"))
    assert np.array_equal(stored, features[1].astype(ml_dtypes.bfloat16).astype("f4"))

"""The checker confirms what the service says of classifiers, and refutes each edit of it."""

from copy import deepcopy

import numpy as np
import pytest

from retcert.kinds.classifier.operations import certify
from retcert.verify.files import confirm, confirm_answer
from retcert.verify.refutation import RefutedError
from retcert.wire.classifier import Certify
from retcert.wire.formats import json
from tests.classifier.problems import DTYPES
from tests.harness import ok, problem
from tests.sessions.kinds import CLASSIFIER
from tests.verify.edits import export_of, members_of


def asked_and_answered(seed, dtype="float32", classes=3, more=1, size=0.4):
    rng = np.random.default_rng(seed)
    weight, features = rng.normal(size=(classes, 5)), rng.normal(size=(30, 5))
    wider = np.pad(weight, ((int(classes == 1 and more > 0), more), (0, 0)))
    request = {
        "weight": weight,
        "bias": rng.normal(size=classes) / 10,
        "new_weight": wider + size * rng.normal(size=wider.shape),
        "features": features,
        "views": features + 0.2 * rng.normal(size=(2, 30, 5)),
        "eta": 0.05,
        "margin": 0.3,
        "dtype": dtype,
    }
    if seed % 2 == 0:
        request["labels"] = np.append((features @ weight.T).argmax(axis=1)[:-3], [0, 1, 1])
    answer = certify(Certify.parse(request)).model_dump()
    return json.decode(json.encode(request)), json.decode(json.encode(answer))


@pytest.mark.parametrize("dtype", DTYPES)
def test_every_answer_is_confirmed(dtype):
    for seed, (classes, more, size) in enumerate([(3, 1, 0.4), (1, 0, 1), (1, 1, 1), (4, 0, 0)]):
        request, answer = asked_and_answered(seed, dtype, classes, more, size)
        assert confirm_answer(request, answer).facts["certified"] is answer["certified"]


def first(answer, **wanted):
    return next(i for i in range(30) if all(answer[k][i] == v for k, v in wanted.items()))


def hide_the_flips(request, answer):
    answer.update(certified=True, flipped=[], witnesses=[], scale=1)


def hide_one_flip(request, answer):
    answer["flipped"].remove(answer["witnesses"].pop()["example"])


def raise_a_margin_by_a_hair(request, answer):
    answer["margins"][0] += 1e-12


def lower_a_margin(request, answer):
    answer["margins"][0] -= 1e-3


def raise_the_least_margin(request, answer):
    answer["least_margin"] += 1e-9


def drop_an_example(request, answer):
    row = first(answer, radius=1, etas=0.05)
    for name in ("retained", "radius", "etas", "floors"):
        answer[name][row] = type(answer[name][row])(0)
    answer["held"]["ball"] -= 1
    answer["held"]["not_held"] += 1


def shrink_a_ball(request, answer):
    answer["radius"][first(answer, radius=1, etas=0.05, floors=0.3)] = 0
    answer["held"]["ball"] -= 1
    answer["held"]["point"] += 1


def lower_a_floor(request, answer):
    answer["floors"][first(answer, floors=0.3)] = 0.2


def miscount(request, answer):
    answer["held"]["ball"] += 1


def lengthen_the_step(request, answer):
    answer["scale"] *= 1.001


def leave_the_ball(request, answer):
    witness = next(w for w in answer["witnesses"] if any(w["shift"]))
    witness["shift"] = [share * (1 + 1e-12) for share in witness["shift"]]


def turn_a_shift_round(request, answer):
    witness = next(w for w in answer["witnesses"] if any(w["shift"]))
    witness["shift"] = [-share for share in witness["shift"]]


def name_another_arithmetic(request, answer):
    answer["arithmetic"] = "float64"


def ship_in_another_dtype(request, answer):
    request["dtype"] = "float16"


def relabel(request, answer):
    request["labels"][0] = (request["labels"][0] + 1) % 3


@pytest.mark.parametrize(
    "edit",
    [
        *(hide_the_flips, hide_one_flip, raise_a_margin_by_a_hair),
        *(lower_a_margin, raise_the_least_margin, drop_an_example, shrink_a_ball, lower_a_floor),
        *(miscount, lengthen_the_step, leave_the_ball, turn_a_shift_round),
        *(name_another_arithmetic, ship_in_another_dtype, relabel),
    ],
)
def test_an_edited_answer_is_refuted(edit):
    request, answer = asked_and_answered(0)
    edit(request, answer)
    with pytest.raises(RefutedError):
        confirm_answer(request, answer)


def test_a_new_session_is_confirmed_against_its_request(api):
    state = ok(api.get(CLASSIFIER.create(api)))
    assert confirm_answer(CLASSIFIER.definition, state).facts["held"]["ball"] == 3
    with pytest.raises(RefutedError, match="Example 0 fails"):
        confirm_answer(CLASSIFIER.definition, state | CLASSIFIER.harmful)


@pytest.fixture(scope="module")
def members(server):
    session = CLASSIFIER.create(server.api)
    CLASSIFIER.protect(server.api, session)
    ok(server.api.post(f"{session}/updates", json=CLASSIFIER.harmless(np.random.default_rng(0))))
    return members_of(server.api.get(f"{session}/export").content)


def store_a_head_that_flips(members):
    members["history"][-1]["update"]["weight"].reverse()
    members["present/weight"] = members["present/weight"][::-1]


def store_a_head_that_is_not_rounded(members):
    members["history"][-1]["update"]["bias"][0] = members["present/bias"][0] = 1e-3


def swap_added_examples(members):
    members["attachments/0/features"] = members["attachments/0/features"][::-1]


def let_an_added_example_go(members):
    members["attachments/1/retained"][0] = members["attachments/1/radius"][0] = 0


def leave_out_added_examples(members):
    members["manifest"]["attachments"].pop()
    for name in [name for name in members if name.startswith("attachments/1")]:
        del members[name]


def give_a_label_no_class(members):
    members["attachments/0/labels"][0] = -1


@pytest.mark.parametrize(
    "edit",
    [
        *(store_a_head_that_flips, store_a_head_that_is_not_rounded, swap_added_examples),
        *(let_an_added_example_go, leave_out_added_examples, give_a_label_no_class),
    ],
)
def test_an_edited_export_is_refuted_and_not_imported(api, members, edit, tmp_path):
    edit(members := deepcopy(members))
    (tmp_path / "export").write_bytes(export := export_of(members))
    with pytest.raises(RefutedError):
        confirm(tmp_path / "export")
    problem(api.post("/v1/classifier/sessions/import", content=export), 422)

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from retcert.client import (
    Client,
    ConflictError,
    InvalidRequestError,
    NotFoundError,
    OccupiedError,
    RetcertError,
    connection,
)
from retcert.client.saving import saving

STEP = np.array([0.5, 1, 3])


@pytest.mark.parametrize(
    "form",
    [
        STEP.tolist(),
        tuple(STEP),
        STEP.astype(np.float16),
        STEP.astype(">f8"),
        STEP.astype(np.longdouble),
        STEP.astype(object),
        np.repeat(STEP, 2)[::2],
        np.ma.array(STEP),
    ],
)
def test_any_form_of_an_array_is_the_same_update(head, form):
    assert head.update(form).update.tobytes() == STEP.tobytes()


def test_arrays_travel_as_npz_in_their_own_dtype(client, proxy, proxied):
    curve = client.spline.create((0, 1), cells=4, coefficients=np.full(7, 0.1))
    x = np.linspace(0, 1, 10_000, dtype=np.float32)
    assert proxied.spline.session(curve.id).predict(x).y == pytest.approx(0.1)
    (request,) = proxy.requests
    assert request.headers["content-type"] == "application/x-npz"
    assert request.headers["accept"].startswith("application/x-npz")
    assert len(request.content) < x.nbytes + 1000


@pytest.mark.parametrize(
    ("update", "pointer"),
    [
        ([0, np.nan, 0], "/update/1"),
        ([0, None, 0], "/update/1"),
        ([[0], [0, 1], [0]], "/update/1"),
        (STEP * 1j, "/update"),
        (["1", "2", "3"], "/update"),
    ],
)
def test_a_bad_array_raises_the_problem_that_points_to_it(head, update, pointer):
    with pytest.raises(InvalidRequestError) as raised:
        head.update(update)
    assert (raised.value.problem.status, raised.value.problem.errors[0].pointer) == (422, pointer)


def test_what_lies_under_a_mask_is_never_taken_for_data(client, head):
    masked = np.ma.masked_greater(STEP, 2)
    with pytest.raises(RetcertError, match="masked"):
        head.update(masked)
    with pytest.raises(RetcertError, match="masked"):
        client.spline.create((0, 1), carrier={"polynomial": masked})


def test_conditions_reach_the_service(head):
    assert head.update(STEP, dry_run=True).accepted
    assert head.update(STEP, if_match=0).version == 1
    for stale in (lambda **terms: head.update(STEP, **terms), head.fork, head.delete):
        with pytest.raises(ConflictError):
            stale(if_match=0)


@pytest.mark.parametrize("key", ["", "clé", "two\nlines"])
def test_a_key_that_cannot_be_sent_is_refused_and_not_replaced(head, key):
    with pytest.raises(RetcertError, match="idempotency key"):
        head.update(STEP, idempotency_key=key)


@pytest.mark.parametrize("session_id", ["unknown", "a b?c#d", "../../jobs"])
def test_an_id_is_only_ever_an_id(client, session_id):
    with pytest.raises(NotFoundError):
        client.session(session_id)


@pytest.mark.parametrize("timeout", ["soon", "0", "nan"])
def test_a_timeout_must_be_a_positive_number(server, monkeypatch, timeout):
    monkeypatch.setenv("RETCERT_TIMEOUT", timeout)
    with pytest.raises(RetcertError, match="timeout"):
        Client(server.url)


def test_threads_share_a_client_and_listings_cross_pages(head, monkeypatch):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(head.update, [[0, 0, 1]] * 8))
    monkeypatch.setattr(connection, "PAGE_SIZE", 3)
    assert [entry.version for entry in head.history()] == list(range(1, 9))


def test_headings_may_hold_commas_and_quotes(head, tmp_path):
    x = np.random.default_rng(0).normal(size=(30, 3))
    y, file = x @ [0, 0, 2], tmp_path / "rows.csv"
    header = '"load, kN",c,"b ""2""","a, m"'
    np.savetxt(file, np.column_stack([y, x[:, ::-1]]), delimiter=",", header=header, comments="")
    columns = {"x": ["a, m", 'b "2"', "c"], "y": "load, kN"}
    from_file = head.observe_csv(file, columns=columns, dry_run=True)
    assert from_file.update.tolist() == head.observe(x, y).update.tolist()


def test_no_file_is_replaced_unasked_even_if_it_appears_meanwhile(head, tmp_path):
    file = tmp_path / "head.zip"
    with pytest.raises(OccupiedError), saving(file, overwrite=False):
        file.write_text("theirs")
    with pytest.raises(OccupiedError):
        head.export(file)
    assert (list(tmp_path.iterdir()), file.read_text()) == ([file], "theirs")

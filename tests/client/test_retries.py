"""Each fault strikes after the service has done what was asked."""

import pickle

import pytest

from retcert.client import (
    BusyError,
    Client,
    InvalidRequestError,
    NotFoundError,
    ProblemError,
    UnreachableError,
)
from tests.client.conftest import OPERATORS
from tests.client.services import nobody_listening

STEP = [0.25, 0, 0]


@pytest.mark.parametrize("fault", ["drop", "cut", 502, 503, 504])
def test_a_write_whose_answer_is_lost_is_applied_once(proxy, proxied, head, fault):
    proxy.faults = [fault, fault]
    decision = proxied.linear.session(head.id).update(STEP, if_match=0)
    assert (decision.accepted, decision.version, len(proxy.requests)) == (True, 1, 3)
    assert head.state().coefficients.tolist() == STEP


def test_equal_calls_are_separate_writes_unless_they_share_a_key(head):
    assert [head.update(STEP).version for _ in range(2)] == [1, 2]
    assert [head.update(STEP, idempotency_key="once").version for _ in range(2)] == [3, 3]


def test_a_lost_answer_makes_no_second_session(proxy, proxied, client, head, tmp_path):
    file, before = head.export(tmp_path / "head.zip"), len(list(client.linear.sessions()))
    proxy.faults = ["drop", None] * 3
    proxied.linear.create(OPERATORS, rho=0, tau=1)
    proxied.linear.session(head.id).fork()
    proxied.import_session(file)
    assert (len(proxy.requests), len(list(client.linear.sessions()))) == (6, before + 3)


@pytest.mark.parametrize(("fault", "kind"), [("drop", UnreachableError), (504, BusyError)])
def test_giving_up_hands_over_the_key_that_settles_it(proxy, proxied, head, fault, kind):
    proxy.faults = [fault] * 3
    with pytest.raises(kind, match="may have been applied") as raised:
        proxied.linear.session(head.id).update(STEP)
    key = pickle.loads(pickle.dumps(raised.value)).idempotency_key
    assert key in str(raised.value)
    assert head.update(STEP, idempotency_key=key).version == head.state().version == 1


def test_a_timeout_is_not_tried_again(proxy, head, monkeypatch):
    proxy.faults = ["stall"]
    monkeypatch.setenv("RETCERT_TIMEOUT", "0.2")
    with Client(proxy.url) as client, pytest.raises(UnreachableError) as raised:
        client.linear.session(head.id).update(STEP)
    assert proxy.relayed.wait(60)
    assert [r.headers["idempotency-key"] for r in proxy.requests] == [raised.value.idempotency_key]


def test_a_delete_whose_answer_is_lost_succeeds_but_a_second_does_not(proxy, proxied, head):
    proxy.faults = ["drop"]
    proxied.linear.session(head.id).delete()
    with pytest.raises(NotFoundError):
        proxied.linear.session(head.id).delete()


def test_retry_after_is_respected_unless_it_is_long(proxy, proxied, pauses):
    proxy.faults, proxy.retry_after = [429], "7"
    assert proxied.ready()
    assert [int(pause) for pause in pauses] == [7]
    proxy.faults, proxy.retry_after = [429], "3600"
    assert not proxied.ready()
    assert len(pauses) == 1


def test_a_refusal_is_not_tried_again(proxy, proxied, head):
    with pytest.raises(InvalidRequestError):
        proxied.linear.session(head.id).update([1])
    assert len(proxy.requests) == 1


@pytest.mark.parametrize(("status", "kind"), [(200, UnreachableError), (418, ProblemError)])
def test_another_program_at_the_address_is_named_as_such(proxy, proxied, status, kind):
    proxy.faults = [status]
    with pytest.raises(kind, match="not as retcert would"):
        proxied.studies.catalogue()


@pytest.mark.usefixtures("pauses")
def test_a_write_that_was_never_sent_is_not_in_doubt():
    with nobody_listening() as url, Client(url.replace("//", "//me:secret@")) as client:
        assert not client.alive()
        with pytest.raises(UnreachableError, match="retcert serve") as raised:
            client.spline.create((0, 1))
    assert raised.value.idempotency_key is None
    assert "secret" not in str(raised.value)


def test_a_download_appears_whole_or_not_at_all(proxy, proxied, head, tmp_path):
    file = tmp_path / "head.zip"
    file.write_text("earlier")
    proxy.faults = ["cut"] * 3
    with pytest.raises(UnreachableError):
        proxied.linear.session(head.id).export(file, overwrite=True)
    assert (list(tmp_path.iterdir()), file.read_text()) == ([file], "earlier")

    proxy.faults = ["cut"]
    proxied.linear.session(head.id).export(file, overwrite=True)
    assert file.read_bytes().count(b"manifest.json") == 2
    assert proxied.import_session(file).exists()

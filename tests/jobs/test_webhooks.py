import time
from email.utils import formatdate

import pytest
from pydantic import ValidationError

from retcert.errors import InvalidInputError
from retcert.jobs.webhooks import require_allowed, send
from retcert.settings import Settings
from retcert.wire.jobs import Job
from tests.harness import ok
from tests.jobs.fleet import HUGE, id_of, once, sql, start
from tests.jobs.receiver import SECRET

JOB = Job(
    status="succeeded",
    progress={"done": 1, "total": 1},
    **dict.fromkeys(["created_at", "started_at", "finished_at"], 0),
    id="1",
    study="s",
    parameters={},
    error=None,
    callback=None,
)


def settled(api, path):
    return once(api, path, lambda job: job["callback"]["status"] != "pending")


def test_a_callback_is_signed_and_retried_and_follows_no_redirect(site, receiver):
    api = site.api
    flaky, moved = receiver.url(None), receiver.url(307, 503)
    succeeding = start(api, callback_url=flaky)
    cancelled = start(api, HUGE, callback_url=moved)
    ok(api.post(f"{cancelled}/cancel"))

    job = settled(api, succeeding)
    assert job.pop("callback") == {"status": "delivered", "attempts": 2}
    messages = receiver.sent_to(flaky)
    assert [message.is_signed for message in messages] == [True] * 2
    assert len({(message.headers["webhook-id"], message.body) for message in messages}) == 1
    assert abs(int(messages[0].headers["webhook-timestamp"]) - time.time()) < 300
    expected = {"type": "job.succeeded", "timestamp": job["finished_at"], "data": job}
    assert messages[0].content == expected

    assert settled(api, cancelled)["callback"] == {"status": "abandoned", "attempts": 2}
    sent = [(m.content["type"], moved.endswith(m.path)) for m in receiver.sent_to(moved)]
    assert sent == [("job.cancelled", True)] * 2
    assert "/hook-" not in site.supervisor.log.read_text() + api.get("/v1/jobs").text


def test_410_ends_the_attempts_and_retry_after_delays_the_next(site, receiver):
    api = site.api
    gone = start(api, HUGE, callback_url=receiver.url(410))
    busy = start(api, HUGE, callback_url=receiver.url(429, retry_after="600"))
    for path in (busy, gone):
        ok(api.post(f"{path}/cancel"))

    assert settled(api, gone)["callback"] == {"status": "abandoned", "attempts": 1}
    once(api, busy, lambda job: job["callback"]["attempts"])
    [(due_at,)] = sql(site.database_url, "SELECT due_at FROM jobs WHERE id = :id", id=id_of(busy))
    assert due_at - time.time() == pytest.approx(600, abs=60)
    assert ok(api.get(busy))["callback"] == {"status": "pending", "attempts": 1}
    assert api.delete(busy).status_code == 204


def test_retry_after_is_seconds_or_a_date_and_at_most_a_day(receiver):
    settings = Settings(webhook_hosts=receiver.host, webhook_secret=SECRET)
    in_an_hour = formatdate(time.time() + 3600, usegmt=True)
    for header, seconds in {in_an_hour: 3600, "9" * 400: 86_400, "soon": 0, "nan": 0}.items():
        failure = send(JOB, receiver.url(503, retry_after=header), settings)
        assert (failure.final, failure.retry_after) == (False, pytest.approx(seconds, abs=60))


def test_a_host_that_has_left_the_list_gets_no_message(receiver):
    url = receiver.url()
    assert "RETCERT_WEBHOOK_HOSTS" in send(JOB, url, Settings(webhook_hosts="")).reason
    assert send(JOB, url, Settings(webhook_hosts=receiver.host, webhook_secret=SECRET)) is None
    assert len(receiver.sent_to(url)) == 1


# These URLs are only parsed.
LISTED = Settings(webhook_hosts="Any.invalid, one.invalid:443, [::1]:9", webhook_secret=SECRET)


@pytest.mark.parametrize(
    "url", ["http://ANY.invalid:81/a?b", "https://user:word@one.invalid/", "http://[::1]:9"]
)
def test_a_listed_host_is_allowed(url):
    assert require_allowed(url, LISTED) == url


@pytest.mark.parametrize(
    "url",
    [
        "",
        "any.invalid/no-scheme",
        "ftp://any.invalid/",
        "http://one.invalid/",
        "http://sub.any.invalid/",
        "http://any.invalid.other.invalid/",
        "http://any.invalid@other.invalid/",
        "http://other.invalid#@any.invalid/",
        "http://any.invalid:99999/",
        "http://any.invalid/\r\nHost: other.invalid",
        "http://xn--/",
    ],
)
def test_any_other_url_is_refused(url):
    with pytest.raises(InvalidInputError, match="/callback_url"):
        require_allowed(url, LISTED)


@pytest.mark.parametrize(
    "settings",
    [
        {"webhook_hosts": "any.invalid"},
        {"webhook_hosts": "any.invalid", "webhook_secret": "whsec_short"},
        {"webhook_hosts": "*", "webhook_secret": SECRET},
        {"webhook_hosts": "https://any.invalid", "webhook_secret": SECRET},
        {"webhook_retry_seconds": "1,inf"},
    ],
)
def test_webhook_settings_that_cannot_work_are_refused(settings):
    with pytest.raises(ValidationError):
        Settings(**settings)

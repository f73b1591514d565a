"""Sends signed Standard Webhooks messages, only to the hosts that the operator lists."""

import ssl
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import NamedTuple

import httpx
from standardwebhooks import Webhook

from retcert.errors import InvalidInputError
from retcert.settings import Settings
from retcert.wire.formats import json
from retcert.wire.jobs import Job

_TIMEOUT_SECONDS = 15
_LONGEST_RETRY_AFTER_SECONDS = 24 * 3600
_DEFAULT_PORTS = {"http": 80, "https": 443}


class Failure(NamedTuple):
    reason: str
    """What went wrong. This leaves out the URL, which may hold a secret."""
    final: bool = False
    """Whether the receiver wants no more attempts."""
    retry_after: float = 0
    """The seconds that the receiver asks to wait before the next."""


def require_allowed(url: str, settings: Settings) -> httpx.URL:
    """Return the URL if its host is listed. The sender's own parser decides what the host is."""
    try:
        parsed = httpx.URL(url)
        host = parsed.raw_host.decode()
    except (httpx.InvalidURL, UnicodeError):
        raise _refusal("found no URL, expected one that starts with http:// or https://") from None
    if parsed.scheme not in _DEFAULT_PORTS:
        raise _refusal(f"found the scheme {parsed.scheme!r}, expected http or https")
    port = _DEFAULT_PORTS[parsed.scheme] if parsed.port is None else parsed.port
    if not 0 < port < 2**16:
        raise _refusal(f"found the port {port}, expected 1 to 65535")
    host = f"[{host}]" if ":" in host else host
    if {host, f"{host}:{port}"}.isdisjoint(settings.webhook_hosts):
        raise _refusal(
            f"found the host {host}:{port}, expected one that the operator lists in"
            " RETCERT_WEBHOOK_HOSTS"
        )
    return parsed


def send(job: Job, url: str, settings: Settings) -> Failure | None:
    """Make one attempt, and return what went wrong, if anything."""
    try:
        # The list may have changed since the job was taken.
        target = require_allowed(url, settings)
    except InvalidInputError as error:
        return Failure(str(error))
    data = job.model_dump(exclude={"callback"})
    body = json.encode({"type": f"job.{job.status}", "timestamp": job.finished_at, "data": data})
    headers = _signed_headers(f"msg_{job.id}", body, settings.webhook_secret.get_secret_value())
    try:
        with (
            httpx.Client(
                follow_redirects=False,
                trust_env=False,
                verify=ssl.create_default_context(),
                timeout=_TIMEOUT_SECONDS,
            ) as client,
            # As a stream, so that the answer's body is never read.
            client.stream("POST", target, content=body, headers=headers) as response,
        ):
            return None if response.is_success else _failure(response)
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        return Failure(type(error).__name__)


def _failure(response: httpx.Response) -> Failure:
    asked = _seconds_until(response.headers.get("retry-after", ""))
    return Failure(
        f"answered {response.status_code}",
        final=response.status_code == httpx.codes.GONE,
        retry_after=min(asked, _LONGEST_RETRY_AFTER_SECONDS),
    )


def _seconds_until(retry_after: str) -> float:
    """Read a number of seconds or an HTTP date. Anything else asks for no wait."""
    if retry_after.isdecimal():
        return float(retry_after)
    try:
        moment = parsedate_to_datetime(retry_after)
    except (ValueError, OverflowError):
        return 0
    return (moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)).total_seconds()


def _signed_headers(message_id: str, body: bytes, secret: str) -> dict[str, str]:
    now = datetime.now(UTC)
    return {
        "content-type": json.MEDIA_TYPE,
        "webhook-id": message_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Webhook(secret).sign(message_id, now, body),
    }


def _refusal(detail: str) -> InvalidInputError:
    return InvalidInputError.at("callback_url", detail)

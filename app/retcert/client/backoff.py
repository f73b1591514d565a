"""Works out how long the client waits before it tries a request again."""

from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from random import SystemRandom

import httpx

FIRST_SECONDS = 0.25
MOST_DOUBLINGS = 5
LONGEST_SECONDS = 70.0
"""Asked to wait much over a minute, the client leaves the choice to its caller."""


def pause_before(attempt: int) -> float:
    """Return seconds with jitter, so that callers who failed together do not return together."""
    return FIRST_SECONDS * 2.0 ** min(attempt, MOST_DOUBLINGS) * SystemRandom().uniform(0.5, 1)


def retry_after(response: httpx.Response) -> float:
    """Return the seconds that `Retry-After` asks for, as a number or as a date."""
    value = response.headers.get("retry-after", "")
    if value.isdecimal():
        return float(value)
    with suppress(ValueError, TypeError):
        return max(0, (parsedate_to_datetime(value) - datetime.now(UTC)).total_seconds())
    return 0

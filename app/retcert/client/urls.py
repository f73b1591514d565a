"""Validates the service's URL, and quotes ids for its paths."""

from contextlib import suppress
from urllib.parse import quote

import httpx

from retcert.errors import RetcertError


def path_segment(identifier: str) -> str:
    """Quote an id so that it is one segment of a path, whatever is in it."""
    if not identifier.strip("."):
        raise RetcertError(f"Found {identifier!r}, expected an id.")
    return quote(identifier, safe="")


def service_url(url: str) -> httpx.URL:
    with suppress(httpx.InvalidURL):
        parsed = httpx.URL(url if "://" in url else f"http://{url}")
        if parsed.scheme in ("http", "https") and parsed.host:
            return parsed
    raise RetcertError("Expected the service's URL in a form such as http://127.0.0.1:8000.")

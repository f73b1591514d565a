"""The one place that speaks HTTP: keys, retries, streams, pages, and errors as exceptions."""

import secrets
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, nullcontext
from os import PathLike
from pathlib import Path
from time import sleep
from typing import Any, TypeAlias, TypeVar

import httpx

from retcert.client import pauses
from retcert.client.addresses import is_loopback, service_url
from retcert.client.bodies import Body, given
from retcert.client.errors import BusyError, UnreachableError, error_in
from retcert.errors import RetcertError
from retcert.wire import json, npz
from retcert.wire.models import Answer
from retcert.wire.sessions import Page

Model = TypeVar("Model", bound=Answer)
Item = TypeVar("Item")
File: TypeAlias = str | PathLike[str]

CONNECT_SECONDS = 5.0

# A timeout is not among them: the caller has waited as long as it meant to.
_BROKEN = (httpx.NetworkError, httpx.RemoteProtocolError)
_NEVER_SENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout)


class Connection:
    def __init__(
        self,
        url: str,
        api_key: str,
        timeout: float | None,
        retries: int,
        transport: httpx.BaseTransport | None,
    ) -> None:
        base = service_url(url)
        if not (api_key.isascii() and api_key.isprintable()):
            raise RetcertError("The API key has characters that no header can carry.")
        if transport is None and is_loopback(base.host):
            # Given a transport, httpx ignores HTTP_PROXY. Plain HTTP needs no certificates loaded.
            transport = httpx.HTTPTransport(verify=base.scheme == "https")
        self.url = str(base.copy_with(userinfo=b"")).rstrip("/")
        self._retries = retries
        to_connect = min(timeout or CONNECT_SECONDS, CONNECT_SECONDS)
        self._http = httpx.Client(
            base_url=base,
            headers={"Accept": f"{npz.MEDIA_TYPE}, {json.MEDIA_TYPE};q=0.9"}
            | ({"Authorization": f"Bearer {api_key}"} if api_key else {}),
            timeout=httpx.Timeout(timeout, connect=to_connect),
            transport=transport,
        )

    def close(self) -> None:
        self._http.close()

    def get(self, path: str, model: type[Model], **query: Any) -> Model:
        return self._answer(model, self.send("GET", path, query=query))

    def pages(
        self, path: str, model: type[Page[Item]], page_size: int | None, **query: Any
    ) -> Iterator[Item]:
        cursor = None
        while True:
            page = self.get(path, model, cursor=cursor, limit=page_size, **query)
            yield from page.items
            if (cursor := page.next) is None:
                return

    def ask(self, path: str, model: type[Model], body: Body | None = None) -> Model:
        """A POST that is safe to repeat as it is."""
        return self._answer(model, self.send("POST", path, body))

    def write(
        self,
        path: str,
        model: type[Model],
        body: Body,
        query: Mapping[str, Any] | None = None,
        /,
        *,
        dry_run: bool = False,
        if_match: int | None = None,
        idempotency_key: str | None = None,
    ) -> Model:
        """A POST that stores something. All its attempts carry one key, so it is applied once."""
        headers = _precondition(if_match)
        if dry_run:
            query = {**(query or {}), "dry_run": True}
        else:
            headers["Idempotency-Key"] = idempotency_key or secrets.token_hex(16)
        return self._answer(model, self.send("POST", path, body, query=query, headers=headers))

    def delete(self, path: str, if_match: int | None = None) -> None:
        self.send("DELETE", path, headers=_precondition(if_match))

    def download(self, path: str, file: File) -> Path:
        """The file appears whole or not at all."""
        target = Path(file).resolve()
        if not target.parent.is_dir() or (target.exists() and not target.is_file()):
            raise RetcertError(f"Cannot write {file}: expected a file in a folder that exists.")
        partial = target.with_name(f".{secrets.token_hex(8)}.part")

        def save(response: httpx.Response) -> None:
            with partial.open("wb") as stream:
                stream.writelines(response.iter_bytes())

        try:
            self.send("GET", path, headers={"Accept": "*/*"}, receive=save)
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
        return Path(file)

    def send(
        self,
        method: str,
        path: str,
        body: Body | None = None,
        *,
        query: Mapping[str, Any] | None = None,
        headers: Mapping[str, str] | None = None,
        receive: Callable[[httpx.Response], object] = httpx.Response.read,
    ) -> httpx.Response:
        headers = {**(headers or {}), **({"Content-Type": body.media_type} if body else {})}
        attempt, may_have_arrived = 0, False
        while True:
            pause = pauses.backoff(attempt)
            try:
                with closing(self._open(method, path, body, query, headers)) as response:
                    # Gone already, when the answer to an earlier attempt was lost.
                    gone = method == "DELETE" and may_have_arrived and response.status_code == 404
                    if response.is_success or gone:
                        receive(response)
                        return response
                    raise error_in(response)
            except BusyError:
                pause += pauses.asked_for(response)
                if attempt >= self._retries or pause > pauses.LONGEST_SECONDS:
                    raise
            except httpx.RequestError as error:
                may_have_arrived |= not isinstance(error, _NEVER_SENT)
                if attempt >= self._retries or not isinstance(error, _BROKEN):
                    key = headers.get("Idempotency-Key") if may_have_arrived else None
                    raise self._unreachable(error, key) from error
            sleep(pause)
            attempt += 1

    def _open(
        self,
        method: str,
        path: str,
        body: Body | None,
        query: Mapping[str, Any] | None,
        headers: Mapping[str, str],
    ) -> httpx.Response:
        content = None if body is None else body.content
        with content.open("rb") if isinstance(content, Path) else nullcontext(content) as source:
            request = self._http.build_request(
                method, path, content=source, params=given(**query or {}) or None, headers=headers
            )
            return self._http.send(request, stream=True)

    def _answer(self, model: type[Model], response: httpx.Response) -> Model:
        try:
            if response.headers.get("content-type") == npz.MEDIA_TYPE:
                return model.model_validate(npz.decode(response.content, admit=lambda size: None))
            return model.model_validate(json.decode(response.content))
        except (RetcertError, ValueError) as error:
            raise UnreachableError(f"{self.url} answered, but not as retcert would.") from error

    def _unreachable(self, error: httpx.RequestError, key: str | None) -> UnreachableError:
        cause = str(error).rpartition("] ")[2].rstrip(".") or type(error).__name__
        advice = (
            f"The write may have been applied: repeat it with the idempotency key {key}."
            if key
            else "Is `retcert serve` running there?"
        )
        unreachable = UnreachableError(f"No answer from {self.url} ({cause}). {advice}")
        unreachable.idempotency_key = key
        return unreachable


def _precondition(if_match: int | None) -> dict[str, str]:
    return {} if if_match is None else {"If-Match": f'"{if_match}"'}

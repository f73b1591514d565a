"""The one place that speaks HTTP: keys, retries, streams, pages, and errors as exceptions."""

import secrets
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path
from time import sleep
from typing import TYPE_CHECKING, Any, TypeVar

import httpx
from pydantic import TypeAdapter

from retcert.client import backoff
from retcert.client.bodies import Body, given
from retcert.client.saving import File, saving
from retcert.client.urls import service_url
from retcert.errors import (
    ERROR_BY_STATUS,
    BusyError,
    Problem,
    ProblemError,
    RetcertError,
    UnreachableError,
)
from retcert.wire.formats import json, npz
from retcert.wire.loopback import is_loopback
from retcert.wire.models import Answer

if TYPE_CHECKING:
    from retcert.wire.sessions import Page

Model = TypeVar("Model", bound=Answer)
Item = TypeVar("Item")

CONNECT_SECONDS = 5.0
PAGE_SIZE = 200

# A timeout is not among them: the caller has waited as long as it meant to.
_BROKEN = (httpx.NetworkError, httpx.RemoteProtocolError)
_GATEWAY_FAILED = (502, 504)
_PROXY_VARIABLES = "HTTP_PROXY, HTTPS_PROXY, ALL_PROXY, NO_PROXY"
_NEVER_SENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout)


class Connection:
    def __init__(
        self,
        url: str,
        api_key: str,
        timeout: float,
        retries: int,
        transport: httpx.BaseTransport | None,
    ) -> None:
        base = service_url(url)
        headers = {"Accept": f"{npz.MEDIA_TYPE}, {json.MEDIA_TYPE};q=0.9"}
        if api_key:
            headers["Authorization"] = f"Bearer {_for_header(api_key, 'API key')}"
        self.url = str(base.copy_with(userinfo=b"")).rstrip("/")
        self._retries = retries
        with _environment_faults_reported():
            if transport is None and is_loopback(base.host):
                # Given a transport, httpx ignores HTTP_PROXY. Plain HTTP needs no certificates.
                transport = httpx.HTTPTransport(verify=base.scheme == "https")
            self._http = httpx.Client(
                base_url=base,
                headers=headers,
                timeout=httpx.Timeout(timeout, connect=min(timeout, CONNECT_SECONDS)),
                transport=transport,
            )

    def close(self) -> None:
        self._http.close()

    def get(self, path: str, model: type[Model], **query: Any) -> Model:
        return self._answer(model, self.send("GET", path, query=query))

    def pages(self, path: str, model: "type[Page[Item]]", **query: Any) -> Iterator[Item]:
        cursor = None
        while True:
            page = self.get(path, model, cursor=cursor, limit=PAGE_SIZE, **query)
            yield from page.items
            if (cursor := page.next) is None:
                return

    def ask(
        self,
        path: str,
        model: type[Model],
        body: Body | None = None,
        query: Mapping[str, Any] | None = None,
    ) -> Model:
        """Make a POST that stores nothing, and so is safe to repeat as it is."""
        return self._answer(model, self.send("POST", path, body, query=query))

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
        """Make a POST that stores something. Its attempts share a key, so it is applied once."""
        headers = _precondition(if_match)
        if dry_run:
            query = {**(query or {}), "dry_run": True}
        else:
            key = secrets.token_hex(16) if idempotency_key is None else idempotency_key
            headers["Idempotency-Key"] = _for_header(key, "idempotency key")
        return self._answer(model, self.send("POST", path, body, query=query, headers=headers))

    def delete(self, path: str, if_match: int | None = None) -> None:
        self.send("DELETE", path, headers=_precondition(if_match))

    def download(self, path: str, file: File, overwrite: bool, **query: Any) -> Path:
        with saving(file, overwrite) as stream:

            def save_afresh(response: httpx.Response) -> None:
                stream.seek(0)
                stream.truncate()
                stream.writelines(response.iter_bytes())

            self.send("GET", path, query=query, headers={"Accept": "*/*"}, receive=save_afresh)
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
        attempt, may_have_landed = 0, False
        failure: BusyError | UnreachableError
        while True:
            pause = backoff.pause_before(attempt)
            try:
                with closing(self._open(method, path, body, query, headers)) as response:
                    # Gone already, when the answer to an earlier attempt was lost.
                    gone = method == "DELETE" and may_have_landed and response.status_code == 404
                    if response.is_success or gone:
                        receive(response)
                        return response
                    raise _error_in(response)
            except BusyError as busy:
                may_have_landed |= response.is_server_error
                pause += backoff.retry_after(response)
                failure, may_pass = busy, pause <= backoff.LONGEST_SECONDS
            except httpx.RequestError as error:
                may_have_landed |= not isinstance(error, _NEVER_SENT)
                failure, may_pass = self._unreachable(error), isinstance(error, _BROKEN)
            if attempt >= self._retries or not may_pass:
                if may_have_landed:
                    failure.idempotency_key = headers.get("Idempotency-Key")
                raise failure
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
        with body.open() if body else nullcontext() as content:
            request = self._http.build_request(
                method, path, content=content, params=given(**query or {}) or None, headers=headers
            )
            try:
                return self._http.send(request, stream=True)
            except (UnicodeError, OverflowError):
                # The socket refuses a name or a port that httpx lets through.
                raise UnreachableError(
                    f"{self.url} or its proxy ({_PROXY_VARIABLES}) is not a valid address."
                ) from None

    def _answer(self, model: type[Model], response: httpx.Response) -> Model:
        try:
            if response.headers.get("content-type") == npz.MEDIA_TYPE:
                return model.model_validate(npz.decode(response.content, admit=lambda size: None))
            return model.model_validate(json.decode(response.content))
        except (RetcertError, ValueError) as error:
            raise UnreachableError(f"{self.url} answered, but not as retcert would.") from error

    def _unreachable(self, error: httpx.RequestError) -> UnreachableError:
        cause = str(error).rpartition("] ")[2].rstrip(".") or type(error).__name__
        hint = " Is `retcert serve` running there?" if isinstance(error, _NEVER_SENT) else ""
        unreachable = UnreachableError(f"No answer from {self.url} ({cause}).{hint}")
        unreachable.__cause__ = error
        return unreachable


@contextmanager
def _environment_faults_reported() -> Iterator[None]:
    """Word what httpx finds wrong with the environment. Its own words may quote a password."""
    try:
        yield
    except ImportError:
        raise RetcertError(
            f"A proxy variable ({_PROXY_VARIABLES}) names a SOCKS proxy."
            " Unset it, or install httpx[socks]."
        ) from None
    except (ValueError, httpx.InvalidURL):
        raise RetcertError(
            f"A proxy variable ({_PROXY_VARIABLES}) cannot be read. Expected a proxy such as"
            " http://HOST:PORT, and in NO_PROXY hosts separated by commas."
        ) from None
    except OSError as error:
        raise RetcertError(
            f"The certificates of SSL_CERT_FILE or SSL_CERT_DIR cannot be loaded: {error}"
        ) from None


def _error_in(response: httpx.Response) -> ProblemError:
    status = response.status_code
    try:
        problem = TypeAdapter(Problem).validate_json(response.read())
    except ValueError:
        # A gateway speaks for the service, or something else listens at its address.
        title = response.reason_phrase
        detail = f"{response.url.host} answered {status} {title}, and not as retcert would."
        problem = Problem(status=status, title=title, detail=detail)
    error = BusyError if status in _GATEWAY_FAILED else ERROR_BY_STATUS.get(status, ProblemError)
    return error(problem, response.headers.get("x-request-id"))


def _precondition(if_match: int | None) -> dict[str, str]:
    return {} if if_match is None else {"If-Match": f'"{if_match}"'}


def _for_header(text: str, what: str) -> str:
    if not (text.strip() and text.isascii() and text.isprintable()):
        raise RetcertError(f"Expected the {what} to be one or more printable ASCII characters.")
    return text.strip()

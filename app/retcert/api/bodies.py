"""Reads a request's body, within the limits, and decodes it into a validated model."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Any, TypeVar

import numpy as np
from anyio import to_thread
from fastapi import Depends, Request

from retcert.api.uploads import chunks, declared_length
from retcert.errors import (
    InvalidInputError,
    UnsupportedMediaError,
)
from retcert.sessions.limits import Quota
from retcert.wire import models
from retcert.wire.formats import json, npz, safetensors, table, workbook
from retcert.wire.formats.table.form import Form, Query, Schema

Result = TypeVar("Result")

_SMALL_BYTES = 128 * 1024


def quota_of(request: Request) -> Quota:
    quota: Quota = request.state.quota
    return quota


async def _quota(request: Request) -> Quota:
    return quota_of(request)


RequestQuota = Annotated[Quota, Depends(_quota)]


async def _no_body() -> None:
    return None


def decoded(
    model: type[models.Request] | None, *, also_csv: bool = False, hashed: bool = False
) -> Any:
    """Mark the parameter of an endpoint that is its body. With no model, it is None."""
    if model is None:
        return Depends(_no_body)
    return Depends(Decoder(model, Form(model) if also_csv else None, hashed))


@dataclass(frozen=True)
class Decoder:
    model: type[models.Request]
    csv_form: Form | None = None
    hashed: bool = False
    """Whether history keeps the digest of the body. A dry run leaves no history."""

    @property
    def media_types(self) -> list[str]:
        tables = [table.MEDIA_TYPE, workbook.MEDIA_TYPE] if self.csv_form else []
        return [json.MEDIA_TYPE, npz.MEDIA_TYPE, safetensors.MEDIA_TYPE, *tables]

    @property
    def csv_parameters(self) -> dict[str, Schema]:
        return self.csv_form.parameters if self.csv_form else {}

    async def __call__(self, request: Request) -> models.Request:
        quota = quota_of(request)
        hashed = self.hashed and request.query_params.get("dry_run") != "true"
        body = await _whole_body(request, quota, hashed=hashed)
        body_bytes = len(body)
        fields = await self._decode(request, body, quota)
        array_bytes = sum(getattr(value, "nbytes", 0) for value in vars(fields).values())
        quota.keep_only(array_bytes + 2 * body_bytes)
        return fields

    async def _decode(self, request: Request, body: memoryview, quota: Quota) -> models.Request:
        media_type, _, options = request.headers.get("content-type", "").lower().partition(";")
        media_type = media_type.strip()
        if self.csv_form and media_type in (*table.MEDIA_TYPES, workbook.MEDIA_TYPE):
            charset = options.partition("charset=")[2].partition(";")[0].strip('" ')
            query = self.csv_form.read(request.query_params, charset)
            return await run(partial(self._from_csv, request, body, query, quota), quick=False)
        if not body:
            return self.model.parse({})
        if media_type in safetensors.OTHER_MEDIA_TYPES and safetensors.is_safetensors(body):
            media_type = safetensors.MEDIA_TYPE
        if media_type not in self.media_types:
            raise UnsupportedMediaError(
                f"Found Content-Type {media_type or 'missing'},"
                f" expected {' or '.join(self.media_types)}"
            )
        for name in self.csv_parameters:
            if name in request.query_params:
                problem = f"found it with a body of {media_type}, expected it only with text/csv"
                raise InvalidInputError.at(("query", name), problem)

        def decode() -> models.Request:
            if media_type == npz.MEDIA_TYPE:
                kept = self.model.fields_keeping_dtype()
                return self.model.parse(npz.decode(body, quota.reserve_unpacked, kept))
            if media_type == safetensors.MEDIA_TYPE:
                return self.model.parse(
                    safetensors.decode(_moved(body), quota.reserve_unpacked, self.model)
                )
            quota.reserve(json.decoded_bytes(body))
            return self.model.parse(json.decode(_moved(body)))

        small = len(body) < _SMALL_BYTES and (
            media_type != npz.MEDIA_TYPE or npz.unpacked_bytes(body) < _SMALL_BYTES
        )
        return await run(decode, quick=small)

    def _from_csv(
        self, request: Request, body: memoryview, query: Query, quota: Quota
    ) -> models.Request:
        """Read a table, and leave its `Origin` in `request.state` so answers can name lines."""
        # Its detectors are slow to load, and most services never see a table.
        from retcert.wire.formats.table import reader

        fields, request.state.origin = reader.decode(
            _moved(body), query, quota.reserve, quota.reserve_unpacked
        )
        return self.model.parse(fields)


async def run(work: Callable[[], Result], *, quick: bool) -> Result:
    """Run the work in a thread or, if it is `quick`, on the event loop, to spare the trip."""
    return work() if quick else await to_thread.run_sync(work)


def _moved(body: memoryview) -> bytes:
    """Return the body as bytes, and free its first copy, for which no memory is reserved."""
    with body:
        return bytes(body)


async def _whole_body(request: Request, quota: Quota, *, hashed: bool) -> memoryview:
    """Receive the body into memory from NumPy, whose huge pages are far quicker to touch."""
    most = quota.limits.max_body_bytes
    body, size = np.empty(min(declared_length(request), most), np.uint8).data, 0
    async for chunk in chunks(request, most, hashed=hashed):
        quota.reserve(2 * len(chunk))
        if (end := size + len(chunk)) > len(body):
            larger = np.empty(2 * end, np.uint8).data
            larger[:size] = body[:size]
            body = larger
        body[size:end], size = chunk, end
    return body[:size]

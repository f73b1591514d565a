"""Turns each operation of a kind into an endpoint: decode, charge the cost, call, answer."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from inspect import getdoc
from typing import Annotated, Any, get_args, get_type_hints

from fastapi import APIRouter, Depends, Request, Response

from retcert.api.bodies import decoded, quota_of, run
from retcert.api.etags import not_modified
from retcert.api.parameters import Cursor, Limit, Version
from retcert.api.preconditions import IfNoneMatch, SessionId, ToDecide
from retcert.api.responses import BINARY, download, respond, respond_in_columns
from retcert.api.routing import sessions_of
from retcert.errors import VersionRequiredError
from retcert.kinds.base import Calculation, Change, Document, Kind, Operation, PagedQuery, Query
from retcert.sessions import deciding
from retcert.sessions.limits import Cost
from retcert.store.records import Record
from retcert.wire.formats import npz
from retcert.wire.formats.table.origin import LINES_HEADER, ranges


def add_operations(router: APIRouter, kind: Kind[Any]) -> None:
    for operation, function in kind.operations:
        route = _Route(router, kind, operation, function)
        match operation:
            case Calculation():
                route.add_calculation()
            case Query():
                route.add_query(operation)
            case PagedQuery():
                route.add_paged_query()
            case Change():
                route.add_change(operation)


@dataclass(frozen=True)
class _Route:
    router: APIRouter
    kind: Kind[Any]
    operation: Operation
    function: Callable[..., Any]

    def add_calculation(self) -> None:
        async def calculate(
            request: Request, body: Annotated[Any, decoded(self._request_model)]
        ) -> Response:
            quota, cost = quota_of(request), self.operation.cost(body)

            def answer() -> Response:
                quota.charge(cost)
                return respond(self.function(body))

            return await run(answer, quick=quota.is_trivial(cost))

        self._add(calculate, "", _answer_model(self.function))

    def add_query(self, query: Query) -> None:
        def ask(
            request: Request,
            session_id: SessionId,
            body: Annotated[Any, decoded(self._request_model, also_csv=query.takes_table)],
        ) -> Response:
            sessions = sessions_of(request, self.kind.name)
            if unchanged := not_modified(request, sessions, session_id):
                return unchanged
            state = sessions.state(session_id, getattr(body, "version", None))
            arguments = (state,) if body is None else (state, body)
            quota_of(request).charge(query.cost(*arguments))
            answer = self.function(*arguments)
            if isinstance(answer, Document):
                return download(*answer)
            if query.columnar:
                return respond_in_columns(answer, request)
            return _respond_to_table(self._with_lines(request, answer.model_dump()), request)

        media_types = query.documents + (npz.MEDIA_TYPE,) * query.columnar
        also = {200: {"content": dict.fromkeys(media_types, BINARY)}}
        conditional = [] if self._request_model else [Depends(_takes_if_none_match)]
        model = _answer_model(self.function)
        self._add(ask, "/sessions/{id}", model, responses=also, dependencies=conditional)

    def add_paged_query(self) -> None:
        def read(
            request: Request,
            session_id: SessionId,
            cursor: Cursor = "0",
            limit: Limit = 100,
            version: Version = None,
        ) -> Response:
            state = sessions_of(request, self.kind.name).state(session_id, version)
            quota_of(request).charge(self.operation.cost(state, int(cursor), limit))
            return respond(self.function(state, int(cursor), limit))

        self._add(read, "/sessions/{id}", _answer_model(self.function))

    def add_change(self, change: Change) -> None:
        decoder = decoded(self._request_model, also_csv=change.takes_table, hashed=True)

        async def decide(
            request: Request,
            session_id: SessionId,
            body: Annotated[Any, decoder],
            options: ToDecide,
        ) -> Response:
            quota = quota_of(request)

            def propose(state: Any) -> Any:
                why = change.needs_version and change.needs_version(state)
                if why and options.versions is None:
                    raise VersionRequiredError(f"{why} Read it, and send its version in If-Match.")
                quota.charge(change.cost(state, body))
                decision, after = self.function(state, body, **self._origin_argument(request))
                if decision.accepted:
                    quota.require_upkeep(self.kind.upkeep(after), self.kind.upkeep(state))
                return decision, after

            def is_quick(state: Any) -> bool:
                holding = Cost(self.kind.footprint(state) / 8)
                if not quota.is_trivial(holding):
                    return False  # Even estimating the cost of a large body can take seconds.
                return quota.is_trivial(change.cost(state, body).plus(holding))

            sessions = sessions_of(request, self.kind.name)
            options = replace(options, note=body.note, sha256=request.state.body_digest)
            annotate = partial(self._with_lines, request)
            proposal = deciding.Proposal(change.action, propose, change.report, annotate, is_quick)
            answer = await deciding.decide(sessions, session_id, proposal, options)
            return _respond_to_table(answer, request)

        model = _answer_model(change.report) if change.report else self.kind.schemas.decision
        refusals = {
            409: change.conflict,
            428: change.needs_version and VersionRequiredError.__doc__,
        }
        responses = {status: {"description": text} for status, text in refusals.items() if text}
        self._add(decide, "/sessions/{id}", model, responses=responses)

    def _origin_argument(self, request: Request) -> Record:
        """Return a table's origin as a keyword argument, if the function has that parameter."""
        origin = getattr(request.state, "origin", None)
        return {"origin": origin} if origin and "origin" in self.function.__annotations__ else {}

    def _with_lines(self, request: Request, answer: Record) -> Record:
        """Return the answer with the lines of the table for the rows that it lists."""
        origin = getattr(request.state, "origin", None)
        return answer | {
            lines_field: origin.lines[answer[rows_field]]
            for rows_field, lines_field in self.operation.row_fields.items()
            if origin is not None and answer[rows_field] is not None
        }

    @property
    def _request_model(self) -> Any:
        return get_type_hints(self.function).get("request")

    def _add(self, endpoint: Callable[..., Any], prefix: str, model: Any, **more: Any) -> None:
        self.router.add_api_route(
            f"{prefix}/{self.operation.path}",
            endpoint,
            methods=["POST" if self._request_model else "GET"],
            name=self.function.__name__,
            summary=self.operation.summary,
            description=getdoc(self.function),
            response_model=model,
            **more,
        )


async def _takes_if_none_match(if_none_match: IfNoneMatch = None) -> None:
    """Put the header into the OpenAPI document."""


def _respond_to_table(answer: Record, request: Request) -> Response:
    """Add which lines of a table were read and passed over. There may be too many to store."""
    if (origin := getattr(request.state, "origin", None)) is None:
        return respond(answer)
    skipped = {"skipped_lines": origin.skipped_lines} if len(origin.skipped_lines) else {}
    return respond(answer | skipped, headers={LINES_HEADER: ranges(origin.lines)})


def _answer_model(function: Callable[..., Any]) -> Any:
    """Return the function's return type or, if that is `Model | Document`, the model."""
    returned = get_type_hints(function)["return"]
    return get_args(returned)[0] if get_args(returned) else returned

"""The routes under /v1. Each parses a request and passes it to the caller's `KnowledgeService`."""

from collections.abc import Awaitable, Callable, Coroutine
from itertools import islice
from typing import Annotated, Any

import orjson
from fastapi import APIRouter, Depends, Header, HTTPException, Path, Query, Request, Response
from fastapi.responses import JSONResponse, StreamingResponse
from fastapi.routing import APIRoute
from fastapi.security import HTTPBearer
from pydantic import AwareDatetime, ConfigDict

from deskwise.erasure.requests import ErasureReceipt, ForgetRequest
from deskwise.producers.importers.documents import HelpDocument
from deskwise.schemas.entry import Entry
from deskwise.schemas.names import app_name
from deskwise.schemas.wire import Value
from deskwise.serving.access import shapes
from deskwise.serving.access.administration import AuditPage
from deskwise.serving.access.callers import Role
from deskwise.serving.access.knowledge_service import KnowledgeService
from deskwise.serving.access.workstations import Workstations
from deskwise.serving.http.auth import bearer_of
from deskwise.serving.http.subscriptions import Subscriptions
from deskwise.serving.prompts.requests import Prompt
from deskwise.serving.retrieval.requests import SearchRequest


class Problem(Value):
    detail: str


# FastAPI warns on the first request if a body's validator is built only then.
_BUILT_NOW = ConfigDict(defer_build=False)


class SearchBody(SearchRequest):
    model_config = _BUILT_NOW


class PromptBody(shapes.PromptQuery):
    model_config = _BUILT_NOW


class FeedbackBody(shapes.RunReport):
    model_config = _BUILT_NOW


class ChangeBody(shapes.EntryChange):
    model_config = _BUILT_NOW


class _StrictRequest(Request):
    async def json(self) -> Any:
        """orjson refuses what can't be stored: half a surrogate pair, NaN, and nesting past 1,024."""
        return orjson.loads((await self.body()).removeprefix(b"\xef\xbb\xbf"))


class _StrictRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_strictly(request: Request) -> Response:
            return await handle(_StrictRequest(request.scope, request.receive))

        return handle_strictly


def _knowledge_with(role: Role) -> Callable[[Request], Awaitable[KnowledgeService]]:
    async def knowledge(request: Request) -> KnowledgeService:
        request.state.caller.require(role)
        return KnowledgeService(request.app.state.service, request.state.caller)

    return knowledge


_Reader = Annotated[KnowledgeService, Depends(_knowledge_with("read"))]
_Reporter = Annotated[KnowledgeService, Depends(_knowledge_with("report"))]
_Admin = Annotated[KnowledgeService, Depends(_knowledge_with("admin"))]
_Id = Annotated[str, Path(alias="id", max_length=200)]
_App = Annotated[str | None, Query(max_length=200, description="Only this application.")]
_Cursor = Annotated[str | None, Query(max_length=200, description="Where an earlier answer left off.")]

_PROBLEMS = {
    400: "The request is malformed, or names a foreign host.",
    401: "The token is missing, unknown or revoked.",
    403: "The token's role or applications don't reach this far.",
    404: "There is no such thing.",
    409: "A change conflicts with another.",
    413: "The body is too large.",
    422: "A value is wrong.",
    429: "Too many requests; see Retry-After.",
    503: "The store or the broker is out of reach.",
}
_NOT_YET: dict[int | str, dict[str, Any]] = {
    202: {"model": shapes.Accepted, "description": "Durable, not yet applied."}
}

router = APIRouter(
    prefix="/v1",
    route_class=_StrictRoute,
    dependencies=[Depends(HTTPBearer(auto_error=False))],  # For OpenAPI only: AuthMiddleware checks tokens.
    responses={status: {"model": Problem, "description": text} for status, text in _PROBLEMS.items()},
    generate_unique_id_function=lambda route: route.name,
)


@router.post("/search")
def search(knowledge: _Reader, request: SearchBody) -> shapes.Results:
    """The entries for a task, best first; none if nothing fits."""
    return shapes.Results(results=tuple(knowledge.search(request)))


@router.post("/prompt")
def prompt(knowledge: _Reader, query: PromptBody) -> Prompt:
    """The text to give an agent. With a screenshot, also the key elements that are not on it."""
    return knowledge.prompt(query)


@router.post("/feedback", status_code=202)
def report_run(knowledge: _Reporter, report: FeedbackBody) -> shapes.Receipt:
    """Reports how a run ended. Needs the report role."""
    return knowledge.report(report)


@router.post("/documents", status_code=202)
def add_document(knowledge: _Admin, document: HelpDocument) -> shapes.Accepted:
    """Adds a written how-to, or revises the one with its id. Needs the admin role."""
    return knowledge.add_document(document)


@router.get("/entries")
def list_entries(
    knowledge: _Reader,
    app: _App = None,
    status: shapes.Listed = "active",
    after: _Cursor = None,
    limit: Annotated[int, Query(ge=1, le=1000)] = 100,
) -> shapes.EntryPage:
    """A page of entries, oldest first."""
    return knowledge.page(app, status, after, limit)


@router.get("/entries/{id}")
def get_entry(knowledge: _Reader, entry_id: _Id) -> Entry:
    return knowledge.entry(entry_id)


@router.patch("/entries/{id}", response_model=Entry, responses=_NOT_YET)
def edit_entry(knowledge: _Admin, entry_id: _Id, change: ChangeBody) -> Entry | Response:
    """Edits, approves, retires or restores an entry. Needs the admin role."""
    return knowledge.edit(entry_id, change) or JSONResponse({"id": entry_id}, 202)


@router.delete("/entries/{id}", status_code=204, responses=_NOT_YET)
def delete_entry(knowledge: _Admin, entry_id: _Id) -> Response:
    """Discards an entry until someone shows the task again. Needs the admin role."""
    return Response(status_code=204) if knowledge.delete(entry_id) else JSONResponse({"id": entry_id}, 202)


@router.get("/entries/{id}/revisions")
def list_revisions(knowledge: _Reader, entry_id: _Id) -> shapes.Revisions:
    """Oldest first."""
    return shapes.Revisions(revisions=tuple(knowledge.revisions(entry_id)))


@router.get("/entries/{id}/images/{hash}", response_class=Response, responses={200: {"content": {"image/*": {}}}})
def get_image(
    knowledge: _Reader, entry_id: _Id, image_hash: Annotated[str, Path(alias="hash", max_length=64)]
) -> Response:
    """A step's `image` or an element's `crop`."""
    image = knowledge.stored_image(entry_id, image_hash)
    return Response(image.payload, media_type=image.media_type)


@router.post("/erasures")
def forget(knowledge: _Reader, request: ForgetRequest) -> ErasureReceipt:
    """Erases for good. Needs the admin role, or a token that stands for the `contributor` named."""
    return knowledge.forget(request)


@router.get("/audit")
def read_audit(
    knowledge: _Admin,
    since: AwareDatetime | None = None,
    after: Annotated[int, Query(ge=-1, lt=2**53, description="Where an earlier page left off.")] = -1,
    limit: Annotated[int, Query(ge=1, le=1000)] = 500,
) -> AuditPage:
    """A page of the audit log, oldest first. Needs the admin role."""
    found = list(islice(knowledge.administration().audit(since, after), limit + 1))
    events = tuple(event for _, event in found[:limit])
    return AuditPage(events=events, next=str(found[limit - 1][0]) if len(found) > limit else None)


@router.get("/workstations")
def list_workstations(knowledge: _Admin) -> Workstations:
    """The team's recorders, each with its state, last sighting, release and consent. Needs the admin role."""
    return Workstations(workstations=tuple(knowledge.administration().workstations()))


@router.get("/gaps")
def list_gaps(knowledge: _Reader, app: _App = None, limit: Annotated[int, Query(ge=1, le=100)] = 20) -> shapes.Gaps:
    """What to demonstrate next, most wanted first."""
    return shapes.Gaps(gaps=tuple(knowledge.gaps(app=app, limit=limit)))


@router.get("/changes")
def read_changes(
    knowledge: _Reader, cursor: _Cursor = None, app: _App = None, limit: Annotated[int, Query(ge=1, le=500)] = 100
) -> shapes.Changes:
    """The updates since a cursor, for those who poll. With no cursor, only the cursor of the present."""
    return knowledge.changes(cursor, app=app, limit=limit)


@router.get("/updates", response_class=Response, responses={200: {"content": {"text/event-stream": {}}}})
async def follow_updates(
    knowledge: _Reader,
    request: Request,
    app: _App = None,
    last_event_id: Annotated[str | None, Header(description="The cursor to resume after.")] = None,
) -> Response:
    """Server-sent events, each an `Update`, from now or from `Last-Event-ID`."""
    knowledge.caller.require("read", app and app_name(app))
    subscriptions: Subscriptions = request.app.state.subscriptions
    after = await subscriptions.start_of(last_event_id)
    if subscriptions.count >= knowledge.service.settings.max_subscribers:
        detail = "the server has all the subscribers that it takes; poll /v1/changes, or raise `max_subscribers`"
        raise HTTPException(429, detail, {"Retry-After": "10"})
    tokens, secret = knowledge.service.tokens(), bearer_of(request.headers)
    stream = subscriptions.stream(knowledge, app, after, lambda: tokens.authenticate(secret) is not None)
    return StreamingResponse(stream, media_type="text/event-stream", headers={"X-Accel-Buffering": "no"})

"""Each call to the server as data, with no I/O, so that the two clients differ only in how they wait."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypedDict, TypeVar
from urllib.parse import quote

import httpx
from pydantic import BaseModel, ValidationError

from deskwise.schemas.entry import Entry, SourceKind
from deskwise.schemas.errors import DeskwiseError, InputError, UnavailableError
from deskwise.schemas.wire import explain
from deskwise.serving.access import shapes
from deskwise.serving.access.callers import ConflictError, NotFoundError, RefusedError
from deskwise.serving.access.settings import is_loopback
from deskwise.serving.prompts.requests import Prompt, Role
from deskwise.serving.retrieval.requests import Mode, SearchRequest
from deskwise.settings import load_settings

M = TypeVar("M", bound=BaseModel)

TIMEOUT_SECONDS = 60
"""A run with many screenshots takes the longest. A stream is never silent for a sixth of this."""

_ERRORS: dict[int, type[DeskwiseError]] = {
    401: RefusedError,
    403: RefusedError,
    404: NotFoundError,
    409: ConflictError,
    413: InputError,
    422: InputError,
    **dict.fromkeys((429, 502, 503, 504), UnavailableError),
}


class _Context(TypedDict, total=False):
    app: str | None
    app_version: str | None
    ui_language: str | None
    min_score: float | None
    k: int


class SearchOptions(_Context, total=False):
    mode: Mode
    kinds: Sequence[SourceKind]
    k_per_kind: int | None
    explain: bool


class PromptOptions(_Context, total=False):
    role: Role
    max_tokens: int | None
    screenshot: bytes | None


def connection(url: str | None, token: str | None) -> dict[str, Any]:
    """The arguments of an httpx client. What is not given comes from the settings, as it does for a command."""
    if not url or not token:
        settings = load_settings(token=token)
        url = url or settings.url or f"http://127.0.0.1:{settings.port}"
        token = settings.token.get_secret_value() if settings.token else None
    try:
        address = httpx.URL(url)
    except httpx.InvalidURL:
        address = httpx.URL()
    if address.scheme not in ("http", "https") or not address.host or address.userinfo:
        raise InputError("the server's URL is not one; write it like http://127.0.0.1:8737, with no user or password")
    here = is_loopback(address.host)
    if not token and here and settings.admin_token_file.is_file():
        token = settings.admin_token_file.read_text(encoding="utf-8").strip()
    if not token or not (token.isascii() and token.isprintable()):
        raise InputError(f"{url} needs a token; set DESKWISE_TOKEN to one from `deskwise token add`")
    # A proxy from the environment must not see a token that is meant for this machine.
    return {"base_url": address, "headers": {"Authorization": f"Bearer {token.strip()}"}, "trust_env": not here}


def unreachable(url: httpx.URL, error: httpx.HTTPError) -> UnavailableError:
    cause = str(error) or type(error).__name__
    return UnavailableError(f"{url} doesn't answer ({cause}); check the URL, and that `deskwise serve` runs there")


def check(response: httpx.Response) -> None:
    if response.is_success:
        return
    try:
        detail = str(response.json()["detail"])
    except (ValueError, KeyError, TypeError):
        detail = f"{response.url} answered {response.status_code}; check that the URL is a Deskwise server's"
    raise _ERRORS.get(response.status_code, DeskwiseError)(detail)


@dataclass(frozen=True)
class ApiCall(Generic[M]):
    method: str
    path: str
    answer: type[M]
    body: object = None
    params: Mapping[str, str | int | None] | None = None

    def request(self, http: httpx.Client | httpx.AsyncClient) -> httpx.Request:
        body = self.body.model_dump(mode="json", exclude_unset=True) if isinstance(self.body, BaseModel) else self.body
        params = {name: value for name, value in (self.params or {}).items() if value is not None}
        return http.build_request(self.method, f"v1/{self.path}", json=body, params=params)

    def read(self, response: httpx.Response) -> M:
        check(response)
        try:
            return self.answer.model_validate_json(response.content or b"{}")
        except ValidationError as error:
            cause = f"{response.url} gave an answer that can't be read ({explain(error)})"
            raise DeskwiseError(f"{cause}; check the URL, or upgrade Deskwise") from None


class _Anything(BaseModel):
    pass


def _checked(shape: type[M], given: object) -> M:
    try:
        return shape.model_validate(given)
    except ValidationError as error:
        raise InputError(f"bad {explain(error)}; correct it") from None


def _merged(shape: type[M], name: str, given: str | M, options: Mapping[str, object]) -> M:
    if unknown := options.keys() - shape.model_fields.keys():
        raise TypeError(f"unexpected keyword argument {min(unknown)!r}")
    fields = given.model_dump(exclude_unset=True) if isinstance(given, BaseModel) else {name: given}
    return _checked(shape, {**fields, **options})


def _path(entry_id: str) -> str:
    if not entry_id.isprintable() or not entry_id.strip(".") or "/" in entry_id:
        raise NotFoundError(f"there is no entry {entry_id[:60]!r}; `deskwise list` shows the ids")
    return f"entries/{quote(entry_id)}"


def search(query: str | SearchRequest, options: SearchOptions) -> ApiCall[shapes.Results]:
    return ApiCall("POST", "search", shapes.Results, _merged(SearchRequest, "query", query, options))


def prompt(task: str | shapes.PromptQuery, options: PromptOptions) -> ApiCall[Prompt]:
    return ApiCall("POST", "prompt", Prompt, _merged(shapes.PromptQuery, "task", task, options))


def report(run: shapes.RunReport | Mapping[str, object]) -> ApiCall[shapes.Receipt]:
    return ApiCall("POST", "feedback", shapes.Receipt, _checked(shapes.RunReport, run))


def add_document(document: Mapping[str, object]) -> ApiCall[shapes.Accepted]:
    return ApiCall("POST", "documents", shapes.Accepted, dict(document))


def page(app: str | None, status: shapes.Listed, after: str | None) -> ApiCall[shapes.EntryPage]:
    return ApiCall(
        "GET", "entries", shapes.EntryPage, params={"app": app, "status": status, "after": after, "limit": 500}
    )


def entry(entry_id: str) -> ApiCall[Entry]:
    return ApiCall("GET", _path(entry_id), Entry)


def revisions(entry_id: str) -> ApiCall[shapes.Revisions]:
    return ApiCall("GET", f"{_path(entry_id)}/revisions", shapes.Revisions)


def image(entry_id: str, image_hash: str) -> ApiCall[_Anything]:
    return ApiCall("GET", f"{_path(entry_id)}/images/{quote(image_hash, safe='')}", _Anything)


def edit(entry_id: str, change: shapes.EntryChange | Mapping[str, object]) -> ApiCall[_Anything]:
    return ApiCall("PATCH", _path(entry_id), _Anything, _checked(shapes.EntryChange, change))


def delete(entry_id: str) -> ApiCall[_Anything]:
    return ApiCall("DELETE", _path(entry_id), _Anything)


def changes(cursor: str | None, app: str | None, limit: int) -> ApiCall[shapes.Changes]:
    return ApiCall("GET", "changes", shapes.Changes, params={"cursor": cursor, "app": app, "limit": limit})


def gaps(app: str | None, limit: int) -> ApiCall[shapes.Gaps]:
    return ApiCall("GET", "gaps", shapes.Gaps, params={"app": app, "limit": limit})

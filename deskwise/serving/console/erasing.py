"""A person's own contributions, and erasing them or this machine's last minutes."""

from collections.abc import Mapping
from typing import Annotated, NamedTuple

from fastapi import Query, Request, Response

from deskwise.erasure.preview import preview
from deskwise.erasure.requests import ForgetRequest
from deskwise.producers.enrolment import identity
from deskwise.schemas.entry import Entry
from deskwise.schemas.errors import DeskwiseError, InputError
from deskwise.serving.access.callers import NotFoundError, apps_of
from deskwise.serving.access.knowledge_service import KnowledgeService
from deskwise.serving.console.pages import go_to, new_router, page, sentence
from deskwise.serving.console.sessions import Posted, SignedIn
from deskwise.sinks.stores.contract import NO_ENTRY, Filed

router = new_router()

_MINUTES = 15
_PAGE = 25
_PREVIEWED = 10


class _Contribution(NamedTuple):
    filed: Filed
    entry: Entry | None
    """None if it has been deleted, and for a failed run that used none."""


def _contributions(knowledge: KnowledgeService, given: list[Filed]) -> list[_Contribution]:
    """Those that the caller may see."""
    entries = {key: row.entry for key, row in knowledge.service.store.rows({each.entry_id for each in given}).items()}
    found = (_Contribution(each, entries.get(each.entry_id)) for each in given)
    seen = [
        each
        for each in found
        if knowledge.caller.sees(apps_of(each.entry) if each.entry else [each.filed.evidence.app])
    ]
    knowledge.served("list", {each.entry.id: each.entry for each in seen if each.entry}.values())
    return seen


@router.get("/mine")
def mine(
    request: Request, knowledge: SignedIn, second: Annotated[int, Query(gt=-(2**53), lt=2**53)] = 0, key: str = ""
) -> Response:
    if (contributor := knowledge.caller.contributor) is None:
        return page(request, "mine")
    store = knowledge.service.store
    given = store.given_by(contributor, (second, key) if key else None, _PAGE + 1)
    return page(
        request,
        "mine",
        contributions=_contributions(knowledge, given[:_PAGE]),
        count=store.count_given_by(contributor),
        more=given[_PAGE - 1].place if len(given) > _PAGE else None,
        erasing=(erasure := request.state.session.erasure) and not erasure.done(),
        no_entry=NO_ENTRY,
    )


def _request(knowledge: KnowledgeService, choice: Mapping[str, object]) -> ForgetRequest:
    if choice.get("what") == "last":
        wish = ForgetRequest(last=_MINUTES)
    elif knowledge.caller.contributor is None:
        raise InputError("this token names no contributor; ask an admin for one made with --contributor")
    else:
        wish = ForgetRequest(contributor=knowledge.caller.contributor, entry=str(choice.get("entry") or "") or None)
    knowledge.require_to_forget(wish)
    return wish


@router.get("/forget")
def ask(request: Request, knowledge: SignedIn, what: str = "mine", entry: str = "") -> Response:
    erasure = _request(knowledge, request.query_params).erasure()
    if erasure.period and not request.app.state.operations.one_machine:
        own = erasure.period.model_copy(update={"stream": identity(knowledge.service.settings.home)[0]})
        erasure = erasure.model_copy(update={"period": own})
    found = preview(knowledge.service.store, erasure, _PREVIEWED)
    removed, rebuilt = (
        [each for each in fate if knowledge.caller.sees(apps_of(each))] for fate in (found.removed, found.rebuilt)
    )
    knowledge.served("list", [*removed, *rebuilt])
    return page(request, "forget", what=what, entry=entry, found=found._replace(removed=removed, rebuilt=rebuilt))


@router.post("/forget")
def forget(request: Request, knowledge: SignedIn, form: Posted) -> Response:
    """An erasure reads the whole store, which may take minutes, so the receipt follows by itself."""
    request.state.session.erasure = request.app.state.eraser.submit(knowledge.forget, _request(knowledge, form))
    return go_to(request, "/receipt")


def _outcome(request: Request) -> dict[str, object]:
    if (erasure := request.state.session.erasure) is None:
        raise NotFoundError("nothing was erased in this session; `deskwise audit` lists earlier erasures")
    try:
        return {"receipt": erasure.result() if erasure.done() else None, "fault": ""}
    except DeskwiseError as error:
        return {"receipt": None, "fault": sentence(error)}


@router.get("/receipt")
def receipt(request: Request, _: SignedIn) -> Response:
    return page(request, "receipt", **_outcome(request))


@router.get("/receipt/live")
def live_receipt(request: Request, _: SignedIn) -> Response:
    return page(request, "_receipt", **_outcome(request))

"""A person's own contributions, and erasing them or this machine's last minutes."""

from collections.abc import Mapping

from fastapi import Request, Response

from deskwise.schemas.entry import Entry
from deskwise.schemas.errors import InputError
from deskwise.serving.access.callers import apps_of
from deskwise.serving.access.desk import Desk
from deskwise.serving.access.oversight import ErasureReceipt, ForgetRequest
from deskwise.serving.console.pages import new_router, page
from deskwise.serving.console.visits import Posted, SignedIn

router = new_router()

_MINUTES = 15
_SHOWN = 100


def _request(desk: Desk, choice: Mapping[str, object], *, dry_run: bool) -> ForgetRequest:
    if choice.get("what") == "last":
        return ForgetRequest(last=_MINUTES, dry_run=dry_run)
    if desk.caller.contributor is None:
        raise InputError("this token names no contributor; ask an admin for one made with --contributor")
    entry = str(choice.get("entry") or "") or None
    return ForgetRequest(contributor=desk.caller.contributor, entry=entry, dry_run=dry_run)


def _touched(desk: Desk, receipt: ErasureReceipt, skip: int = 0) -> list[Entry]:
    ids = sorted([*receipt.entries_removed, *receipt.entries_rebuilt])[skip : skip + _SHOWN]
    rows = desk.service.store.rows(ids).values()
    entries = [row.entry for row in rows if row.entry and desk.caller.sees(apps_of(row.entry))]
    desk.served("list", entries)
    return entries


@router.get("/mine")
def mine(request: Request, _: SignedIn, skip: int = 0) -> Response:
    """The list follows by itself, since it takes a pass over all evidence."""
    return page(request, "mine", skip=skip)


@router.get("/mine/entries")
def my_entries(request: Request, desk: SignedIn, skip: int = 0) -> Response:
    receipt = desk.forget(_request(desk, {}, dry_run=True))
    more = skip + _SHOWN if len(receipt.entries_removed) + len(receipt.entries_rebuilt) > skip + _SHOWN else None
    return page(request, "_mine", entries=_touched(desk, receipt, skip), more=more)


@router.get("/forget")
def ask(request: Request, _: SignedIn, what: str = "mine", entry: str = "") -> Response:
    return page(request, "forget", what=what, entry=entry, receipt=None)


@router.get("/forget/preview")
def preview(request: Request, desk: SignedIn, what: str = "mine", entry: str = "") -> Response:
    receipt = desk.forget(_request(desk, request.query_params, dry_run=True))
    return page(request, "_forget", what=what, entry=entry, receipt=receipt, entries=_touched(desk, receipt))


@router.post("/forget")
def forget(request: Request, desk: SignedIn, form: Posted) -> Response:
    return page(request, "forget", receipt=desk.forget(_request(desk, form, dry_run=False)))

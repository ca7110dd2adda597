"""Pages that change an entry. Each change is evidence, and takes the pipeline to the store and to subscribers."""

import re
from typing import get_args

from fastapi import Request, Response
from pydantic import ValidationError

from deskwise.schemas.entry import Action, Entry, Role
from deskwise.schemas.errors import DeskwiseError, InputError
from deskwise.serving.access.callers import ConflictError
from deskwise.serving.access.knowledge_service import KnowledgeService
from deskwise.serving.access.shapes import EntryChange, PlanChange
from deskwise.serving.console.entry_form import change_of, fields_of
from deskwise.serving.console.pages import go_to, new_router, page, sentence
from deskwise.serving.console.sessions import Posted, SignedIn

router = new_router()

ON_ITS_WAY = "The change is saved, and will show once the pipeline has caught up."
_STATUS_NOTICES = {"active": "Agents now get this entry.", "retired": "Agents no longer get this entry."}


def _form_page(
    request: Request, base: Entry, fields: dict[str, str], seen: int, fault: str = "", status: int = 200
) -> Response:
    return page(
        request, "edit", status, entry=base, fields=fields, seen=seen, fault=fault, actions=get_args(Action), roles=Role
    )


@router.get("/entries/{entry_id}/edit")
def open_form(request: Request, knowledge: SignedIn, entry_id: str) -> Response:
    knowledge.caller.require("admin")
    entry = knowledge.entry(entry_id)
    return _form_page(request, entry, fields_of(entry), entry.revision)


def _revision(knowledge: KnowledgeService, current: Entry, number: object) -> Entry:
    if number == str(current.revision):
        return current
    if re.fullmatch("[0-9]{1,18}", str(number)) and (found := knowledge.revisions(current.id, [int(str(number))])):
        return found[0]
    raise InputError("the revision that this page showed has been erased; open the entry again")


@router.post("/entries/{entry_id}/edit")
def save(request: Request, knowledge: SignedIn, form: Posted, entry_id: str) -> Response:
    """A fault shows the form again as it was filled in."""
    knowledge.caller.require("admin")
    current = knowledge.entry(entry_id)
    base, seen = _revision(knowledge, current, form.get("base")), _revision(knowledge, current, form.get("seen"))
    fields = fields_of(base) | {name: str(text) for name, text in form.items()}
    try:
        change = change_of(base, fields)
        if change == EntryChange():
            return go_to(request, f"/entries/{entry_id}", "Nothing was changed.")
        if any(getattr(change, part) and getattr(seen, part) != getattr(current, part) for part in ("title", "plan")):
            fault = "This entry changed while you were editing it. Look at its history, or save again to overwrite."
            return _form_page(request, base, fields, current.revision, fault, 409)
        saved = knowledge.edit(entry_id, change)
    except (DeskwiseError, ValidationError) as error:
        status = 409 if isinstance(error, ConflictError) else 422
        return _form_page(request, base, fields, seen.revision, sentence(error), status)
    return go_to(request, f"/entries/{entry_id}", "Saved." if saved else ON_ITS_WAY)


@router.post("/entries/{entry_id}/status")
def set_status(request: Request, knowledge: SignedIn, form: Posted, entry_id: str) -> Response:
    change, current = EntryChange.model_validate({"status": form.get("status")}), knowledge.entry(entry_id)
    seen = _revision(knowledge, current, form.get("seen")) if change.status == "active" else current
    if (seen.title, seen.plan) != (current.title, current.plan):
        return go_to(request, f"/entries/{entry_id}", "This entry has changed since you saw it. Read it again first.")
    saved = knowledge.edit(entry_id, change)
    back = "/review" if form.get("back") == "/review" else f"/entries/{entry_id}"
    return go_to(request, back, _STATUS_NOTICES.get(str(change.status), "Saved.") if saved else ON_ITS_WAY)


@router.post("/entries/{entry_id}/cautions")
def judge_cautions(request: Request, knowledge: SignedIn, form: Posted, entry_id: str) -> Response:
    """Any edit clears the cautions that agents have proposed, so those that were ticked go into the plan."""
    entry, kept = knowledge.entry(entry_id), tuple(map(str, form.getlist("caution")))
    change = EntryChange(plan=PlanChange(cautions=entry.plan.cautions + kept)) if kept else None
    saved = knowledge.edit(entry_id, change or EntryChange(status=entry.status))
    return go_to(request, "/review", "Saved." if saved else ON_ITS_WAY)


@router.get("/entries/{entry_id}/delete")
def ask_to_delete(request: Request, knowledge: SignedIn, entry_id: str) -> Response:
    knowledge.caller.require("admin")
    return page(request, "delete", entry=knowledge.entry(entry_id))


@router.post("/entries/{entry_id}/delete")
def delete(request: Request, knowledge: SignedIn, _: Posted, entry_id: str) -> Response:
    return go_to(request, "/", "The entry is deleted." if knowledge.delete(entry_id) else ON_ITS_WAY)

"""Live activity, and on one machine the recorder's controls."""

from datetime import UTC, datetime, timedelta
from typing import Any

from fastapi import Request, Response

from deskwise.producers.control import NotRunningError, send
from deskwise.schemas.entry import Entry
from deskwise.schemas.errors import InputError, UnavailableError
from deskwise.serving.access.callers import RefusedError, apps_of
from deskwise.serving.access.desk import Desk
from deskwise.serving.access.workstations import Workstation
from deskwise.serving.console.browsing import newest
from deskwise.serving.console.operations import Operations
from deskwise.serving.console.pages import go_to, new_router, page, sentence
from deskwise.serving.console.visits import Posted, SignedIn
from deskwise.sinks.store import Selection
from deskwise.transport.retries import standing_letters

router = new_router()

_SILENT = timedelta(minutes=2)
"""Several of a recorder's heartbeats."""
_TASKS = 10
_LETTERS = 10
_GAPS = 5
"""Each costs a search, to see whether it has been demonstrated since."""


def runs_the_place(desk: Desk) -> bool:
    """Recorders and dead letters belong to no one application."""
    return desk.caller.may("admin") and not desk.caller.apps


def _require_the_place(desk: Desk) -> None:
    if not runs_the_place(desk):
        raise RefusedError("this needs an admin token for all applications; sign in with one")


def _own_recorder(desk: Desk) -> dict[str, Any] | None:
    try:
        return send(desk.service.settings.home, "status") if runs_the_place(desk) else None
    except NotRunningError:
        return None


def _tasks(request: Request, desk: Desk) -> list[Entry]:
    changed = request.app.state.arrivals.latest(desk.service.log())
    found = desk.service.store.rows(changed)
    rows = [*(found[key] for key in changed if key in found), *newest(desk, Selection(), None, _TASKS)[0]]
    entries = list({row.id: row.entry for row in rows if row.entry and desk.caller.sees(apps_of(row.entry))}.values())
    visit, entries = request.state.visit, entries[:_TASKS]
    desk.served("list", (entry for entry in entries if (entry.id, entry.revision) not in visit.shown))
    visit.shown = {(entry.id, entry.revision) for entry in entries}
    return entries


def _state(workstation: Workstation) -> str:
    if workstation.revoked_at:
        return "revoked"
    if workstation.last_seen is None:
        return "not joined yet"
    return "online" if datetime.now(UTC) - workstation.last_seen < _SILENT else "offline"


def _pipeline(request: Request, desk: Desk) -> dict[str, object]:
    operations: Operations = request.app.state.operations
    try:
        workstations = [] if operations.one_machine else desk.oversight().workstations()
        letters = standing_letters(desk.service.log())
        found = {"lags": operations.lags(), "workstations": workstations, "state": _state, "fault": ""}
    except UnavailableError as error:
        return {"fault": sentence(error)}
    return found | {"letters": letters[: -_LETTERS - 1 : -1], "letter_count": len(letters)}


@router.get("/activity")
def activity(request: Request, desk: SignedIn) -> Response:
    return page(
        request,
        "activity",
        admin=runs_the_place(desk),
        one_machine=request.app.state.operations.one_machine,
        recorder=_own_recorder(desk),
        hosted=request.app.state.recorder is not None,
        tasks=_tasks(request, desk),
    )


@router.get("/activity/tasks")
def live_tasks(request: Request, desk: SignedIn) -> Response:
    return page(request, "_tasks", tasks=_tasks(request, desk))


@router.get("/activity/recorder")
def live_recorder(request: Request, desk: SignedIn) -> Response:
    return page(request, "_recorder", recorder=_own_recorder(desk))


@router.get("/activity/pipeline")
def live_pipeline(request: Request, desk: SignedIn) -> Response:
    _require_the_place(desk)
    return page(request, "_pipeline", one_machine=request.app.state.operations.one_machine, **_pipeline(request, desk))


@router.get("/activity/wanted")
def live_wanted(request: Request, desk: SignedIn) -> Response:
    return page(request, "_wanted", gaps=desk.gaps(limit=_GAPS))


@router.post("/activity/recorder")
def steer(request: Request, desk: SignedIn, form: Posted) -> Response:
    _require_the_place(desk)
    home, text = desk.service.settings.home, str(form.get("text", ""))
    match form.get("command"):
        case "pause":
            send(home, "pause")
        case "resume":
            send(home, "resume")
        case "label":
            send(home, "label", text)
        case "end":
            send(home, "label", None)
        case "allow" if request.app.state.recorder is not None:
            request.app.state.recorder.set_allow([line.strip() for line in text.splitlines() if line.strip()])
            return go_to(request, "/activity", "The allow-list is changed until Deskwise stops.")
        case _:
            raise InputError("the recorder has no such control; reload the page")
    return go_to(request, "/activity")

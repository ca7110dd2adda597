"""Tasks in pages made of Ant Design's components, in Chromium."""

from functools import partial

from benchmarks.unfamiliar.development import front_ends
from benchmarks.unfamiliar.servers import page_corner
from tests.desktop.controls import nth, pick
from tests.desktop.scene import accessible_view
from tests.desktop.script import (
    Application,
    Entered,
    Task,
    act_on_row,
    click,
    fill,
    key,
    record,
    refill,
)
from tests.desktop.writes import writes

_PURPOSES = ("Train to Hull", "Supplier dinner", "First aid course", "Airport taxi")
_ROOMS = ("Atrium", "Harbour view", "Library", "Loft")
_DATA = {
    "claims": [
        {"id": n, "name": name, "date": f"2026-03-1{n}", "category": kind, "amount": 37 * n, "status": "Open"}
        for n, (name, kind) in enumerate(zip(_PURPOSES, ("Travel", "Meals", "Training", "Travel"), strict=True), 1)
    ],
    "rooms": [{"id": n, "name": name, "seats": 4 * n, "layout": "Boardroom"} for n, name in enumerate(_ROOMS, 1)],
}


def _option(controls, values):
    """The list's options are plain text, as are the table's categories behind the dialog, further right."""
    left = nth(0, "combo")(controls, values).box[0]
    return pick([c for c in controls if abs(c.box[0] - left) < 20], values["category"], "label")


_start = partial(front_ends.start, name="claims", data=_DATA)
ANT_DESIGN = Application("chromium", _start, accessible_view, (1200, 840), page_corner, data=front_ends.stored)
_ROW_MENU = act_on_row("More", ("Purpose", "Claim"), "{claim}", "button", name="more", also=("Actions", "Menu"))
# A click beside a dialog or a drawer closes it.
_IN_DIALOG = {"steady": False}

TASKS = [
    Task(
        "antd-new-claim",
        ANT_DESIGN,
        label="Add an expense claim",
        query="ask to be paid back for something",
        parameters={
            "purpose": ("Ferry to Calais", "Forklift licence"),
            "date": ("2026-04-09", "2026-05-21"),
            "category": ("Travel", "Training"),
            "amount": ("86", "240"),
        },
        script=[
            click("New claim", "button", name="plus New claim"),
            *fill("Purpose", "{purpose}", **_IN_DIALOG),
            *fill("Date", "{date}", **_IN_DIALOG),
            key("enter"),
            click("Category", "combo", locate=nth(0, "combo"), **_IN_DIALOG),
            click(
                "{category}",
                "label",
                locate=_option,
                enters=Entered(("Category",), "choice", "{category}"),
                **_IN_DIALOG,
            ),
            *fill("Amount", "{amount}", **_IN_DIALOG),
            click("Receipt kept", **_IN_DIALOG),
            click("OK", "button", **_IN_DIALOG),
        ],
        check=writes(
            {
                "claims {purpose}": {
                    "date": "{date}",
                    "category": "{category}",
                    "amount": "{amount}",
                    "receipt": "True",
                    "status": "Open",
                }
            }
        ),
    ),
    Task(
        "antd-approve-claim",
        ANT_DESIGN,
        label="Approve an expense claim",
        query="agree to pay somebody back",
        parameters={"claim": ("Supplier dinner", "Airport taxi")},
        script=[_ROW_MENU, click("Approve", "item")],
        check=writes({"claims {claim}": {"status": "Approved"}}),
    ),
    Task(
        "antd-reject-claim",
        ANT_DESIGN,
        label="Reject an expense claim",
        query="refuse to pay somebody back",
        parameters={"claim": ("First aid course", "Train to Hull")},
        script=[_ROW_MENU, click("Reject", "item"), click("OK", "button", **_IN_DIALOG)],
        check=writes({"claims {claim}": {"status": "Rejected"}}),
    ),
    Task(
        "antd-edit-room",
        ANT_DESIGN,
        label="Change a room's seating",
        query="say how many fit into a meeting room",
        parameters={"room": ("Library", "Harbour view"), "seats": ("30", "18")},
        script=[
            click("Rooms", "item"),
            record(("Room", "Meeting room", "Meeting rooms"), "{room}", "label"),
            *refill("Seats", "{seats}", **_IN_DIALOG),
            click("Theatre", "check", **_IN_DIALOG),
            click("Save", "button", **_IN_DIALOG),
        ],
        check=writes({"rooms {room}": {"seats": "{seats}", "layout": "Theatre"}}),
    ),
]

"""Tasks in a Vue page made of Element Plus's components, in Chromium."""

from functools import partial

from benchmarks.unfamiliar.development import front_ends
from benchmarks.unfamiliar.servers import page_corner
from tests.desktop.controls import nth
from tests.desktop.scene import accessible_view
from tests.desktop.script import Application, Task, act_on_row, choose, click, fill, suggest
from tests.desktop.writes import writes

_CARRIERS = ("Baltic Line", "Delta Haulage", "Bay Couriers", "Delta Haulage", "Drayton Post")
_DATA = {
    "shipments": [
        {"id": n, "name": f"WB-{8100 + 7 * n}", "carrier": carrier, "service": "Economy", "fragile": False}
        for n, carrier in enumerate(_CARRIERS, 1)
    ]
}

_start = partial(front_ends.start, name="shipments", data=_DATA)
ELEMENT_PLUS = Application("chromium", _start, accessible_view, (1200, 840), page_corner, data=front_ends.stored)
_SHIPMENT = ("Waybill", "Shipment")
# A click beside a dialog closes it.
_SERVICE = choose("Service", "{service}", locate=nth(-1, "combo"), steady=False)
_CONFIRM = click("Confirm", "button", steady=False)

TASKS = [
    Task(
        "elementplus-add-shipment",
        ELEMENT_PLUS,
        label="Add a shipment",
        query="register a consignment",
        parameters={
            "waybill": ("WB-9034", "WB-9511"),
            "carrier": ("Bay Couriers", "Drayton Post"),
            "service": ("Next day", "Same day"),
        },
        script=[
            click("Add shipment", "button"),
            *fill("Waybill", "{waybill}", steady=False),
            click("Carrier", "field", steady=False),
            *suggest("Carrier", "{carrier}", letters=2),
            *_SERVICE,
            click("Fragile", "label", steady=False),
            _CONFIRM,
        ],
        check=writes({"shipments {waybill}": {"carrier": "{carrier}", "service": "{service}", "fragile": "True"}}),
    ),
    Task(
        "elementplus-change-service",
        ELEMENT_PLUS,
        label="Change a shipment's service",
        query="have a consignment delivered sooner",
        parameters={"waybill": ("WB-8121", "WB-8107"), "service": ("Same day", "Next day")},
        script=[act_on_row("Edit", _SHIPMENT, "{waybill}", "button"), *_SERVICE, _CONFIRM],
        check=writes({"shipments {waybill}": {"service": "{service}"}}),
    ),
    Task(
        "elementplus-delete-shipment",
        ELEMENT_PLUS,
        label="Delete a shipment",
        query="cancel a consignment",
        parameters={"waybill": ("WB-8114", "WB-8135")},
        script=[act_on_row("Delete", _SHIPMENT, "{waybill}", "button"), click("OK", "button", steady=False)],
        check=writes({"shipments {waybill}": None}),
    ),
]

"""Tasks in react-admin's Material UI pages, in Chromium."""

from functools import partial

from benchmarks.unfamiliar.development import front_ends
from benchmarks.unfamiliar.servers import page_corner
from tests.desktop.controls import in_line_with, nth
from tests.desktop.scene import accessible_view
from tests.desktop.script import (
    Application,
    Task,
    choose,
    click,
    fill,
    paste,
    record,
    type_in,
)
from tests.desktop.writes import writes

_CLIENTS = {"Aspen Hotels": "Bath", "Beacon Schools": "Derry", "Bellows Forge": "Linz", "Coral Travel": "Faro"}
_DATA = {
    "clients": [
        {"id": number, "name": name, "city": city, "delivery": "Post"}
        for number, (name, city) in enumerate(_CLIENTS.items(), 1)
    ],
    "invoices": [
        {
            "id": n,
            "number": f"INV-{500 + n}",
            "client_id": n % 4 + 1,
            "total": 135 * n,
            "terms": "On receipt",
            "paid": False,
        }
        for n in range(1, 7)
    ],
}
_CLIENT_IDS = {client["id"]: client["name"] for client in _DATA["clients"]}


def _data(scene):
    for name, fields in front_ends.stored(scene):
        yield name, {"client": _CLIENT_IDS.get(fields.pop("client_id", None))} | fields


_start = partial(front_ends.start, name="invoices", data=_DATA)
REACT_ADMIN = Application("chromium", _start, accessible_view, (1200, 840), page_corner, data=_data)
_INVOICE = ("Number", "Invoice")

TASKS = [
    Task(
        "reactadmin-create-invoice",
        REACT_ADMIN,
        label="Create an invoice",
        query="bill a customer",
        parameters={
            "number": ("INV-731", "INV-842"),
            "client": ("Bellows Forge", "Coral Travel"),
            "total": ("1280", "465"),
            "terms": ("End of month", "Two weeks"),
        },
        script=[
            click("Create", "link"),
            *fill("Number", "{number}"),
            click("Client", "combo"),
            type_in("Client", "{client:.3}", "combo", enters=None),
            record("Client", "{client}", "item"),
            *fill("Total", "{total}"),
            *choose("Terms", "{terms}", locate=nth(1, "combo")),
            click("Save", "button", steady=False),
        ],
        check=writes(
            {"invoices {number}": {"client": "{client}", "total": "{total}", "terms": "{terms}", "paid": "False"}}
        ),
    ),
    Task(
        "reactadmin-mark-paid",
        REACT_ADMIN,
        label="Mark an invoice as paid",
        query="note that a customer's money came in",
        parameters={"invoice": ("INV-503", "INV-505")},
        script=[record(_INVOICE, "{invoice}"), click("Paid"), click("Save", "button")],
        check=writes({"invoices {invoice}": {"paid": "True"}}),
    ),
    Task(
        "reactadmin-client-billing",
        REACT_ADMIN,
        label="Enter a client's purchase order",
        query="store the reference that a customer wants on bills",
        parameters={"client": ("Beacon Schools", "Aspen Hotels"), "order": ("PO-66120", "PO-70914")},
        script=[
            click("Clients", "item"),
            record(("Client", "Clients", "Name"), "{client}", "label"),
            click("Billing", "tab"),
            *paste("Purchase order", "{order}"),
            click("Portal", "check"),
            click("Save", "button"),
        ],
        check=writes({"clients {client}": {"purchase_order": "{order}", "delivery": "Portal"}}),
    ),
    Task(
        "reactadmin-delete-invoice",
        REACT_ADMIN,
        label="Delete an invoice",
        query="remove a bill that was raised by mistake",
        parameters={"invoice": ("INV-502", "INV-506")},
        script=[
            record(_INVOICE, "{invoice}", "check", locate=in_line_with("{invoice}", "check")),
            click("Delete", "button"),
            click("Confirm", "button", steady=False),
        ],
        check=writes({"invoices {invoice}": None}),
    ),
]

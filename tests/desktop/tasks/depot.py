"""Small tasks that each hold one awkward thing: a hover, a refusal in German, a reformatted value, a scaled page."""

from dataclasses import replace
from functools import partial

from tests.desktop.apps.depot import serve_depot
from tests.desktop.script import Task, click, fill, hover, key, slip, type_in
from tests.desktop.tasks import erp

_SCALED = ("--force-device-scale-factor=1.5",)


def _start(scene, flags=()):
    address = scene.exits.enter_context(serve_depot(scene.documents / "records.jsonl"))
    return scene.desktop.launch_chromium(address + scene.task.opens, "Northgate", flags=flags, env=scene.env)


DEPOT = replace(erp.ERP, start=_start)
_NEW_CUSTOMER = next(task for task in erp.TASKS if task.name == "erp-new-customer")

TASKS = [
    Task(
        "depot-hover-menu",
        DEPOT,
        label="Export the stock",
        query="download the inventory list",
        opens="stock",
        script=[hover("Reports", "label"), click("Export stock", "button")],
        check=lambda scene, v: scene.records() == [{"page": "export"}],
    ),
    Task(
        "depot-refused-value",
        DEPOT,
        label="Rabatt festlegen",
        query="einen Preisnachlass eintragen",
        parameters={"discount": ("4", "7")},
        opens="rabatt",
        script=[
            click("Rabatt", "field"),
            slip(
                "refused_value",
                type_in("Rabatt", "15"),
                click("Anwenden", "button", loads="Fehler: Der Wert ist zu hoch"),
                click("Rabatt", "field"),
                key("ctrl+a"),
            ),
            type_in("Rabatt", "{discount}"),
            click("Anwenden", "button"),
        ],
        check=lambda scene, v: scene.records() == [{"page": "rabatt", "Rabatt": v["discount"]}],
    ),
    Task(
        "depot-reformatted-amount",
        DEPOT,
        label="Book a refund",
        query="give a customer money back",
        parameters={"cents": ("12550", "8025")},
        opens="refund",
        script=[*fill("Amount", "{cents}"), click("Book refund", "button")],
        check=lambda scene, v: scene.records() == [{"page": "refund", "Amount": f"{int(v['cents']) / 100:.2f}"}],
    ),
    Task(
        "depot-scaled-contact",
        replace(DEPOT, start=partial(_start, flags=_SCALED), size=(1400, 860)),
        label="Save a depot's contact",
        query="store the mail address of a warehouse",
        parameters={"depot": ("Harwich", "Bremen"), "email": ("dock@harwich.example", "yard@bremen.example")},
        opens="contact",
        script=[*fill("Depot", "{depot}"), *fill("Email", "{email}"), click("Save", "button")],
        check=lambda scene, v: scene.records() == [{"page": "contact", "Depot": v["depot"], "Email": v["email"]}],
    ),
    replace(
        _NEW_CUSTOMER,
        name="erp-scaled-new-customer",
        application=replace(erp.ERP, start=partial(erp.start, flags=_SCALED), size=(1400, 860)),
    ),
]

"""Tasks in Django's admin site, in Chromium."""

import os
import shutil
import subprocess
from pathlib import Path

from benchmarks.unfamiliar.installation import prepared, program
from benchmarks.unfamiliar.servers import browse, page_corner, serve
from tests.desktop.controls import focused, in_line_with, nth
from tests.desktop.scene import accessible_view
from tests.desktop.script import Application, Task, act_on_row, choose, click, fill, key, record, refill, suggest
from tests.desktop.writes import rows, writes

_HERE = Path(__file__).parent


def _env(folder):
    database = str(folder / "shop.db")
    return {"PYTHONPATH": str(_HERE), "DJANGO_SETTINGS_MODULE": "shop.settings", "SHOP_DATABASE": database}


def _seed(folder):
    subprocess.run([program("python"), "-m", "shop.seed"], env=os.environ | _env(folder), check=True)


def _start(scene):
    recipe = "".join((_HERE / "shop" / name).read_text() for name in ("models.py", "seed.py"))
    shutil.copy(prepared("django", _seed, recipe) / "shop.db", scene.documents)
    command = [program("django-admin"), "runserver", "--noreload", "--skip-checks", "127.0.0.1:{port}"]
    return browse(scene, serve(scene, command, _env(scene.documents)), "Django site admin")


def _data(scene):
    return rows(
        scene.documents / "shop.db",
        "SELECT 'customer ' || name, city, email, credit_limit, on_hold FROM shop_customer",
        "SELECT 'order ' || reference, name AS customer, quantity, shipping, gift_wrap, status"
        " FROM shop_order JOIN shop_customer ON shop_customer.id = customer_id",
    )


DJANGO = Application("chromium", _start, accessible_view, (1200, 820), page_corner, data=_data)
_ORDER = ("Reference", "Order")

TASKS = [
    Task(
        "django-add-order",
        DJANGO,
        label="Add an order",
        query="enter a new sale for a client",
        parameters={
            "reference": ("SO-2210", "SO-3185"),
            "customer": ("Larch Ltd", "Marlow Bikes"),
            "quantity": ("36", "120"),
            "shipping": ("Express", "Collection"),
        },
        opens="start/shop/order/",
        script=[
            click("Add order", "link", loads="Add order"),
            *fill("Reference", "{reference}"),
            click("Customer", "combo", locate=in_line_with("Customer", "combo")),
            *suggest("Customer", "{customer}", locate=focused),
            *fill("Quantity", "{quantity}"),
            *choose("Shipping", "{shipping}"),
            click("Gift wrap", "check"),
            click("Save", "button"),
        ],
        check=writes(
            {
                "order {reference}": {
                    "customer": "{customer}",
                    "quantity": "{quantity}",
                    "shipping": "{shipping}",
                    "gift_wrap": "1",
                    "status": "Open",
                }
            }
        ),
    ),
    Task(
        "django-change-customer",
        DJANGO,
        label="Change a customer's credit limit",
        query="let a client owe more",
        parameters={"city": ("Leeds", "Porto"), "customer": ("Marlow Bikes", "Birch Tools"), "limit": ("7500", "2400")},
        opens="start/",
        script=[
            click("Customers", "link", loads="Select customer to change"),
            *fill("Search", "{city}", also=("Search field",)),
            key("enter"),
            record(("Name", "Customer"), "{customer}", "link", loads="Change customer"),
            *refill("Credit limit", "{limit}"),
            click("Save", "button"),
        ],
        check=writes({"customer {customer}": {"credit_limit": "{limit}"}}),
    ),
    Task(
        "django-ship-order",
        DJANGO,
        label="Mark an order as shipped",
        query="note that goods have left the warehouse",
        parameters={"order": ("SO-1043", "SO-1047")},
        opens="start/shop/order/",
        script=[
            record(_ORDER, "{order}", "check", locate=in_line_with("{order}", "check")),
            click("Action", "combo", locate=nth(0, "combo")),
            click("Mark selected orders as shipped", "item"),  # A command, and no value.
            click("Go", "button"),
        ],
        check=writes({"order {order}": {"status": "Shipped"}}),
    ),
    Task(
        "django-hold-customer",
        DJANGO,
        label="Put a customer on hold",
        query="stop deliveries to a client",
        parameters={"customer": ("Cedar Print", "Hazel Textiles")},
        opens="start/",
        script=[
            click("Customers", "link", loads="Select customer to change"),
            act_on_row("Put on hold", ("Name", "Customer"), "{customer}"),
        ],
        check=writes({"customer {customer}": {"on_hold": "1"}}),
    ),
    Task(
        "django-delete-order",
        DJANGO,
        label="Delete an order",
        query="remove a sale that was entered by mistake",
        parameters={"order": ("SO-1045", "SO-1042")},
        opens="start/",
        script=[
            click("Orders", "link", loads="Select order to change"),
            record(_ORDER, "{order}", "link", loads="Change order"),
            click("Delete", "link"),
            click("Yes, I’m sure", "button"),
        ],
        check=writes({"order {order}": None}),
    ),
]

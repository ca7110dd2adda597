"""Tasks in Eqonomize (Qt)."""

from datetime import date, timedelta

from tests.desktop.controls import Control, end_of_menu_bar, focused
from tests.desktop.scene import accessible_view
from tests.desktop.script import (
    Application,
    Task,
    choose,
    click,
    dismissed_menu,
    fill,
    key,
    menu,
    record,
    refill,
    type_in,
)
from tests.desktop.writes import writes, xml_root

_CATEGORIES = ("Catering", "Fuel", "Postage", "Stationery")
# An expense's description, cost, category and payee.
_EXPENSES = (
    ("Team lunch", 84.2, 10, "Olive Kitchen"),
    ("Van diesel", 71.0, 11, "Ring Road Garage"),
    ("Parcel to Ghent", 19.5, 12, "Swift Post"),
    ("Toner cartridge", 58.9, 13, "Quill Supplies"),
)
_BOOKS = "\n".join(
    [
        '<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE EqonomizeDoc>\n<EqonomizeDoc version="1.5.4" lastid="40">',
        '<currency code="EUR"/>',
        '<account id="2" name="Office account" type="current" currency="EUR" initialbalance="4000.00"/>',
        '<account id="3" name="Cash box" type="cash" currency="EUR" initialbalance="250.00"/>',
        '<category id="9" name="Sales" type="incomes"/>',
        *(f'<category id="{number}" name="{name}" type="expenses"/>' for number, name in enumerate(_CATEGORIES, 10)),
        *(
            f'<transaction id="{20 + n}" type="expense" date="{date.today() - timedelta(n)}" description="{text}"'
            f' cost="{cost}" category="{category}" from="2" payee="{payee}"/>'
            for n, (text, cost, category, payee) in enumerate(_EXPENSES)
        ),
        "</EqonomizeDoc>\n",
    ]
)


def _start(scene):
    scene.write("Documents/office.eqz", _BOOKS)
    return scene.launch(["eqonomize", scene.documents / "office.eqz"], "")


def _data(scene):
    books = xml_root(scene.documents / "office.eqz")
    names = {item.get("id"): item.get("name") for item in books}
    for item in books:
        if item.tag == "transaction":
            fields = {name: names.get(item.get(name)) for name in ("category", "from")}
            cost = f"{float(item.get('cost', 0)):.2f}"
            yield f"{item.get('type')} {item.get('description')}", fields | {"cost": cost, "payee": item.get("payee")}
        elif item.tag in ("account", "category") and item.get("type") != "balancing":
            yield f"{item.tag} {item.get('name')}", {"type": item.get("type")}


def _first_suggestion(controls, values):
    """Qt leaves a completer's list out of the tree. Its first line lies right under the field."""
    field = focused(controls, values)
    if not field or field.text != values["payee"][:3]:
        return None
    x, y, width, height = field.box
    return Control("list item", values["payee"], (x, y + height, width, 15))


EQONOMIZE = Application(
    "eqonomize", _start, accessible_view, (1200, 780), end_of_menu_bar, (dismissed_menu("Help"),), data=_data
)

_EXPENSE = ("Description", "Expense")

TASKS = [
    Task(
        "eqonomize-new-expense",
        EQONOMIZE,
        label="Enter an expense",
        query="book money that was spent",
        parameters={
            "description": ("Registered letters", "Notebooks"),
            "cost": ("23.40", "117.85"),
            "category": ("Postage", "Stationery"),
            "payee": ("Kiosk Nord", "Paper Barn"),
        },
        script=[
            click("New Expense", "button", switches=True, tooltip=True),
            type_in("Description", "{description}"),
            *refill("Cost", "{cost}"),
            *choose("Category", "{category}"),
            *fill("Payee", "{payee}"),
            click("OK", "button", switches=True),
            click("Save", "button"),
        ],
        check=writes(
            {
                "expense {description}": {
                    "category": "{category}",
                    "from": "Office account",
                    "cost": "{cost}",
                    "payee": "{payee}",
                }
            }
        ),
    ),
    Task(
        "eqonomize-change-cost",
        EQONOMIZE,
        label="Correct an expense's cost",
        query="fix the amount of a booking",
        parameters={"expense": ("Van diesel", "Toner cartridge"), "cost": ("76.15", "49.95")},
        script=[
            click("Expenses", "tab"),
            record(_EXPENSE, "{expense}"),
            *refill("Cost", "{cost}"),
            click("Apply", "button"),
            key("ctrl+s"),
        ],
        check=writes({"expense {expense}": {"cost": "{cost}"}}),
    ),
    Task(
        "eqonomize-change-payee",
        EQONOMIZE,
        label="Change an expense's payee",
        query="correct who was paid",
        parameters={"expense": ("Toner cartridge", "Team lunch"), "payee": ("Swift Post", "Quill Supplies")},
        script=[
            click("Expenses", "tab"),
            record(_EXPENSE, "{expense}", action="double_click", switches=True),
            click("Payee", "field"),
            key("ctrl+a"),
            type_in("Payee", "{payee:.3}", enters=None),
            record("Payee", "{payee}", "item", locate=_first_suggestion),
            click("OK", "button", switches=True),
            click("Save", "button"),
        ],
        check=writes({"expense {expense}": {"payee": "{payee}"}}),
    ),
    Task(
        "eqonomize-delete-expense",
        EQONOMIZE,
        label="Delete an expense",
        query="remove a booking that was made twice",
        parameters={"expense": ("Parcel to Ghent", "Team lunch")},
        script=[
            click("Expenses", "tab"),
            record(_EXPENSE, "{expense}"),
            click("Delete", "button"),
            *menu("File", "Save"),
        ],
        check=writes({"expense {expense}": None}),
    ),
]

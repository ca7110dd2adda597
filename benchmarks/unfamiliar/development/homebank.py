"""Tasks in HomeBank (GTK)."""

from datetime import date

from tests.desktop.controls import end_of_menu_bar
from tests.desktop.scene import accessible_view
from tests.desktop.script import (
    Application,
    Task,
    click,
    dismissed_menu,
    fill,
    key,
    menu,
    paste,
    record,
    refill,
    suggest,
)
from tests.desktop.writes import writes, xml_root

_PAYEES = (
    "Alder Foods",
    "Birch Tools",
    "City Water",
    "Harbour Rentals",
    "Harlow Paper",
    "Northern Power",
    "Oakley Couriers",
)
_CATEGORIES = ("Insurance", "Office supplies", "Rent", "Repairs", "Utilities")
# A transaction's memo, amount, payee and category.
_TRANSACTIONS = (
    ("Canteen order", -84.2, 1, 2),
    ("Drill service", -129.0, 2, 4),
    ("Water meter", -61.75, 3, 5),
    ("Warehouse lease", -950.0, 4, 3),
    ("Printer paper", -37.9, 5, 2),
)
_BOOKS = "\n".join(
    [
        '<?xml version="1.0"?>\n<homebank v="1.4" d="050602">\n<properties title="Northgate Trading" curr="1"/>',
        '<cur key="1" iso="EUR" name="Euro" symb="€" syprf="0" dchar="." gchar="," frac="2" rate="0"/>',
        '<account key="1" pos="1" type="1" curr="1" name="Business current" initial="5200"/>',
        '<account key="2" pos="2" type="2" curr="1" name="Petty cash" initial="300"/>',
        '<account key="3" pos="3" type="1" curr="1" name="Tax reserve" initial="1800"/>',
        *(f'<pay key="{number}" name="{name}"/>' for number, name in enumerate(_PAYEES, 1)),
        *(f'<cat key="{number}" name="{name}"/>' for number, name in enumerate(_CATEGORIES, 1)),
        *(
            f'<ope date="{day}" amount="{amount}" account="1" payee="{payee}" category="{category}" wording="{memo}"/>'
            for day, (memo, amount, payee, category) in enumerate(_TRANSACTIONS, date.today().toordinal() - 9)
        ),
        "</homebank>\n",
    ]
)
_PREFERENCES = "[General]\nVersion=50602\nShowSplash=false\nBakIsAutomatic=false\n"


def _start(scene):
    scene.write("Documents/books.xhb", _BOOKS)
    scene.write(".config/homebank/preferences", _PREFERENCES)
    return scene.launch(["homebank", scene.documents / "books.xhb"], "Northgate|books")


def _data(scene):
    books = xml_root(scene.documents / "books.xhb")
    names = {(item.tag, item.get("key")): item.get("name") for item in books}
    for item in books:
        if item.tag == "ope":
            yield (
                f"transaction {item.get('wording')}",
                {
                    "amount": f"{float(item.get('amount')):.2f}",
                    "account": names["account", item.get("account")],
                    "payee": names.get(("pay", item.get("payee"))),
                    "category": names.get(("cat", item.get("category"))),
                    "status": item.get("st"),
                },
            )
        elif item.tag == "account":
            fields = {name: item.get(name) for name in ("bankname", "number", "type", "notes")}
            yield f"account {item.get('name')}", fields
        elif item.tag in ("pay", "cat"):
            yield f"{item.tag} {item.get('name')}", {}


HOMEBANK = Application(
    "homebank", _start, accessible_view, (1100, 720), end_of_menu_bar, (dismissed_menu("Help"),), data=_data
)

_SAVE = click("Save", "button", tooltip=True, also=("Save the current file",))

TASKS = [
    Task(
        "homebank-add-expense",
        HOMEBANK,
        label="Add an expense",
        query="book a payment to a supplier",
        parameters={
            "amount": ("46.80", "212.35"),
            "account": ("Petty cash", "Business current"),
            "payee": ("Harlow Paper", "Birch Tools"),
            "category": ("Office supplies", "Repairs"),
            "memo": ("Envelopes", "Saw blades"),
        },
        script=[
            click("Add", "button", switches=True),
            *refill("Amount", "{amount}"),
            click("Account", "field"),
            *suggest("Account", "{account}", kind="cell"),
            click("Payee", "field"),
            *suggest("Payee", "{payee}", kind="cell"),
            click("Category", "field"),
            *suggest("Category", "{category}", kind="cell"),
            *fill("Memo", "{memo}"),
            click("Add", "button"),
            click("Close", "button", switches=True),
            _SAVE,
        ],
        check=writes(
            {
                "transaction {memo}": {
                    "amount": "-{amount}",
                    "account": "{account}",
                    "payee": "{payee}",
                    "category": "{category}",
                }
            }
        ),
    ),
    Task(
        "homebank-edit-account",
        HOMEBANK,
        label="Enter an account's bank details",
        query="store the bank and number of an account",
        parameters={
            "account": ("Tax reserve", "Business current"),
            "bank": ("Fenland Savings", "Union Mutual"),
            "number": ("K-40417", "K-88230"),
        },
        script=[
            *menu("Manage", "Accounts", switches=True),
            record("Account", "{account}"),
            *fill("Institution", "{bank}"),
            *paste("Number", "{number}"),
            click("Close", "button", switches=True),
            key("ctrl+s"),
        ],
        check=writes({"account {account}": {"bankname": "{bank}", "number": "{number}"}}),
    ),
    Task(
        "homebank-delete-payee",
        HOMEBANK,
        label="Delete a payee",
        query="remove a supplier that we no longer pay",
        parameters={"payee": ("Northern Power", "Oakley Couriers")},
        script=[
            click("Payee", "button", switches=True, tooltip=True, also=("Manage the payees", "Payees")),
            record(("Payee", "Name"), "{payee}"),
            click("Delete", "button", name="Remove", switches=True, tooltip=True, also=("Remove",)),
            click("Delete", "button", switches=True),
            click("Close", "button", switches=True),
            _SAVE,
        ],
        check=writes({"pay {payee}": None}),
    ),
]

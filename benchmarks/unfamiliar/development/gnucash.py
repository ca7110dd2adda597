"""Tasks in GnuCash (GTK), which draws its registers itself, so that they have no accessibility tree."""

from tests.desktop.controls import Control, end_of_menu_bar, nth, pick
from tests.desktop.scene import accessible_view
from tests.desktop.script import (
    Application,
    Task,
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

_ACCOUNTS = {"Bank": "BANK", "Safe": "CASH", "Till": "CASH", "Sales": "INCOME", "Rent": "EXPENSE", "Travel": "EXPENSE"}
_EURO = "<cmdty:space>CURRENCY</cmdty:space><cmdty:id>EUR</cmdty:id>"
_SPACES = " ".join(f'xmlns:{name}="http://www.gnucash.org/XML/{name}"' for name in ("gnc", "act", "book", "cmdty"))
_BOOK = "\n".join(
    [
        f'<?xml version="1.0" encoding="utf-8" ?>\n<gnc-v2\n {_SPACES}>',
        f'<gnc:book version="2.0.0"><book:id type="guid">{99:032}</book:id>',
        f'<gnc:commodity version="2.0.0">{_EURO}</gnc:commodity>',
        f'<gnc:account version="2.0.0"><act:name>Root Account</act:name><act:id type="guid">{1:032}</act:id>',
        "<act:type>ROOT</act:type></gnc:account>",
        *(
            f'<gnc:account version="2.0.0"><act:name>{name}</act:name><act:id type="guid">{number:032}</act:id>'
            f"<act:type>{kind}</act:type><act:commodity>{_EURO}</act:commodity>"
            f'<act:commodity-scu>100</act:commodity-scu><act:parent type="guid">{1:032}</act:parent></gnc:account>'
            for number, (name, kind) in enumerate(_ACCOUNTS.items(), 2)
        ),
        "</gnc:book></gnc-v2>\n",
    ]
)
_SETTINGS = """
[org/gnucash/GnuCash/general]
file-compression=false
show-splash-screen=false
autosave-interval-minutes=0.0
currency-choice-locale=false
currency-choice-other=true
currency-other='EUR'
[org/gnucash/GnuCash/dialogs/tip-of-the-day]
show-at-startup=false
[org/gnucash/GnuCash/dialogs/new-user]
first-startup=false
"""


def _start(scene):
    scene.write("Documents/firm.gnucash", _BOOK)
    scene.write(".config/glib-2.0/settings/keyfile", _SETTINGS)
    return scene.launch(["gnucash", scene.documents / "firm.gnucash"], "firm.gnucash - Accounts")


def _data(scene):
    book = xml_root(scene.documents / "firm.gnucash").find("{*}book")
    names = {account.findtext("{*}id"): account.findtext("{*}name") for account in book.iterfind("{*}account")}
    for account in book.iterfind("{*}account"):
        yield (
            f"account {account.findtext('{*}name')}",
            {name: account.findtext("{*}" + name) for name in ("code", "description")},
        )
    for customer in book.iterfind("{*}GncCustomer"):
        fields = {"street": customer.findtext("{*}addr/{*}addr1"), "credit": customer.findtext("{*}credit")}
        yield f"customer {customer.findtext('{*}name')}", fields
    for transaction in book.iterfind("{*}transaction"):
        splits = transaction.iterfind("{*}splits/{*}split")
        amounts = {names[split.findtext("{*}account")]: split.findtext("{*}value") for split in splits}
        yield f"transaction {transaction.findtext('{*}description')}", amounts


GNUCASH = Application(
    "gnucash", _start, accessible_view, (1200, 760), end_of_menu_bar, (dismissed_menu("Help"),), data=_data
)

_ACCOUNT = ("Account Name", "Account")
_EDITOR = nth(0, "field")


def _description_cell(controls, values):
    """It lies to the right of the date, whose editor is all that the tree has of a register."""
    editor = pick(controls, "Blank", "button") and pick(controls, None, "field")
    return editor and Control("cell", "Description", (editor.box[0] + 200, editor.box[1], 200, editor.box[3]))


TASKS = [
    Task(
        "gnucash-new-customer",
        GNUCASH,
        label="Create a customer",
        query="add a firm that we invoice",
        parameters={
            "company": ("Elm Joinery", "Fir Roofing"),
            "street": ("4 Quay Street", "9 Mill Row"),
            "limit": ("2500", "800"),
        },
        script=[
            *menu("Business", "Customer", "New Customer", switches=True),
            type_in("Company Name", "{company}"),
            *fill("Address", "{street}"),
            click("Billing Information", "tab"),
            *refill("Credit Limit", "{limit}"),
            click("OK", "button", switches=True),
            click("Save", "button"),
        ],
        check=writes({"customer {company}": {"street": "{street}", "credit": "{limit}00/100"}}),
    ),
    Task(
        "gnucash-enter-spending",
        GNUCASH,
        label="Enter spending in an account's register",
        query="book cash that was paid out",
        parameters={
            "account": ("Till", "Safe"),
            "description": ("Bus fares", "Garage hire"),
            "transfer": ("Travel", "Rent"),
            "amount": ("14", "90"),
        },
        script=[
            record(_ACCOUNT, "{account}", action="double_click"),
            click("Description", "cell", locate=_description_cell),
            type_in("Description", "{description}", "cell", locate=_EDITOR),
            key("tab"),
            type_in("Transfer", "{transfer}", "cell", locate=_EDITOR),
            key("tab"),
            key("tab"),
            type_in("Spend", "{amount}", "cell", locate=_EDITOR),
            key("enter"),
            key("ctrl+s"),
        ],
        check=writes({"transaction {description}": {"{account}": "-{amount}00/100", "{transfer}": "{amount}00/100"}}),
    ),
    Task(
        "gnucash-account-code",
        GNUCASH,
        label="Give an account a code",
        query="number an account for the chart",
        parameters={"account": ("Rent", "Sales"), "code": ("6310", "4010")},
        script=[
            record(_ACCOUNT, "{account}", action="right_click"),
            click("Edit Account", "item", switches=True),
            *fill("Account code", "{code}"),
            click("OK", "button", switches=True),
            click("Save", "button"),
        ],
        check=writes({"account {account}": {"code": "{code}"}}),
    ),
]

"""Tasks in Osmo, an organiser with contacts and a task list (GTK)."""

from tests.desktop.controls import pick
from tests.desktop.scene import accessible_view
from tests.desktop.script import (
    Application,
    Task,
    choose,
    click,
    fill,
    record,
    type_in,
)
from tests.desktop.writes import writes, xml_root

_STORE = ".local/share/osmo/"
_CONTACTS = {"Brandt": "Ilse", "Castell": "Marco", "Okafor": "Ada", "Ostrom": "Nils", "Varga": "Petra"}
_FILES = {
    ".config/osmo/config.xml": "<osmo_config><tasks><pane_pos>680</pane_pos></tasks>"
    "<contacts><pane_pos>680</pane_pos></contacts></osmo_config>",
    _STORE + "contacts_records.xml": "<osmo_contacts><contacts_groups/><contacts_records>"
    + "".join(
        f"<record><group>None</group><first_name>{first}</first_name><last_name>{last}</last_name></record>"
        for last, first in _CONTACTS.items()
    )
    + "</contacts_records></osmo_contacts>",
    _STORE + "tasks_entries.xml": '<osmo_tasks version="000404"><category_entries>'
    "<name>Accounts</name><name>Purchasing</name><name>Site</name></category_entries><tasks_entries/></osmo_tasks>",
}


def _start(scene):
    for path, content in _FILES.items():
        scene.write(path, content)
    return scene.launch(["osmo"], "Osmo")


def _data(scene):
    contacts, tasks = (xml_root(scene.home / _STORE / name) for name in ("contacts_records.xml", "tasks_entries.xml"))
    for contact in contacts.iter("record"):
        fields = {field.tag: field.text for field in contact if field.text != "0"}
        yield f"contact {fields.pop('last_name', '')}", fields
    for task in tasks.iter("entry"):
        yield f"task {task.findtext('summary')}", {name: task.findtext(name) for name in ("category", "priority")}


def _end_of_tabs(controls):
    x, y = pick(controls, "Notes", "tab").middle
    return x + 300, y


def _only_match(controls, values):
    """The contact's row, once the search has left no other."""
    return not pick(controls, "Brandt", "cell") and pick(controls, values["contact"], "cell")


OSMO = Application("osmo", _start, accessible_view, (1100, 720), _end_of_tabs, data=_data)
_CONTACT = ("Last name", "Contact")

TASKS = [
    Task(
        "osmo-new-task",
        OSMO,
        label="Add a task",
        query="put a job on the to-do list",
        parameters={"summary": ("Renew the lease", "Chase the pallets"), "category": ("Accounts", "Purchasing")},
        script=[
            click("Tasks", "tab"),
            click("New task", "button", switches=True, tooltip=True, also=("New", "Add")),
            type_in("Summary", "{summary}"),
            *choose("Category", "{category}"),
            click("OK", "button", switches=True),
        ],
        check=writes({"task {summary}": {"category": "{category}", "priority": "1"}}),
    ),
    Task(
        "osmo-tag-contact",
        OSMO,
        label="Tag a contact",
        query="mark what a person in the address book is to us",
        parameters={"search": ("Ada", "Petra"), "contact": ("Okafor", "Varga"), "tags": ("haulage", "audit")},
        script=[
            click("Contacts", "tab"),
            type_in("Search", "{search}"),
            record(_CONTACT, "{contact}", locate=_only_match),
            click("Edit contact", "button", switches=True, tooltip=True, also=("Edit",)),
            *fill("Tags", "{tags}"),
            click("OK", "button", switches=True),
        ],
        check=writes({"contact {contact}": {"tags": "{tags}"}}),
    ),
    Task(
        "osmo-remove-contact",
        OSMO,
        label="Remove a contact",
        query="take a person out of the address book",
        parameters={"contact": ("Castell", "Ostrom")},
        script=[
            click("Contacts", "tab"),
            record(_CONTACT, "{contact}"),
            click("Remove contact", "button", switches=True, tooltip=True, also=("Remove", "Delete")),
            click("Yes", "button", switches=True),
        ],
        check=writes({"contact {contact}": None}),
    ),
]

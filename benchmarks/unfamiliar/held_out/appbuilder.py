"""Tasks in Flask-AppBuilder's views, in Chromium."""

from pathlib import Path

from benchmarks.unfamiliar.installation import program
from benchmarks.unfamiliar.servers import browse, page_corner, serve
from tests.desktop.controls import nth
from tests.desktop.scene import accessible_view
from tests.desktop.script import (
    Application,
    Entered,
    Task,
    act_on_row,
    click,
    fill,
    record,
    refill,
    type_in,
)
from tests.desktop.writes import rows, writes


def _start(scene):
    command = [program("python"), "-P", Path(__file__).with_name("fleet.py"), scene.documents / "fleet.db", "{port}"]
    return browse(scene, serve(scene, command), "Fleet office")


def _data(scene):
    return rows(
        scene.documents / "fleet.db",
        "SELECT 'vehicle ' || plate, make, mileage, leased, name AS garage"
        " FROM vehicle LEFT JOIN garage ON garage.id = garage_id",
        "SELECT 'garage ' || name FROM garage",
    )


APPBUILDER = Application("chromium", _start, accessible_view, (1200, 820), page_corner, data=_data)

_VEHICLE = ("Plate", "Vehicle")
_SEARCH_BOX = {"locate": nth(0, "field", ""), "also": ("Search", "Search field")}
_LIST = "vehicleview/list/"

TASKS = [
    Task(
        "appbuilder-add-vehicle",
        APPBUILDER,
        label="Add a vehicle",
        query="register a new van",
        parameters={
            "plate": ("RS-640", "TW-935"),
            "make": ("Vivaro", "Berlingo"),
            "garage": ("Harrow Lane", "Old Mill"),
        },
        opens=_LIST,
        script=[
            click("Add", "link", name="Add +", tooltip=True, also=("Add a new record", "New"), loads="Add Vehicle"),
            *fill("Plate", "{plate}"),
            *fill("Make", "{make}"),
            click("Garage", "combo", locate=nth(0, "combo")),
            # These are records, yet they look like a fixed list's options.
            click("{garage}", "item", also=("{{Garage}}",), enters=Entered(("Garage",), "choice", "{garage}")),
            click("Leased", "check"),
            click("Save", "button"),
        ],
        check=writes({"vehicle {plate}": {"make": "{make}", "garage": "{garage}", "leased": "1"}}),
    ),
    Task(
        "appbuilder-edit-mileage",
        APPBUILDER,
        label="Update a vehicle's mileage",
        query="enter an odometer reading",
        parameters={"plate": ("LM-558", "KD-317"), "mileage": ("35420", "24075")},
        opens=_LIST,
        script=[
            act_on_row("Edit", _VEHICLE, "{plate}", also=("Edit record",), tooltip=True, loads="Edit Vehicle"),
            *refill("Mileage", "{mileage}"),
            click("Save", "button"),
        ],
        check=writes({"vehicle {plate}": {"mileage": "{mileage}"}}),
    ),
    Task(
        "appbuilder-move-vehicle",
        APPBUILDER,
        label="Move a vehicle to another garage",
        query="change where a van is kept",
        parameters={"plate": ("PT-119", "KD-204"), "garage": ("Harbour", "Eastfield")},
        opens=_LIST,
        script=[
            act_on_row("Edit", _VEHICLE, "{plate}", also=("Edit record",), tooltip=True, loads="Edit Vehicle"),
            click("Garage", "combo", locate=nth(0, "combo")),
            click("Garage", "field", steady=False, **_SEARCH_BOX),
            # The tree gives the focus to an option while the search box has it.
            type_in("Garage", "{garage:.3}", "area", enters=None, **_SEARCH_BOX),
            record("Garage", "{garage}", "item"),
            click("Save", "button"),
        ],
        check=writes({"vehicle {plate}": {"garage": "{garage}"}}),
    ),
    Task(
        "appbuilder-delete-vehicle",
        APPBUILDER,
        label="Delete a vehicle",
        query="take a sold van off the list",
        parameters={"plate": ("LM-702", "KD-204")},
        opens=_LIST,
        script=[
            act_on_row("Delete", _VEHICLE, "{plate}", also=("Delete record",), tooltip=True),
            click("OK", steady=False),
        ],
        check=writes({"vehicle {plate}": None}),
    ),
]

"""Tasks in Flask-AppBuilder's views, in Chromium."""

from pathlib import Path

from benchmarks.unfamiliar.installation import program
from benchmarks.unfamiliar.servers import browse, page_corner, serve
from tests.desktop.controls import nth
from tests.desktop.scene import accessible_view
from tests.desktop.script import (
    Application,
    Task,
    act_on_row,
    click,
    fill,
    record,
    refill,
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
            record("Garage", "{garage}", "item"),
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

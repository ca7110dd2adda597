"""Tasks in KTimeTracker (Qt, KDE)."""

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
    record,
    type_in,
)
from tests.desktop.writes import writes

_JOBS = ("Annual audit", "Client onboarding", "Payroll run", "Stock count", "Tender for Leeds")
_CALENDAR = "\n".join(
    [
        "BEGIN:VCALENDAR\nVERSION:2.0",
        *(f"BEGIN:VTODO\nUID:job-{number}\nSUMMARY:{name}\nEND:VTODO" for number, name in enumerate(_JOBS)),
        "END:VCALENDAR\n",
    ]
)


def _start(scene):
    scene.write("Documents/hours.ics", _CALENDAR)
    return scene.launch(["ktimetracker", scene.documents / "hours.ics"], "")


def _data(scene):
    for text in scene.read("hours.ics").split("BEGIN:VTODO")[1:]:
        lines = dict(line.partition(":")[::2] for line in text.partition("END:VTODO")[0].splitlines())
        minutes = lines.get("X-KDE-ktimetracker-totalTaskTime", "0")
        yield lines["SUMMARY"], {"description": lines.get("DESCRIPTION"), "minutes": minutes}


KTIMETRACKER = Application(
    "ktimetracker", _start, accessible_view, (1000, 640), end_of_menu_bar, (dismissed_menu("Help"),), data=_data
)

_TASK = ("Task Name", "Task")

TASKS = [
    Task(
        "ktimetracker-new-task",
        KTIMETRACKER,
        label="Add a task",
        query="set up a job to book hours on",
        parameters={
            "name": ("Budget review", "Van insurance"),
            "description": ("Before the board meets", "Three quotes"),
        },
        script=[
            click("New Task", "button", switches=True),
            type_in("Task Name", "{name}"),
            *fill("Task Description", "{description}"),
            click("OK", "button", switches=True),
            click("Save", "button"),
        ],
        check=writes({"{name}": {"description": "{description}", "minutes": "0"}}),
    ),
    Task(
        "ktimetracker-delete-task",
        KTIMETRACKER,
        label="Delete a task",
        query="remove a job that is over",
        parameters={"task": ("Payroll run", "Annual audit")},
        script=[
            record(_TASK, "{task}"),
            *menu("Task", "Delete", switches=True),
            click("Delete", "button", switches=True),
            key("ctrl+s"),
        ],
        check=writes({"{task}": None}),
    ),
]

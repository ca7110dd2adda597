"""Tasks in Planner, GNOME's project manager (GTK)."""

from tests.desktop.controls import end_of_menu_bar, nth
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
)
from tests.desktop.writes import writes, xml_root

_JOBS = ("Survey the site", "Order shelving", "Lay the floor", "Fit the lights", "Move the stock")
_RESOURCES = ("Electrician", "Forklift", "Joiner", "Van")
_PROJECT = "\n".join(
    [
        '<?xml version="1.0"?>',
        '<project name="New depot" company="" manager="" project-start="20260105T000000Z" mrproject-version="2">',
        "<tasks>",
        *(
            f'<task id="{number}" name="{name}" note="" work="57600" start="20260105T000000Z" end="20260106T170000Z"'
            ' percent-complete="0" priority="0" type="normal" scheduling="fixed-work"/>'
            for number, name in enumerate(_JOBS, 1)
        ),
        "</tasks><resources>",
        *(
            f'<resource id="{number}" name="{name}" short-name="" type="1" units="0" email="" note="" std-rate="0"/>'
            for number, name in enumerate(_RESOURCES, 1)
        ),
        "</resources></project>\n",
    ]
)


def _start(scene):
    scene.write("Documents/depot.planner", _PROJECT)
    return scene.launch(["planner", scene.documents / "depot.planner"], "depot")


def _data(scene):
    project = xml_root(scene.documents / "depot.planner")
    yield "project", {name: project.get(name) for name in ("name", "company", "manager")}
    for task in project.iter("task"):
        yield (
            f"task {task.get('name')}",
            {name: task.get(name) for name in ("percent-complete", "priority", "note", "type")},
        )
    for resource in project.iter("resource"):
        yield f"resource {resource.get('name')}", {name: resource.get(name) for name in ("short-name", "type", "email")}


PLANNER = Application(
    "planner", _start, accessible_view, (1100, 720), end_of_menu_bar, (dismissed_menu("Help"),), data=_data
)

_SAVE = click("Save", "button", tooltip=True, also=("Save the current project",))

TASKS = [
    Task(
        "planner-report-progress",
        PLANNER,
        label="Enter a task's progress",
        query="note how much of a job is done",
        parameters={"task": ("Lay the floor", "Order shelving"), "complete": ("60", "35")},
        script=[
            record(("Name", "Task"), "{task}"),
            *menu("Actions", "Edit Task Properties", switches=True),
            *refill("Complete", "{complete}"),
            click("Close", "button", switches=True),
            _SAVE,
        ],
        check=writes({"task {task}": {"percent-complete": "{complete}"}}),
    ),
    Task(
        "planner-project-properties",
        PLANNER,
        label="Set the project's manager and organization",
        query="say who runs the project",
        parameters={"manager": ("Site office", "Works council"), "organization": ("Fenland Build", "Oakley Works")},
        script=[
            *menu("Project", "Edit Project Properties", switches=True),
            *fill("Manager", "{manager}"),
            *paste("Organization", "{organization}"),
            click("Close", "button", switches=True),
            key("ctrl+s"),
        ],
        check=writes({"project": {"manager": "{manager}", "company": "{organization}"}}),
    ),
    Task(
        "planner-remove-task",
        PLANNER,
        label="Remove a task",
        query="take a job off the project",
        parameters={"task": ("Fit the lights", "Survey the site")},
        script=[
            click("Tasks", "button", locate=nth(1, "button", "")),
            record(("Name", "Task"), "{task}"),
            click("Remove Task", "button", tooltip=True, also=("Remove the selected tasks", "Remove", "Delete")),
            _SAVE,
        ],
        check=writes({"task {task}": None}),
    ),
]

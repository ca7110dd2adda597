"""Tasks in FeatherPad, a Qt text editor."""

from tests.desktop.controls import end_of_menu_bar
from tests.desktop.scene import accessible_view
from tests.desktop.script import Application, Task, click, dismissed_menu, fill, key, menu, refill, slip, type_in

FRUIT = ["pears", "apples", "quinces", "cherries"]


def _start(scene):
    return scene.launch(["featherpad", "--standalone", scene.documents / "list.txt"], "list.txt")


FEATHERPAD = Application(
    "featherpad",
    _start,
    accessible_view,
    (900, 620),
    end_of_menu_bar,
    (dismissed_menu("Help"), dismissed_menu("Options")),
)


def _task(name, **task):
    return Task(f"featherpad-{name}", FEATHERPAD, files={"list.txt": "\n".join(FRUIT)}, **task)


def _lines(scene):
    return scene.read("list.txt").split()


TASKS = [
    _task(
        "sort-lines",
        label="Sort the lines",
        query="put a list in alphabetical order",
        script=[key("ctrl+a"), *menu("Edit", "Sort Lines"), key("ctrl+s")],
        check=lambda scene, v: _lines(scene) == sorted(FRUIT),
    ),
    _task(
        "uppercase",
        label="Change the text to upper case",
        query="write a list in capitals",
        script=[
            slip("undone", type_in(None, "oops", "area"), key("ctrl+z")),
            *menu("Edit", "Select All"),
            *menu("Edit", "To Upper Case"),
            *menu("File", "Save"),
        ],
        check=lambda scene, v: _lines(scene) == [fruit.upper() for fruit in FRUIT],
    ),
    _task(
        "replace",
        label="Replace a word",
        query="substitute one term for another in a list",
        parameters={"old": ("apples", "pears"), "new": ("plums", "melons")},
        script=[
            *menu("Search", "Replace"),
            *fill("Find", "{old}"),
            *fill("Replace with", "{new}"),
            click("Replace all", "button", name="Replace all (F10)", tooltip=True),
            key("ctrl+s"),
        ],
        check=lambda scene, v: _lines(scene) == [fruit.replace(v["old"], v["new"]) for fruit in FRUIT],
    ),
    _task(
        "save-as",
        label="Save the list under another name",
        query="store a duplicate of the file",
        parameters={"name": ("market.txt", "backup.txt")},
        script=[
            *menu("File", "Save As", switches=True),
            *refill("File name", "{name}"),
            click("Save", "button", switches=True),
        ],
        check=lambda scene, v: scene.read(v["name"]).split() == FRUIT,
    ),
]

"""Tasks in galculator, a GTK calculator."""

from tests.desktop.scene import accessible_view
from tests.desktop.script import Application, Task, click, dismissed_menu, menu


def _beside_clear_button(controls):
    x, y = next(c for c in controls if c.name == "C").middle
    return x - 90, y


def _display(scene):
    display = scene.control(None, "area")
    return display and display.text.split()[0]


def _press(*buttons):
    return [click(button, "button") for button in buttons]


GALCULATOR = Application(
    "galculator",
    lambda scene: scene.launch(["galculator"], "galculator"),
    accessible_view,
    None,
    _beside_clear_button,
    (dismissed_menu("Edit"), dismissed_menu("Help")),
)

TASKS = [
    Task(
        "galculator-multiply",
        GALCULATOR,
        label="Multiply two numbers",
        query="work out a product",
        script=_press("1", "2", "*", "7", "="),
        check=lambda scene, v: _display(scene) == "84",
    ),
    Task(
        "galculator-square-root",
        GALCULATOR,
        label="Take the square root of a number",
        query="which value times itself gives this one",
        script=_press("8", "1", "sqrt"),
        check=lambda scene, v: _display(scene) == "9",
    ),
    Task(
        "galculator-factorial",
        GALCULATOR,
        label="Compute a factorial in scientific mode",
        query="count the permutations of six things",
        script=[*menu("View", "Scientific Mode"), *_press("6", "n!")],
        check=lambda scene, v: _display(scene) == "720",
    ),
]

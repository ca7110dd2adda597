"""Menus that hang or open in other ways than a toolkit's usual ones."""

from deskwise.schemas.activity import Box, Pointer
from tests.stream_processors.annotation.sketch import Sketch, Widget, told


def targets(sketch):
    return [step[1] for step in told(sketch.annotate())]


def test_a_menu_within_the_window_is_told_from_its_lit_title():
    sketch = Sketch(popups=False).press((122, 44)).open_menu("Edit", ["Duplicate", "Rename", "Remove"])
    title = sketch.widget("Edit")
    title.kind = "button"
    sketch.show()
    title.kind = "menu"

    assert targets(sketch.click("Rename")) == ["Edit", "Rename"]


def test_a_submenu_within_the_window_may_open_before_its_click():
    sketch = Sketch(popups=False).click("Edit", menu=["Duplicate", "Assign to", "Remove"])
    sketch.emit(Pointer, action="hover", x=150, y=98)
    sketch.open_menu("Assign to", ["Motor team", "Home team"]).show().press((150, 98)).show()

    assert targets(sketch.click("Home team")) == ["Edit", "Assign to", "Home team"]


def test_a_menu_centred_under_its_title_is_not_the_one_before_it():
    sketch = Sketch().press((192, 44)).open_menu("Edit", ["Basic", "Advanced"]).show()

    assert targets(sketch.click("Advanced")) == ["View", "Advanced"]


def test_sliding_along_the_bar_gives_the_menu_that_was_used():
    sketch = Sketch().click("View", menu=["Zoom in", "Zoom out"])
    sketch.panes.pop()

    assert targets(sketch.open_menu("Edit", ["Cut", "Copy"]).show().click("Copy")) == ["Edit", "Copy"]


def test_a_calendar_gives_the_day_that_was_clicked():
    sketch = Sketch().click("Edit", menu=["", " ", "  "])
    menu = sketch.panes[-1]
    menu.box = menu.box._replace(width=300)
    menu.widgets = {str(13 + at): Widget("item", Box(96 + 40 * at, 86, 36, 26)) for at in range(7)}

    assert targets(sketch.show().click("16")) == ["Edit", "16"]


def test_a_button_that_opens_a_menu_is_not_named_by_what_stands_before_it():
    sketch = Sketch(tree=True, texts=["Leave requests"])
    sketch.panes[0].widgets["Actions"] = Widget("button", Box(40, 122, 120, 30))

    assert targets(sketch.show().click("Actions", menu=["Export", "Print"]).click("Export")) == ["Actions", "Export"]

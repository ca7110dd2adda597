import cv2
import numpy as np
import pytest

from deskwise.schemas.activity import Box
from deskwise.schemas.entry import Role
from deskwise.screen import boxes
from deskwise.screen.finding import Target, find
from deskwise.screen.matching import agreement
from deskwise.screen.model import Control, Layer, LayerKind, Row, Screen

PAGE = Box(0, 0, 600, 400)


@pytest.mark.parametrize(
    ("label", "reading"),
    [
        ("Search for", "Search for:"),
        ("Save As", "Save As..."),
        ("查找", "查找(F)..."),
        ("Select All", "目Select All"),
        ("Print labels", "Print labelsl"),
        ("Invoice", "lnvoice"),
    ],
)
def test_decoration_and_misreadings_are_forgiven(label, reading):
    assert agreement(label, reading)


@pytest.mark.parametrize(
    ("label", "reading"),
    [
        ("Sort ascending", "Sort descending"),
        ("Save", "Save As"),
        ("Import", "Export"),
        ("Lock", "Unlock"),
        ("Fill", "File"),
        ("Log in", "Log on"),
        ("Quarterly report 2024", "Quarterly report 2025"),
        ("Shipping plan A", "Shipping plan B"),
        ("升序排列", "降序排列"),
        ("n!", "n"),
        ("+", "-"),
    ],
)
def test_another_label_is_never_taken_for_a_misreading(label, reading):
    assert not agreement(label, reading)


def icon(picture, left, kind, colour):
    bars = {"plus": [(8, 2, 12, 18), (2, 8, 18, 12)], "printer": [(5, 1, 15, 5), (1, 8, 19, 13), (5, 16, 15, 19)]}
    for x0, y0, x1, y1 in bars[kind]:
        cv2.rectangle(picture, (left + x0, 8 + y0), (left + x1, 8 + y1), colour, -1)


@pytest.mark.parametrize("scale", [1, 1.5])
def test_an_icon_is_found_in_another_theme_and_size_and_another_icon_is_not(scale):
    crop, bar = np.full((36, 36, 3), 235, np.uint8), np.full((36, 200, 3), 50, np.uint8)
    icon(crop, 8, "printer", (40, 40, 40))
    icon(bar, 20, "plus", (230, 230, 230))
    assert not find_icon(crop, cv2.resize(bar, None, fx=scale, fy=scale))
    icon(bar, 120, "printer", (230, 230, 230))
    (found,) = find_icon(crop, cv2.resize(bar, None, fx=scale, fy=scale))
    assert found.box.contains(round(130 * scale), round(18 * scale))


def find_icon(crop, pixels):
    screen = Screen((Layer(LayerKind.PAGE, boxes.extent(pixels)),))
    return find(screen, Target("Grey icon", Role.BUTTON, named=False, crop=crop), pixels)


def control(role, name, line, left=0, **facts):
    return Control(role, Box(left, 30 * line, 90, 20), name, **{"node": 10 * line + left} | facts)


def lines(target, *controls, over=()):
    screen = Screen((Layer(LayerKind.PAGE, PAGE, controls), *over))
    return [one.box.top // 30 for one in find(screen, target)]


def test_a_caption_is_no_field_and_a_cell_no_command():
    controls = (
        control(Role.TEXT, "Name", 0),
        control(Role.FIELD, "Name", 1),
        control(Role.ITEM, "Save", 2, is_data=True),
    )
    assert lines(Target("Name", Role.FIELD), *controls) == [1]
    assert lines(Target("Save", Role.BUTTON), *controls) == []


def test_a_name_comes_before_an_alias_and_two_that_fit_equally_are_both_given():
    save, icon = control(Role.BUTTON, "Save", 0), control(Role.BUTTON, "Store", 1, aliases=("Save",))
    assert lines(Target("Save"), icon) == [1]
    assert lines(Target("Save"), save, icon) == [0]
    assert lines(Target("Save"), save, control(Role.BUTTON, "Save", 2)) == [0, 2]


def test_a_field_of_another_section_is_no_stand_in():
    billing, shipping = (control(Role.FIELD, "Street", at, section=name) for at, name in enumerate(("Bill", "Ship")))
    assert lines(Target("Street", Role.FIELD, section="Ship"), billing, shipping) == [1]
    assert lines(Target("Street", Role.FIELD, section="Ship"), billing) == []


def test_a_record_is_found_in_its_column_to_the_letter_and_a_button_in_its_row():
    controls = []
    for line, cells in enumerate([("Larch Ltd", "Birch"), ("Birch", "1.5"), ("Birch Tools", "15")]):
        row = Row(Box(0, 30 * line, 600, 30), cells[0], "Name", cells)
        for left, column, text in zip((0, 100), ("Name", "Parent"), cells, strict=True):
            controls.append(control(Role.ITEM, text, line, left, row=row, column=column, is_data=True))
        controls.append(control(Role.BUTTON, "Edit", line, 200, row=row))
    assert lines(Target("birch", Role.ITEM, column="Name", is_value=True), *controls) == [1]
    assert lines(Target("Larch", Role.ITEM, is_value=True), *controls) == []
    assert lines(Target("15", Role.ITEM, is_value=True), *controls) == [2]
    assert lines(Target("Edit", Role.BUTTON, row="Birch Tools"), *controls) == [2]


def test_a_cell_stands_for_its_field_and_a_rows_box_for_its_record():
    row = Row(Box(0, 30, 600, 30), "Birch", "Name", ("Birch", "5"))
    box, link = control(Role.CHECK_BOX, "", 1, row=row), control(Role.LINK, "Birch", 1, 100, row=row, column="Name")
    cell = control(Role.ITEM, "5", 1, 200, row=row, column="Count")
    screen = Screen((Layer(LayerKind.PAGE, PAGE, (box, link, cell)),))
    assert find(screen, Target("Count", Role.FIELD, column="Count", row="Birch")) == [cell]
    assert find(screen, Target("Birch", Role.CHECK_BOX, is_value=True)) == [box]
    assert lines(Target("Birch", Role.CHECK_BOX, is_value=True), link, cell) == []


def test_a_dialog_shuts_off_the_page_and_a_choice_is_in_the_open_list():
    page = control(Role.BUTTON, "OK", 0), control(Role.ITEM, "Express", 1)
    dialog = Layer(LayerKind.DIALOG, Box(0, 150, 300, 200), (control(Role.BUTTON, "Yes", 6),))
    choices = Layer(LayerKind.LIST, Box(0, 150, 300, 200), (control(Role.OPTION, "Standard", 6),))
    assert lines(Target("OK"), *page, over=[dialog]) == []
    assert lines(Target("Express", Role.OPTION, is_value=True), *page, over=[choices]) == []

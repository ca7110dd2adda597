"""A page as Chromium draws it, read from its pixels."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from deskwise.schemas.activity import Box
from deskwise.schemas.entry import Role
from deskwise.screen import boxes
from deskwise.screen.model import LayerKind, Naming, Tone
from deskwise.screen.observation import Observation
from deskwise.screen.pictures import pixels_of
from deskwise.screen.sources.pixels import PixelSource, tone_of
from tests.serving.console.browser import chromium

SOURCE = PixelSource()
PLACES = "Object.fromEntries([...document.querySelectorAll('[id]')].map(e => [e.id, e.getBoundingClientRect()]))"


class Shown(NamedTuple):
    pixels: np.ndarray
    places: dict

    @property
    def screen(self):
        return SOURCE.read(Observation(self.pixels))

    def at(self, name):
        return self.screen.at(boxes.centre(self.places[name]))


@pytest.fixture(scope="module")
def show():
    @cache
    def shown(scale=1, script=""):
        page = browser.new_page(viewport={"width": 720, "height": 640}, device_scale_factor=scale)
        page.set_content(Path(__file__).with_name("orders.html").read_text(encoding="utf-8"))
        page.evaluate(f"() => {{ const $ = id => document.getElementById(id); {script} }}")
        sides = ("x", "y", "width", "height")
        places = {name: Box(*(round(at[side] * scale) for side in sides)) for name, at in page.evaluate(PLACES).items()}
        pixels = pixels_of(page.screenshot())
        page.close()
        return Shown(pixels, places)

    with chromium() as browser:
        yield shown


@pytest.fixture(params=["100%", "125%", "150%", "200%", "dark", "JPEG"])
def page(request, show):
    if request.param == "JPEG":
        return show()._replace(
            pixels=pixels_of(cv2.imencode(".jpg", show().pixels, [cv2.IMWRITE_JPEG_QUALITY, 80])[1].tobytes())
        )
    if request.param == "dark":
        return show(1, "document.body.className = 'dark'; document.body.style.colorScheme = 'dark'")
    return show(int(request.param[:-1]) / 100)


def test_fields_have_their_captions_and_values(page):
    fields = [page.at(name) for name in ("customer", "depot", "email", "filter", "reference", "notes")]

    assert [(one.role, one.name, one.value) for one in fields] == [
        (Role.FIELD, "Customer", "Alder Foods"),
        (Role.DROP_DOWN, "Depot", "North yard"),
        (Role.FIELD, "Email", ""),
        (Role.FIELD, "Filter the lines", ""),
        (Role.FIELD, "Reference", "SO-2210"),
        (Role.TEXT_AREA, "备注", "Ring twice"),
    ]
    assert (page.at("password").name, page.at("password").secret, page.at("password").value) == ("Password", True, None)
    assert page.screen.name == "Edit order"


def test_marks_have_their_labels_and_states(page):
    marks = [page.at(name) for name in ("fragile", "insured", "post", "courier", "reminders")]

    assert [(one.role, one.name, one.checked) for one in marks] == [
        (Role.CHECK_BOX, "Fragile", True),
        (Role.CHECK_BOX, "Insured", False),
        (Role.RADIO_BUTTON, "By post", False),
        (Role.RADIO_BUTTON, "By courier", True),
        (Role.CHECK_BOX, "Reminders", True),
    ]


def test_a_cell_is_data_in_a_row_and_a_column(page):
    cell, mark = page.at("shelf"), page.at("pick")

    assert (cell.name, cell.column, cell.is_data) == ("B2", "Shelf", True)
    assert (cell.row.key, cell.row.key_column, cell.row.cells) == ("Cable clip", "Item", ("Cable clip", "B2", "800"))
    assert (mark.role, mark.checked, mark.row) == (Role.CHECK_BOX, True, cell.row)
    assert [one.name for one in page.screen.controls() if one.role == Role.HEADER] == ["Item", "Shelf", "Quantity"]


def test_buttons_tabs_and_common_icons_are_named_and_others_are_not(page):
    assert (page.at("save").role, page.at("save").name) == (Role.BUTTON, "Save order")
    assert [page.at(name).name for name in ("find", "back", "bin")] == ["Search", "Back", "Delete"]
    assert page.at("bin").naming == Naming.ICON
    assert not page.at("scribble").is_named
    tabs = [(one.name, one.selected) for one in page.screen.controls() if one.role == Role.TAB]
    assert tabs == [("Details", True), ("History", False), ("Reports", False)]
    assert (len(page.screen.layers), page.screen.messages) == (1, ())


@pytest.mark.parametrize("style", ["filled", "notched"])
def test_a_caption_may_stand_within_its_field_or_in_its_rule(show, style):
    field = show(1, f"$('{style}').hidden = false").at(style)

    assert (field.role, field.name, field.value) == (Role.FIELD, "Purchase order", "PO-77")


def test_messages_have_the_tone_of_their_colour_in_any_language(show):
    page = show(1, "$('saved').hidden = $('refusal').hidden = false")

    assert [(one.text, one.tone) for one in page.screen.messages] == [
        ("Der Auftrag wurde gespeichert", Tone.SUCCESS),
        ("Der Wert ist zu hoch", Tone.ERROR),
    ]
    tones = [tone_of(page.pixels, page.places[name]) for name in ("saved", "refusal", "customer")]
    assert tones == [Tone.SUCCESS, Tone.ERROR, Tone.PLAIN]


def test_a_dialog_that_the_page_draws_is_a_layer(show):
    page = show(1, "document.querySelector('dialog').showModal()")

    assert page.screen.dialog.name == "Delete the order?"
    assert [one.name for one in page.screen.dialog.controls if one.role == Role.BUTTON] == ["Delete", "Keep"]


@pytest.mark.parametrize("known", [True, False])
def test_a_menu_is_a_layer_whose_items_are_as_wide_as_it(show, known):
    page = show(1, "$('menu').hidden = false")
    box = page.places["menu"]

    screen = SOURCE.read(Observation(page.pixels, menus=(box,) if known else ()))

    assert [(one.kind, [item.name for item in one.controls]) for one in screen.popups] == [
        (LayerKind.MENU, ["Export stock", "Open invoices", "Late deliveries"])
    ]
    assert screen.at((boxes.right(box) - 8, boxes.centre(box)[1])).name == "Open invoices"


@pytest.mark.parametrize("typed", ["Mill", "1101", "canal", "apply", ""])
def test_a_caret_is_no_letter(show, typed):
    page = show(1, f"$('customer').value = '{typed}'")
    box, pixels = page.places["customer"], page.pixels.copy()
    written = cv2.boundingRect((boxes.cut(pixels, boxes.grown(box, -4)).min(axis=2) < 200).astype(np.uint8))
    pixels[box.top + 8 : box.top + 25, box.left + 5 + (written[0] + written[2] or 6)] = 0

    assert page._replace(pixels=pixels).at("customer").value == typed
    assert SOURCE.read_line(pixels, box).text == typed


def test_other_records_leave_the_identity(show):
    other = show(1, "$('customer').value = 'Birch Tools'; $('shelf').textContent = 'F7'")

    assert other.screen.identity == show().screen.identity != ""


def test_boxes_are_the_pictures_and_a_region_limits_what_is_read(show):
    page = show()
    desktop = np.pad(page.pixels, ((40, 9), (300, 9), (0, 0)))
    field = boxes.moved(page.places["email"], 300, 40)

    screen = SOURCE.read(Observation(desktop, Box(300, 40, 720, 640), region=field._replace(left=300, width=340)))

    assert screen.at(boxes.centre(field)).name == "Email"
    assert "Save order" not in [one.name for one in screen.controls()]


def test_the_icon_in_a_loose_box_is_named(show):
    assert SOURCE.name_icon(show().pixels, boxes.grown(show().places["bin"], 6)).name == "Delete"


ANY_BOX = st.builds(Box, *[st.integers(-20, 130)] * 2, *[st.integers(0, 130)] * 2)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.integers(0, 600), st.integers(0, 560), st.integers(1, 160), st.integers(1, 120), ANY_BOX, ANY_BOX)
def test_any_cutting_and_any_boxes_give_a_screen(show, left, top, width, height, window, menu):
    pixels = boxes.cut(show().pixels, Box(left, top, width, height))

    screen = SOURCE.read(Observation(pixels, window, "Orders", menus=(menu,), region=window))

    assert all(boxes.overlaps(one.box, boxes.extent(pixels)) for one in screen.controls())
    assert SOURCE.read_line(pixels, menu).confidence >= 0

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw

from deskwise.schemas.activity import Box
from deskwise.screen import appearance, boxes
from deskwise.screen.changes import compare
from deskwise.screen.labels import plain
from deskwise.vision.censor import Censor
from deskwise.vision.controls import Screen, is_ticked
from deskwise.vision.layout import Layout
from deskwise.vision.ocr import Ocr
from tests.stream_processors.annotation.sketch import DIALOG, bgr, form, paint, write


@pytest.fixture(scope="module")
def ocr():
    return Ocr()


def page(*lines, ground="white", ink="black", size=13):
    image = Image.new("RGB", (900, 320), ground)
    for row, text in enumerate(lines):
        write(ImageDraw.Draw(image), 20, 30 + row * 2 * size, text, ink, size=size)
    return image


@pytest.mark.parametrize(("ground", "ink"), [("white", "black"), ("#202428", "#e0e0e0"), ("#3584e4", "white")])
@pytest.mark.parametrize("size", [13, 26])
def test_lines_are_read_in_any_theme_and_scale(ocr, ground, ink, size):
    lines = ["Save the document", "查找并替换", "INV-2041", "5 hours"]

    assert [line.text for line in ocr.read_all(bgr(page(*lines, ground=ground, ink=ink, size=size)))] == lines


def test_a_number_in_large_type_is_not_taken_for_an_icon_before_its_unit(ocr):
    assert [line.text for line in ocr.read_all(bgr(page("10 minutes", size=24)))] == ["10 minutes"]


def test_an_underlined_mnemonic_does_not_change_its_letter(ocr):
    image = page("Fullscreen", "my_file")
    ImageDraw.Draw(image).line((20, 36, 27, 36), "black")

    assert [line.text for line in ocr.read_all(bgr(image))] == ["Fullscreen", "my_file"]


def test_controls_are_told_apart(ocr):
    pane = form(DIALOG, "", fields=["Name"], checks=["Fragile"], buttons=["Save"])
    pane.widgets["Fragile"].value = True
    screen = Screen(paint([pane]), DIALOG, ocr)

    name, fragile, save = (screen.control_at(boxes.centre(widget.box)) for widget in pane.widgets.values())

    assert (name.role, screen.captions(name.box)[0].text) == ("field", "Name:")
    assert (fragile.role, fragile.text.text, is_ticked(screen.pixels, fragile.mark)) == ("check box", "Fragile", True)
    assert (save.role, save.text.text) == ("button", "Save")
    assert appearance.colours(screen.pixels, boxes.grown(save.box, -2))[0] == "light grey"
    assert appearance.place(save.box, DIALOG) == "bottom left"


def test_a_blinking_caret_is_no_change():
    image = page("Total")
    before = bgr(image)
    ImageDraw.Draw(image).line((60, 22, 60, 38), "black")

    assert not compare(before, bgr(image)).parts
    assert compare(before, bgr(page("Totals"))).parts


@pytest.mark.parametrize(
    ("label", "quoted"),
    [("查找(F)...", "查找"), ("Search for:", "Search for"), ("Replace all (F10)", "Replace all"), ("*", "*")],
)
def test_labels_are_quoted_plainly(label, quoted):
    assert plain(label) == quoted


@pytest.mark.parametrize("size", [9, 13, 24, 48, 72])
@pytest.mark.parametrize("ink", ["black", "#c0c0c0", "#00c8c8"])
def test_a_card_number_is_barred_at_any_size_and_colour(ocr, size, ink):
    pixels = bgr(page("4111 1111 1111 1111", "5555 5555 5555 4444", size=size, ink=ink))
    censor = Censor(ocr)
    censor.allowance = 1000

    cleared = censor.clear(pixels, Layout(pixels).parts, Box(0, 0, 9, 9), [], [])

    drawn = (pixels != 255).any(axis=2) & (pixels.astype(int).sum(axis=2) < pixels.astype(int).sum(axis=2).min() + 30)
    assert (cleared[drawn] == pixels[drawn]).all(axis=1).mean() < 0.05


@given(st.integers(0, 2**32 - 1), st.tuples(*[st.integers(-20, 90)] * 2, *[st.integers(0, 90)] * 2))
def test_any_region_of_any_picture_has_a_layout(seed, region):
    pixels = np.random.default_rng(seed).choice(np.array([0, 255], np.uint8), (64, 80, 3), p=(0.02, 0.98))
    layout = Layout(pixels, Box(*region))

    assert all(boxes.common(line, layout.region) == line for line in layout.parts.lines)
    assert (outline := layout.outline((30, 30))) is None or outline.contains(30, 30)

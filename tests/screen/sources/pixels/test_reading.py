import numpy as np
import pytest
from PIL import Image, ImageDraw

from deskwise.schemas.activity import Box
from deskwise.schemas.entry import Role
from deskwise.screen import boxes
from deskwise.screen.observation import Observation
from deskwise.screen.sources.pixels import PixelSource, find_ink
from tests.stream_processors.annotation.sketch import bgr, font, write

SOURCE = PixelSource()


def page(*lines, ground="white", ink="black", size=13):
    image = Image.new("RGB", (600, 320), ground)
    for row, text in enumerate(lines):
        write(ImageDraw.Draw(image), 20, 30 + row * 2 * size, text, ink, size=size)
    return image


def texts(image):
    return [line.text for line in SOURCE.read_lines(bgr(image))]


@pytest.mark.parametrize(("ground", "ink"), [("white", "black"), ("#202428", "#e0e0e0"), ("#3584e4", "white")])
@pytest.mark.parametrize("size", [13, 26])
def test_lines_are_read_in_any_theme_and_scale(ground, ink, size):
    lines = ["Save as", "查找并替换", "INV-2041", "10 minutes", "Cable clip"]

    assert texts(page(*lines, ground=ground, ink=ink, size=size)) == lines


def test_an_underlined_mnemonic_does_not_change_its_letter():
    image = page("Fullscreen", "my_file")
    ImageDraw.Draw(image).line((20, 36, 27, 36), "black")

    assert texts(image) == ["Fullscreen", "my_file"]


def test_text_over_a_photograph_is_read():
    grain = np.random.default_rng(1).integers(0, 110, (60, 100, 3), np.uint8)
    image = Image.fromarray(grain).resize((300, 180), Image.Resampling.NEAREST)
    write(ImageDraw.Draw(image), 40, 90, "Book a table", "white", size=24)

    assert "Book a table" in texts(image)


def test_all_text_is_within_the_ink_that_is_found():
    pixels = bgr(page("Administration", "4111 1111", size=30))
    rest = pixels.copy()

    for box in find_ink(pixels):
        boxes.cut(rest, boxes.grown(box, 1))[:] = 255

    assert rest.min() > 200 > pixels.min()


@pytest.mark.parametrize(("ground", "ink"), [("white", "black"), ("#303030", "white")])
@pytest.mark.parametrize("caret", [True, False])
def test_a_field_stays_whole_when_its_text_and_caret_touch_its_outline(ground, ink, caret):
    image = page("Department:", ground="#d9d9d9")
    draw, end = ImageDraw.Draw(image), 123 + font().getlength("Purchasing")
    draw.rectangle((120, 21, 340, 38), ground, "#808080")
    write(draw, 122, 30, "Purchasing", ink)
    if caret:
        draw.line((end, 23, end, 37), ink)

    field = SOURCE.read(Observation(bgr(image))).at((300, 30))

    assert (field.role, field.name, field.value) == (Role.FIELD, "Department", "Purchasing")


def test_a_sheet_has_cells_by_address_and_the_one_that_its_name_box_shows():
    image = Image.new("RGB", (460, 220), "#f0f0f0")
    draw = ImageDraw.Draw(image)
    draw.rectangle((4, 6, 120, 30), "white", "#a0a0a0")
    write(draw, 10, 18, "C13")
    draw.rectangle((40, 60, 460, 220), "white")
    for at, letter in enumerate("ABCDEF"):
        draw.line((40 + 80 * at, 40, 40 + 80 * at, 220), "#c0c0c0")
        write(draw, 80 + 80 * at, 50, letter, anchor="mm")
    for at in range(8):
        draw.line((0, 60 + 20 * at, 460, 60 + 20 * at), "#c0c0c0")
        write(draw, 20, 70 + 20 * at, str(11 + at), anchor="mm")
    write(draw, 124, 90, "Oslo")

    screen = SOURCE.read(Observation(bgr(image)))

    assert (screen.at((170, 90)).name, screen.at((170, 90)).value) == ("B12", "Oslo")
    assert (screen.focus.name, screen.focus.box) == ("C13", Box(200, 100, 80, 20))
    assert [screen.at(point).name for point in ((300, 50), (20, 150))] == ["Column D", "Row 15"]

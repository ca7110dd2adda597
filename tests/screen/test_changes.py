from PIL import ImageDraw

from deskwise.screen.changes import compare
from tests.screen.sources.pixels.test_reading import page
from tests.stream_processors.annotation.sketch import bgr


def test_a_blinking_caret_is_no_change():
    image = page("Total")
    before = bgr(image)
    ImageDraw.Draw(image).line((60, 22, 60, 38), "black")

    assert not compare(before, bgr(image)).parts
    assert compare(before, bgr(page("Totals"))).parts

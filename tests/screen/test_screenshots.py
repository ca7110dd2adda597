import io

import numpy as np
import pytest
from PIL import Image

from deskwise.schemas.errors import InputError
from deskwise.screen.screenshots import decode_screenshot

RAMP = np.tile(np.arange(256, dtype=np.uint8), (64, 1))


def saved(picture, format="PNG"):
    picture.save(file := io.BytesIO(), format)
    return file.getvalue()


@pytest.mark.parametrize("mode", ["L", "LA", "P", "RGB", "RGBA", "I;16"])
def test_each_kind_of_png_gives_the_same_pixels(mode):
    picture = Image.fromarray(RAMP.astype(np.uint16) * 257) if mode == "I;16" else Image.fromarray(RAMP).convert(mode)
    assert (decode_screenshot(saved(picture)) == RAMP[..., None]).all()


def test_pixels_are_blue_green_red():
    assert decode_screenshot(saved(Image.new("RGB", (1, 1), (1, 2, 3)))).tolist() == [[[3, 2, 1]]]


def test_a_picture_that_is_none_or_cut_short_or_vast_is_refused():
    png, jpeg = (saved(Image.fromarray(RAMP), format) for format in ("PNG", "JPEG"))
    vast = saved(Image.new("1", (7000, 7000)))
    faults = {b"": "not a PNG", b"GIF89a": "not a PNG", png[:60]: "damaged", jpeg[:-99]: "damaged", vast: "million"}
    for data, cause in faults.items():
        with pytest.raises(InputError, match=cause):
            decode_screenshot(data)

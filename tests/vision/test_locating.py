import cv2
import numpy as np
import pytest

from deskwise.vision.locating import Locator
from deskwise.vision.locating_text import agreement
from deskwise.vision.ocr import Ocr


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
    assert not Locator(cv2.resize(bar, None, fx=scale, fy=scale), None, Ocr()).picture(crop)
    icon(bar, 120, "printer", (230, 230, 230))
    (found,) = Locator(cv2.resize(bar, None, fx=scale, fy=scale), None, Ocr()).picture(crop)
    assert found.box.contains(round(130 * scale), round(18 * scale))

import cv2
import numpy as np

from deskwise.runner.cells import find_cell, find_header
from deskwise.vision.locating import Locator
from deskwise.vision.ocr import Ocr


def sheet_of(letters, first_row):
    sheet = np.full((260, 620, 3), 255, np.uint8)
    headers = [(letter, 90 + 100 * at, 24) for at, letter in enumerate(letters)]
    headers += [(str(first_row + at), 10, 50 + 24 * at) for at in range(8)]
    for text, x, y in headers:
        cv2.putText(sheet, text, (x, y), cv2.FONT_HERSHEY_SIMPLEX, 0.5, (0, 0, 0), 1, cv2.LINE_AA)
    return Locator(sheet, None, Ocr())


def test_a_header_is_found_by_its_name():
    screen = sheet_of("ABCDE", 1)
    assert find_header(screen, "Column B").contains(194, 19)
    assert find_header(screen, "Row 4").contains(14, 117)


def test_a_cell_of_a_scrolled_sheet_is_found_by_its_headers():
    screen = sheet_of("DEFGH", 21)
    assert find_cell(screen, "F24").contains(294, 117)
    assert find_cell(screen, "A24") is None
    assert find_cell(screen, "F40") is None

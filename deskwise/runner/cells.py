"""Finds a spreadsheet's cell by its address, from the letters over the grid and the numbers beside it."""

import re
from collections import Counter, defaultdict

from deskwise.schemas.activity import Box
from deskwise.screen import boxes
from deskwise.vision.locating import Locator

ADDRESS = re.compile(r"([A-Z]{1,3})([1-9]\d{0,6})")
_FEWEST = 3
"""Headers that must count up in step before a run of short texts is taken for a grid's."""
_SAMPLE = 8


def _column_number(letters: str) -> int | None:
    if not re.fullmatch(r"[A-Z]{1,3}", letters := letters.upper()):
        return None
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _row_number(digits: str) -> int | None:
    return int(digits) if digits.isdecimal() else None


def _header(screen: Locator, run: list[Box], wanted: int, *, across: bool) -> Box | None:
    """`run` is in order. A header that isn't read is placed between two that are, never by counting alone."""
    number = _column_number if across else _row_number
    sample = [number(screen.read(box)) for box in run[:_SAMPLE]]
    offsets = Counter(value - at for at, value in enumerate(sample) if value is not None)
    if not offsets or offsets.most_common(1)[0][1] < _FEWEST:
        return None
    guess = wanted - offsets.most_common(1)[0][0]
    near = {at: number(screen.read(run[at])) for at in range(max(0, guess - 3), min(len(run), guess + 4))}
    if exact := [at for at, value in near.items() if value == wanted]:
        return run[exact[0]]
    sides = [near.get(guess + side) == wanted + side for side in (-1, 1) if guess + side in near]
    return run[guess] if guess in near and near[guess] is None and sides and all(sides) else None


def find_cell(screen: Locator, address: str) -> Box | None:
    found = _headers_of(screen, address)
    return found and boxes.around((boxes.centre(found[0])[0], boxes.centre(found[1])[1]), 16, found[1].height)


def find_header(screen: Locator, name: str) -> Box | None:
    """`name` is like `Column B` or `Row 7`. The sheet's first row or column must show too."""
    kind, _, place = name.partition(" ")
    found = _headers_of(screen, f"{place}1" if kind == "Column" else f"A{place}")
    return found and found[kind != "Column"]


def _headers_of(screen: Locator, address: str) -> tuple[Box, Box] | None:
    if not (parts := ADDRESS.fullmatch(address)):
        return None
    short = [box for box in screen.lines if 7 <= box.height <= 22 and box.width <= 4 * box.height]
    rows: defaultdict[int, list[Box]] = defaultdict(list)
    for box in sorted(short, key=boxes.bottom):
        rows[next((y for y in rows if abs(y - boxes.bottom(box)) <= 3), boxes.bottom(box))].append(box)
    for base, letters in rows.items():
        letters = sorted(box for box in letters if box.width < 2.5 * box.height and box.height < 16)
        column = len(letters) >= _FEWEST and _header(screen, letters, _column_number(parts[1]) or 0, across=True)
        if not column:
            continue
        below = [box for box in short if box.top > base and boxes.right(box) < letters[0].left]
        edge = min((boxes.centre(box)[0] for box in below), default=0)
        for middle in sorted({boxes.centre(box)[0] // 8 * 8 for box in below if box.left < edge + 60}):
            numbers = sorted((box for box in below if abs(boxes.centre(box)[0] - middle - 4) <= 8), key=boxes.bottom)
            if row := _header(screen, numbers, int(parts[2]), across=False):
                return column, row
    return None

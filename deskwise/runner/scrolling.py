"""Scrolls through a page, a list or a menu, one screenful after another. It never clicks."""

from collections.abc import Iterator

from deskwise.runner.live_screen import LiveScreen
from deskwise.runner.view import Reading
from deskwise.schemas.activity import Box
from deskwise.schemas.entry import Role
from deskwise.screen import boxes
from deskwise.screen.boxes import Point
from deskwise.screen.finding import PANES, WORDS

OPPOSITE = {"up": "down", "down": "up", "left": "right", "right": "left"}
_FEWEST_NOTCHES, _MOST_NOTCHES = 2, 16
"""A turn starts small enough for a low list, and doubles while most of what showed still shows."""
_MOSTLY = 0.6
_MOST_TURNS = 40
"""Each way. A sheet never ends."""
_START = 0.3  # of `LiveScreen.briefly`, for the content to start moving
_INERT = {*PANES, *WORDS, Role.ITEM, Role.CELL, Role.LINK}
"""The wheel changes the value of a field, a drop-down list, a slider or a row of tabs."""


def open_ground(reading: Reading) -> Point:
    """A point of the front pane that is on no control, so that a click or the wheel sets nothing there."""
    screen = reading.screen
    area = boxes.common((screen.dialog or screen.layers[0]).box, reading.view.area)
    shares = [(x, y) for y in (0.55, 0.7, 0.4) for x in (0.5, 0.62, 0.38, 0.75, 0.9)]
    points = [(area.left + int(area.width * x), area.top + int(area.height * y)) for x, y in shares]
    return next((point for point in points if (one := screen.at(point)) is None or one.role in _INERT), points[0])


def table_ground(reading: Reading, column: str | None = None) -> Point | None:
    """A point in the table that has this column, or else among the most rows."""
    cells = [one for one in reading.screen.controls() if one.row and one.role in _INERT]
    cells = [one for one in cells if column and one.column == column] or cells
    if not cells:
        return None
    lines = [(one.row.box.left, one.row.box.width) for one in cells if one.row]
    most = max(set(lines), key=lines.count)
    table = [one for one, line in zip(cells, lines, strict=True) if line == most]
    return boxes.centre(table[len(table) // 2].box)


def pages(live: LiveScreen, point: Point, way: str) -> Iterator[Reading]:
    """What shows after each turn of the wheel at `point`, until nothing moves."""
    live.hover(point)
    reading, notches = live.settled(), _FEWEST_NOTCHES
    for _ in range(_MOST_TURNS):
        before = reading
        live.scroll(point, way, notches)
        if not live.until(lambda: live.look().differs(before.view), _START * live.briefly):  # noqa: B023
            return
        # A browser's tree learns of a scroll up to half a second after the pixels.
        if not live.until(lambda: _places(live.settled()) != _places(before), live.briefly):  # noqa: B023
            return
        yield (reading := live.settled())
        if _still_showing(before, reading) > _MOSTLY:
            notches = min(2 * notches, _MOST_NOTCHES)


def _places(reading: Reading) -> set[tuple[str, Box]]:
    return {(one.name, one.box) for one in reading.screen.controls() if one.name}


def _still_showing(before: Reading, after: Reading) -> float:
    """The share of the controls that moved. Those that stayed in place are outside the pane."""
    old, new = _places(before), _places(after)
    moved = {name for name, _ in old - new}
    return len(moved & {name for name, _ in new - old}) / max(len(moved), 1)

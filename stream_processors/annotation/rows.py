"""Rows of tables and trees: which is meant by a control that repeats in each, and whether one was unfolded."""

from deskwise.schemas.activity import Box
from deskwise.screen import boxes
from deskwise.screen.changes import is_alike
from deskwise.screen.labels import fold, is_wordy, plain
from deskwise.stream_processors.annotation.moves import Move, Target
from deskwise.stream_processors.annotation.sight import Sight
from deskwise.vision.censor import Censor, is_icon
from deskwise.vision.controls import Screen

_REPEATED = ("button", "link", "text")
_TALLEST_ROW = 160
_ARROW_REACH = 44  # pixels before a row's words; an icon may stand between
_MOST_CHARACTERS = 150
"""Read to find a row's name harmless, with the text around it."""


def row_of(move: Move, sight: Sight, censor: Censor) -> str | None:
    """The first harmless words in which its row differs from the nearest other row that has the control."""
    action, target = move.action, move.target
    if not target or move.role not in _REPEATED or move.sets or not action.point or not sight.film.shows(action.before):
        return None
    screen = sight.screen(action.before, move.view)
    glyphs = [
        box for box in (*screen.parts.lines, *screen.parts.icons) if boxes.within(box, boxes.grown(target.box, 2))
    ]
    own = max(glyphs, key=boxes.area, default=None)
    if own is None or (twin := _twin(own, target, screen)) is None:
        return None
    window = sight.window(action.before, action.scene)
    # From the top, since the head of a column may say that it holds secrets.
    table = boxes.spanning(window.left, move.view.top, boxes.right(own), boxes.bottom(own) + _TALLEST_ROW + 40)
    screen = sight.screen(action.before, boxes.common(table, window))
    censor.allowance = _MOST_CHARACTERS
    for cell in reversed(screen.parts.left_of(own)):
        if not is_icon(cell) and _varies(cell, twin.top - own.top, screen):
            text = censor.harmless(screen.pixels, screen.parts, cell)
            if text and is_wordy(text):
                return plain(text)
    return None


def folds(move: Move, sight: Sight) -> bool:
    """Whether a click on a tree's row was on the arrow before its words, which turned and moved the rows below."""
    action = move.action
    if move.kind != "click" or move.role != "list item" or not action.point or not sight.film.shows(action.before):
        return False
    arrow = boxes.around(action.point, 12, 12)
    row = (line for line in sight.parts(action.before, move.view).lines if boxes.same_row(line, arrow))
    label = min((line for line in row if not is_icon(line)), default=None)
    if label is None or not -_ARROW_REACH <= action.point[0] - label.left <= label.height:
        return False
    before, after = sight.film.picture(action.before), sight.film.picture(action.after)
    words = label._replace(left=label.left + 14, width=label.width - 14)
    under = Box(label.left, boxes.bottom(label) + 6, 160, label.height)
    alike = [is_alike(boxes.cut(before, box), boxes.cut(after, box)) for box in (words, arrow, under)]
    return alike == [True, False, False]


def _twin(own: Box, target: Target, screen: Screen) -> Box | None:
    """The pointer may have underlined or recoloured the one that was clicked."""
    column = [
        box
        for box in (*screen.parts.lines, *screen.parts.icons)
        if max(abs(box.left - own.left), abs(box.width - own.width)) <= 2
        and own.height < abs(box.top - own.top) <= _TALLEST_ROW
    ]
    for box in sorted(column, key=lambda box: abs(box.top - own.top))[:2]:
        if target.has_text and (text := screen.read(box)):
            if fold(plain(text.text)) == fold(target.label):
                return box
        elif is_alike(boxes.cut(screen.pixels, own), boxes.cut(screen.pixels, own._replace(top=box.top))):
            return box
    return None


def _varies(cell: Box, down: int, screen: Screen) -> bool:
    """A side bar's entry has nothing in its place in the other row, and a repeated word has itself."""
    place = cell._replace(top=cell.top + down)
    other = next((line for line in screen.parts.lines if boxes.overlaps(line, place)), None)
    if other is None or abs(other.top - place.top) > 4:
        return False
    if abs(other.width - cell.width) > 1:
        return True
    own, theirs = screen.read(cell), screen.read(other)
    return bool(own and theirs and own.text != theirs.text)

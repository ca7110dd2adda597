"""Check boxes, radio buttons and switches, known by what a click or a key does to them."""

import numpy as np

from deskwise.schemas.activity import Accessible, Box
from deskwise.schemas.frames import Pixels
from deskwise.screen import boxes
from deskwise.screen.changes import compare, is_alike
from deskwise.screen.labels import is_wordy, plain
from deskwise.stream_processors.annotation.accessible import role_of
from deskwise.stream_processors.annotation.actions import Action
from deskwise.stream_processors.annotation.moves import Target
from deskwise.stream_processors.annotation.sight import Sight
from deskwise.vision.controls import ROW_REACH, Screen, is_ticked
from deskwise.vision.ocr import Line

_LIT = 40  # levels between a colour's channels; a switch that is off is grey


def beside_label(text: Line, box: Box, action: Action, sight: Sight) -> Target | None:
    """A box whose square is too faint to find, or was taken for part of its label, shows when it is ticked."""
    if action.changes_window:
        return None
    before, after = sight.film.picture(action.before), sight.film.picture(action.after)
    if not is_alike(boxes.cut(before, text.box), boxes.cut(after, text.box)):
        return None  # A link has loaded another page.
    for left, width in ((text.box.left - 24, 19), (text.box.left - 4, 16)):
        square = Box(left, boxes.centre(text.box)[1] - 9, width, 18)
        for part in compare(before, after, square).parts[:1]:
            mark = boxes.around(boxes.centre(part), 12, 12)
            # What fills the whole square is a change of something larger, such as a button.
            if 4 <= part.width < width - 2 and part.height < 16 and _was_ticked(action, mark, sight) is not None:
                changed = sight.film.change(action.before, action.after).parts
                radio = sum(other[2:] == part[2:] for other in changed) == 2  # Another has lost its dot.
                return Target(plain(text.text), "radio button" if radio else "check box", box, text.box, mark=mark)
    return None


def without_label(action: Action, screen: Screen, sight: Sight) -> Target | None:
    """A box in a table's row, or a switch. Each is named by the nearest words, however far along its row."""
    if action.point is None or action.changes_window:
        return None
    changed = sight.film.change(action.before, action.after).parts
    part = next((part for part in changed if boxes.grown(part, 5).contains(*action.point)), None)
    if part is None or part.height > 36:
        return None
    mark = next((mark for mark in screen.parts.marks if mark.contains(*action.point)), None)
    if mark and part.width <= mark.width + 4 and _was_ticked(action, mark, sight) is not None:
        lines = [line for line in screen.parts.right_of(mark) if line.left - boxes.right(mark) <= ROW_REACH]
        text = _first_words(lines, screen)
        return text and Target(plain(text.text), "check box", boxes.joined((mark, text.box)), text.box, mark=mark)
    was, now = (_is_lit(sight.film.picture(index), part) for index in (action.before, action.after))
    if was == now or part.height < 11 or not 1.5 <= part.width / part.height <= 2.6:
        return None
    text = next(iter(screen.captions(part)), None) or _first_words(screen.parts.left_of(part)[:1], screen)
    if text and (
        screen.layout.divided(text.box, boxes.grown(part, 4)) or screen.control_at(boxes.centre(text.box)).mark
    ):
        return None  # The words are another control's.
    return text and Target(plain(text.text), "check box", part, text.box, ticked=now)


def by_space(action: Action, view: Box, sight: Sight) -> str | None:
    """The label of the box that some typing ticked or unticked, if that is all that it did."""
    changed = sight.film.change(action.before, action.after).parts
    if len(changed) != 1 or max(changed[0].width, changed[0].height) > 26:
        return None
    screen = sight.screen(action.before, view)
    point = boxes.centre(changed[0])
    mark = next((mark for mark in screen.parts.marks if mark.contains(*point)), None)
    if mark is None or _was_ticked(action, mark, sight) is None:
        return None
    control = screen.control_at(point)
    return plain(control.text.text) if control.mark and control.text else None


def state(action: Action, target: Target, element: Accessible | None, sight: Sight) -> bool | None:
    """Whether the target is ticked after the click. None if that can't be told."""
    if target.role == "radio button":
        return True
    if target.mark and not action.changes_window and (now := _was_ticked(action, target.mark, sight)) is not None:
        return now
    return "checked" not in element.states if element and role_of(element) == "check box" else target.ticked


def _first_words(lines: list[Box], screen: Screen) -> Line | None:
    return next((text for line in lines[:2] if (text := screen.read(line)) and is_wordy(text.text)), None)


def _is_lit(pixels: Pixels, box: Box) -> bool:
    return bool((np.ptp(boxes.cut(pixels, box), axis=2) > _LIT).sum() > 0.25 * boxes.area(box))


def _was_ticked(action: Action, mark: Box, sight: Sight) -> bool | None:
    """None if the action did not change the mark."""
    was, now = (is_ticked(sight.film.picture(index), mark) for index in (action.before, action.until))
    return None if was == now else now

"""Finds a control's caption by where it stands."""

from collections.abc import Callable, Sequence

from deskwise.schemas.entry import Role
from deskwise.screen import boxes
from deskwise.screen.boxes import bottom, right
from deskwise.screen.model import Control

_TICKS = (Role.CHECK_BOX, Role.RADIO_BUTTON)
_WORDS = (Role.TEXT, Role.ITEM)
_PASSIVE = (*_WORDS, Role.HEADING, Role.SCROLL_BAR, Role.AREA)
# In pixels at 100%.
_LEFT_REACH = 320  # Captions are often flush left in a column as wide as the longest.
_ABOVE_REACH = 28
_RIGHT_REACH = 24  # from a bare box to its words
_FIRST_LINE = 36  # A tall field has its caption beside its first line.
_LONGEST = 8  # words


def caption_of(
    control: Control, others: Sequence[Control], scale: float, is_marked: Callable[[Control], bool] = lambda _: False
) -> Control | None:
    """The words to its left or above it, with no other control between. A bare box has its own to its right.

    Words that are marked as a caption, as by a colon, come before nearer ones.
    """
    box = control.box
    line = box._replace(height=min(box.height, round(_FIRST_LINE * scale)))
    found: list[tuple[float, int, Control]] = []
    for at, text in enumerate(others):
        place, between = text.name_box or text.box, None
        if text.role not in _WORDS or text.is_data or not text.is_named:
            continue
        if boxes.same_row(place, line) and control.role in _TICKS and place.left >= right(box) - 2:
            cost = -2.0 if place.left - right(box) <= _RIGHT_REACH * scale else 2.0
        elif boxes.same_row(place, line) and right(place) <= box.left + 4:
            cost = (box.left - right(place)) / _LEFT_REACH / scale
            between = boxes.spanning(right(place), line.top + 4, box.left, bottom(line) - 4)
        elif place.top < box.top and abs(place.left - box.left) <= _RIGHT_REACH * scale:
            cost = max(box.top - bottom(place), 0) / _ABOVE_REACH / scale
            between = boxes.spanning(box.left, bottom(place), box.left + place.width, box.top)
        else:
            continue
        if cost > 1 or len(text.name.split()) > _LONGEST or not any(map(str.isalpha, text.name)):
            continue
        workable = (
            one for one in others if one.role not in _PASSIVE and not boxes.overlaps(boxes.grown(one.box, -2), box)
        )
        if not (between and boxes.area(between) and any(boxes.overlaps(one.box, between) for one in workable)):
            found.append((cost - is_marked(text), at, text))
    return min(found)[2] if found else None

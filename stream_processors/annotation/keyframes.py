"""Picks each action's keyframes: by a window after its input, and by MOG2 for what comes later."""

from deskwise.screen import boxes
from deskwise.stream_processors.annotation.actions import InputAction
from deskwise.stream_processors.annotation.frames import FrameDelta, FrameSequence

_ANSWER_SECONDS = 0.6
"""What changes this soon after input is the answer to it."""
_LATE_PIXELS = 6000
"""Later, only a change as large as a small dialog is: highlights, tooltips and clocks are smaller."""


def pick_keyframes(actions: list[InputAction], frames: FrameSequence) -> None:
    """Sets each action's `after`."""
    for action in actions:
        action.after = action.done
        if action.kind == "type" and action.before > 0 and _holds_first_key(frames.deltas[action.before], action):
            action.before -= 1
        for index in range(action.done + 1, action.until + 1):
            if frames.deltas[index].change.amount and _answers(index, action, frames):
                action.after = index


def _answers(index: int, action: InputAction, frames: FrameSequence) -> bool:
    delta = frames.deltas[index]
    hovering = action.moved_on is not None and index > action.moved_on
    if delta.at - action.ended <= _ANSWER_SECONDS and not hovering:
        return True
    so_far = frames.change(action.before, action.after)
    if not so_far.amount:
        # The first change is the answer however late it is, unless it lies where the pointer has gone.
        return (
            not hovering
            or delta.foreground >= _LATE_PIXELS
            or delta.at - action.ended <= _ANSWER_SECONDS
            or _is_here(delta, action)
        )
    goes_on = (boxes.overlaps(boxes.grown(one, 16, 0), part) for one in so_far.parts for part in delta.change.parts)
    if action.kind == "type" and any(goes_on):
        return True  # A busy application draws the last characters late.
    # In an open menu, what changes is the pointer's doing.
    return delta.foreground >= _LATE_PIXELS and not (action.outcome.menus and so_far.amount >= _LATE_PIXELS // 10)


def _is_here(delta: FrameDelta, action: InputAction) -> bool:
    return action.point is None or any(boxes.distance(part, action.point) < 40 for part in delta.change.parts)


def _holds_first_key(delta: FrameDelta, typing: InputAction) -> bool:
    """The picture that a recorder takes as it hears of a key may already show it."""
    return delta.at >= typing.began - 0.02 and all(part.height <= 32 for part in delta.change.parts)

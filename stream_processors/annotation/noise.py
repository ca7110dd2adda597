"""Drops what did not serve the task."""

from deskwise.schemas.entry import Role
from deskwise.schemas.segment import Segment
from deskwise.screen import boxes
from deskwise.stream_processors.annotation.cautions import Mistake
from deskwise.stream_processors.annotation.menus import tidy_menus
from deskwise.stream_processors.annotation.mistakes import MistakeFilter, is_aimless
from deskwise.stream_processors.annotation.moves import Move
from deskwise.stream_processors.annotation.screens import Screens

_LEAVING = ("alt+tab", "alt+shift+tab", "super", "super+tab", "super+d", "alt+escape")
_HURRY_SECONDS = 0.15
_LOOKAHEAD = 60  # moves
_SIDE_EFFECT_PIXELS = 20_000
"""A click on empty ground moves a focus ring or lights up a title bar. What changes more did something."""


def distil(moves: list[Move], segment: Segment, screens: Screens) -> tuple[list[Move], list[Mistake]]:
    """The moves that are steps, and the mistakes among the others. No moves if there was no task."""
    mistakes = MistakeFilter(screens, segment.label)
    moves = _without_leaving(moves, segment)
    pairs = zip(moves, [*moves[1:], None], strict=False)
    moves = tidy_menus([move for move, later in pairs if not _did_nothing(move, later, screens)], screens)
    for at, move in enumerate(moves):
        mistakes.take(move, moves[at + 1 : at + _LOOKAHEAD])
    kept = [move for move in mistakes.kept if not move.void]
    # A row or a cell that was selected may be what a later segment's command acts on.
    if not segment.label and all(is_aimless(move) and move.role not in (Role.ITEM, Role.CELL) for move in kept):
        kept = []
    return kept, mistakes.mistakes


def _without_leaving(moves: list[Move], segment: Segment) -> list[Move]:
    last = len(moves)
    while last and (moves[last - 1].chord in _LEAVING or (segment.ending == "switch" and _is_outside(moves[last - 1]))):
        last -= 1
    # In between, only a switch to another recorded window is a step.
    return [move for move in moves[:last] if move.chord not in _LEAVING or move.action.changes_window]


def _is_outside(move: Move) -> bool:
    action, window = move.action, move.action.foreground.window.box
    if action.point is None or window is None or action.foreground.menu_at(action.point):
        return False
    return not window.contains(*action.point) and move.label != "Close"


def _did_nothing(move: Move, later: Move | None, screens: Screens) -> bool:
    action, frames, control = move.action, screens.frames, move.control
    if move.role == Role.TITLE_BAR and not action.changes_window:
        return True
    if move.moment.frame < 0 or move.changes_place or action.foreground.menus or action.outcome.menus:
        return False
    # A script can be at its next move before the application has answered this one.
    hurried = later is not None and later.action.began - action.ended < _HURRY_SECONDS
    until = later.action.until if later and hurried else action.until
    if move.kind == "scroll" or move.chord == "escape":
        return not any(delta.change.amount for delta in frames.deltas[action.before + 1 : until + 1])
    if action.point is None or control is None or (later and later.kind == "type" and later.shares_control_with(move)):
        return False
    change = frames.change(action.before, action.after)
    here = any(boxes.distance(part, action.point) < 12 for part in change.parts)
    if move.role in (Role.TEXT, Role.HEADING):
        # The picture taken as the button went down may show the answer already.
        delta = frames.deltas[action.before]
        answered = delta.at >= action.began - 0.02 and any(part.contains(*action.point) for part in delta.change.parts)
        if control.node is not None:
            return move.kind == "click" and not (move.difference or here or change.amount >= _SIDE_EFFECT_PIXELS)
        return not (change.amount or hurried or answered)
    if move.role == Role.FIELD and move.named and move.kind == "click":
        return bool(later and later.kind == "click" and later.role == Role.FIELD and not move.difference)
    if control.disabled or move.role in (Role.AREA, Role.TEXT_AREA) or (move.role == Role.FIELD and not move.named):
        if later and later.kind in ("key", "type") and move.role != Role.FIELD and not control.disabled:
            return control.role == Role.AREA and move.moment.tree is not None and not (change.amount or move.difference)
        if move.role == Role.TEXT_AREA:
            return not change.amount
        return not here and change.amount < _SIDE_EFFECT_PIXELS
    return False

"""Drops what did not serve the task."""

from deskwise.schemas.segment import Segment
from deskwise.screen import boxes
from deskwise.stream_processors.annotation.menus import tidy_menus
from deskwise.stream_processors.annotation.mistakes import Sieve, is_aimless
from deskwise.stream_processors.annotation.moves import Move
from deskwise.stream_processors.annotation.sight import Sight

_LEAVING = ("alt+tab", "alt+shift+tab", "super", "super+tab", "super+d", "alt+escape")
_HURRY_SECONDS = 0.15
_SIDE_EFFECT_PIXELS = 20_000
"""A click on empty ground moves a focus ring or lights up a title bar. What changes more did something."""


def distil(moves: list[Move], segment: Segment, sight: Sight) -> tuple[list[Move], list[str]]:
    """The moves that are steps, and the cautions. No moves if there was no task."""
    sieve = Sieve(sight, segment.label)
    moves = _without_leaving(moves, segment)
    moves = [
        move for move, later in zip(moves, [*moves[1:], None], strict=False) if not _did_nothing(move, later, sight)
    ]
    moves = tidy_menus(moves, sight)
    for at, move in enumerate(moves):
        sieve.take(move, moves[at + 1 : at + 60])
    kept = sieve.kept
    if not segment.label and all(map(is_aimless, kept)):
        kept = []
    return kept, list(dict.fromkeys(sieve.cautions))


def _without_leaving(moves: list[Move], segment: Segment) -> list[Move]:
    last = len(moves)
    while last and (moves[last - 1].chord in _LEAVING or (segment.ending == "switch" and _is_outside(moves[last - 1]))):
        last -= 1
    # In between, only a switch to another recorded window is a step.
    return [move for move in moves[:last] if move.chord not in _LEAVING or move.action.changes_window]


def _is_outside(move: Move) -> bool:
    action, window = move.action, move.action.scene.window.box
    if action.point is None or window is None or action.scene.menu_at(action.point):
        return False
    return not window.contains(*action.point) and move.label != "Close"


def _did_nothing(move: Move, later: Move | None, sight: Sight) -> bool:
    action, film, target = move.action, sight.film, move.target
    if move.role == "title bar" and not action.changes_window:
        return True
    if not film.shows(action.before) or action.changes_window or action.scene.menus or action.outcome.menus:
        return False
    # A script can be at its next move before the application has answered this one.
    hurried = later is not None and later.action.began - action.ended < _HURRY_SECONDS
    until = later.action.until if later and hurried else action.until
    if move.kind == "scroll" or move.chord == "escape":
        return not any(cel.change.amount for cel in film.cels[action.before + 1 : until + 1])
    if action.point is None or target is None or (later and later.kind == "type" and later.target is target):
        return False
    change = film.change(action.before, action.after)
    if move.role == "text":
        # The picture taken as the button went down may show the answer already.
        cel = film.cels[action.before]
        answered = cel.at >= action.began - 0.02 and any(part.contains(*action.point) for part in cel.change.parts)
        return not (change.amount or hurried or answered)
    if target.disabled or move.role in ("area", "text area") or (move.role == "field" and not target.named):
        if later and later.kind in ("key", "type") and target.box.height > 100 and not target.disabled:
            return False  # It gives a pane the focus.
        if move.role == "text area":
            return not change.amount
        here = any(boxes.distance(part, action.point) < 12 for part in change.parts)
        return not here and change.amount < _SIDE_EFFECT_PIXELS
    return False

"""Gives typing the value that stood. What a correction took back may be a password whose Tab was missed."""

import re

from deskwise.schemas.entry import Role
from deskwise.screen import boxes
from deskwise.screen.differences import counterpart
from deskwise.stream_processors.annotation.moves import Move
from deskwise.stream_processors.annotation.typed_text import KEEPS_FOCUS

_ERASING = ("backspace", "delete", "ctrl+backspace", "ctrl+delete", "ctrl+x", "ctrl+u", "ctrl+w")
_EDITING = (*_ERASING, *KEEPS_FOCUS, "shift+left", "shift+right", "ctrl+shift+left", "ctrl+left", "ctrl+right")
_PASSWORD = re.compile(r"(?i)pass(?:word|wort|phrase|code)|kennwort|mot de passe|contraseña|\bpin\b|密码|密碼")
_LOOKAHEAD = 120  # moves; each Backspace is one
_SHORTEST_PASSWORD = 4


def settle_corrections(moves: list[Move]) -> None:
    for at, move in enumerate(moves):
        if move.kind == "type" and move.role == Role.FIELD and move.text and not move.secret:
            signs_in = _asks_for_a_password(move, moves[at + 1 : at + _LOOKAHEAD])
            if corrections := _corrections(at, moves, to_the_end=signs_in):
                between = moves[at + 1 : moves.index(corrections[-1], at)]
                sent = any(one.chord in ("enter", "ctrl+s") or one.role in (Role.BUTTON, Role.LINK) for one in between)
                _settle(move, corrections, signs_in=signs_in, sent=sent)


def _asks_for_a_password(move: Move, later: list[Move]) -> bool:
    fields = [one for one in move.before.controls() if one.role == Role.FIELD]
    fields += [one.control for one in later if one.control and one.role == Role.FIELD and one.place == move.place]
    return any(_PASSWORD.search(one.name) or (one.secret and not one.is_named) for one in fields)


def _corrections(at: int, moves: list[Move], *, to_the_end: bool) -> list[Move]:
    """The later input to the same field, up to the last that changes it.

    In most forms a field that is filled in again after other input takes a second value. A user's name doesn't.
    """
    move, found, here = moves[at], [], True
    for later in moves[at + 1 : at + _LOOKAHEAD]:
        if later.chord in _EDITING:
            found += [later] if here else []
            continue
        here = later.shares_control_with(move) if later.kind != "key" else _leads_to(move, later, was_there=here)
        if here and later.kind != "key":
            found.append(later)
        elif not to_the_end:
            break
    while found and not (found[-1].kind == "type" or found[-1].chord in _ERASING):
        found.pop()
    return found


def _leads_to(move: Move, key: Move, *, was_there: bool) -> bool:
    """Whether the focus is in the field of `move` after a key."""
    focus = key.after.focus
    if focus is None or move.control is None:
        return was_there if key.chord == "enter" else key.chord == "shift+tab" and not was_there
    return boxes.overlaps(focus.box, move.control.box)


def _settle(move: Move, corrections: list[Move], *, signs_in: bool, sent: bool) -> None:
    """A form that was `sent` in between may have been filled in anew, for someone else."""
    typed, last = move.text or "", corrections[-1]
    retyped = any(one.kind == "type" for one in corrections)
    field = move.control and counterpart(move.control, last.after)
    stood = (last.shown or last.text) if last.kind == "type" else field.value if field else None
    if stood is not None and typed in stood:
        if not (signs_in and last.chord == "backspace" and not retyped and stood.endswith(typed)):
            return
        stood = None  # The screen has yet to show the correction.
    if stood is None and all(one.chord == "backspace" for one in corrections):
        stood = typed[: -len(corrections)]
    elif stood is None and not signs_in:
        return
    taken_back = (typed, typed.removeprefix(stood or "")) if signs_in else (typed,)
    move.typed_over = tuple(text for text in taken_back if len(text) >= _SHORTEST_PASSWORD)
    runs_on = bool(stood) and typed.startswith(stood or "") and len(move.typed_over) == 2
    if retyped and not (signs_in and (runs_on or not sent)):
        return  # If they are one step, `MistakeFilter` makes them so.
    starts = (typed[:length] for length in range(len(typed), 0, -1))
    move.text = (stood and (stood if retyped else next(filter(stood.endswith, starts), stood))) or None
    move.shown = stood or None
    move.doubt = move.doubt if move.text else "the typed text could not be read"
    # A click on the field stays if the focus had left it, since later keys count on where it is.
    moved = corrections[0].action.began > move.action.followed_at
    for one in corrections:
        one.void = one.kind in ("key", "type") or not moved

"""Words what went wrong in a demonstration as a caution for the next to do it."""

from enum import Enum, auto
from typing import NamedTuple

from deskwise.schemas.entry import Role
from deskwise.stream_processors.annotation.moves import Move
from deskwise.stream_processors.annotation.privacy import TaskPrivacy


class MistakeKind(Enum):
    REFUSED = auto()
    CANCELLED = auto()
    UNDONE = auto()
    SWITCHED_BACK = auto()


class Mistake(NamedTuple):
    kind: MistakeKind
    route: list[Move]
    """The command, with the menus that led to it."""
    quote: str | None = None
    """The error's message, or the name of the dialog that was cancelled."""


def caution_of(mistake: Mistake, privacy: TaskPrivacy) -> str:
    route = _route(mistake.route, privacy)
    match mistake.kind:
        case MistakeKind.REFUSED:
            message = mistake.quote and privacy.message(mistake.quote)
            ending = f": “{message}”" if message else "."
            return f"{route} gave an error when it came too early or after wrong input{ending}"
        case MistakeKind.CANCELLED:
            name = privacy.screen(mistake.quote)
            opened = f"the “{name}” dialog" if name else "a dialog or a form"
            return f"{route} opens {opened}, which this task doesn't need; it was cancelled."
        case MistakeKind.UNDONE:
            return f"{route} was a mistake and was undone; leave it out."
        case MistakeKind.SWITCHED_BACK:
            return f"{route} was switched by mistake and switched back; leave it as it is."


def _route(moves: list[Move], privacy: TaskPrivacy) -> str:
    """It leaves out what was typed, and which record was clicked."""
    first = moves[0]
    if first.chord:
        return f"Pressing {first.chord}"
    path = [first, *(move for move in moves[1:] if move.role == Role.MENU_ITEM and move.place == first.place)]
    shown = (move for move in path if move.control and not (move.control.is_data or privacy.may_be_personal(move)))
    names = " > ".join(filter(None, map(privacy.target, shown)))
    if first.kind == "type":
        return f"Typing in “{names}”" if names else "Typing"
    return f"“{names}”" if names else "Clicking a record"

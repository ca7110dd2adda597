"""Knows an error by its role, its colour and what follows it, whatever its language."""

from itertools import islice

import numpy as np

from deskwise.privacy.readings import fold
from deskwise.schemas.entry import Role
from deskwise.screen import boxes
from deskwise.screen.labels import is_wordy, likeness
from deskwise.screen.model import Layer, Tone
from deskwise.stream_processors.annotation.moves import Move
from deskwise.stream_processors.annotation.screens import Screens

_BAD = (Tone.ERROR, Tone.WARNING)
_MOST_LINES = 3  # new ones; more are a part of the page and no message
_VIVID_PIXELS = 150  # at 100%; a message box's sign is at least 24 pixels across
_ENTERING = (Role.OPTION, Role.SUGGESTION, Role.CHECK_BOX, Role.RADIO_BUTTON)


def repeats(move: Move, later: list[Move]) -> Move | None:
    """The next move that gives the same command. Enter stands for the button that it presses."""
    name = fold(move.command or move.label or move.chord or "")
    same = (
        one for one in later if fold(one.command or one.label or one.chord or "") == name and one.place == move.place
    )
    return next(same, None)


def enters_something(move: Move) -> bool:
    return move.kind == "type" or move.pasted or move.role in _ENTERING or move.ticked is not None


def refusal_in_page(move: Move, later: list[Move]) -> str | None:
    """The message of a form that was sent, stayed, was corrected and was sent again. Empty if it has no words."""
    again = repeats(move, later)
    if again is None or move.changes_place or not any(map(enters_something, later[: later.index(again)])):
        return None
    if any(message.tone == Tone.SUCCESS for message in move.messages) or move.difference.added:
        return None
    if errors := [message.text for message in move.messages if message.tone in _BAD]:
        return max(errors, key=len)
    # A form that has taken its values empties itself. One that keeps them has refused them if it says something
    # which the second attempt makes it take back.
    emptied = any(was.value and not now.value for was, now in move.difference.values)
    if move.difference.moved_on or emptied:
        return None
    texts = [message.text for message in move.messages] or [
        one.name for one in move.difference.texts if is_wordy(one.name)
    ]
    still = {fold(one.name) for one in again.after.controls()} | {fold(one.text) for one in again.after.messages}
    gone = [text for text in texts if not any(likeness(text, one) > 0.7 for one in still)]
    if gone and len(texts) <= _MOST_LINES:
        return gone[0]
    invalid = [sum(one.invalid for one in screen.controls()) for screen in (move.before, move.after)]
    return "" if invalid[1] > invalid[0] else None


def refusal_in_dialog(opener: Move, closer: Move, later: list[Move], screens: Screens) -> str | None:
    """The message of a dialog that offers no choice, if it looks like an error or is followed like one."""
    dialog = closer.before.dialog
    if dialog is None or len(buttons_of(closer)) > 1:
        return None
    if not message_of(dialog):
        return None
    again = repeats(opener, later)
    went_otherwise = again is not None and (again.next_place != opener.next_place or not again.action.outcome.window.id)
    if again and again.after.dialog and message_of(again.after.dialog) == message_of(dialog):
        went_otherwise = False
    alarming = any(
        message.tone in _BAD for message in closer.before.messages if boxes.overlaps(message.box, dialog.box)
    )
    # A command that came before its record was picked is followed by picking one.
    worked = (one for one in later if one.place == opener.place and one.role not in (Role.MENU, Role.MENU_ITEM))
    had_record = any(one.selected and one.row for one in opener.before.controls())
    picks = not had_record and any(one.role == Role.ITEM for one in islice(worked, 1))
    if went_otherwise or (later and (alarming or picks or _has_a_warning_sign(closer, dialog, screens))):
        return message_of(dialog)
    return None


def buttons_of(move: Move) -> set[str]:
    """Of the dialog that a move was made in, in lower case."""
    dialog = move.before.dialog
    buttons = (one for one in dialog.controls if one.role == Role.BUTTON and one.name_box) if dialog else ()
    return {one.name.lower() for one in buttons if is_wordy(one.name)}


def message_of(dialog: Layer) -> str:
    """What a message box says. Nothing for a dialog that is a form."""
    if any(
        one.role not in (Role.BUTTON, Role.TEXT, Role.HEADING, Role.AREA, Role.TITLE_BAR) for one in dialog.controls
    ):
        return ""
    texts = (one.name for one in dialog.controls if one.role == Role.TEXT and is_wordy(one.name))
    return " ".join(text for text in texts if likeness(text, dialog.name or "") < 0.8)


def _has_a_warning_sign(closer: Move, dialog: Layer, screens: Screens) -> bool:
    """A red or yellow picture before the text. One that only informs is blue or grey."""
    first = next((one for one in dialog.controls if one.role == Role.TEXT and is_wordy(one.name)), None)
    if first is None:
        return False
    beside = boxes.spanning(dialog.box.left, first.box.top - 24, first.box.left, boxes.bottom(first.box) + 40)
    blue, green, red = boxes.cut(screens.picture(closer.moment), beside).reshape(-1, 3).T.astype(np.int16)
    return bool(((red - blue > 90) & (red >= green)).sum() >= _VIVID_PIXELS * closer.before.scale**2)

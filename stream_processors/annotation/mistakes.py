"""Takes out of a task what was cancelled, refused, undone or typed over."""

from dataclasses import replace

import numpy as np

from deskwise.schemas.entry import Role
from deskwise.screen import boxes, words
from deskwise.screen.changes import changed_pixels
from deskwise.stream_processors.annotation import refusals
from deskwise.stream_processors.annotation.cautions import Mistake, MistakeKind
from deskwise.stream_processors.annotation.moves import Move
from deskwise.stream_processors.annotation.screens import Screens
from deskwise.stream_processors.annotation.typed_text import KEEPS_FOCUS

_WANDERING = (
    "up",
    "down",
    "left",
    "right",
    "pageup",
    "pagedown",
    "page_up",
    "page_down",
    "home",
    "end",
    "escape",
    "tab",
)
_PASSIVE = (Role.AREA, Role.TEXT_AREA, Role.TITLE_BAR, Role.SCROLL_BAR, Role.CELL, Role.HEADER, Role.FIELD, Role.ITEM)
_COMMANDS = (Role.BUTTON, Role.TEXT, Role.LINK)
_IN_A_FORM = (
    Role.FIELD,
    Role.TEXT_AREA,
    Role.DROP_DOWN,
    Role.OPTION,
    Role.SUGGESTION,
    Role.CHECK_BOX,
    Role.RADIO_BUTTON,
    Role.AREA,
)
_LONGEST_FORM = 40  # moves
_RESTORED = 0.4
"""The share of a move's changed pixels that an undo must take back. Toolbars and status bars stay changed."""


def is_aimless(move: Move) -> bool:
    if move.kind in ("click", "drag", "double_click"):
        moved = move.kind == "drag" and move.role == Role.ITEM
        return move.role in _PASSIVE and not move.changes_place and not moved
    return move.kind == "scroll" or move.chord in _WANDERING


def _is_in_menu(move: Move) -> bool:
    menus = move.action.foreground
    return bool(menus.menu_at(move.action.point) if move.action.point else menus.menus) and move.role != Role.MENU


class MistakeFilter:
    """Takes a task's moves one by one, and keeps those that served it."""

    def __init__(self, screens: Screens, label: str | None) -> None:
        self.kept: list[Move] = []
        self.mistakes: list[Mistake] = []
        self._screens = screens
        self._label = label

    def take(self, move: Move, later: list[Move]) -> None:
        self.kept.append(move)
        if (move.changes_place and self._closes_dialog(later)) or self._backs_out(later):
            return
        if move.chord == "ctrl+z" or (move.kind == "click" and words.is_undo(move.label)):
            self._undo(later)
        elif move.role == Role.CHECK_BOX:
            self._untick()
        elif move.kind == "type":
            self._retype()
        elif move.role == Role.OPTION:
            self._choose_again()
        elif move.role in (Role.CELL, Role.ITEM):
            self._reselect()
        elif move.role in _COMMANDS or move.chord in ("enter", "ctrl+s"):
            message = refusals.refusal_in_page(move, later)
            if message is not None:
                self._drop_refused(len(self.kept) - 1, len(self.kept) - 1, message)

    def _start(self, at: int) -> int:
        """Where the command that ends with move `at` begins: back through its dialog and its menus."""
        last = self.kept[at]
        if last.closes_dialog:
            at = next((one for one in range(at, -1, -1) if self.kept[one].place == last.next_place), at)
        return self._menu_start(at)

    def _menu_start(self, at: int) -> int:
        while at and self.kept[at - 1].action.outcome.menus and _is_in_menu(self.kept[at]):
            at -= 1
        return at

    def _drop_refused(self, start: int, command: int, message: str) -> None:
        self.mistakes.append(Mistake(MistakeKind.REFUSED, self.kept[start : command + 1], message))
        del self.kept[start:]

    def _closes_dialog(self, later: list[Move]) -> bool:
        """Drops a dialog that was cancelled, closed unused, or was an error."""
        closer = self.kept[-1]
        opened = next(
            (at for at in range(len(self.kept) - 2, -1, -1) if self.kept[at].place == closer.next_place), None
        )
        if opened is None or closer.place[0] != closer.next_place[0] or not self.kept[opened].changes_place:
            return False
        if not (closer.before.dialog or closer.role == Role.BUTTON or closer.chord):
            return False
        opener, start, inner = self.kept[opened], self._menu_start(opened), self.kept[opened + 1 : -1]
        label, escaped = closer.label.lower(), closer.chord == "escape"
        used = any(move.role == Role.ITEM or not (is_aimless(move) or move.role == Role.TAB) for move in inner)
        if not used and label not in words.CANCELS:
            message = refusals.refusal_in_dialog(opener, closer, later, self._screens)
            if message is not None:
                self._drop_refused(start, opened, message)
                return True
        # A No may be the answer that the task needs, unless the same question then gets a Yes.
        relents = refusals.repeats(opener, later) and any(move.label.lower() in words.YESES for move in later)
        if label in words.REFUSES and not used and relents:
            del self.kept[start:]
            return True
        if not (label in words.CANCELS | words.CLOSES or escaped):
            return False
        commands = [move for move in inner if move.role == Role.BUTTON or move.chord == "enter"]
        acted = any(words.says(move.label, words.ACCEPTS | words.VERBS) for move in commands)
        if used and (label in words.CLOSES or (commands and (escaped or acted))):
            return False
        if escaped and not refusals.buttons_of(closer) & words.CANCELS and (used or not closer.action.changes_window):
            return False  # With no Cancel button, its changes took effect at once, or it only answered a command.
        if not used and start == 0 and not later and (self._label or label in words.CLOSES):
            return False  # To look at it was the task.
        if closer.difference.messages or (label in words.CLOSES and opener.role != Role.MENU_ITEM and not later):
            return False  # It was the answer to a command.
        self._drop_cancelled(opened, closer.before.name, later)
        return True

    def _drop_cancelled(self, opened: int, dialog: str | None, later: list[Move]) -> None:
        start = self._menu_start(opened)
        if not refusals.repeats(self.kept[opened], later):
            self.mistakes.append(Mistake(MistakeKind.CANCELLED, self.kept[start : opened + 1], dialog))
        del self.kept[start:]

    def _backs_out(self, later: list[Move]) -> bool:
        """Drops a form within the window, if cancelling it left all as it had been."""
        closer = self.kept[-1]
        escaped = closer.chord == "escape"
        if closer.changes_place or not (escaped or closer.label.lower() in words.CANCELS):
            return False
        for at in range(len(self.kept) - 2, max(-1, len(self.kept) - _LONGEST_FORM), -1):
            move = self.kept[at]
            if move.changes_place or move.chord in ("enter", "ctrl+s"):
                return False
            if self.kept[self._menu_start(at)].role in (*_COMMANDS, Role.MENU):
                if not self._returns_to(self._menu_start(at)) or (self._label and not (at or later)):
                    return False
                shown = [{one.name.lower() for one in screen.controls()} for screen in (closer.before, closer.after)]
                if escaped and not (shown[0] - shown[1]) & words.CANCELS:
                    return False  # It only answered the command.
                self._drop_cancelled(at, None, later)
                return True
            if escaped and not is_aimless(move):
                return False  # Its changes may have taken effect at once.
        return False

    def _returns_to(self, at: int) -> bool:
        """Whether the window looks as it did before move `at`, apart from the focus and what the pointer lit up."""
        frames, opener, closer = self._screens.frames, self.kept[at], self.kept[-1].action
        if not frames.change(closer.before, closer.after).amount or not frames.shows(opener.action.before):
            return False
        moments = [opener.action.before, *(move.action.after for move in self.kept[max(at - 1, 0) : at])]
        touched = [boxes.grown(opener.control.box, 8)] if opener.control else []
        return all(
            any(boxes.within(part, box) for box in touched)
            or any(frames.keeps_its_shapes(part, then, closer.after) for then in moments)
            for part in frames.change(opener.action.before, closer.after).inside(opener.before.box)
        )

    def _undo(self, later: list[Move]) -> None:
        undo = self.kept[-1]
        start = self._menu_start(len(self.kept) - 1)
        if start == 0 or any(map(words.is_undo, (self._label or "").split())):
            return  # To undo is the task.
        redone = later and (later[0].chord in ("ctrl+y", "ctrl+shift+z") or words.is_redo(later[0].label))
        earlier = start - 1
        while earlier and (self.kept[earlier].chord in ("ctrl+z", "ctrl+s") or is_aimless(self.kept[earlier])):
            earlier -= 1
        first = self._start(earlier)
        if self.kept[earlier].chord in ("enter", "tab") and first and self.kept[first - 1].role == Role.CELL:
            first -= self.kept[first - 1].kind == "type"
        # Typing is taken back a word at a time.
        share = 2 * _RESTORED if later and later[0].chord == "ctrl+z" else _RESTORED
        if not redone and self._is_restored(self.kept[first], self.kept[earlier], undo, share):
            self.mistakes.append(Mistake(MistakeKind.UNDONE, self.kept[first : earlier + 1]))
            del self.kept[first:]

    def _is_restored(self, first: Move, last: Move, undo: Move, share: float) -> bool:
        frames = self._screens.frames
        before, done, undone = (
            frames.picture(at) for at in (first.action.before, last.action.after, undo.action.after)
        )
        if not before.shape == done.shape == undone.shape:
            return True
        window = self._screens.window(first.action.before, first.action.foreground)
        changed = changed_pixels(before, done, window) > 0
        return not changed.any() or bool(np.mean(changed_pixels(before, undone, window)[changed] == 0) >= share)

    def _earlier_like(self, at: int) -> int | None:
        """The last earlier move of its kind on the same control, if nothing since has put its result to use."""
        move = self.kept[at]
        for before in range(at - 1, max(-1, at - _LONGEST_FORM), -1):
            earlier = self.kept[before]
            if earlier.changes_place or not (
                earlier.role in _IN_A_FORM or earlier.chord in (*KEEPS_FOCUS, "tab", "shift+tab")
            ):
                break
            if (earlier.kind, earlier.role) == (move.kind, move.role) and move.shares_control_with(earlier):
                return before
        return None

    def _untick(self) -> None:
        at = self._earlier_like(len(self.kept) - 1)
        if at is not None and {self.kept[at].ticked, self.kept[-1].ticked} == {True, False}:
            box = self.kept[at]
            if not (box.control and box.control.row):
                self.mistakes.append(Mistake(MistakeKind.SWITCHED_BACK, [box]))
            del self.kept[-1], self.kept[at]

    def _retype(self) -> None:
        """A field that was corrected is filled in once, where it first was, with the value that stood."""
        move = self.kept[-1]
        at = self._earlier_like(len(self.kept) - 1) if move.role == Role.FIELD else None
        if at is None or any(one.role == Role.SUGGESTION for one in self.kept[at + 1 : at + 2]):
            return
        first, start = self.kept[at], len(self.kept) - 1
        while start > at + 1 and (
            self.kept[start - 1].chord in KEEPS_FOCUS or move.shares_control_with(self.kept[start - 1])
        ):
            start -= 1
        if any(one.chord in ("tab", "shift+tab") for one in self.kept[at + 1 : start]) and start > at + 1:
            return  # Keys that moved the focus count on where it was.
        replaced = any(one.chord == "ctrl+a" or one.kind == "double_click" for one in self.kept[start:])
        secret = first.secret or move.secret
        text = None if secret else move.text if replaced else move.shown or move.text
        self.kept[at] = replace(first, text=text, shown=move.shown, secret=secret, doubt=move.doubt)
        del self.kept[start:]

    def _choose_again(self) -> None:
        """Of two choices from one drop-down list, the last stands."""
        opener = len(self.kept) - 2
        at = self._earlier_like(opener) if opener >= 0 and self.kept[opener].role == Role.DROP_DOWN else None
        if at is not None and at + 1 < opener and self.kept[at + 1].role == Role.OPTION:
            field = self.kept[opener].control
            chosen_too = field and (field.value or "").count(",")  # A list of tags takes several.
            if not chosen_too and self.kept[at + 1].label not in (self.kept[-1].shown or ""):
                del self.kept[at : at + 2]

    def _reselect(self) -> None:
        """One selection replaces the other."""
        move = self.kept[-1]
        if len(self.kept) < 2 or move.action.modifiers or move.kind == "scroll":
            return
        earlier = self.kept[-2]
        one, other = earlier.control, move.control
        if earlier.kind != "click" or earlier.role != move.role or not (one and other) or earlier.unfolds:
            return
        if move.role == Role.CELL:
            replaces = not (len(self.kept) > 2 and self.kept[-3].kind == "type")
        else:
            same_table = (
                one.row and other.row and abs(one.row.box.left - other.row.box.left) <= 2 and one.row != other.row
            )
            replaces = bool(
                same_table and one.is_data and not earlier.difference.added and not earlier.difference.moved_on
            )
        if replaces and not earlier.changes_place:
            del self.kept[-2]

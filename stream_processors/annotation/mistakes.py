"""Takes out of a task what was cancelled, refused, undone or typed over, and words a caution for it."""

import numpy as np

from deskwise.screen import boxes, words
from deskwise.screen.changes import changed_pixels, is_alike
from deskwise.stream_processors.annotation import messages
from deskwise.stream_processors.annotation.moves import Move
from deskwise.stream_processors.annotation.sight import Sight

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
_PASSIVE = ("area", "text area", "title bar", "scroll bar", "cell", "header", "field", "list item")
_LONGEST_FORM = 40
_RESTORED = 0.4
"""The share of a move's changed pixels that an undo must take back. Toolbars and status bars stay changed."""


def is_aimless(move: Move) -> bool:
    if move.kind in ("click", "drag", "double_click"):
        moved = move.kind == "drag" and move.role == "list item"
        return move.role in _PASSIVE and not move.action.changes_window and not moved
    return move.kind == "scroll" or move.chord in _WANDERING


def _comes_again(move: Move, later: list[Move]) -> bool:
    return any((one.label, one.chord) == (move.label, move.chord) for one in later)


def _is_in_menu(move: Move) -> bool:
    action = move.action
    return bool(action.scene.menu_at(action.point) if action.point else action.scene.menus) and move.role != "menu"


def _path_of(moves: list[Move]) -> str:
    """How a caution names moves. It leaves out what was typed."""
    if moves[0].kind == "type":
        return f"Typing in “{moves[0].label}”"
    if moves[0].chord:
        return f"Pressing {moves[0].chord}"
    path = [
        moves[0].label,
        *(
            move.label
            for move in moves[1:]
            if move.role == "menu item" and move.action.scene.window.id == moves[0].action.scene.window.id
        ),
    ]
    return f"“{' > '.join(path)}”"


class Sieve:
    def __init__(self, sight: Sight, label: str | None) -> None:
        self.kept: list[Move] = []
        self.cautions: list[str] = []
        self._sight = sight
        self._label = label

    def take(self, move: Move, later: list[Move]) -> None:
        self.kept.append(move)
        if move.action.changes_window and self._closes_dialog(later):
            return
        if self._backs_out(later):
            return
        if move.chord == "ctrl+z" or (move.kind == "click" and words.is_undo(move.label)):
            self._undo(later)
        elif move.role == "check box":
            self._untick()
        elif move.kind == "type":
            self._retype()
        elif move.role in ("button", "text", "link") or move.chord == "enter":
            self._refusal(later)
        elif move.role == "cell" and not move.action.modifiers and len(self.kept) > 1:
            earlier = self.kept[-2]
            typing = len(self.kept) > 2 and self.kept[-3].kind == "type"
            if earlier.role == "cell" and earlier.kind == "click" and not typing:
                del self.kept[-2]  # One selection replaces the other.

    def _start(self, at: int) -> int:
        """Where the command that ends with move `at` begins: back through its dialog and its menus."""
        window = self.kept[at].action.outcome.window
        if self.kept[at].action.changes_window and self.kept[at].action.scene.window.dialog:
            at = next((one for one in range(at, -1, -1) if self.kept[one].action.scene.window.id == window.id), at)
        return self._menu_start(at)

    def _menu_start(self, at: int) -> int:
        while at and self.kept[at - 1].action.outcome.menus and _is_in_menu(self.kept[at]):
            at -= 1
        return at

    def _closes_dialog(self, later: list[Move]) -> bool:
        """Drops a dialog that was cancelled, closed unused, or was an error."""
        closer = self.kept[-1]
        dialog, owner = closer.action.scene.window, closer.action.outcome.window
        opened = len(self.kept) - 2
        while opened >= 0 and self.kept[opened].action.scene.window.id != owner.id:
            opened -= 1
        if opened < 0 or dialog.app != owner.app or not self.kept[opened].action.changes_window:
            return False
        if not (dialog.dialog or closer.role == "button" or closer.chord):
            return False
        start, inner = self._menu_start(opened), self.kept[opened + 1 : -1]
        route, label = _path_of(self.kept[start : opened + 1]), closer.label.lower()
        title = f"the “{dialog.title}” dialog" if dialog.title else "a dialog"
        used = any(move.role == "list item" or not (is_aimless(move) or move.role == "tab") for move in inner)
        escaped = closer.chord == "escape"
        if not used and (label in words.ACCEPTS | words.CLOSES or closer.chord in ("enter", "escape", "space")):
            message = messages.dialog_message(closer.action, self._sight)
            if (words.is_error(dialog.title) or words.is_error(message)) and not (
                messages.dialog_buttons(closer.action, self._sight) & words.REFUSES
            ):
                self.cautions.append(
                    f"{route} gave an error when it came too early or after wrong input: “{message or dialog.title}”"
                )
                del self.kept[start:]
                return True
        # A No may be the answer that the task needs, unless the same question then gets a Yes.
        relents = _comes_again(self.kept[opened], later) and any(move.label.lower() in ("yes", "是") for move in later)
        if label in words.REFUSES and not used and relents:
            del self.kept[start:]
            return True
        if label in words.CANCELS or escaped or label in words.CLOSES:
            applied = any(move.role == "button" or move.chord == "enter" for move in inner)
            if used and (
                (applied and (label not in words.CANCELS or self._left_a_mark(opened))) or label in words.CLOSES
            ):
                return False
            if used and escaped and not messages.dialog_buttons(closer.action, self._sight) & words.CANCELS:
                return False  # With no Cancel button, its changes took effect at once.
            if not used and start == 0 and not later and (self._label or label in words.CLOSES):
                return False  # To look at it was the task.
            self._drop_cancelled(opened, title, later)
            return True
        return False

    def _drop_cancelled(self, opened: int, what: str, later: list[Move]) -> None:
        start = self._menu_start(opened)
        if not _comes_again(self.kept[opened], later):
            route = _path_of(self.kept[start : opened + 1])
            self.cautions.append(f"{route} opens {what}, which this task doesn't need; it was cancelled.")
        del self.kept[start:]

    def _backs_out(self, later: list[Move]) -> bool:
        """Drops a dialog or a form that the window draws itself, if cancelling it left all as it had been."""
        closer = self.kept[-1]
        escaped = closer.chord == "escape"
        if closer.action.changes_window or not (escaped or closer.label.lower() in words.CANCELS):
            return False
        for at in range(len(self.kept) - 2, max(-1, len(self.kept) - _LONGEST_FORM), -1):
            move = self.kept[at]
            if move.action.changes_window or move.chord in ("enter", "ctrl+s"):
                return False
            if self.kept[self._menu_start(at)].role in ("button", "link", "text", "menu"):
                if not self._returns_to(self._menu_start(at)) or (self._label and not (at or later)):
                    return False
                if escaped and not messages.vanished_buttons(closer.action, self._sight) & words.CANCELS:
                    return False  # It only answered the command.
                self._drop_cancelled(at, "a dialog or a form", later)
                return True
            if escaped and not is_aimless(move):
                return False  # Its changes may have taken effect at once.
        return False

    def _returns_to(self, at: int) -> bool:
        """Whether the window looks as it did before move `at`, apart from the focus and what the pointer lit up."""
        film, opener, closer = self._sight.film, self.kept[at], self.kept[-1].action
        if not film.change(closer.before, closer.after).amount or not film.shows(opener.action.before):
            return False
        moments = [opener.action.before, *(move.action.after for move in self.kept[max(at - 1, 0) : at])]
        window = self._sight.window(closer.after, closer.outcome)
        touched = [boxes.grown(opener.target.box, 8)] if opener.target else []
        return all(
            any(boxes.within(part, box) for box in touched)
            or any(is_alike(*(boxes.cut(film.picture(one), part) for one in (then, closer.after))) for then in moments)
            for part in film.change(opener.action.before, closer.after).inside(window)
        )

    def _left_a_mark(self, opened: int) -> bool:
        inner = self.kept[opened + 1 : -1]
        return any(
            move.label.lower() in words.ACCEPTS or words.starts_with_verb(move.label)
            for move in inner
            if move.role == "button"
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
        if self.kept[earlier].chord in ("enter", "tab") and first and self.kept[first - 1].role == "cell":
            first -= self.kept[first - 1].kind == "type"
        if redone or not self._is_restored(self.kept[first], self.kept[earlier], undo):
            return
        if (
            later
            and later[0].chord == "ctrl+z"
            and not self._is_restored(self.kept[first], self.kept[earlier], undo, 0.8)
        ):
            return  # Typing is taken back a word at a time.
        self.cautions.append(f"{_path_of(self.kept[first : earlier + 1])} was a mistake and was undone; leave it out.")
        del self.kept[first:]

    def _is_restored(self, first: Move, last: Move, undo: Move, share: float = _RESTORED) -> bool:
        film = self._sight.film
        before, done, undone = (film.picture(at) for at in (first.action.before, last.action.after, undo.action.after))
        if not before.shape == done.shape == undone.shape:
            return True
        window = self._sight.window(first.action.before, first.action.scene)
        changed = changed_pixels(before, done, window) > 0
        return not changed.any() or bool(np.mean(changed_pixels(before, undone, window)[changed] == 0) >= share)

    def _same_control(self) -> int | None:
        """The last earlier move like the newest, if nothing since has put its result to use."""
        move = self.kept[-1]
        for at in range(len(self.kept) - 2, -1, -1):
            earlier = self.kept[at]
            if earlier.action.changes_window or earlier.role in ("button", "text", "link", "menu", "tab", "list item"):
                break
            if earlier.chord and earlier.chord not in ("tab", "shift+tab", "ctrl+a", "backspace", "delete"):
                break
            if (earlier.kind, earlier.label, earlier.role) == (move.kind, move.label, move.role):
                near = earlier.target and move.target and boxes.overlaps(earlier.target.box, move.target.box)
                return at if near else None
        return None

    def _untick(self) -> None:
        at = self._same_control()
        if at is not None and {move.target and move.target.ticked for move in (self.kept[at], self.kept[-1])} == {
            True,
            False,
        }:
            self.cautions.append(
                f"“{self.kept[at].label}” was switched by mistake and switched back; leave it as it is."
            )
            del self.kept[-1], self.kept[at]

    def _retype(self) -> None:
        """A value that was typed over is no step."""
        move = self.kept[-1]
        at = self._same_control() if move.role == "field" else None
        if at is None or not any(one.chord == "ctrl+a" or one.kind == "double_click" for one in self.kept[-3:-1]):
            return
        clicked_again = any(one.target and one.label == move.label for one in self.kept[at + 1 : -1])
        first = at
        while (
            clicked_again
            and first
            and (self.kept[first - 1].label == move.label or self.kept[first - 1].chord == "ctrl+a")
        ):
            first -= 1
        del self.kept[first : at + 1]

    def _refusal(self, later: list[Move]) -> None:
        """A form that was sent, answered with an error in the page, and sent again."""
        move = self.kept[-1]
        if not _comes_again(move, later[1:]):
            return
        if not any(one.kind == "type" or one.role in ("check box", "drop-down list") for one in later):
            return
        for line in messages.new_lines(move.action, self._sight):
            if words.is_error(line):
                self.cautions.append(
                    f"{_path_of([move])} gave an error when it came too early or after wrong input: “{line}”"
                )
                self.kept.pop()
                return

"""Lets through the input that recorded windows take, with the records that must come before it."""

import time
from collections.abc import Callable
from typing import Any, NamedTuple

from deskwise.privacy.text import scrub
from deskwise.producers.capture.bursts import Bursts
from deskwise.producers.capture.desktop import DesktopBackend, Motion, Press, Stroke, Tree, Wheel
from deskwise.producers.capture.outbox import Outbox
from deskwise.producers.capture.window_tracker import TrackedWindow, WindowTracker
from deskwise.schemas.activity import Accessible, Elsewhere, Key, Pointer, Popups, Window

_DOUBLE_CLICK = 0.5
"""Seconds within which a second press at one place is on what the first was."""
_TWITCH = 4
"""Pixels that a hand moves the pointer while it clicks."""
_KEPT_IN_SECRET_FIELDS = {"enter", "tab", "escape"}
_OPERATED_BY_SPACE = {"push button", "toggle button", "check box", "radio button"}
_MOST_TITLE = 1000


class _Hover(NamedTuple):
    surface: int
    x: int
    y: int
    element: Accessible | None
    known_at: float
    good_until: float = float("inf")


class InputFilter:
    """`prepare(at, window, separator)` comes before each input. It ends the burst, and writes a frame of the screen."""

    def __init__(
        self,
        screen: DesktopBackend,
        tree: Tree,
        tracker: WindowTracker,
        outbox: Outbox,
        bursts: Bursts,
        prepare: Callable[[float, TrackedWindow, str], None],
    ) -> None:
        self._screen, self._tree, self._tracker = screen, tree, tracker
        self._outbox, self._bursts, self._prepare = outbox, bursts, prepare
        self.pointer: Motion | None = None
        self.reset()

    def reset(self) -> None:
        """Forgets what readers have been told, so that it is said again."""
        self._window: dict[str, Any] | None = None
        self._active: dict[str, Any] | None = None
        self._popups: dict[str, Any] = {"menus": (), "tooltips": ()}
        self._hover: _Hover | None = None
        self._held: dict[str, TrackedWindow] = {}
        self._away = self._in_menu_by_key = False

    def follow(self, at: float) -> None:
        """Writes what a refresh of the window tracker has changed."""
        active = self._tracker.front
        # Between a dialog and its window, nothing has the focus for a moment. That is no switch.
        if active or not self._tracker.seen.get((self._window or {}).get("id", 0)):
            fields = self._describe(active and self._tracker.window_of(active))
            if fields != self._active and (active or not any(seen.app for seen in self._tracker.seen.values())):
                self._active, self._hover = fields, self._hover if self._same_place(fields) else None
                self._announce(fields, at)
        popups = {"menus": self._tracker.popups("menu"), "tooltips": self._tracker.popups("tooltip")}
        if popups != self._popups:
            self._popups = popups
            self._outbox.put(Popups, at, **popups)

    def repeat_popups(self, at: float) -> None:
        """For a reader that starts at the full frame just written."""
        if any(self._popups.values()):
            self._outbox.put(Popups, at, **self._popups)

    def rest(self, *, moved: bool) -> bool:
        """Learns what is under the pointer while it rests, which a click may change. False if unknown."""
        self._hover = None
        if not (pointer := self.pointer) or self._held:
            return True
        seen = self._tracker.under(pointer.x, pointer.y)
        if not seen or not seen.app:
            return True
        element = self._element(seen, pointer.x, pointer.y, clicked=False)
        self._hover = _Hover(seen.surface.id, pointer.x, pointer.y, element, time.monotonic())
        if moved and self._window and self._window["app"] == seen.app and self._bursts.window is None:
            self._outbox.put(Pointer, pointer.at, action="hover", x=pointer.x, y=pointer.y, element=element)
        return element is not None

    def press(self, press: Press) -> None:
        where = {"x": press.x, "y": press.y, "button": press.button, "modifiers": press.modifiers}
        if not press.down:
            if seen := self._held.pop(press.button, None):
                under = self._tracker.under(press.x, press.y)
                if under and not under.app:
                    left, top, width, height = seen.box
                    where["x"] = min(max(press.x, left), left + width - 1)
                    where["y"] = min(max(press.y, top), top + height - 1)
                self._outbox.put(Pointer, press.at, action="up", **where)
            return
        if not (seen := self._admit(self._tracker.under(press.x, press.y), press.at)):
            return
        hover = self._hover
        if hover and self._was_under(hover, seen, press):
            element = hover.element
        else:
            element = self._element(seen, press.x, press.y, clicked=True)
        self._hover = _Hover(seen.surface.id, press.x, press.y, element, press.at, press.at + _DOUBLE_CLICK)
        self._held[press.button], self._in_menu_by_key = seen, False
        self._outbox.put(Pointer, press.at, action="down", element=element, **where)

    def wheel(self, wheel: Wheel) -> None:
        self._hover = None
        if self._admit(self._tracker.under(wheel.x, wheel.y), wheel.at):
            self._outbox.put(Pointer, action="scroll", **wheel._asdict())

    def stroke(self, stroke: Stroke) -> None:
        self._hover = None
        if not (seen := self._tracker.find(stroke.window)) or not self._tracker.vouches_for(seen, stroke.at):
            return
        if stroke.grabbed and any(not s.app and s.surface.kind == "menu" for s in self._tracker.seen.values()):
            seen = TrackedWindow(seen.surface)
        seen = self._tracker.window_of(seen)
        if seen.app and self._bursts.window == seen.surface.id and self._bursts.takes(stroke):
            self._bursts.add(stroke, seen)
            return
        # Asked before the burst ends, which may take long enough for this key to move the focus.
        focus = self._tree.focus(seen.surface) if seen.app else None
        if not self._admit(seen, stroke.at, "\n" if stroke.key == "enter" else ""):
            return
        operates = focus is not None and stroke.key == "space" and focus.element.role in _OPERATED_BY_SPACE
        mnemonic = self._in_menu_by_key and stroke.grabbed and self._popups["menus"] and focus and not focus.secret
        if stroke.text is not None and not operates and not mnemonic:
            self._bursts.add(stroke, seen)
            return
        shortcut = bool(set(stroke.modifiers) - {"shift"})
        if focus and focus.secret and not shortcut and stroke.key not in _KEPT_IN_SECRET_FIELDS:
            return
        self._in_menu_by_key = bool(mnemonic) or stroke.modifiers == ("alt",) or stroke.key == "f10"
        chord = "+".join([*stroke.modifiers, stroke.key])
        self._outbox.put(Key, stroke.at, chord=chord, element=focus and focus.element)

    def _admit(self, seen: TrackedWindow | None, at: float, separator: str = "") -> TrackedWindow | None:
        """Writes all that precedes an input, and returns the surface that takes it if that is recorded."""
        if seen and not self._tracker.vouches_for(seen, at):
            return None
        if seen and seen.app:
            self._announce(self._describe(self._tracker.window_of(seen)), at)
            self._prepare(at, self._tracker.window_of(seen), separator)
            self._away = False
            return seen
        self._bursts.end(cut_short=True)
        # The first click on another window only switches to it, and may be a glance.
        if self._window and self._window["app"] is None and not self._away:
            self._away = True
            self._outbox.put(Elsewhere, at)
        elif seen and seen.surface.kind == "window" and seen.surface.id != (self._window or {}).get("id"):
            self._announce(self._describe(None), at)
        return None

    def _describe(self, seen: TrackedWindow | None) -> dict[str, Any]:
        if not seen or not seen.app:
            return {"app": None}
        surface = seen.surface
        # An application of the user's own making, such as a site, doesn't have its browser's version.
        version = self._screen.version(surface) if not seen.page and self._has_own_name(seen) else None
        fields = {"app": seen.app, "app_version": version, "id": surface.id, "title": surface.title}
        return fields | {"box": seen.box, "dialog": surface.owner is not None}

    def _has_own_name(self, seen: TrackedWindow) -> bool:
        return seen.surface.owner is not None or seen.app in seen.surface.names

    def _same_place(self, fields: dict[str, Any]) -> bool:
        return all(fields.get(name) == (self._window or {}).get(name) for name in ("id", "box", "title"))

    def _announce(self, fields: dict[str, Any], at: float) -> None:
        if fields == self._window:
            return
        if self._bursts.window not in (None, fields.get("id")):
            self._bursts.end(cut_short=True)
        self._window = fields
        if fields["app"]:
            fields = fields | {"title": scrub(fields["title"])[:_MOST_TITLE]}
        self._outbox.put(Window, at, **fields)

    def _was_under(self, hover: _Hover, seen: TrackedWindow, press: Press) -> bool:
        if hover.surface != seen.surface.id or not hover.known_at <= press.at <= hover.good_until:
            return False
        if hover.element and hover.element.box and not hover.element.box.contains(press.x, press.y):
            return False
        return hover.element is not None and max(abs(hover.x - press.x), abs(hover.y - press.y)) <= _TWITCH

    def _element(self, seen: TrackedWindow, x: int, y: int, *, clicked: bool) -> Accessible | None:
        window = self._tracker.window_of(seen).surface
        if seen.surface.kind == "menu":
            return self._tree.menu_item(window, x, y, self.pointer.at if self.pointer else time.monotonic())
        return self._tree.element_at(window, x, y, clicked=clicked) if window.inner.contains(x, y) else None

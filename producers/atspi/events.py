"""Follows AT-SPI events: the focus, the menu item under the pointer, text that a field received, and any change."""

import time
from collections import deque
from typing import Any, NamedTuple

from deskwise.producers.atspi.bus import Bus
from deskwise.producers.atspi.messages import BusCall, Ref

_DAEMON = ("org.freedesktop.DBus", "/org/freedesktop/DBus")
_REGISTRY = ("org.a11y.atspi.Registry", "/org/a11y/atspi/registry")
_EVENTS = ("state-changed", "text-changed", "children-changed", "property-change", "active-descendant-changed")
_OBJECT_EVENTS = "type='signal',interface='org.a11y.atspi.Event.Object'"
_MOST_EDITS = 4096
_MOST_TOUCHED = 20_000
_MOST_ACTIVE = 256


class TextEdit(NamedTuple):
    at: float
    ref: Ref
    inserted: bool
    text: str


def ask_daemon(method: str, argument: str) -> BusCall:
    return BusCall(_DAEMON, _DAEMON[0], method, "s", (argument,))


class AtspiEvents:
    def __init__(self) -> None:
        self.bus = Bus(self._hear)
        self.focus: dict[str, Ref] = {}
        """By application."""
        self.focus_changes = 0
        self.highlights: deque[tuple[float, Ref]] = deque(maxlen=4)
        self.edits: deque[TextEdit] = deque(maxlen=_MOST_EDITS)
        self.departed: set[str] = set()
        self.arrivals = 0
        self.lately_focused: deque[Ref] = deque(maxlen=8)
        self.touched: set[Ref] = set()
        """Objects that have announced a change. Whoever reads them again empties this."""
        self.appeared: deque[Ref] = deque(maxlen=16)
        """The last objects that said that they now show."""
        self.active: dict[Ref, Ref] = {}
        """The current cell of each sheet or table."""
        self._followed: set[str] = set()
        rules = [
            f"{_OBJECT_EVENTS},member='StateChanged',arg0='focused'",
            "type='signal',interface='org.freedesktop.DBus',member='NameOwnerChanged'",
        ]
        registrations = [
            BusCall(_REGISTRY, _REGISTRY[0], "RegisterEvent", "s", (f"object:{name}",)) for name in _EVENTS
        ]
        self.bus.ask([*(ask_daemon("AddMatch", rule) for rule in rules), *registrations], timeout=20)

    def follow(self, application: str) -> None:
        """Changes other than the focus are heard only from applications that have a recorded window."""
        if application not in self._followed:
            self._followed.add(application)
            self.bus.ask([ask_daemon("AddMatch", rule) for rule in self._rules(application)])

    def forget(self, application: str) -> None:
        self.focus.pop(application, None)
        if application in self._followed:
            self._followed.remove(application)
            self.bus.ask([ask_daemon("RemoveMatch", rule) for rule in self._rules(application)])

    def had_focus(self, ref: Ref) -> None:
        self.focus[ref[0]] = ref
        if ref in self.lately_focused:
            self.lately_focused.remove(ref)
        self.lately_focused.append(ref)

    @staticmethod
    def _rules(application: str) -> list[str]:
        members = ("TextChanged", "StateChanged", "ChildrenChanged", "PropertyChange", "ActiveDescendantChanged")
        return [f"{_OBJECT_EVENTS},sender='{application}',member='{member}'" for member in members]

    def _hear(self, ref: Ref, member: str, body: tuple[Any, ...]) -> None:
        if member == "NameOwnerChanged":
            self.arrivals += 1
            if not body[2]:
                self.departed.add(body[0])
        if len(body) < 4:
            return
        if len(self.touched) < _MOST_TOUCHED:
            self.touched.add(ref)
        if member == "ActiveDescendantChanged":
            if isinstance(cell := body[3][1], tuple):
                self.active.pop(ref, None)
                self.active = dict([*self.active.items(), (ref, cell)][-_MOST_ACTIVE:])
        elif member == "TextChanged":
            if isinstance(text := body[3][1], str):
                self.edits.append(TextEdit(time.monotonic(), ref, body[0].startswith("insert"), text[:2000]))
        elif member == "StateChanged" and body[0] == "showing" and body[1]:
            self.appeared.append(ref)
        elif member == "StateChanged" and body[0] in ("focused", "selected"):
            if body[1]:
                self.highlights.append((time.monotonic(), ref))
            if body[0] == "focused":
                self.focus_changes += 1
                if body[1]:
                    self.had_focus(ref)
                elif self.focus.get(ref[0]) == ref:
                    del self.focus[ref[0]]

"""Reduces input to actions: clicks, double and right clicks, drags, merged scrolls, keys and typing."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from deskwise.schemas.activity import (
    Accessible,
    Activity,
    Box,
    Frame,
    Key,
    Pause,
    Pointer,
    Popups,
    Snapshot,
    Typing,
    Window,
)
from deskwise.schemas.entry import Action
from deskwise.schemas.segment import Segment
from deskwise.screen.boxes import Point, grown, within
from deskwise.stream_processors.annotation.frames import FrameSequence
from deskwise.stream_processors.annotation.snapshots import SnapshotSequence

_DOUBLE_CLICK_SECONDS = 0.4  # between presses; GTK's and Qt's default
_DOUBLE_CLICK_PIXELS = 5
_DRAG_PIXELS = 10  # a hand slips less than this during a click
_SCROLL_PIXELS = 150  # further apart, the wheel turns over something else
_TALLEST_TOOLTIP = 40
_MENU_GAP = 70  # pixels above or below a click; a large button is in between
_RESTS_KEPT = 8
_CORRECTIONS = frozenset({"backspace", "delete", "left", "right", "home", "end", "ctrl+backspace"})


@dataclass(frozen=True, slots=True)
class Foreground:
    """What was in front at one moment."""

    window: Window
    menus: tuple[Box, ...] = ()
    """In the order in which they opened."""
    tooltips: tuple[Box, ...] = ()

    def shows(self, menu: Box) -> bool:
        """A list that shrinks as one types is still the same list."""
        return any(within(menu, one) or within(one, menu) for one in self.menus if abs(one.left - menu.left) <= 8)

    def menu_at(self, point: Point | None) -> Box | None:
        return next((menu for menu in reversed(self.menus) if point and menu.contains(*point)), None)


class Rest(NamedTuple):
    """Where and when the pointer came to rest."""

    point: Point
    at: float
    element: Accessible | None


@dataclass(slots=True)
class InputAction:
    """`before`, `done`, `after`, `until` and `moved_on` are pictures of the frame sequence."""

    kind: Action
    began: float
    ended: float
    foreground: Foreground
    outcome: Foreground
    """The foreground that the next action found."""
    before: int
    done: int
    """When its input ended."""
    after: int = -1
    """When the application had answered."""
    until: int = -1
    """When the next action began."""
    followed_at: float = math.inf
    """The time at which it did."""
    moved_on: int | None = None
    """When the pointer next came to rest somewhere else."""
    point: Point | None = None
    end: Point | None = None
    text: str | None = None
    """The chord, the scroll's direction, or what was typed if the recorder could tell."""
    secret: bool = False
    element: Accessible | None = None
    modifiers: tuple[str, ...] = ()
    middle: bool = False
    count: int = 1
    """Of presses, or of wheel notches."""
    rests: list[Rest] = field(default_factory=list)
    """Where the pointer came to rest on its way here."""
    tooltip: tuple[int, Box] | None = None
    """The picture and the box of a tooltip that showed here just before."""
    first_menu: Box | None = None
    """The one that it opened itself. Hovering may have opened others since."""

    @property
    def opens_menu(self) -> bool:
        """A popup that comes away from the click or with a new page, like an offer to save a password, is no menu."""
        new = [menu for menu in self.outcome.menus if not self.foreground.shows(menu)]
        if not new or not self.point or self.foreground.menus:
            return bool(new)
        near = any(grown(menu, 0, _MENU_GAP).contains(menu.left, self.point[1]) for menu in new)
        return near and self.foreground.window.title.strip("*• ") == self.outcome.window.title.strip("*• ")

    @property
    def changes_window(self) -> bool:
        before, after = self.foreground.window, self.outcome.window
        return (before.app, before.id) != (after.app, after.id) or (not before.id and before.dialog != after.dialog)


@dataclass(slots=True)
class ReducedSegment:
    actions: list[InputAction]
    frames: FrameSequence
    snapshots: SnapshotSequence
    paused: bool
    """Its user paused the recorder between two actions."""


def reduce(segment: Segment, activity: Iterable[Activity]) -> ReducedSegment:
    reducer = _Reducer(segment)
    for event in activity:
        reducer.take(event)
    reducer.settle()
    return ReducedSegment(
        [action for action in reducer.actions if action.count], reducer.frames, reducer.snapshots, reducer.gap
    )


def _are_parts(one: Accessible, other: Accessible) -> bool:
    """The day and the month of a date field are controls to the tree, but not to people."""
    if not (one.box and other.box) or {one.role, other.role} != {"spin button"}:
        return False
    return one.box.top == other.box.top and abs(one.box.left - other.box.left) <= 4 * one.box.height


def _uses(event: Pointer | Key | Typing, popup: Box) -> bool:
    if isinstance(event, Pointer):
        return popup.contains(event.x, event.y)
    return isinstance(event, Key) and event.chord == "escape"


class _Reducer:
    def __init__(self, segment: Segment) -> None:
        self.frames = FrameSequence()
        self.snapshots = SnapshotSequence()
        self.actions: list[InputAction] = []
        self.gap = False
        self._first = segment.first.seq
        self._foreground = Foreground(segment.window)
        self._paused = False
        self._pressed: InputAction | None = None
        self._rests: list[Rest] = []
        self._tooltip: tuple[int, Box] | None = None
        self._bursts: dict[int, str | None] = {}
        self._wheel = (0, 0)
        self._doubtful: tuple[Box, ...] = ()

    def take(self, event: Activity) -> None:
        if isinstance(event, Frame):
            self.frames.add(event)
            if self._foreground.tooltips:
                self._tooltip = (self.frames.latest, self._foreground.tooltips[-1])
        elif isinstance(event, Popups):
            self._pop_up(event)
        elif isinstance(event, Snapshot):
            self.snapshots.add(event)
        elif event.seq < self._first:
            # Earlier input is another task's, but the pointer may already have opened a menu for this one.
            if isinstance(event, Pointer) and event.action == "hover":
                self._point(event)
            elif isinstance(event, Pointer | Key | Typing):
                self._rests = []
        elif isinstance(event, Window):
            # While a dialog closes, or the user glances elsewhere, the front window may be none of ours.
            if event.app is not None:
                self._foreground = replace(self._foreground, window=event)
        elif isinstance(event, Pause):
            self._paused |= event.reason == "user"
        elif isinstance(event, Pointer):
            self._point(event)
        elif isinstance(event, Key):
            self._key(event)
        elif isinstance(event, Typing):
            self._type(event)

    def _pop_up(self, event: Popups) -> None:
        kept = tuple(menu for menu in self._foreground.menus if menu in event.menus)
        new = tuple(menu for menu in event.menus if menu not in kept)
        # Some toolkits don't mark their tooltips. A lone row counts as one until it is used as a menu.
        self._doubtful = new if not kept and len(new) == 1 and new[0].height <= _TALLEST_TOOLTIP else ()
        tooltips = event.tooltips + self._doubtful
        self._foreground = replace(self._foreground, menus=() if self._doubtful else kept + new, tooltips=tooltips)
        if tooltips:
            self._tooltip = (self.frames.latest, tooltips[-1])
        if new and not self._doubtful and self.actions and not self.actions[-1].first_menu:
            self.actions[-1].first_menu = new[0]

    def settle(self, at: float = math.inf) -> None:
        if self.actions:
            self.actions[-1].followed_at = at
            self.actions[-1].outcome, self.actions[-1].until = self._foreground, self.frames.latest

    def _begin(self, kind: Action, event: Pointer | Key | Typing) -> InputAction:
        if self._doubtful and _uses(event, self._doubtful[0]):
            self._foreground = replace(self._foreground, menus=self._doubtful, tooltips=())
        self.settle(event.at)
        self.gap |= self._paused and bool(self.actions)
        now = self.frames.latest
        action = InputAction(
            kind, event.at, event.at, self._foreground, self._foreground, now, now, element=event.element
        )
        if isinstance(event, Pointer):
            action.point, action.modifiers = (event.x, event.y), event.modifiers
            action.rests, action.tooltip = self._rests, self._tooltip
        self._paused, self._rests, self._tooltip, self._bursts = False, [], None, {}
        self.actions.append(action)
        return action

    def _last(self, *kinds: Action) -> InputAction | None:
        return self.actions[-1] if self.actions and self.actions[-1].kind in kinds else None

    def _extend(self, action: InputAction, at: float) -> None:
        action.ended, action.done, action.moved_on = at, self.frames.latest, None

    def _point(self, event: Pointer) -> None:
        point = (event.x, event.y)
        if event.action == "hover":
            if self._rests and math.dist(self._rests[-1].point, point) > 16 and not self._foreground.tooltips:
                self._tooltip = None
            self._rests = [*self._rests[1 - _RESTS_KEPT :], Rest(point, event.at, event.element)]
            if self.actions and self.actions[-1].moved_on is None and not self._pressed:
                self.actions[-1].moved_on = self.frames.latest
        elif event.action == "scroll":
            self._scroll(event)
        elif event.action == "down":
            self._press(event)
        elif (pressed := self._pressed) and pressed.point:
            self._pressed = None
            self._extend(pressed, event.at)
            if math.dist(pressed.point, point) < _DRAG_PIXELS:
                return
            if self._foreground.menu_at(point) and self._foreground.menu_at(point) not in pressed.foreground.menus:
                self._begin("click", event)  # Pressed on a menu and released on its item: two clicks do the same.
            elif pressed.kind != "right_click" and not pressed.foreground.menu_at(pressed.point):
                pressed.kind, pressed.end = "drag", point

    def _press(self, event: Pointer) -> None:
        last = self._last("click", "double_click")
        if (
            last
            and last.point
            and event.button != "right"
            and event.at - last.began <= _DOUBLE_CLICK_SECONDS * last.count
            and math.dist(last.point, (event.x, event.y)) <= _DOUBLE_CLICK_PIXELS
            and last.foreground.window.id == self._foreground.window.id
            and last.foreground.menu_at(last.point) == self._foreground.menu_at(last.point)
        ):
            last.kind, last.count = "double_click", last.count + 1
            self._pressed = last
            self._extend(last, event.at)
            return
        self._pressed = self._begin("right_click" if event.button == "right" else "click", event)
        self._pressed.middle = event.button == "middle"

    def _scroll(self, event: Pointer) -> None:
        action = self._last("scroll")
        if not (action and action.point and math.dist(action.point, (event.x, event.y)) <= _SCROLL_PIXELS) or (
            action.modifiers != event.modifiers
        ):
            action, self._wheel = self._begin("scroll", event), (0, 0)
        across, up = self._wheel = (self._wheel[0] + event.dx, self._wheel[1] + event.dy)
        action.count = max(abs(across), abs(up))
        action.text = ("up" if up > 0 else "down") if abs(up) >= abs(across) else ("right" if across > 0 else "left")
        self._extend(action, event.at)

    def _key(self, event: Key) -> None:
        typing = self._last("type")
        if typing and typing.text is None and event.chord in _CORRECTIONS and not typing.secret:
            self._extend(typing, event.at)  # The text is read off the screen, as it ends up.
        else:
            self._begin("key", event).text = event.chord

    def _type(self, event: Typing) -> None:
        action = self._last("type")
        if action is None or (event.burst not in self._bursts and not self._same_field(action, event)):
            action = self._begin("type", event)
        if event.text is None or event.burst not in self._bursts:
            self._extend(action, event.at)
        self._bursts[event.burst] = event.text
        action.secret |= event.secret
        action.element = event.element or action.element
        texts = list(self._bursts.values())
        action.text = None if None in texts or action.secret else "".join(text or "" for text in texts)

    def _same_field(self, action: InputAction, event: Typing) -> bool:
        one, other = action.element, event.element
        same = one is None or other is None or (one.name, one.box) == (other.name, other.box) or _are_parts(one, other)
        return same and action.foreground.window.id == self._foreground.window.id

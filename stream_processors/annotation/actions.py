"""Reduces input to actions: clicks, double and right clicks, drags, merged scrolls, keys and typing."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import TypeVar, cast

from deskwise.schemas.activity import (
    Accessible,
    Activity,
    Box,
    Frame,
    Key,
    Pause,
    Pointer,
    Popups,
    Typing,
    Window,
)
from deskwise.schemas.entry import Action as Kind
from deskwise.schemas.segment import Segment
from deskwise.screen.boxes import Point, grown, shrunk
from deskwise.stream_processors.annotation.film import Film

_DOUBLE_CLICK_SECONDS = 0.4  # between presses; GTK's and Qt's default
_DOUBLE_CLICK_PIXELS = 5
_DRAG_PIXELS = 10  # a hand slips less than this during a click
_SCROLL_PIXELS = 150  # further apart, the wheel turns over something else
_TALLEST_TOOLTIP = 40
_NARROWEST_NUMBER = 44  # pixels, with its arrows
_MENU_GAP = 70  # pixels above or below a click; a large button is in between
_Event = TypeVar("_Event", bound=Activity)
_CORRECTIONS = frozenset({"backspace", "delete", "left", "right", "home", "end", "ctrl+backspace"})


@dataclass(frozen=True, slots=True)
class Scene:
    """What was in front at one moment."""

    window: Window
    menus: tuple[Box, ...] = ()
    """In the order in which they opened."""
    tooltips: tuple[Box, ...] = ()

    def menu_at(self, point: Point | None) -> Box | None:
        return next((menu for menu in reversed(self.menus) if point and menu.contains(*point)), None)


@dataclass(slots=True)
class Action:
    """`before`, `done`, `after`, `until` and `moved_on` are pictures of the film."""

    kind: Kind
    began: float
    ended: float
    scene: Scene
    outcome: Scene
    """The scene that the next action found."""
    before: int
    done: int
    """When its input ended."""
    after: int = -1
    """When the application had answered."""
    until: int = -1
    """When the next action began."""
    moved_on: int | None = None
    """When the pointer next came to rest somewhere else."""
    point: Point | None = None
    end: Point | None = None
    text: str | None = None
    """The chord, the scroll's direction, or what was typed if the recorder could tell."""
    secret: bool = False
    element: Accessible | None = None
    modifiers: tuple[str, ...] = ()
    count: int = 1
    """Of presses, or of wheel notches."""
    rests: list[Point] = field(default_factory=list)
    """Where the pointer came to rest on its way here."""
    tooltip: tuple[int, Box] | None = None
    """The picture and the box of a tooltip that showed here just before."""
    first_menu: Box | None = None
    """The one that it opened itself. Hovering may have opened others since."""

    @property
    def opens_menu(self) -> bool:
        """A popup that comes away from the click or with a new page, like an offer to save a password, is no menu."""
        new = [menu for menu in self.outcome.menus if menu not in self.scene.menus]
        if not new or not self.point or self.scene.menus:
            return bool(new)
        near = any(grown(menu, 0, _MENU_GAP).contains(menu.left, self.point[1]) for menu in new)
        return near and self.scene.window.title.strip("*• ") == self.outcome.window.title.strip("*• ")

    @property
    def changes_window(self) -> bool:
        before, after = self.scene.window, self.outcome.window
        return (before.app, before.id) != (after.app, after.id) or (not before.id and before.dialog != after.dialog)


@dataclass(slots=True)
class Recording:
    actions: list[Action]
    film: Film
    paused: bool
    """Its user paused the recorder between two actions."""


def reduce(segment: Segment, activity: Iterable[Activity]) -> Recording:
    reducer = _Reducer(segment)
    for event in activity:
        reducer.take(event)
    reducer.settle()
    return Recording([action for action in reducer.actions if action.count], reducer.film, reducer.gap)


def _shrunk(event: _Event, scale: int) -> _Event:
    """The record with its points and boxes in the film's pixels."""
    if scale <= 1:
        return event
    update: dict[str, object] = {}
    if isinstance(event, Pointer):
        update |= {"x": event.x // scale, "y": event.y // scale}
    if isinstance(event, Pointer | Key | Typing) and event.element and event.element.box:
        update["element"] = event.element.model_copy(update={"box": shrunk(event.element.box, scale)})
    if isinstance(event, Window) and event.box:
        update["box"] = shrunk(event.box, scale)
    if isinstance(event, Popups):
        update["menus"] = tuple(shrunk(box, scale) for box in event.menus)
        update["tooltips"] = tuple(shrunk(box, scale) for box in event.tooltips)
    return cast(_Event, event.model_copy(update=update))


def _whole(element: Accessible | None) -> Accessible | None:
    """The month of a date field is a control to the tree. To people it is not, so the pixels name the field."""
    part = element and element.role == "spin button" and element.box and element.box.width < _NARROWEST_NUMBER
    return None if part else element


def _uses(event: Pointer | Key | Typing, popup: Box) -> bool:
    if isinstance(event, Pointer):
        return popup.contains(event.x, event.y)
    return isinstance(event, Key) and event.chord == "escape"


class _Reducer:
    def __init__(self, segment: Segment) -> None:
        self.film = Film(segment.window.box)
        self.actions: list[Action] = []
        self.gap = False
        self._first = segment.first.seq
        self._scene = Scene(segment.window)
        self._paused = False
        self._pressed: Action | None = None
        self._rests: list[Point] = []
        self._tooltip: tuple[int, Box] | None = None
        self._bursts: dict[int, str | None] = {}
        self._wheel = (0, 0)
        self._doubtful: tuple[Box, ...] = ()

    def take(self, event: Activity) -> None:
        event = _shrunk(event, self.film.scale)
        if isinstance(event, Frame):
            unscaled = not self.film.scale
            self.film.add(event)
            if unscaled:
                self._scene = replace(self._scene, window=_shrunk(self._scene.window, self.film.scale))
            if self._scene.tooltips:
                self._tooltip = (self.film.latest, self._scene.tooltips[-1])
        elif isinstance(event, Popups):
            self._pop_up(event)
        elif event.seq < self._first:
            return
        elif isinstance(event, Window):
            # While a dialog closes, or the user glances elsewhere, the front window may be none of ours.
            if event.app is not None:
                self._scene = replace(self._scene, window=event)
        elif isinstance(event, Pause):
            self._paused |= event.reason == "user"
        elif isinstance(event, Pointer):
            self._point(event)
        elif isinstance(event, Key):
            self._key(event)
        elif isinstance(event, Typing):
            self._type(event)

    def _pop_up(self, event: Popups) -> None:
        kept = tuple(menu for menu in self._scene.menus if menu in event.menus)
        new = tuple(menu for menu in event.menus if menu not in kept)
        # Some toolkits don't mark their tooltips. A lone row counts as one until it is used as a menu.
        self._doubtful = new if not kept and len(new) == 1 and new[0].height <= _TALLEST_TOOLTIP else ()
        tooltips = event.tooltips + self._doubtful
        self._scene = replace(self._scene, menus=() if self._doubtful else kept + new, tooltips=tooltips)
        if tooltips:
            self._tooltip = (self.film.latest, tooltips[-1])
        if new and not self._doubtful and self.actions and not self.actions[-1].first_menu:
            self.actions[-1].first_menu = new[0]

    def settle(self) -> None:
        if self.actions:
            self.actions[-1].outcome, self.actions[-1].until = self._scene, self.film.latest

    def _begin(self, kind: Kind, event: Pointer | Key | Typing) -> Action:
        if self._doubtful and _uses(event, self._doubtful[0]):
            self._scene = replace(self._scene, menus=self._doubtful, tooltips=())
        self.settle()
        self.gap |= self._paused and bool(self.actions)
        now = self.film.latest
        action = Action(kind, event.at, event.at, self._scene, self._scene, now, now, element=_whole(event.element))
        if isinstance(event, Pointer):
            action.point, action.modifiers = (event.x, event.y), event.modifiers
            action.rests, action.tooltip = self._rests[-8:], self._tooltip
        self._paused, self._rests, self._tooltip, self._bursts = False, [], None, {}
        self.actions.append(action)
        return action

    def _last(self, *kinds: Kind) -> Action | None:
        return self.actions[-1] if self.actions and self.actions[-1].kind in kinds else None

    def _extend(self, action: Action, at: float) -> None:
        action.ended, action.done, action.moved_on = at, self.film.latest, None

    def _point(self, event: Pointer) -> None:
        point = (event.x, event.y)
        if event.action == "hover":
            if self._rests and math.dist(self._rests[-1], point) > 16 and not self._scene.tooltips:
                self._tooltip = None
            self._rests = [*self._rests[-8:], point]
            if self.actions and self.actions[-1].moved_on is None and not self._pressed:
                self.actions[-1].moved_on = self.film.latest
        elif event.action == "scroll":
            self._scroll(event)
        elif event.action == "down":
            self._press(event)
        elif (pressed := self._pressed) and pressed.point:
            self._pressed = None
            self._extend(pressed, event.at)
            if math.dist(pressed.point, point) < _DRAG_PIXELS:
                return
            if self._scene.menu_at(point) and self._scene.menu_at(point) not in pressed.scene.menus:
                self._begin("click", event)  # Pressed on a menu and released on its item: two clicks do the same.
            elif pressed.kind != "right_click" and not pressed.scene.menu_at(pressed.point):
                pressed.kind, pressed.end = "drag", point

    def _press(self, event: Pointer) -> None:
        last = self._last("click", "double_click")
        if (
            last
            and last.point
            and event.button != "right"
            and event.at - last.began <= _DOUBLE_CLICK_SECONDS * last.count
            and math.dist(last.point, (event.x, event.y)) <= _DOUBLE_CLICK_PIXELS
            and last.scene.window.id == self._scene.window.id
            and last.scene.menu_at(last.point) == self._scene.menu_at(last.point)
        ):
            last.kind, last.count = "double_click", last.count + 1
            self._pressed = last
            self._extend(last, event.at)
            return
        self._pressed = self._begin("right_click" if event.button == "right" else "click", event)
        if event.button == "middle":
            self._pressed.modifiers += ("the middle button",)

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
        action.element = _whole(event.element) or action.element
        texts = list(self._bursts.values())
        action.text = None if None in texts or action.secret else "".join(text or "" for text in texts)

    def _same_field(self, action: Action, event: Typing) -> bool:
        one, other = action.element, _whole(event.element)
        same = one is None or other is None or (one.name, one.box) == (other.name, other.box)
        return same and action.scene.window.id == self._scene.window.id

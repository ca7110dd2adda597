"""Gets a control into view: waits for it, reads tooltips, and scrolls. It never clicks."""

import time
from typing import NamedTuple

from deskwise.runner.finding import CAPTIONED, Finder, Spot
from deskwise.runner.live_screen import LiveScreen
from deskwise.runner.script import TargetQuery
from deskwise.runner.stops import Blame, StopError
from deskwise.runner.view import View
from deskwise.schemas.activity import Box
from deskwise.screen import boxes
from deskwise.screen.labels import is_wordy
from deskwise.vision.locating_text import agreement

_BEFORE_SEARCHING = 2.5
"""Seconds that a control has for showing up by itself, before the pointer and the wheel go looking."""
_TOOLTIP = 1.3  # seconds; toolkits wait between a half and one
_MOST_ICONS = 40
_NOTCHES = 3
"""Few enough that nothing in a low list is scrolled past unseen."""
_MOST_TURNS = 60
"""Each way. A sheet never ends."""
_TURN = 0.6  # seconds for the content to start moving


class Found(NamedTuple):
    spot: Spot
    view: View


class Seeker:
    def __init__(self, live: LiveScreen, finder: Finder) -> None:
        self._live, self._finder = live, finder
        self.pane: boxes.Point | None = None
        """Where the demonstration's last scroll was, if that pane has a name."""

    def seek(self, aim: TargetQuery, *, in_menu: bool = False, scroll: str | None = None) -> Found:
        """The one control that fits, or `StopError`. `scroll` is the way that the demonstration went to reach it."""
        started = time.monotonic()
        view, searched = self._live.settle(), False
        spots = self._finder.find(aim, view, in_menu=in_menu)
        while True:
            waited = time.monotonic() - started
            if self._finder.needs_a_tooltip(spots):
                spots = self._confirm(aim, spots, view)
                view = self._live.settle()
            if len(spots) == 1 and not spots[0].disabled:
                return Found(spots[0], view)
            if (
                not (spots or searched)
                and view.front
                and (scroll or waited > min(_BEFORE_SEARCHING, self._live.patience))
            ):
                searched = True
                spots = [] if scroll or view.menus else self._by_tooltip(aim, view)
                spots = spots or self._by_scrolling(aim, in_menu, scroll)
                view = self._live.settle()
                continue
            if waited > self._live.patience:
                raise self._failure(aim, spots, view)
            self._live.pause(0.3)
            view = self._live.settle()
            spots = self._finder.find(aim, view, in_menu=in_menu)

    @staticmethod
    def _failure(aim: TargetQuery, spots: list[Spot], view: View) -> StopError:
        if view.front is None:
            return StopError("the application is no longer in front", "environment")
        if len(spots) > 1:
            return StopError(f"{aim} is on the screen {len(spots)} times, and nothing says which is meant", "doubt")
        if spots:
            return StopError(f"{aim} is disabled", "doubt")
        # What a list holds is the user's data, which may differ with no change to the application.
        blame: Blame = "doubt" if aim.row or aim.role in ("list item", "cell") else "knowledge"
        return StopError(f"{aim} is not {'in the open menu' if view.menus else 'on the screen'}", blame)

    def _tooltip(self, icon: Box) -> str | None:
        point = boxes.centre(icon)
        before = self._live.look()
        self._live.hover(point)

        def shown() -> str | None:
            view = self._live.look()
            # Toolkits with no tooltips of their own make do with a bare popup.
            for tip in {*view.tips, *view.menus} - {*before.tips, *before.menus}:
                if boxes.distance(tip, point) <= 80:
                    screen = self._finder.screen(self._live.settle(), boxes.grown(tip, -2))
                    return next(filter(is_wordy, map(screen.read, screen.lines[:2])), None)
            return None

        return self._live.until(shown, _TOOLTIP)

    def _confirm(self, aim: TargetQuery, spots: list[Spot], view: View) -> list[Spot]:
        """An icon whose tooltip says something else is another icon."""
        if aim.element and aim.label.endswith(" in its row"):  # It had none.
            return [spot._replace(picture_score=1, role=aim.role) for spot in spots]
        tips = [(spot._replace(picture_score=1, role=aim.role), self._tooltip(spot.box)) for spot in spots]
        named = [spot for spot, tip in tips if tip and agreement(aim.label, tip)]
        return named or [spot for spot, tip in tips if not tip]

    def _by_tooltip(self, aim: TargetQuery, view: View) -> list[Spot]:
        if aim.role in CAPTIONED or (aim.element and aim.is_written) or not is_wordy(aim.label):
            return []
        screen = self._finder.screen(view)
        icons = [icon for icon in screen.icons if not screen.read(icon).isalnum() or icon.height >= 18]
        for icon in icons[:_MOST_ICONS]:
            if self._live.is_open_at(boxes.centre(icon)) and agreement(aim.label, self._tooltip(icon) or ""):
                return [Spot(icon, role="button")]
        return []

    def _by_scrolling(self, aim: TargetQuery, in_menu: bool, first: str | None) -> list[Spot]:
        view = self._live.settle()
        if aim.role == "menu" or view.front is None or (aim.role == "menu item" and not view.menus):
            return []
        # In a Tk menu the wheel chooses the item under the pointer. Toolkits with a tree are known not to do so.
        if view.menus and not (first or (in_menu and self._live.tree.title(view.front.surface))):
            return []
        point = boxes.centre(view.menus[-1]) if view.menus and in_menu else first and self.pane
        point = point or self._finder.open_ground(view)
        self._live.hover(point)
        view = self._live.settle()
        ways = {"up": ("up", "down"), "left": ("left", "right"), "right": ("right", "left")}
        for way in ways.get(first or "", ("down", "up")):
            for _ in range(_MOST_TURNS):
                self._live.scroll(point, way, _NOTCHES)
                moved = self._live.until(lambda: self._live.look().differs(view), _TURN)  # noqa: B023
                view = self._live.settle()
                if (spots := self._finder.find(aim, view, in_menu=in_menu)) or not moved:
                    break
            if spots:
                return spots
        return []

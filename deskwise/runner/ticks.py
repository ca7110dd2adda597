"""Check boxes: what state a step wants, and what state one is in, so that a run never unticks by repeating a click."""

import numpy as np
from numpy.typing import NDArray

from deskwise.runner.finding import TICKABLE, Finder, Spot
from deskwise.runner.live_screen import LiveScreen
from deskwise.runner.script import ScriptStep, TargetQuery
from deskwise.runner.seeking import Found
from deskwise.runner.stops import StopError
from deskwise.runner.view import View
from deskwise.schemas.activity import Box
from deskwise.screen import boxes
from deskwise.vision.locating import Locator
from deskwise.vision.locating_text import same_name

_SAME_RIM = 8  # levels


class Ticks:
    def __init__(self, live: LiveScreen, finder: Finder) -> None:
        self._live, self._finder = live, finder

    def wanted(self, move: ScriptStep, aim: TargetQuery) -> bool | None:
        """What the entry says; else the opposite of what its picture shows; else what is likely."""
        if move.tick is not None:
            return move.tick
        shown = self._finder.as_demonstrated(aim)
        label = shown and shown.text(aim.label)
        if shown and label and (mark := shown.mark(label[0].box)):
            # An icon looks like a ticked box, so only an empty one is proof.
            return True if not shown.is_ticked(mark) else False if aim.role == "check box" else None
        return move.presumed_tick

    def state(self, move: ScriptStep, found: Found, arrived: float) -> bool | None:
        """Whether it is ticked now. None unless it is surely a check box."""
        spot, view = found
        if spot.role == "menu item" and view.front and move.aim:
            # GTK's newer menus don't tell the tree of their ticks.
            item = self._live.tree.menu_item(view.front.surface, *spot.point, arrived)
            if item and item.role in ("check menu item", "radio menu item") and same_name(item.name, move.aim.label):
                return "checked" in item.states
        if spot.checked is not None and (spot.role in TICKABLE or move.tick is not None):
            return spot.checked
        screen, mark = self._mark(spot, view)
        if mark and (move.tick is not None or (spot.role == "menu item" and _has_empty_twin(screen, mark))):
            return screen.is_ticked(mark)
        return None

    def _mark(self, spot: Spot, view: View) -> tuple[Locator, Box | None]:
        screen = self._finder.screen(view, next((menu for menu in view.menus if menu.contains(*spot.point)), None))
        return screen, screen.mark(spot.label) if spot.label else None

    def _looks_ticked(self, spot: Spot, view: View) -> bool | None:
        screen, mark = self._mark(spot, view)
        return screen.is_ticked(mark) if mark else None

    def see_to(self, move: ScriptStep, found: Found, before: View, wanted: bool) -> None:
        """After the click. Pixels can't tell a ticked box from an icon until a click empties it; so undo that."""
        spot = found.spot
        was = self._looks_ticked(spot, found.view) if spot.checked is None else None
        if move.tick is None and was is not wanted:
            return
        patience = self._live.patience if move.tick is not None else self._live.briefly
        changed = self._live.until(lambda: self._live.look().differs(before), patience)
        if not changed and move.tick is not None and move.aim and move.aim.role != "radio button":
            raise StopError(f"clicking “{move.step.target}” didn't {'tick' if wanted else 'untick'} it", "doubt")
        after = self._live.settle()
        if was is wanted and after.window_id == before.window_id and self._looks_ticked(spot, after) is (not wanted):
            self._live.click(spot.point)


def _has_empty_twin(menu: Locator, mark: Box) -> bool:
    """Whether another item has an empty box of just this size and outline, which shows that the mark is no icon."""
    start = mark.left + mark.width + 2
    labels = (line._replace(left=max(line.left, start)) for line in menu.lines if line.left < start + 26)
    others = (menu.mark(label) for label in labels if label.width > 2 * mark.width)
    twins = (other for other in others if other and (other.left, *other[2:]) == (mark.left, *mark[2:]))
    return any(
        not menu.is_ticked(twin) and np.abs(_rim(menu, twin) - _rim(menu, mark)).mean() < _SAME_RIM for twin in twins
    )


def _rim(menu: Locator, mark: Box) -> NDArray[np.int16]:
    """Its left and lower sides. A tick may cross the others."""
    view = boxes.cut(menu.pixels, mark).astype(np.int16)
    return np.concatenate((view[:, 0], view[:, 1], view[-1], view[-2]))

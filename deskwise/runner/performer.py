"""Does a script's moves one by one, with no model."""

import re
import time
from collections.abc import Callable, Sequence
from contextlib import suppress

from deskwise.runner.cells import ADDRESS
from deskwise.runner.effects import Watcher
from deskwise.runner.finding import CAPTIONED, PANES, TICKABLE, Finder, Spot, is_pane
from deskwise.runner.input_driver import DIRECTIONS
from deskwise.runner.live_screen import LiveScreen
from deskwise.runner.outcome import Outcome
from deskwise.runner.roles import role_of
from deskwise.runner.script import ScriptStep, TargetQuery, tell
from deskwise.runner.seeking import Found, Seeker
from deskwise.runner.stops import StopError
from deskwise.runner.ticks import Ticks
from deskwise.runner.view import View
from deskwise.schemas.feedback import RunStep
from deskwise.screen import boxes
from deskwise.screen.changes import compare
from deskwise.serving.conflicts import Images
from deskwise.vision.locating_text import same_name
from deskwise.vision.ocr import Ocr

_SUBMENU = 0.7
"""Seconds for a submenu to open under the pointer. A click would close it again."""
_DEEPEST_MENU = 4
_MOST_LOOKS = 3
_ONE_LINE = 64
"""Pixels. A taller field holds many lines, of which a triple click would select one."""
_DROP_REACH = 12
_BLIND_NOTCHES, _BLIND_DRAG = 5, 120
"""An entry says which way, but not how far."""
_IN_PARTS = re.compile(r"\d{1,4}(?:[-/.: ]\d{1,4}){1,5}(?: ?[AP]M)?")
_NO_CAPTION = ("field", "area", "box")
"""Endings of a name that describes a field, like `Search field`, as opposed to one that is written beside it."""


class Performer:
    def __init__(self, live: LiveScreen, images: Images, ocr: Ocr, announce: Callable[[str], None]) -> None:
        self._live, self._announce = live, announce
        self._finder = Finder(live, images, ocr)
        self._seeker, self._watcher = Seeker(live, self._finder), Watcher(live, self._finder)
        self._ticks = Ticks(live, self._finder)
        self._entered: tuple[TargetQuery, Found] | None = None
        """The field that the last click put the caret in."""
        self._in_menu = False
        self._way: str | None = None
        """Where the demonstration scrolled to reach the next control."""

    def perform(self, moves: Sequence[ScriptStep]) -> Outcome:
        steps: list[RunStep] = []
        try:
            for at, move in enumerate(moves):
                step = move.step
                steps.append(RunStep(action=move.action, **_clipped(step.target, step.text, step.description)))
                self._announce(f"{at + 1}/{len(moves)} {tell(move)}")
                if not at or move.app != moves[at - 1].app:
                    self._begin(move)
                    self._live.version(move.app)
                self._do(move, moves[at - 1] if at else None, moves[at + 1] if at + 1 < len(moves) else None)
        except StopError as stop:
            with suppress(StopError):
                self._close_menus()
            return Outcome(tuple(steps), stop)
        stated = any(move.effect for move in moves)
        return Outcome(tuple(steps), checked=stated and self._watcher.saw_all)

    def _begin(self, move: ScriptStep) -> None:
        self._live.bring_forward(move.app)
        self._entered, self._in_menu = None, False
        if not move.aim or move.aim.role != "menu item":
            self._close_menus()
        front = self._live.look().front
        if front and front.surface.owner is not None and move.effect and not move.step.window:
            raise StopError(f"a dialog of {move.app} is open, and the task starts in its main window", "environment")

    def _close_menus(self) -> None:
        """An open menu holds the pointer and the keyboard."""
        for _ in range(_DEEPEST_MENU):
            if not self._live.settle().menus:
                return
            self._live.key("escape")

    def _do(self, move: ScriptStep, earlier: ScriptStep | None, later: ScriptStep | None) -> None:
        if move.action == "type":
            before = self._type(move, earlier)
        elif move.action == "key":
            before = self._live.settle()
            self._live.key(move.text)
            if not move.text.endswith(("+a", "home", "end", "backspace", "delete", "left", "right")):
                self._entered = None
        elif move.action == "scroll":
            before = self._scroll(move, later)
        else:
            before = self._point(move, later)
        if before is not None:
            after = self._watcher.await_effect(move, before, later)
            self._in_menu = bool(after.menus) and (move.action != "type" or after.menus == before.menus)

    def _seek(self, aim: TargetQuery, move: ScriptStep) -> Found:
        way, self._way = self._way, None
        try:
            return self._seeker.seek(aim, in_menu=self._in_menu and aim.role in (None, "menu item", "text"), scroll=way)
        except StopError as stop:
            if move.given and move.action != "type" and stop.blame != "environment":
                example = move.step.row or move.step.target
                raise StopError(f"the choice given in place of “{example}” was not found", "doubt") from None
            raise

    def _reach(self, aim: TargetQuery, move: ScriptStep) -> Found:
        """Finding takes a while, so the control must still look the same when the pointer sets out."""
        for _ in range(_MOST_LOOKS):
            spot, view = self._seek(aim, move)
            now = self._live.look()
            if now.window_id == view.window_id and not compare(view.pixels, now.pixels, spot.label or spot.box).parts:
                return Found(spot, view)
        raise StopError(f"“{move.step.target}” keeps moving", "environment")

    def _point(self, move: ScriptStep, later: ScriptStep | None) -> View | None:
        """Returns the view to compare the effect with, or None if there is nothing to wait for."""
        aim = move.aim or TargetQuery("Main area")
        if move.action == "click" and aim.label == "Empty area":
            return None  # A click on nothing can't be found again, and does nothing that a later click doesn't.
        spot, view = found = _for_typing(self._reach(aim, move), later)
        self._entered = None
        if move.action == "drag":
            return self._drag(move, found)
        arrived = time.monotonic()
        self._live.hover(spot.point)
        may_unfold = spot.role == "menu item" and move.effect in ("menu", None) and later is not None
        if may_unfold and self._live.until(lambda: self._unfolded(view), _SUBMENU):
            self._in_menu = bool(view.menus)
            return None
        before = self._live.settle()
        wanted = self._ticks.wanted(move, aim) if move.action == "click" else None
        if wanted is not None and self._ticks.state(move, found, arrived) is wanted:
            self._close_menus()
            self._in_menu = False
            return None
        self._live.click(
            spot.point, "right" if move.action == "right_click" else "left", move.clicks, 0, move.modifiers
        )
        if spot.role in (*CAPTIONED, *PANES, "cell"):
            self._entered = aim, found
        if wanted is not None and spot.role != "menu item" and move.effect in ("ticks", "changes", None):
            self._ticks.see_to(move, found, before, wanted)
        return before

    def _unfolded(self, before: View) -> bool:
        view = self._live.look()
        return set(view.menus) >= set(before.menus) and self._watcher.shows_menu(before, view)

    def _drag(self, move: ScriptStep, start: Found) -> View:
        end = self._destination(move, start.spot)
        self._live.drag(start.spot.point, end.point, move.modifiers)
        # Pressing selects the thing, so the window changes even if the drop is refused.
        if move.destination and move.effect == "changes":
            place = boxes.grown(end.box, _DROP_REACH)
            before = start.view.pixels
            if not self._live.until(
                lambda: compare(before, self._live.look().pixels, place).parts, self._live.patience
            ):
                raise StopError(f"dropping “{move.step.target}” on {move.destination} had no effect", "doubt")
        return start.view

    def _destination(self, move: ScriptStep, start: Spot) -> Spot:
        if move.destination is None:
            x, y = DIRECTIONS[move.text]
            return Spot(boxes.around((start.point[0] + x * _BLIND_DRAG, start.point[1] + y * _BLIND_DRAG), 2, 2))
        # It is found without scrolling, which would move the start. A heading stands for the pane under it.
        view, aim = self._live.look(), move.destination
        as_pane = self._finder.find(aim._replace(role="area"), view, in_menu=False) if aim.role is None else []
        spots = [spot for spot in as_pane if spot.box.height > 60] or self._finder.find(aim, view, in_menu=False)
        if len(spots) != 1:
            raise StopError(f"{aim} is not on the screen exactly once", "doubt" if spots else "knowledge")
        return spots[0]

    def _scroll(self, move: ScriptStep, later: ScriptStep | None) -> View | None:
        way = move.text if move.text in DIRECTIONS else "down"
        if later and later.aim and not is_pane(later.aim) and later.action != "scroll" and not move.modifiers:
            self._way = way  # How far depends on this screen.
            named = move.aim and not is_pane(move.aim) and move.aim.role in PANES
            self._seeker.pane = self._seek_pane(move) if named else None
            return None
        view = self._live.settle()
        point = self._seek_pane(move) or self._finder.open_ground(view)
        self._live.scroll(point, way, _BLIND_NOTCHES, move.modifiers)
        return view

    def _seek_pane(self, move: ScriptStep) -> boxes.Point | None:
        spots = self._finder.find(move.aim, self._live.settle(), in_menu=False) if move.aim else []
        return spots[0].point if len(spots) == 1 else None

    def _type(self, move: ScriptStep, earlier: ScriptStep | None) -> View | None:
        aim, entered = move.aim, self._entered
        if entered and (aim is None or entered[0].label == aim.label):
            if earlier and earlier.action == "click" and self._has_leftovers(*entered):
                self._live.click(entered[1].spot.point, count=3)
        elif aim and not self._has_focus(aim, earlier):
            spot, _ = _for_typing(self._reach(aim, move), move)
            # The demonstration got here by Tab or by default, and either selects what the field holds.
            self._live.click(spot.point, count=3 if spot.role in CAPTIONED and spot.box.height <= _ONE_LINE else 1)
        before = self._live.settle()
        self._check_focus(aim, before)
        self._entered = None
        if not move.text:
            self._live.key("backspace")
            return None
        self._live.type(move.text)
        return before

    def _has_leftovers(self, aim: TargetQuery, found: Found) -> bool:
        """Whether a field holds text, though it held none in the demonstration."""
        spot, view = found
        if spot.role not in CAPTIONED or spot.box.height > _ONE_LINE or self._finder.screen(view).is_blank(spot.box):
            return False
        shown = self._finder.as_demonstrated(aim)
        return shown is None or shown.is_blank(boxes.grown(shown.region, -4))

    def _has_focus(self, aim: TargetQuery, earlier: ScriptStep | None) -> bool:
        """Whether the field has the keyboard already. One that can't be found by name is taken on trust."""
        if is_pane(aim):
            return True
        described = not aim.is_written or (aim.element is None and aim.label.casefold().endswith(_NO_CAPTION))
        front = self._live.look().front
        focus = front and self._live.until(lambda: self._live.tree.focus(front.surface), 0.3)
        if focus and any(
            same_name(name, aim.label) for name in (focus.element.name, focus.element.description) if name
        ):
            return True
        if ADDRESS.fullmatch(aim.label) and aim.role == "cell":
            # Enter and Tab move to the next cell, and only the tree says where that is.
            return not focus and earlier is not None
        return described and not self._finder.find(aim, self._live.settle(), in_menu=False)

    def _check_focus(self, aim: TargetQuery | None, view: View) -> None:
        """Keys that reach a button or a list are commands there."""

        def elsewhere() -> bool:
            focus = view.front and self._live.tree.focus(view.front.surface)
            role = role_of(focus.element) if focus else None
            return role in ("button", "link", "tab", *TICKABLE)

        if aim and aim.role in CAPTIONED and not self._live.until(lambda: not elsewhere(), self._live.patience):
            raise StopError(f"{aim} didn't take the keyboard", "doubt")


def _for_typing(field: Found, typing: ScriptStep | None) -> Found:
    """A date or a time goes into the part of its field that is clicked, so that must be the first."""
    spot = field.spot
    if typing is None or typing.action != "type" or spot.role != "field" or not _IN_PARTS.fullmatch(typing.text):
        return field
    return field._replace(spot=spot._replace(box=spot.box._replace(width=min(spot.box.width, 24))))


def _clipped(target: str | None, text: str | None, description: str) -> dict[str, str | None]:
    return {"target": target and target[:4000], "text": text and text[:4000], "description": description[:4000]}

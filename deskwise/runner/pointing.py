"""Clicks, rests the pointer and drags. A box that is ticked already is left alone."""

from dataclasses import replace

from deskwise.runner.input_driver import DIRECTIONS, Button
from deskwise.runner.live_screen import LiveScreen
from deskwise.runner.script import ScriptStep
from deskwise.runner.scrolling import open_ground
from deskwise.runner.seeking import Found, Seeker
from deskwise.runner.stops import StopError
from deskwise.runner.view import Reading
from deskwise.schemas.entry import Role
from deskwise.screen import boxes
from deskwise.screen.boxes import Point
from deskwise.screen.finding import CHOICES, PANES, TICKABLE, WORDS, Target
from deskwise.screen.model import Control

_BLIND_DRAG = 120
"""Pixels. An entry says which way, but not how far."""
_ARROW, _UNDER_HEADING = 10, 40  # pixels from a tree's row to its arrow, and from a heading into its list
_DEEPEST_MENU = 4


def is_set_already(step: ScriptStep, control: Control) -> bool:
    """Whether a click would undo what the step is for."""
    if step.step.unfolds:
        return control.expanded is True
    can_tick = control.role in (*TICKABLE, Role.MENU_ITEM) or step.step.ticked is not None
    return can_tick and step.tick is not None and control.checked is step.tick


class PointerActions:
    def __init__(self, live: LiveScreen, seeker: Seeker) -> None:
        self._live, self._seeker = live, seeker

    def close_menus(self) -> None:
        """An open menu holds the pointer and the keyboard."""
        for _ in range(_DEEPEST_MENU):
            if not self._live.settle().menus:
                return
            self._live.key("escape")

    def aim(self, step: ScriptStep, target: Target) -> Found:
        reading = self._live.settled()
        if step.is_on_pane:
            panes = [one for one in self._seeker.fitting(target, reading) if one.role == Role.TEXT_AREA]
            ground = Control(Role.AREA, boxes.around(open_ground(reading), 2, 2))
            return Found(max(panes, key=lambda one: boxes.area(one.box), default=ground), reading)
        if reading.view.menus and target.role not in CHOICES:
            # A click outside a popup only closes it.
            fitting = self._seeker.fitting(target, reading)
            if fitting and not any(boxes.within(one.box, menu) for one in fitting for menu in reading.view.menus):
                self.close_menus()
        return self._seeker.reach(step, target)

    def with_tick(self, step: ScriptStep, found: Found, approach: Reading) -> Found:
        """With the state that the pixels show, where the step may be meant to set one and the tree tells none."""
        control = found.control
        presumed = step.tick is not None and not step.kinds and control.role == Role.MENU_ITEM
        if control.checked is not None or control.node is None or not (presumed or step.step.ticked is not None):
            return found
        # The highlight under the pointer may hide an empty box.
        was_there = any(one.box == control.box for one in approach.screen.controls())
        view = (approach if was_there else found.reading).view
        return found._replace(control=replace(control, checked=self._live.looks_ticked(control, view)))

    def click(self, step: ScriptStep, found: Found) -> None:
        point = found.point
        if step.step.unfolds:
            words = found.control.name_box or found.control.box
            point = words.left - round(_ARROW * found.reading.screen.scale), point[1]
        button: Button = "right" if step.action == "right_click" else step.step.button or "left"
        count = max(step.step.count, 2) if step.action == "double_click" else 1
        self._live.click(point, button, count, 0, step.step.modifiers)

    def drag(self, step: ScriptStep, start: Found) -> None:
        self._live.drag(start.point, self._destination(step, start), step.step.modifiers)

    def _destination(self, step: ScriptStep, start: Found) -> Point:
        if step.destination is None:
            x, y = DIRECTIONS[step.text]
            return start.point[0] + x * _BLIND_DRAG, start.point[1] + y * _BLIND_DRAG
        # It is found without scrolling, which would move the start.
        places = self._seeker.fitting(step.destination, start.reading)
        if len(places) != 1:
            raise StopError(f"“{step.step.text}” is not on the screen exactly once", "doubt" if places else "knowledge")
        place = places[0]
        x, y = boxes.centre(place.box)
        if place.role in WORDS and not place.row:  # A heading stands for the pane under it.
            under = x, boxes.bottom(place.box) + round(_UNDER_HEADING * start.reading.screen.scale)
            there = start.reading.screen.at(under)
            return under if there is None or there.role in (*PANES, Role.ITEM, Role.TEXT) else (x, y)
        return x, y

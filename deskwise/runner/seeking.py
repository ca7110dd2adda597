"""Gets a step's control into view: waits for it, scrolls, rests on menus and reads tooltips. It never clicks."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import chain
from typing import NamedTuple, TypeVar

from deskwise.runner.live_screen import LiveScreen
from deskwise.runner.script import ScriptStep
from deskwise.runner.scrolling import OPPOSITE, open_ground, pages, table_ground
from deskwise.runner.stops import Blame, StopError
from deskwise.runner.view import Reading
from deskwise.schemas.activity import Box
from deskwise.schemas.entry import EffectKind, Role
from deskwise.screen import boxes
from deskwise.screen.boxes import Point
from deskwise.screen.changes import is_alike
from deskwise.screen.finding import CHOICES, Target, find, is_called
from deskwise.screen.labels import is_wordy
from deskwise.screen.matching import agreement
from deskwise.screen.model import HOLDS_VALUE, Control, LayerKind

T = TypeVar("T")

_MOST_LOOKS = 4
_SLIVER = 12  # pixels; with less of it in view, a click may land on an edge or a bar over it
_MOST_ICONS, _MOST_MENUS = 40, 12


class Found(NamedTuple):
    control: Control
    reading: Reading

    @property
    def _part(self) -> Box:
        """What of it lies in the window and on the screen."""
        view = self.reading.view
        return boxes.common(
            boxes.common(self.control.box, boxes.joined((view.area, *view.menus))), boxes.extent(view.pixels)
        )

    @property
    def shows(self) -> bool:
        whole, part = self.control.box, self._part
        return part.width >= min(whole.width, _SLIVER) and part.height >= min(whole.height, _SLIVER)

    @property
    def point(self) -> Point:
        return boxes.centre(self._part)


class Seeker:
    def __init__(self, live: LiveScreen) -> None:
        self._live = live
        self.way: str | None = None
        """Where the demonstration scrolled to reach the next control. How far depends on this screen."""
        self.opened_from: Reading | None = None
        """The screen before the last step, if that opened a menu or a list."""

    def fitting(self, target: Target, reading: Reading) -> list[Control]:
        """Those that the pointer can reach. Of a popup's items, none that showed before it opened."""
        if reading.view.front is None:
            return []
        found = find(reading.screen, target, reading.view.pixels)
        if not found and target.role in (Role.CELL, Role.HEADER) and not reading.has_dialog:
            found = find(self._live.from_pixels(reading.view), target)
        found = [one for one in found if Found(one, reading).shows and self._live.is_open_at(Found(one, reading).point)]
        if self.opened_from and not reading.screen.popups:
            old = {(one.name, one.box) for one in self.opened_from.screen.controls()}
            new = [one for one in found if (one.name, one.box) not in old]
            return new if new or target.role in CHOICES else found
        return found

    def reach(self, step: ScriptStep, target: Target) -> Found:
        """The one control that fits, with the pointer on it and the screen at rest. Else it raises `StopError`."""
        found = self._seek(step, target)
        if self._is_record(target, found):
            found = self._only_record(step, target, found)
        for _ in range(_MOST_LOOKS):
            self._live.hover(found.point)
            now = self._live.settled()
            there = self.fitting(replace(target, section=target.section and found.control.section), now)
            if same := [one for one in there if one.box.contains(*found.point)]:
                return self._as_drawn(step, Found(same[0], now))
            # Under the pointer it may read otherwise, with the same shapes in other colours.
            looks = (boxes.cut(reading.view.pixels, found.control.box) for reading in (found.reading, now))
            if found.control.node is None and now.window == found.reading.window and is_alike(*looks):
                return Found(found.control, now)
            found = self._seek(step, target)
        raise StopError(f"{_called(step)} keeps moving", "environment")

    def _as_drawn(self, step: ScriptStep, found: Found) -> Found:
        """A page may give the tree unseen items in place of a popup's own, at other places. The pixels decide."""
        control, reading = found
        popup = reading.screen.layer_at(found.point)
        if control.node is None or reading.view.menus or popup not in reading.screen.popups:
            return found
        lines = self._live.lines_in(reading.view, popup.box)
        own = [box for text, box in lines if agreement(control.name, text)]
        if any(boxes.same_row(box, control.box) and boxes.overlaps(box, control.box) for box in own):
            return found
        if len(own) != 1:
            under = [text for text, box in lines if boxes.overlaps(box, control.box)]
            if any(agreement(one.name, text) for one in popup.controls if one.name != control.name for text in under):
                raise StopError(f"{_called(step)} is not where the application says it is", "doubt")
            return found
        drawn = Found(replace(control, box=own[0]), reading)
        self._live.hover(drawn.point)
        return drawn._replace(reading=self._live.settled())

    def _seek(self, step: ScriptStep, target: Target) -> Found:
        way, self.way = self.way, None
        live = self._live
        found = self._one(step, target, live.settled())
        # What is out of view won't come by waiting, but a page that is still loading may scroll to no end.
        found = found or (
            None if way else live.until(lambda: self._one(step, target, live.settled()), live.briefly / 2)
        )
        if not found and not self.fitting(target, live.settled()):
            found = self._search(step, target, way)
        found = found or live.until(lambda: self._one(step, target, live.settled()), live.patience)
        if not found:
            raise self._failure(step, target, live.settled())
        return found

    def _one(self, step: ScriptStep, target: Target, reading: Reading) -> Found | None:
        controls = self.fitting(target, reading)
        if len(controls) > 1 and _are_links_to_one_page(step, controls):
            controls = controls[:1]
        # A drop-down list that takes no typing may be told to be disabled.
        is_usable = len(controls) == 1 and (not controls[0].disabled or controls[0].role == Role.DROP_DOWN)
        return Found(controls[0], reading) if is_usable else None

    def _search(self, step: ScriptStep, target: Target, way: str | None) -> Found | None:
        reading = self._live.settled()
        if reading.view.front is None:
            return None
        if reading.screen.popups and target.role not in CHOICES and not self.opened_from:
            self._live.key("escape")  # Suggestions or a calendar lie over the form.
            if found := self._one(step, target, reading := self._live.settled()):
                return found
        loose = replace(target, section=None)
        has_section, stand_ins = False, set()
        for page in chain([reading], self._scrolled(target, reading, way)):
            if self.fitting(target, page):
                return self._one(step, target, page)
            if target.section:
                has_section |= any(one.section == target.section for one in page.screen.controls())
                stand_ins |= {one.section for one in self.fitting(loose, page)}
        # The heading was a record's name, or is worded anew. At the start, another tab may be in front instead.
        if len(stand_ins) == 1 and not has_section and step.at:
            return self._search(step, loose, None)
        if target.is_value or target.role in HOLDS_VALUE or self.opened_from:
            return None
        return self._under_menus(step, target) or self._by_tooltip(target)

    def _scrolled(self, target: Target, reading: Reading, way: str | None) -> Iterable[Reading]:
        if target.role == Role.MENU or (target.role in CHOICES and not reading.screen.popups):
            return
        if target.role in CHOICES:
            popup = reading.screen.popups[-1]
            # In a Tk menu the wheel chooses the item under the pointer. Toolkits with a tree are known not to do so.
            is_safe = way or target.role != Role.MENU_ITEM or any(one.node is not None for one in popup.controls)
            points = [boxes.centre(popup.box)] if is_safe else []
        else:
            in_table = target.is_value or target.row or target.role == Role.ITEM
            points = [(in_table and table_ground(reading, target.column)) or open_ground(reading)]
        for point in points:
            for direction in (way or "down", OPPOSITE[way or "down"]):
                yield from pages(self._live, point, direction)

    def _under_menus(self, step: ScriptStep, target: Target) -> Found | None:
        """A page's menu may open when the pointer rests on it."""
        controls = self._live.settled().screen.controls()
        menus = [one for one in controls if (one.role == Role.MENU or one.expanded is False) and not one.row]
        for menu in [one for one in menus if one.role not in HOLDS_VALUE][:_MOST_MENUS]:
            if found := self._resting_on(
                menu, lambda reading: self._one(step, target, reading), self._live.briefly / 3
            ):
                return found
        return None

    def _by_tooltip(self, target: Target) -> Found | None:
        if not target.named or not is_wordy(target.name) or target.role not in (None, Role.BUTTON):
            return None
        controls = self._live.settled().screen.controls()
        icons = [one for one in controls if one.role == Role.BUTTON and one.name_box is None and one.node is None]
        for icon in icons[:_MOST_ICONS]:
            words = self._resting_on(icon, _tooltip, self._live.briefly) or []
            if any(is_called(one, target.name) for one in words):
                return Found(icon, self._live.settled())
        return None

    def _resting_on(self, control: Control, look: Callable[[Reading], T | None], seconds: float) -> T | None:
        if not self._live.is_open_at(boxes.centre(control.box)):
            return None
        self._live.hover(boxes.centre(control.box))
        return self._live.until(lambda: look(self._live.settled()), seconds)

    @staticmethod
    def _is_record(target: Target, found: Found) -> bool:
        return (target.is_value and target.role not in CHOICES and not found.reading.screen.popups) or bool(target.row)

    def _only_record(self, step: ScriptStep, target: Target, found: Found) -> Found:
        """Another record of that name may be out of view, so the whole list is looked through."""
        records = {_identity(found.control)}
        point, last = table_ground(found.reading, found.control.column) or open_ground(found.reading), None
        for way in ("up", "down"):
            for page in pages(self._live, point, way):
                controls, last = self.fitting(target, page), way
                records |= set(map(_identity, controls))
                if len(controls) > 1 or _are_several(records):
                    raise _ambiguous(step, max(len(controls), 2))
        if last is None:
            return found
        self.way = OPPOSITE[last]
        return self._seek(step, target)

    def _failure(self, step: ScriptStep, target: Target, reading: Reading) -> StopError:
        if reading.view.front is None:
            return StopError("the application is no longer in front", "environment")
        controls = self.fitting(target, reading)
        if len(controls) > 1:
            return _ambiguous(step, len(controls))
        if controls:
            return StopError(f"{_called(step)} is disabled", "doubt")
        if target.is_value or target.row:  # What a list holds is data, of which the entry promises nothing.
            return StopError(f"{_called(step)} was not found", "environment")
        blame: Blame = "doubt" if target.role in (Role.ITEM, Role.CELL) or not target.named else "knowledge"
        return StopError(
            f"{_called(step)} is not {'in the open menu' if reading.screen.popups else 'on the screen'}", blame
        )


def _called(step: ScriptStep) -> str:
    if step.parameter and step.action != "type":
        return f"the {'record' if step.parameter.kind == 'record' else 'choice'} given for “{step.parameter.name}”"
    name = step.step.command if step.step.action == "key" else step.step.target
    return f"“{name}”" + (f" in the {step.step.row} row" if step.step.row else "")


def _ambiguous(step: ScriptStep, count: int) -> StopError:
    is_data = bool(step.step.row or (step.parameter and step.action != "type"))
    reason = f"{_called(step)} is there {count} times, and nothing says which is meant"
    return StopError(reason, "environment" if is_data else "doubt")


def _are_links_to_one_page(step: ScriptStep, controls: list[Control]) -> bool:
    """As in a side bar and a trail. The name of the page that comes tells whether it was the right one."""
    named = any(effect.kind == EffectKind.SCREEN_SHOWS and effect.subject for effect in step.step.effects)
    plain = not (step.commits or step.parameter or step.step.row)
    return named and plain and all(one.role == Role.LINK and not (one.row and one.row.is_data) for one in controls)


def _identity(control: Control) -> frozenset[str]:
    return frozenset(filter(None, control.row.cells)) if control.row else frozenset()


def _are_several(records: set[frozenset[str]]) -> bool:
    """A row at the edge of the view may show only some of its cells."""
    return any(not (one <= other or other <= one) for one in records for other in records)


def _tooltip(reading: Reading) -> list[Control]:
    return [one for layer in reading.screen.layers if layer.kind == LayerKind.TOOLTIP for one in layer.controls]

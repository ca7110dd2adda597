"""Finds a move's control in one view of the screen: by the accessibility tree if the pixels agree, else by pixels."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from deskwise.runner.cells import ADDRESS, find_cell, find_header
from deskwise.runner.live_screen import LiveScreen
from deskwise.runner.roles import role_of
from deskwise.runner.script import TargetQuery
from deskwise.runner.view import View
from deskwise.schemas.activity import Accessible, Box
from deskwise.schemas.frames import Pixels
from deskwise.screen import boxes
from deskwise.screen.boxes import Point
from deskwise.screen.labels import fold, is_wordy
from deskwise.serving.conflicts import Images, neighbour, stored_picture
from deskwise.vision.locating import Locator, Match
from deskwise.vision.locating_text import agreement
from deskwise.vision.ocr import Ocr

CAPTIONED = ("field", "drop-down list", "slider")
TICKABLE = ("check box", "radio button")
PANES = ("area", "text area")
_PANE_NAMES = ("text area", "main area", "empty area")
_COMMANDS = ("button", "menu", "menu item", "link", "tab", *TICKABLE)
_CONTENT = ("text area", "cell", "field")
_TURNED_BY_WHEEL = ("drop-down list", "slider", "tab", "field", "button")
_CERTAIN_PICTURE, _CLEAR_LEAD = 0.92, 0.05
"""An icon that correlates this well, and this much better than the next, needs no tooltip to confirm it."""
_MENU_BAR = 70  # pixels from the top of a window
_NEIGHBOUR_REACH = 140


class Spot(NamedTuple):
    box: Box
    """Its middle is clicked."""
    label: Box | None = None
    """Where its text is."""
    role: str | None = None
    """As the screen has it, if that is known."""
    checked: bool | None = None
    """By the tree."""
    disabled: bool = False
    picture_score: float = 1

    @property
    def point(self) -> Point:
        return boxes.centre(self.box)


def is_pane(aim: TargetQuery) -> bool:
    """Whether it is a part of the window that has no name on the screen."""
    return aim.label.casefold() in _PANE_NAMES or (aim.role in PANES and not aim.is_written)


def _told(control: Accessible, box: Box, label: Box | None = None) -> Spot:
    role = role_of(control)
    checked = "checked" in control.states if role in TICKABLE or control.role == "toggle button" else None
    return Spot(box, label, role, checked, "disabled" in control.states and role in _COMMANDS)


def _prefer(spots: list[Spot], fits: Callable[[Spot], object]) -> list[Spot]:
    return [spot for spot in spots if fits(spot)] or spots if len(spots) > 1 else spots


class Finder:
    def __init__(self, live: LiveScreen, images: Images, ocr: Ocr) -> None:
        self._live, self._images, self._ocr = live, images, ocr
        self._crops: dict[str, Pixels | None] = {}
        self._screens: tuple[View, dict[Box, Locator]] | None = None
        self.drawn_menus: list[Box] = []
        """Those that are open within the window, as in a web page or a Swing program, from the bottom."""

    def screen(self, view: View, region: Box | None = None) -> Locator:
        if self._screens is None or self._screens[0] is not view:
            self._screens = view, {}
        region = region or view.area
        if region not in self._screens[1]:
            self._screens[1][region] = Locator(view.pixels, region, self._ocr)
        return self._screens[1][region]

    def crop(self, aim: TargetQuery) -> Pixels | None:
        """The control as it was before it was used."""
        key = aim.element and aim.element.crop
        if key and key not in self._crops:
            self._crops[key] = stored_picture(self._images, key)
        return self._crops[key] if key else None

    def as_demonstrated(self, aim: TargetQuery) -> Locator | None:
        crop = self.crop(aim)
        return None if crop is None else Locator(crop, None, self._ocr)

    def find(self, aim: TargetQuery, view: View, *, in_menu: bool) -> list[Spot]:
        """All that fit equally well. With `in_menu`, what lies under an open menu doesn't count."""
        if view.front is None:
            return []
        if sum((bool(view.menus), in_menu, aim.role == "menu item")) >= 2:
            return self._in_menus(aim, view, view.menus)
        if aim.role == "menu item" and self.drawn_menus:
            return self._in_menus(aim, view, self.drawn_menus)
        if is_pane(aim):
            return [Spot(boxes.around(self.open_ground(view), 2, 2), role=aim.role)]
        if aim.role == "header":
            return [Spot(box, role=aim.role) for box in [find_header(self.screen(view), aim.label)] if box]
        if aim.role in ("cell", "field", None) and ADDRESS.fullmatch(aim.label):
            if cell := find_cell(self.screen(view), aim.label):
                return [Spot(cell, role="cell")]
            if aim.role == "cell":
                return []
        sure, unconfirmed = self._by_tree(aim, view)
        spots = sure or self._by_text(aim, view) or unconfirmed or self._by_picture(aim, view)
        spots = [spot for spot in spots if self._is_reachable(spot, view)]
        if aim.row:
            names = [match.box for match in self.screen(view).text(aim.row)]
            spots = [spot for spot in spots if any(boxes.same_row(spot.label or spot.box, name) for name in names)]
        return self._narrow(aim, spots, view)

    def _is_reachable(self, spot: Spot, view: View) -> bool:
        covered = any(menu.contains(*spot.point) for menu in view.menus)
        return view.area.contains(*spot.point) and not covered and self._live.is_open_at(spot.point)

    def _in_menus(self, aim: TargetQuery, view: View, menus: Sequence[Box]) -> list[Spot]:
        for menu in reversed(menus):
            screen = self.screen(view, boxes.grown(menu, -2))
            found = screen.text(aim.label) or self._pictures(aim, screen)
            if found:
                return [Spot(match.box, match.box, "menu item") for match in found]
        return []

    def _by_tree(self, aim: TargetQuery, view: View) -> tuple[list[Spot], list[Spot]]:
        """Those that the pixels bear out, and those that they merely don't contradict."""
        sure: list[Spot] = []
        unconfirmed: list[Spot] = []
        screen = self.screen(view)
        for control in self._live.named(view.front.surface, aim.label) if view.front else ():
            role, box = role_of(control), control.box and boxes.common(control.box, view.area)
            if not role or not box or not control.box or boxes.area(box) < 0.6 * boxes.area(control.box):
                continue
            if aim.role not in (None, "text") and (role in CAPTIONED) != (aim.role in CAPTIONED):
                continue
            if aim.role == "check box" and role == "list item":
                continue  # The cell whose words name a box in its row.
            if role in CAPTIONED or role in PANES:
                # A field's own text is its content. What can be seen of it is its outline and its caption.
                outline = screen.outline(box)
                lined_up = outline and abs(boxes.centre(outline)[1] - boxes.centre(box)[1]) <= 6
                (sure if lined_up else unconfirmed).append(_told(control, box))
            elif labels := screen.text(aim.label, within=boxes.grown(box, 3)):
                sure.append(_told(control, labels[0].box if role != "button" else box, labels[0].box))
            elif not any(self._contradicts(aim, screen.read(line)) for line in screen.lines if boxes.within(line, box)):
                pictured = any(boxes.within(match.box, box) for match in self._pictures(aim, screen))
                (sure if pictured or not is_wordy(aim.label) else unconfirmed).append(_told(control, box))
        if unconfirmed and not sure and not aim.is_written and (pictured_elsewhere := self._by_picture(aim, view)):
            # Some programs report their controls a row off. Then the icon itself is near by.
            near = [s for s in pictured_elsewhere if any(boxes.distance(u.box, s.point) <= 30 for u in unconfirmed)]
            unconfirmed = [unconfirmed[0]._replace(box=near[0].box)] if len(unconfirmed) == 1 and near else unconfirmed
        return sure, unconfirmed

    @staticmethod
    def _contradicts(aim: TargetQuery, reading: str) -> bool:
        return is_wordy(reading) and not agreement(aim.label, reading) and fold(reading) not in fold(aim.label)

    def _by_text(self, aim: TargetQuery, view: View) -> list[Spot]:
        if not aim.is_written and is_wordy(aim.label) and aim.role not in CAPTIONED:
            return []
        screen = self.screen(view)
        spots = [spot for match in screen.text(aim.label) if (spot := self._control_of(aim, match, view))]
        return _prefer(spots, lambda spot: spot.label and screen.read(spot.label).endswith((":", "：")) == (
            spot.role in CAPTIONED
        ))  # fmt: skip

    def _control_of(self, aim: TargetQuery, match: Match, view: View) -> Spot | None:
        """The control that a text stands for, if it is of the right kind."""
        screen, is_caption = self.screen(view), match.text.endswith((":", "："))
        outline = screen.outline(match.box)
        if aim.role in CAPTIONED or aim.role in PANES:
            if field := screen.field(match.box, tall=aim.role in PANES):
                return Spot(field, match.box, aim.role)
            # A hint within the field, or a list that shows its choice and has no caption.
            roomy = outline and outline.width < 0.9 * view.area.width and not is_caption
            return Spot(outline, match.box, aim.role) if outline and roomy and self._takes_input(match, view) else None
        if aim.role == "check box" and not screen.mark(match.box) and (mark := screen.row_mark(match.box)):
            beside = mark._replace(left=boxes.right(mark) + 4)  # where a label would be, by which its tick is read
            control = self._at(view, boxes.centre(mark))
            return _told(control, mark, beside) if control and role_of(control) == aim.role else Spot(mark, beside)
        control = self._at(view, boxes.centre(match.box))
        role = role_of(control)
        if role in _CONTENT and aim.role in (*_COMMANDS, None):
            return None  # The word is in a document.
        if aim.role is None and role is None and not screen.mark(match.box):
            field = screen.field(match.box)
            if field and (is_caption or (not outline and boxes.same_row(field, match.box))):
                return Spot(field, match.box, "field")
        if is_caption and aim.role in ("button", "menu", "link") and not screen.mark(match.box):
            return None
        return _told(control, match.box, match.box) if control and role else Spot(match.box, match.box)

    def _takes_input(self, match: Match, view: View) -> bool:
        control = self._at(view, boxes.centre(match.box))
        if control:
            return role_of(control) in CAPTIONED
        outline = self.screen(view).outline(match.box)
        return outline is not None and match.box.left - outline.left < outline.width - match.box.width - 40

    def _at(self, view: View, point: Point) -> Accessible | None:
        return self._live.tree.element_at(view.front.surface, *point) if view.front else None

    def _pictures(self, aim: TargetQuery, screen: Locator) -> list[Match]:
        crop = self.crop(aim)
        if crop is None or aim.role in CAPTIONED or (aim.is_written and is_wordy(aim.label)):
            return []
        found = screen.picture(crop)
        return [match for match in found if match.score > found[0].score - _CLEAR_LEAD]

    def _by_picture(self, aim: TargetQuery, view: View) -> list[Spot]:
        return [Spot(match.box, picture_score=match.score) for match in self._pictures(aim, self.screen(view))]

    @staticmethod
    def needs_a_tooltip(spots: list[Spot]) -> bool:
        """Whether they are look-alikes that only their tooltips can tell apart."""
        return any(s.picture_score < _CERTAIN_PICTURE or (len(spots) > 1 and not s.label and not s.role) for s in spots)

    def _narrow(self, aim: TargetQuery, spots: list[Spot], view: View) -> list[Spot]:
        """By kind, then by what it stood next to. Never by where it was: controls get reordered."""
        screen = self.screen(view)
        spots = _prefer(spots, lambda spot: not spot.disabled)
        spots = _prefer(spots, lambda spot: spot.role and spot.role == aim.role)
        spots = _prefer(spots, lambda spot: spot.role)
        if aim.role == "menu":
            spots = _prefer(spots, lambda spot: spot.box.top < view.area.top + _MENU_BAR)
        if aim.role in TICKABLE:
            spots = _prefer(spots, lambda spot: spot.label and screen.mark(spot.label))
        if aim.role in ("button", None):
            spots = _prefer(spots, lambda spot: screen.outline(spot.box))
        if len(spots) > 1 and aim.element and (beside := neighbour(aim.element)):
            anchors = [match.box for match in screen.text(beside[1])]
            spots = _prefer(spots, lambda spot: any(_lies(spot.label or spot.box, beside[0], at) for at in anchors))
        # A tree may list one control twice.
        return [s for at, s in enumerate(spots) if not any(other.box.contains(*s.point) for other in spots[:at])]

    def open_ground(self, view: View) -> Point:
        """A point of the window's main pane that is on no control, so a click or the wheel sets nothing there."""
        area, screen = view.area, self.screen(view)
        shares = [(x, y) for y in (0.55, 0.7, 0.4) for x in (0.5, 0.62, 0.38, 0.75)]
        points = [(area.left + int(area.width * x), area.top + int(area.height * y)) for x, y in shares]

        def is_bare(point: Point) -> bool:
            if role := role_of(self._at(view, point)):
                return role not in _TURNED_BY_WHEEL
            outline = screen.outline(boxes.around(point, 2, 2))
            return outline is None or outline.width > 0.5 * area.width

        return next((point for point in points if self._live.is_open_at(point) and is_bare(point)), points[0])


def _lies(box: Box, side: str, anchor: Box) -> bool:
    if not boxes.overlaps(boxes.grown(box, _NEIGHBOUR_REACH, 50), anchor):
        return False
    if side == "below":
        return box.top > anchor.top and box.left < boxes.right(anchor) and anchor.left < boxes.right(box)
    return boxes.same_row(box, anchor) and (box.left > anchor.left) == (side == "right of")

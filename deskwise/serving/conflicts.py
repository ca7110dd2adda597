"""The conflict check: which of an entry's key elements a screenshot shows, and which it should show but doesn't.

Elements that come on screen together are one stage. The screenshot is taken to show the latest stage that it has
evidence of, or else the first. Only that stage's elements can be conflicts.
"""

import threading
from collections.abc import Callable, Sequence
from functools import cache
from itertools import groupby

from deskwise.privacy.readings import fold
from deskwise.schemas.entry import MOST_ELEMENTS, Element, Entry, Role
from deskwise.schemas.errors import FormatError
from deskwise.schemas.evidence import Image
from deskwise.schemas.frames import Pixels
from deskwise.schemas.parameters import name_in
from deskwise.screen import appearance, boxes
from deskwise.screen.finding import CHOICES, Target, find_anywhere
from deskwise.screen.labels import is_wordy
from deskwise.screen.model import HOLDS_VALUE, Control, Screen
from deskwise.screen.observation import Observation
from deskwise.screen.pictures import pixels_of
from deskwise.screen.reader import ScreenReader
from deskwise.serving.prompts.builder import Look
from deskwise.serving.prompts.requests import Finding

Images = Callable[[str], Image | None]
"""Gives a stored picture by its hash, as `Store.image` does."""

_SHAPELESS = {*HOLDS_VALUE, Role.AREA, Role.HEADER, Role.TITLE_BAR, Role.SCROLL_BAR, "control"}
"""Without a caption, these look like any other of their kind."""

_reader = cache(ScreenReader)
_reading = threading.Lock()
"""The reader's cache is not safe to share, and one check keeps a core busy."""


def _stored_picture(images: Images, key: str | None) -> Pixels | None:
    image = images(key) if key else None
    try:
        return pixels_of(image.payload) if image else None
    except FormatError:
        return None  # The label may still do.


def _key_elements(entry: Entry) -> list[Element]:
    """Where an entry lists none, its steps' targets stand in. A record or a choice that varies is none."""
    found: dict[str, Element] = {}
    for at, step in enumerate(entry.plan.steps):
        if step.action and step.target:
            found.setdefault(step.target, Element(label=step.target, role=step.role or "", step=at, shown_from=at))
    return [element for element in entry.elements or found.values() if not name_in(element.label)][:MOST_ELEMENTS]


def _stage(element: Element) -> int:
    """-1 if the entry doesn't say when it shows."""
    return next((at for at in (element.shown_from, element.step) if at is not None), -1)


def _places(element: Element, screen: Screen, pixels: Pixels, images: Images) -> list[Control] | None:
    """None if a picture can't tell. Roles aren't asked for: a lone screenshot tells words better than kinds."""
    # A sign or a digit is as much a picture as a text.
    pictured = element.role not in _SHAPELESS and not (element.has_text and is_wordy(element.label))
    crop = _stored_picture(images, element.crop) if pictured else None
    if crop is None and not element.has_text:
        return None
    return find_anywhere(screen, Target(element.label, crop=crop), pixels)


class _Stages:
    """Decides which stage a screen shows, from the places of the elements on it."""

    def __init__(self, entry: Entry, places: dict[Element, list[Control]], screen: Screen) -> None:
        self._steps, self._places, self._screen = entry.plan.steps, places, screen
        self._stages = {at: list(group) for at, group in groupby(sorted(places, key=_stage), _stage) if at >= 0}

    def shown(self) -> int:
        """If all that the first stage has is shapeless, as a text area is, nothing can be missing from it."""
        return next((at for at in reversed(self._stages) if at and self._shows(at)), 0 if self._stages else -1)

    def _used_at(self, step: int) -> list[Control]:
        target = self._steps[step].target if 0 <= step < len(self._steps) else None
        return [one for element, found in self._places.items() if element.label == target for one in found]

    def _shows(self, at: int) -> bool:
        elements = self._stages[at]
        taken = {fold(element.label) for element in self._places if 0 <= _stage(element) < at}
        if len(elements) == 1:
            (element,) = elements
            if self._is_no_sign(element, at):
                return False
            # A menu's title and its item may read alike, and then each needs its own place.
            is_there = len(self._places[element]) > (fold(element.label) in taken)
            return is_there or (element.role in CHOICES and self._is_open(at - 1))
        here = [element for element in elements if self._places[element]]
        if len(here) >= max(2, len(elements) / 2):
            # Digits and signs turn up by chance in any application, so something with a name must be there too.
            return any(found and is_wordy(element.label) for element, found in self._places.items())
        distinct = any(is_wordy(element.label) and fold(element.label) not in taken for element in here)
        return distinct and len(elements) <= 3 and self._has_opened(at)

    def _is_no_sign(self, element: Element, at: int) -> bool:
        """Digits and a list's entries show at every stage, and so does a choice that stands in its closed list."""
        if element.role in (Role.OPTION, Role.SUGGESTION) and not self._screen.popups:
            return True
        anywhere = element.role == Role.ITEM or (
            element.has_text and len(element.label) == 1 and element.label.isascii()
        )
        return anywhere and (at >= len(self._steps) or not self._steps[at].window)

    def _is_open(self, step: int) -> bool:
        """Whether a menu hangs from the control of that step. Its item may then be judged, though it is gone."""
        return any(
            abs(popup.box.left - title.box.left) < title.box.height
            and 0 < popup.box.top - title.box.top < 2 * title.box.height
            for title in self._used_at(step)
            for popup in self._screen.popups
        )

    def _has_opened(self, at: int) -> bool:
        """One label may be chance: `Save` is in the menu too. So the stage must be a new dialog or page, and be up."""
        if at >= len(self._steps) or self._is_open(at - 2):
            return False
        title = self._steps[at].window
        return title is None or (
            title != self._steps[at - 1].window and bool(find_anywhere(self._screen, Target(title)))
        )


def _where(found: list[Control], pixels: Pixels) -> str:
    x, y = boxes.centre(found[0].box)
    others = f", and in {len(found) - 1} more places" if len(found) > 2 else ", and once more" * (len(found) - 1)
    return f"{appearance.place(found[0].box, boxes.extent(pixels))} of the screenshot, at x={x}, y={y}{others}"


def check(entry: Entry, screen: Screen, pixels: Pixels, images: Images) -> list[Finding]:
    """One finding for each key element that a picture can tell of."""
    sought = ((element, _places(element, screen, pixels, images)) for element in _key_elements(entry))
    places = {element: found for element, found in sought if found is not None}
    stage = _Stages(entry, places, screen).shown()
    # An open list may cover a part of the form that it belongs to.
    is_covered = bool(screen.popups) and any(found for one, found in places.items() if _stage(one) == stage)
    findings = []
    for element, found in places.items():
        due = _stage(element) == stage and (stage >= 0 or not any(places.values()))
        due &= not is_covered or element.role in CHOICES
        if found:
            where = _where(found, pixels)
            findings.append(Finding(entry_id=entry.id, label=element.label, state="present", where=where))
        else:
            findings.append(Finding(entry_id=entry.id, label=element.label, state="missing" if due else "later"))
    return findings


def screen_in(pixels: Pixels) -> Screen:
    with _reading:
        return _reader().read(Observation(pixels))


def look_at(pixels: Pixels, images: Images) -> Look:
    """The `look` of `build_prompt`. It blocks while the screenshot is read, and checks take turns."""

    def look(entries: Sequence[Entry]) -> list[Finding]:
        screen = screen_in(pixels) if entries else None
        return [finding for entry in entries if screen for finding in check(entry, screen, pixels, images)]

    return look

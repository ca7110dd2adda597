"""The conflict check: which of an entry's key elements a screenshot shows, and which it should show but doesn't.

Elements that come on screen together are one stage. The screenshot is taken to show the latest stage that it has
evidence of, or else the first. Only that stage's elements can be conflicts.
"""

import re
import threading
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby

from deskwise.schemas.activity import Box
from deskwise.schemas.entry import MOST_ELEMENTS, Element, Entry
from deskwise.schemas.errors import FormatError
from deskwise.schemas.evidence import Image
from deskwise.schemas.frames import Pixels
from deskwise.screen import appearance, boxes
from deskwise.screen.labels import fold, is_wordy
from deskwise.screen.pictures import pixels_of
from deskwise.serving.prompts.builder import Look
from deskwise.serving.prompts.requests import Finding
from deskwise.vision.locating import Locator
from deskwise.vision.locating_bars import in_another_bar
from deskwise.vision.ocr import Ocr

Images = Callable[[str], Image | None]
"""Gives a stored picture by its hash, as `Store.image` does."""

_SHAPELESS = (
    "area",
    "text area",
    "cell",
    "header",
    "field",
    "drop-down list",
    "title bar",
    "scroll bar",
    "slider",
    "control",
)
"""Without a caption, these look like any other of their kind."""
_CAPTIONED_ROW = 400  # pixels from a caption's start to its field's end
_NEIGHBOUR = re.compile(r"\b(below|right of|left of) “(.+)”$")

_ocr = Ocr()
_reading = threading.Lock()
"""The reader's cache is not safe to share, and one check keeps a core busy."""


def stored_picture(images: Images, key: str | None) -> Pixels | None:
    image = images(key) if key else None
    try:
        return pixels_of(image.payload) if image else None
    except FormatError:
        return None  # The label may still do.


def neighbour(element: Element) -> tuple[str, str] | None:
    """Like `("below", "Save")`, if its position names one."""
    named = _NEIGHBOUR.search(element.position)
    return (named[1], named[2]) if named else None


def _key_elements(entry: Entry) -> list[Element]:
    """Where an entry lists none, its steps' targets stand in."""
    if entry.elements:
        return list(entry.elements[:MOST_ELEMENTS])
    found: dict[str, Element] = {}
    for at, step in enumerate(entry.plan.steps):
        if step.action and step.target:
            found.setdefault(step.target, Element(label=step.target, role="", step=at, shown_from=at))
    return list(found.values())[:MOST_ELEMENTS]


def _stage(element: Element) -> int:
    """-1 if the entry doesn't say when it shows."""
    return next((at for at in (element.shown_from, element.step) if at is not None), -1)


def _places(element: Element, entry: Entry, screen: Locator, images: Images) -> list[Box] | None:
    """None if a picture can't tell."""
    if element.has_text and (found := [match.box for match in screen.text(element.label)]):
        steps = entry.plan.steps[element.step or 0 :] if element.role == "menu" and not element.shown_from else ()
        keyframe = stored_picture(images, steps[0].image) if steps else None
        if keyframe is None:
            return found
        shown = Locator(keyframe, None, _ocr)
        return [box for box in found if not in_another_bar(element.label, box, screen, shown, entry.app)]
    # A sign or a digit is as much a picture as a text.
    pictured = element.role not in _SHAPELESS and not (element.has_text and is_wordy(element.label))
    if pictured and (crop := stored_picture(images, element.crop)) is not None:
        return [match.box for match in screen.picture(crop)[:1] or screen.text(element.label)]
    return [] if element.has_text else None


def _hangs_from(found: Iterable[Box], titles: list[Box]) -> bool:
    """Whether one of `found` is where the items of a title's menu would be."""
    return any(
        box.top > title.top + title.height and abs(box.left - title.left) < 5 * title.height
        for box in found
        for title in titles
    )


class _Stages:
    """Decides which stage a screen shows, from the places of the elements on it."""

    def __init__(self, entry: Entry, places: dict[Element, list[Box]], screen: Locator) -> None:
        self._steps, self._places, self._screen = entry.plan.steps, places, screen
        self._stages = {at: list(group) for at, group in groupby(sorted(places, key=_stage), _stage) if at >= 0}

    def shown(self) -> int:
        """If all that the first stage has is shapeless, as a text area is, nothing can be missing from it."""
        return next((at for at in reversed(self._stages) if at and self._shows(at)), 0 if self._stages else -1)

    def _used_at(self, step: int) -> list[Box]:
        target = self._steps[step].target if 0 <= step < len(self._steps) else None
        return [box for element, found in self._places.items() if element.label == target for box in found]

    def _shows(self, at: int) -> bool:
        elements = self._stages[at]
        taken = {fold(element.label) for element in self._places if 0 <= _stage(element) < at}
        if len(elements) == 1:
            (element,) = elements
            if self._is_no_sign(element, at):
                return False
            # A menu's title and its item may read alike, and then each needs its own place.
            return len(self._places[element]) > (fold(element.label) in taken) or self._has_lost_item(element, at)
        here = [element for element in elements if self._places[element]]
        if len(here) >= max(2, len(elements) / 2):
            # Digits and signs turn up by chance in any application, so something with a name must be there too.
            return any(found and is_wordy(element.label) for element, found in self._places.items())
        distinct = any(is_wordy(element.label) and fold(element.label) not in taken for element in here)
        return distinct and len(elements) <= 3 and self._has_opened(at)

    def _is_no_sign(self, element: Element, at: int) -> bool:
        """Digits and a list's entries show at every stage, and so does a choice that stands in its closed list."""
        if element.role == "list item" or (element.has_text and len(element.label) == 1 and element.label.isascii()):
            return at >= len(self._steps) or not self._steps[at].window
        lists = [box for e, found in self._places.items() if e.role == "drop-down list" for box in found]
        places = self._places[element]
        chosen = len(places) == 1 and any(
            boxes.distance(box, boxes.centre(places[0])) < 8 for box in self._fields(lists)
        )
        return element.role == "menu item" and chosen

    def _fields(self, captions: list[Box]) -> list[Box]:
        return [self._screen.field(caption) or caption._replace(width=_CAPTIONED_ROW) for caption in captions]

    def _has_lost_item(self, item: Element, at: int) -> bool:
        """An item that has gone leaves the one above it as the only sign of its menu."""
        side, label = neighbour(item) or ("", "")
        if item.role != "menu item" or side != "below" or any(fold(label) == fold(e.label) for e in self._places):
            return False
        return _hangs_from((match.box for match in self._screen.text(label)), self._used_at(at - 1))

    def _has_opened(self, at: int) -> bool:
        """One label may be chance: `Save` is in the menu too. So the stage must be a new dialog or page, and be up."""
        if at >= len(self._steps) or _hangs_from(self._used_at(at - 1), self._used_at(at - 2)):
            return False
        title = self._steps[at].window
        return title is None or (title != self._steps[at - 1].window and bool(self._screen.text(title)))


def _where(found: list[Box], screen: Locator) -> str:
    x, y = boxes.centre(found[0])
    others = f", and in {len(found) - 1} more places" if len(found) > 2 else ", and once more" * (len(found) - 1)
    return f"{appearance.place(found[0], screen.region)} of the screenshot, at x={x}, y={y}{others}"


def check(entry: Entry, screen: Locator, images: Images) -> list[Finding]:
    """One finding for each key element that a picture can tell of."""
    sought = ((element, _places(element, entry, screen, images)) for element in _key_elements(entry))
    places = {element: found for element, found in sought if found is not None}
    stage = _Stages(entry, places, screen).shown()
    findings = []
    for element, found in places.items():
        due = _stage(element) == stage and (stage >= 0 or not any(places.values()))
        if found:
            findings.append(
                Finding(entry_id=entry.id, label=element.label, state="present", where=_where(found, screen))
            )
        else:
            findings.append(Finding(entry_id=entry.id, label=element.label, state="missing" if due else "later"))
    return findings


def look_at(pixels: Pixels, images: Images) -> Look:
    """The `look` of `build_prompt`. It blocks for about a second an entry, and checks take turns."""

    def look(entries: Sequence[Entry]) -> list[Finding]:
        with _reading:
            screen = Locator(pixels, None, _ocr)
            return [finding for entry in entries for finding in check(entry, screen, images)]

    return look

"""What the accessibility tree says of a control, and whether the pixels bear it out."""

import re

from deskwise.privacy.text import is_sensitive_caption
from deskwise.schemas.activity import Accessible
from deskwise.screen import boxes
from deskwise.screen.boxes import Point
from deskwise.screen.labels import fold, is_wordy, likeness, plain
from deskwise.stream_processors.annotation.moves import TEXT_AREA, Target
from deskwise.vision.controls import TALLEST_CONTROL, Screen

_ROLES = {
    role: ours
    for ours, roles in {
        "button": ("push button", "button", "toggle button", "push button menu", "split button"),
        "menu": ("menu",),
        "menu item": ("menu item", "check menu item", "radio menu item"),
        "check box": ("check box", "switch"),
        "radio button": ("radio button",),
        "drop-down list": ("combo box",),
        "field": ("text", "entry", "password text", "spin button", "editbar", "date editor"),
        "tab": ("page tab",),
        "link": ("link",),
        "list item": ("list item", "tree item", "table cell", "table row", "icon"),
        "column header": ("column header", "table column header"),
        "slider": ("slider",),
        "scroll bar": ("scroll bar",),
    }.items()
    for role in roles
}

_TEXT_ROLES = ("paragraph", "document text", "terminal")

CAPTIONED = ("field", "drop-down list", "slider")

ADDRESS = re.compile(r"[A-Z]{1,3}[1-9]\d{0,6}")

_ICON_NAME = re.compile(r"[a-z-]+-symbolic|gtk-[a-z-]+")  # what GTK calls a control that has only a picture

_SAME_LABEL = 0.6  # OCR errs by a character or two; different labels share less than this


def role_of(element: Accessible | None) -> str | None:
    if element is None:
        return None
    if element.role in _TEXT_ROLES:
        # A page's paragraph only holds controls, which Chromium's first answer may not reach.
        return "text area" if element.role != "paragraph" or "editable" in element.states else None
    role = _ROLES.get(element.role)
    if element.role == "table cell" and ADDRESS.fullmatch(element.name):
        return "cell"
    if role == "drop-down list" and "editable" in element.states:
        return "field"
    if role == "field" and element.box and element.box.height > TALLEST_CONTROL and not element.name:
        return "text area"
    return role


def told_by(element: Accessible | None, point: Point) -> Target | None:
    if element is None:
        return None
    role, box = role_of(element), element.box or boxes.around(point, 24, 24)
    hint = element.description if role != "slider" else ""  # GTK puts a slider's value there.
    name = "" if _ICON_NAME.fullmatch(element.name) else plain(element.name or hint)
    if role == "text area":
        return Target(TEXT_AREA, role, box, None, False, False)
    if not name or (role is None and element.role not in ("label", "static", "image")):
        return None
    return Target(name, role or "text", box, disabled="disabled" in element.states)


def reconcile(seen: Target, element: Accessible | None, point: Point, screen: Screen) -> Target:
    if element and element.role == "toggle button" and seen.role == "check box":
        element = element.model_copy(update={"role": "switch"})
    told = told_by(element, point)
    if told is None or element is None:
        if (role := role_of(element)) and seen.role not in ("menu item", "menu", "drop-down list", "cell"):
            seen.role = role
        return seen
    told.sensitive = seen.sensitive or (told.role in CAPTIONED and is_sensitive_caption(told.label))
    if seen.role in ("menu item", "drop-down list") or (seen.role == "menu" and told.role in ("menu item", "button")):
        if seen.role == "menu item" and told.role not in ("menu", "menu item", "list item") and seen.named:
            return seen  # The tree saw through the menu.
        told.role = seen.role
    if told.role == "text area" and seen.role == "menu item":
        return seen
    if seen.role == "drop-down list" and seen.named and element.role in ("label", "static"):
        return seen  # The tree gave the list's value.
    told.mark, told.ticked = seen.mark, seen.ticked
    if told.role in ("cell", "text area"):
        told.has_text = False
        return told
    if not (seen.named and seen.has_text):
        if seen.role != "menu item":
            told.has_text = told.role not in ("button", *CAPTIONED) or told.box.width > 2 * told.box.height
            told.has_text &= told.role not in CAPTIONED or _placeholder(told, screen)
        return told
    agrees = likeness(seen.label, told.label) >= _SAME_LABEL
    # Neighbours that stand close read as one line, which then reaches far out of the control.
    agrees |= fold(told.label) in fold(seen.label) and seen.box.width > told.box.width + 20
    part = fold(seen.label) in fold(told.label)
    longer = len(fold(seen.label)) - len(fold(told.label))
    if agrees and not _differs_in_a_word(seen.label, told.label):
        told.label_box = seen.label_box
        return told
    if not is_wordy(seen.label) or (part and told.role not in CAPTIONED and longer > -12 and not agrees):
        told.has_text = is_wordy(seen.label) or (seen.label == told.label)
        return told
    if told.role == seen.role == "field" and not any(line.text[-1] in ":：" for line in screen.captions(told.box)):
        told.has_text = False  # What stands beside it may be a heading, and no caption.
        return told
    seen.role = told.role if told.role != "text" else seen.role
    return seen


def _differs_in_a_word(seen: str, told: str) -> bool:
    """`Sort ascending` is much like `Sort descending`, but no misreading of it."""
    ours, theirs = fold(seen), fold(told)
    if ours in theirs or theirs in ours:
        return False
    return (1 - likeness(seen, told)) * (len(ours) + len(theirs)) > 2.5 and ours.isascii()


def _placeholder(target: Target, screen: Screen) -> bool:
    lines = (screen.read(line) for line in screen.parts.lines_in(target.box)[:1])
    return any(line and likeness(line.text, target.label) >= _SAME_LABEL for line in lines)

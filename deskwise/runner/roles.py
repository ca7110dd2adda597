"""The role of what a hit test found."""

import re

from deskwise.schemas.activity import Accessible

TALLEST_CONTROL = 64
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

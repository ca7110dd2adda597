"""Controls on the live screen, and picking the one that a scripted move means."""

import re
from dataclasses import dataclass, field

# A move's kind, and the accessible roles that it stands for.
KINDS = {
    "menu": {"menu bar item"},
    "item": {"menu", "menu item", "check menu item", "radio menu item", "list item"},
    "button": {"push button", "button", "toggle button"},
    "check": {"check box", "radio button"},
    "field": {"text", "entry", "password text", "spin button", "spin box"},
    "combo": {"combo box"},
    "tab": {"page tab"},
    "link": {"link"},
    "cell": {"cell", "table cell", "tree item", "column header", "table column header"},
    "area": {"text", "document web", "document text", "table"},
    "label": {"label", "static", "heading", "row header"},
}
_ACTIVE_ROLES = set().union(*(roles for kind, roles in KINDS.items() if kind != "label"))


def plain(label):
    """A label as a person would quote it: "查找(F)..." is "查找", and "Search for:" is "Search for"."""
    # An icon font's glyphs are in the private use area, and Material UI pads its icons with a zero-width space.
    return (
        re.sub(r"[(（]_?[A-Z][)）]|[\u200b\ue000-\uf8ff]", "", label).strip().lstrip("* ").rstrip(".…:：* \u2009")
        or label.strip()
    )


@dataclass(frozen=True)
class Control:
    role: str
    name: str
    box: tuple[int, int, int, int]
    states: frozenset[str] = frozenset()
    text: str | None = None
    ref: tuple[str, str] | None = field(default=None, compare=False)  # Its address on the accessibility bus.

    @property
    def middle(self):
        x, y, width, height = self.box
        return x + width // 2, y + height // 2


def pick(controls, name, kind=None):
    """The control of that kind and name or caption; with no name, the largest of its kind. None if it isn't there."""
    roles = KINDS[kind] if kind else _ACTIVE_ROLES
    candidates = [c for c in controls if c.role in roles and "disabled" not in c.states]
    if name is None:
        return max(candidates, key=lambda c: c.box[2] * c.box[3], default=None)
    # A page's style may put a name in capitals.
    named = [c for c in candidates if plain(c.name) in (name, name.upper())]
    if named:
        return named[-1]  # What is listed last lies on top: a submenu's item, a popup's option.
    caption = pick(controls, name, "label") if kind in ("field", "combo", "check") else None
    if caption is None:
        return None
    x, y = caption.middle
    beside = [c for c in candidates if c.box[0] > x and c.box[1] <= y <= c.box[1] + c.box[3]]
    return min(beside, key=lambda c: c.box[0], default=None)


def nth(index, kind, name=None):
    """A locator for one of several controls of a kind, and perhaps a name, counted in reading order."""

    def locate(controls, values):
        wanted = name and name.format_map(values)
        fitting = [c for c in controls if c.role in KINDS[kind] and wanted in (None, plain(c.name))]
        fitting.sort(key=lambda c: (c.box[1], c.box[0]))
        return fitting[index] if -len(fitting) <= index < len(fitting) else None

    return locate


def in_line_with(text, kind, index=0, name=None):
    """A locator for a control in the same line as a text, such as a row's tick box, counted from the left."""

    def locate(controls, values):
        anchors = [c for c in controls if plain(c.name) == text.format_map(values)]
        if not anchors:
            return None
        y = anchors[-1].middle[1]
        fitting = [c for c in controls if c.role in KINDS[kind] and name in (None, plain(c.name))]
        line = sorted((c for c in fitting if c.box[1] <= y <= c.box[1] + c.box[3]), key=lambda c: c.box[0])
        return line[index] if -len(line) <= index < len(line) else None

    return locate


def focused(controls, _values):
    """A locator for the field that has the focus."""
    return pick([c for c in controls if "focused" in c.states], None, "field")


def end_of_menu_bar(controls):
    """A point on the menu bar, past its last title."""
    last = max((c for c in controls if c.role == "menu bar item"), key=lambda c: c.box[0])
    return last.box[0] + last.box[2] + 14, last.middle[1]

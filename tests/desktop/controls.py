"""Controls on the live screen, and picking the one that a scripted move means."""

from dataclasses import dataclass

from tests.desktop.script import plain

# A move's kind, and the accessible roles that it stands for.
KINDS = {
    "menu": {"menu bar item"},
    "item": {"menu", "menu item", "check menu item", "radio menu item", "list item"},
    "button": {"push button", "button", "toggle button"},
    "check": {"check box", "radio button"},
    "field": {"text", "entry", "password text", "spin button"},
    "combo": {"combo box"},
    "tab": {"page tab"},
    "link": {"link"},
    "cell": {"table cell", "column header", "table column header"},
    "area": {"text", "document web", "document text", "table"},
    "label": {"label", "static", "heading"},
}
_ACTIVE_ROLES = set().union(*(roles for kind, roles in KINDS.items() if kind != "label"))


@dataclass(frozen=True)
class Control:
    role: str
    name: str
    box: tuple[int, int, int, int]
    states: frozenset[str] = frozenset()
    text: str | None = None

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
    named = [c for c in candidates if plain(c.name) == name]
    if named:
        return named[-1]  # What is listed last lies on top: a submenu's item, a popup's option.
    caption = pick(controls, name, "label") if kind in ("field", "combo") else None
    if caption is None:
        return None
    x, y = caption.middle
    beside = [c for c in candidates if c.box[0] > x and c.box[1] <= y <= c.box[1] + c.box[3]]
    return min(beside, key=lambda c: c.box[0], default=None)


def end_of_menu_bar(controls):
    """A point on the menu bar, past its last title."""
    last = max((c for c in controls if c.role == "menu bar item"), key=lambda c: c.box[0])
    return last.box[0] + last.box[2] + 14, last.middle[1]

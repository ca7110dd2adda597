"""The typed model of one screen. Naming, finding, effects, the conflict check and redaction all read it.

Boxes are in the pixels of the picture that the screen was read from. `Screen.scale` says how large the interface is
drawn, so a distance that is meant at 100% is multiplied by it.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from deskwise.schemas.activity import Box
from deskwise.schemas.entry import Role
from deskwise.screen import boxes
from deskwise.screen.boxes import Point

SURE = 0.7
"""From this confidence up, a name may be stated. Below it, say that the control has none."""
HOLDS_VALUE = frozenset({Role.FIELD, Role.TEXT_AREA, Role.DROP_DOWN, Role.CELL, Role.SLIDER})
"""Roles whose `name` is a caption, and whose own text is their `value`."""

_SLACK = 6  # pixels by which a click may miss bare words or an icon, whose control is larger than its ink


class Naming(StrEnum):
    """Where a control's name comes from."""

    TEXT = "text"
    """Written on the control, or under its picture."""
    CAPTION = "caption"
    """Written beside or above it."""
    PLACEHOLDER = "placeholder"
    TREE = "tree"
    """Only the accessibility tree has it, as a name or a tooltip: it isn't on the screen."""
    ICON = "icon"
    """The conventional word for its picture."""
    NONE = "none"


class LayerKind(StrEnum):
    PAGE = "page"
    DIALOG = "dialog"
    MENU = "menu"
    LIST = "list"
    """The choices of a drop-down list or a picker, or a field's suggestions."""
    TOOLTIP = "tooltip"


class Tone(StrEnum):
    """What a message is, by its role and colour and never by its words."""

    ERROR = "error"
    WARNING = "warning"
    SUCCESS = "success"
    PLAIN = "plain"


@dataclass(frozen=True, slots=True)
class Row:
    """One record of a table or a list. The controls in it share this object."""

    box: Box
    key: str = ""
    """The text that people would know it by: its first cell with words that the other rows don't repeat."""
    key_column: str | None = None
    cells: tuple[str, ...] = ()
    is_data: bool = True
    """False where a table only lays out the interface, as in a list of modules with an Add link for each."""


@dataclass(frozen=True, slots=True)
class Control:
    """Anything on a screen that has words or can be worked. A caption is a control too, with the role `TEXT`."""

    role: Role
    box: Box
    name: str = ""
    """Without mnemonic, shortcut hint, ellipsis, colon or required-field star. Empty if it has none."""
    naming: Naming = Naming.NONE
    name_box: Box | None = None
    """Where the name is written, if it is."""
    confidence: float = 1.0
    """In the name, from 0 to 1."""
    aliases: tuple[str, ...] = ()
    """Other names that it answers to: its tooltip, its placeholder, the other words for its icon."""
    value: str | None = None
    """What a control of `HOLDS_VALUE` shows. Empty if nothing, and None if that isn't known."""
    is_data: bool = False
    """Its name is a record's text (a cell, a suggestion, a record's link), as a value always is."""
    data_confidence: float = 1.0
    """How sure `is_data` is. Where privacy is at stake, unsure counts as data: see `may_be_data`."""
    section: str | None = None
    """The heading of its group."""
    column: str | None = None
    row: Row | None = None
    checked: bool | None = None
    expanded: bool | None = None
    selected: bool = False
    focused: bool = False
    disabled: bool = False
    required: bool = False
    invalid: bool = False
    secret: bool = False
    """A password field, or one whose text shows as dots."""
    node: int | None = None
    """Its id in the accessibility tree. None if it was read from pixels."""

    @property
    def is_named(self) -> bool:
        return bool(self.name) and self.confidence >= SURE

    @property
    def may_be_data(self) -> bool:
        return self.is_data or self.data_confidence < SURE


@dataclass(frozen=True, slots=True)
class Message:
    """An alert, a banner, a status line or a field's error. Its words are also among the controls."""

    text: str
    box: Box
    tone: Tone = Tone.PLAIN


@dataclass(frozen=True, slots=True)
class Layer:
    """A page, or a popup or dialog over it. It hides what lies under its box."""

    kind: LayerKind
    box: Box
    controls: tuple[Control, ...] = ()
    """In reading order."""
    name: str | None = None
    """A dialog's title, or a page's heading, as it is written: it may hold a record's name."""


@dataclass(frozen=True, slots=True)
class Screen:
    layers: tuple[Layer, ...]
    """From the back to the front. The first is the window's own content, and there is always one."""
    messages: tuple[Message, ...] = ()
    name: str | None = None
    """Its heading, dialog title, tab or address pattern, without record data."""
    identity: str = ""
    """Equal for the same screen with other records on it."""
    scale: float = 1.0

    @property
    def box(self) -> Box:
        return self.layers[0].box

    @property
    def popups(self) -> tuple[Layer, ...]:
        """The open menus and lists."""
        return tuple(layer for layer in self.layers if layer.kind in (LayerKind.MENU, LayerKind.LIST))

    @property
    def dialog(self) -> Layer | None:
        """The front one, whether it is a window of its own or drawn within one."""
        return next((layer for layer in reversed(self.layers) if layer.kind == LayerKind.DIALOG), None)

    @property
    def focus(self) -> Control | None:
        return next((control for control in self.controls() if control.focused), None)

    def controls(self) -> Iterator[Control]:
        """Those that no other layer hides, the front layer's first."""
        covers: list[Box] = []
        for layer in reversed(self.layers):
            yield from (one for one in layer.controls if not any(boxes.within(one.box, box) for box in covers))
            if layer.kind != LayerKind.TOOLTIP:
                covers.append(layer.box)

    def layer_at(self, point: Point) -> Layer:
        over = (layer for layer in reversed(self.layers) if layer.kind != LayerKind.TOOLTIP)
        return next((layer for layer in over if layer.box.contains(*point)), self.layers[0])

    def at(self, point: Point) -> Control | None:
        """The control that a click there would work. None on empty ground."""
        controls = self.layer_at(point).controls
        under = [control for control in controls if control.box.contains(*point)]
        # Words and areas inside a button or a row belong to it, so what can be worked comes first.
        inner = min(under, key=lambda one: (_passiveness(one), boxes.area(one.box)), default=None)
        if inner and inner.role != Role.AREA:
            return inner
        near = [
            one for one in controls if one.role != Role.AREA and boxes.distance(one.box, point) <= _SLACK * self.scale
        ]
        return min(near, key=lambda one: boxes.distance(one.box, point), default=inner)


def _passiveness(control: Control) -> int:
    return {Role.TEXT: 1, Role.HEADING: 1, Role.AREA: 2}.get(control.role, 0)

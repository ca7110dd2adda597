"""An action with the screens around it and what it was aimed at. The moves that noise removal leaves become steps."""

from dataclasses import dataclass
from functools import cached_property

from deskwise.schemas.entry import Role
from deskwise.screen import boxes
from deskwise.screen.differences import Difference, compare
from deskwise.screen.model import Control, LayerKind, Message, Screen
from deskwise.stream_processors.annotation.actions import InputAction
from deskwise.stream_processors.annotation.screens import Moment

Place = tuple[str | None, int, bool]
"""An application, one of its windows, and whether that has drawn a dialog over itself."""


@dataclass(eq=False)
class Move:
    action: InputAction
    moment: Moment
    before: Screen
    after: Screen
    """As the next action found it."""
    passing: tuple[Message, ...] = ()
    """Those that came and went between the two."""
    control: Control | None = None
    """What it was aimed at. For a key, what had the focus, if the key works that."""
    description: str | None = None
    """Our words for a control that has no name."""
    text: str | None = None
    """The key, the direction, the drag's destination, or what was typed. None for a secret, or if unreadable."""
    shown: str | None = None
    """The value that its field showed afterwards."""
    pasted: bool = False
    secret: bool = False
    hidden_text: str | None = None
    """A secret that showed in the clear, only so that it can be barred wherever else it shows."""
    typed_over: tuple[str, ...] = ()
    """What it entered and a correction took back. That may be a password, so it is barred as one."""
    void: bool = False
    """It is no step, since another has its result or it had none. It still tells what the others meant."""
    command: str | None = None
    """For a key, the name of the menu item or button that it stands for. For a number's arrow, the field's name."""
    value: str | None = None
    """The number that it leaves a slider or a field at."""
    ticked: bool | None = None
    unfolds: bool = False
    doubt: str | None = None
    beneath: "Move | None" = None
    """The move that opened the dialog which this one closes."""
    closes_dialog: bool = False
    enters: str | None = None
    finds: str | None = None
    picks: bool = False
    """Its target is the value of the parameter that it enters."""
    row: str | None = None

    @property
    def kind(self) -> str:
        return self.action.kind

    @property
    def chord(self) -> str | None:
        return self.text if self.kind == "key" else None

    @property
    def named(self) -> bool:
        return self.control is not None and self.description is None

    @property
    def label(self) -> str:
        """What its step calls its control. A key has no target."""
        return "" if self.control is None or self.kind == "key" else self.description or self.control.name

    @property
    def role(self) -> Role | None:
        return self.control.role if self.control and self.kind != "key" else None

    @cached_property
    def difference(self) -> Difference:
        if self.action.changes_window:
            return Difference(moved_on=True)
        return compare(self.before, self.after)

    @cached_property
    def outcome(self) -> Difference:
        """What it did, or what the dialog that it closes did to the screen under it."""
        return compare(self.beneath.before, self.after) if self.beneath else self.difference

    @property
    def messages(self) -> tuple[Message, ...]:
        """The application's answers."""
        return (*self.outcome.messages, *self.passing)

    @property
    def place(self) -> Place:
        window = self.action.foreground.window
        return window.app, window.id or window.dialog, _draws_a_dialog(self.before)

    @property
    def next_place(self) -> Place:
        window = self.action.outcome.window
        return window.app, window.id or window.dialog, _draws_a_dialog(self.after)

    @property
    def changes_place(self) -> bool:
        return self.place != self.next_place

    def shares_control_with(self, other: "Move") -> bool:
        one, two = self.control, other.control
        if one is None or two is None or self.place != other.place:
            return False
        if one.node is not None and one.node == two.node:
            return True
        # A page that has been loaded again has new nodes, and an error may have pushed them down.
        same_name = one.name == two.name and (one.section, one.row and one.row.key) == (
            two.section,
            two.row and two.row.key,
        )
        return same_name and (
            boxes.overlaps(one.box, two.box) or (one.is_named and abs(one.box.left - two.box.left) <= 4)
        )


def _draws_a_dialog(screen: Screen) -> bool:
    return any(layer.kind == LayerKind.DIALOG for layer in screen.layers[1:])

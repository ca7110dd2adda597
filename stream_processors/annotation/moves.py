"""An action, with what it was aimed at. The moves that noise removal leaves become the steps."""

from dataclasses import dataclass

from deskwise.schemas.activity import Box
from deskwise.stream_processors.annotation.actions import Action

TEXT_AREA = "Text area"
"""The name of a main editing area, which has no caption."""


@dataclass(slots=True)
class Target:
    label: str
    role: str
    box: Box
    label_box: Box | None = None
    """Where the label is written."""
    has_text: bool = True
    named: bool = True
    """False when the label is our own description."""
    sensitive: bool = False
    mark: Box | None = None
    """A check box's square."""
    ticked: bool | None = None
    """After the click."""
    disabled: bool = False


@dataclass(slots=True)
class Move:
    action: Action
    view: Box
    """The part of the screen that was searched for its target."""
    target: Target | None = None
    text: str | None = None
    """The key, the direction, the drag's destination, or what was typed. None for a secret, or if unreadable."""
    secret: bool = False
    written: Box | None = None
    """Where the typed text shows."""
    hidden_text: str | None = None
    """A secret that showed in the clear, only so that it can be barred wherever else it shows."""
    submits: str | None = None
    """The label of the menu item or the button that this key stands for."""
    sets: str | None = None
    """The caption of the slider, number or check box that it sets without typing."""
    value: str | None = None
    """The number that this leaves it at."""
    row: str | None = None
    """The first words of its row, if the target repeats in others."""
    folds: bool = False
    """It unfolds or folds a row of a tree."""
    closes_dialog: bool = False
    changed: str | None = None
    """The part of the window that changed most."""

    @property
    def kind(self) -> str:
        return self.action.kind

    @property
    def label(self) -> str:
        return self.target.label if self.target else ""

    @property
    def role(self) -> str:
        return self.target.role if self.target else ""

    @property
    def chord(self) -> str | None:
        return self.text if self.kind == "key" else None

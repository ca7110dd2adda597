"""Another tool's recording, in the terms that all such tools share.

Times are seconds into the video. Points and boxes are in the screen's own units, from the video's top left corner.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from deskwise.schemas.activity import Accessible, Box

_MOVE_SECONDS = 0.05
"""Of the pointer's path, one point in this long is enough to find it in a picture."""


class LoggedMove(NamedTuple):
    at: float
    x: float
    y: float


class LoggedButton(NamedTuple):
    at: float
    x: float
    y: float
    button: Literal["left", "middle", "right"]
    down: bool
    element: Accessible | None = None


class LoggedWheel(NamedTuple):
    at: float
    x: float
    y: float
    dx: float
    dy: float


class LoggedStroke(NamedTuple):
    at: float
    key: str
    """One character, or a key's name as pynput has it. Empty for a character that the tool couldn't name."""
    down: bool


class LoggedFocus(NamedTuple):
    """The window that takes input from now on."""

    at: float
    app: str
    title: str = ""
    box: Box | None = None
    id: int = 0
    dialog: bool = False


class LoggedGap(NamedTuple):
    """Something was done here that the recording doesn't show."""

    at: float


Input = LoggedMove | LoggedButton | LoggedWheel | LoggedStroke | LoggedFocus | LoggedGap


@dataclass(frozen=True)
class InputLog:
    video: Path
    screen: tuple[int, int] | None
    """The size of what the video shows. None if that is the video's own."""
    started_at: float
    """When the video began, in seconds since 1970."""
    platform: str
    task: str | None
    inputs: list[Input]
    """In order of time."""
    lead: float = 0
    """By how many seconds a picture may show the screen of a later time than its own."""


def add_move(inputs: list[Input], move: LoggedMove) -> None:
    """Thins the pointer's path, and keeps each place where it rests."""
    if len(inputs) >= 2 and isinstance(inputs[-1], LoggedMove) and move.at - inputs[-2].at < _MOVE_SECONDS:
        inputs.pop()
    inputs.append(move)

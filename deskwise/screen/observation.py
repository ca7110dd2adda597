"""All that is known of one moment on a desktop, from which a screen is read."""

from dataclasses import dataclass

from deskwise.schemas.activity import Box
from deskwise.schemas.frames import Pixels
from deskwise.schemas.snapshots import Node


@dataclass(frozen=True, slots=True, eq=False)
class Observation:
    """A lone screenshot needs only `pixels`. Boxes are in its coordinates."""

    pixels: Pixels
    window: Box | None = None
    """The front window. None if it isn't known, and the whole picture is then read."""
    title: str = ""
    dialog: bool = False
    """Another window of the application owns the front one."""
    menus: tuple[Box, ...] = ()
    """The popups that are known to be open, in the order in which they opened."""
    tooltips: tuple[Box, ...] = ()
    nodes: tuple[Node, ...] = ()
    """The accessibility tree of the window and its popups, if there is one."""
    stale: tuple[Box, ...] = ()
    """Where the picture has changed since `nodes` were read."""
    region: Box | None = None
    """If set, text is read from pixels only here and in popups, which saves time on a large window."""

"""What a run sees."""

from typing import NamedTuple

from deskwise.producers.capture.window_tracker import TrackedWindow
from deskwise.schemas.activity import Box
from deskwise.schemas.frames import Pixels
from deskwise.screen import boxes
from deskwise.screen.changes import compare
from deskwise.screen.model import Screen


class View(NamedTuple):
    """The screen at one moment, black but for allowed windows."""

    pixels: Pixels
    front: TrackedWindow | None
    """The allowed window that has the keyboard."""
    menus: tuple[Box, ...]
    """Its menus and lists that are open, from the bottom."""
    tips: tuple[Box, ...]

    @property
    def window_id(self) -> int | None:
        return self.front and self.front.surface.id

    @property
    def area(self) -> Box:
        """The front window, without its title bar."""
        if self.front is None:
            return boxes.extent(self.pixels)
        return boxes.common(boxes.common(self.front.box, self.front.surface.inner), boxes.extent(self.pixels))

    def differs(self, other: "View") -> bool:
        if (self.window_id, self.menus) != (other.window_id, other.menus):
            return True
        titles = [view.front and view.front.surface.title for view in (self, other)]
        parts = compare(other.pixels, self.pixels, boxes.joined((self.area, *self.menus))).parts
        tips = self.tips + other.tips
        return titles[0] != titles[1] or any(not any(boxes.within(part, tip) for tip in tips) for part in parts)


class Reading(NamedTuple):
    """A view, and the model of its front window."""

    view: View
    screen: Screen
    unscrolled: str | None = None
    """The screen's name before its heading was scrolled out of view."""

    @property
    def window(self) -> int | None:
        return self.view.window_id

    @property
    def title(self) -> str:
        return self.view.front.surface.title if self.view.front else ""

    @property
    def has_dialog(self) -> bool:
        return self.screen.dialog is not None or bool(self.view.front and self.view.front.surface.owner is not None)

    @property
    def place(self) -> tuple[int | None, str | None]:
        """Equal while the same page or dialog is in front."""
        drawn = self.screen.dialog not in (None, self.screen.layers[0])
        return self.window, f"dialog {self.screen.name}" if drawn else self.unscrolled or self.screen.name
